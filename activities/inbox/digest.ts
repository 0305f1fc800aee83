import type { Notifier } from '../../adapters/notifiers/notifier.js';
import { type PeopleAtWork, Whereabouts } from '../../domain/calendar/absence.js';
import { isWorkingDay, localDate, type Calendar } from '../../domain/calendar/calendar.js';
import { upstreamRefused } from '../../domain/errors.js';
import { Inboxes } from '../../domain/inbox/inbox.js';
import type { Away } from '../../domain/inbox/round-duties.js';
import { digestMail, noAddressWarning } from '../../domain/inbox/wording.js';
import type { OpenWork } from '../../domain/inbox/work.js';
import { personFinder } from '../../domain/people.js';

/** One reading of the open work serves all the e-mails of a run, and a late retry reads afresh. */
const READING_LIFE_MS = 60_000;
const NO_MAIL_SERVER = "SMTP_URL is not set in the worker's environment.";

export interface DigestParts {
  openWork(): Promise<OpenWork>;
  /** Undefined if this worker has no mail server. */
  mail: Notifier | undefined;
  people: PeopleAtWork;
  agents: readonly string[];
  calendar: Calendar;
  publicUrl: string | undefined;
}

export interface DigestPlan {
  date: string;
  workingDay: boolean;
  recipients: string[];
  warnings: string[];
}

export interface DigestOrder {
  login: string;
  date: string;
}

export interface DigestActivities {
  planDigest(): Promise<DigestPlan>;
  /** False if there is nothing to send any more. */
  mailDigest(order: DigestOrder): Promise<boolean>;
}

export function createDigestActivities(parts: DigestParts): DigestActivities {
  const { people, agents, calendar, publicUrl, mail } = parts;
  const find = personFinder(people, agents);
  let latest: { at: number; inboxes: Inboxes } | undefined;

  async function read(): Promise<Inboxes> {
    const away: Away = [new Whereabouts(people, calendar.timeZone), new Date().toISOString()];
    const inboxes = new Inboxes(await parts.openWork(), people, agents, away);
    latest = { at: Date.now(), inboxes };
    return inboxes;
  }

  return {
    async planDigest() {
      const now = new Date().toISOString();
      const date = localDate(now, calendar.timeZone);
      const idle = { date, workingDay: isWorkingDay(now, calendar), recipients: [], warnings: [] };
      if (!idle.workingDay) return idle;
      if (!mail) return { ...idle, warnings: [NO_MAIL_SERVER] };

      const inboxes = await read();
      const waitedOn = inboxes.logins().filter((login) => !find(login).agent);
      const unreachable = waitedOn.filter((login) => !people[login]?.email);
      return {
        ...idle,
        recipients: waitedOn.filter((login) => people[login]?.email),
        warnings: [...inboxes.warnings, ...unreachable.map(noAddressWarning)],
      };
    },

    async mailDigest({ login, date }) {
      // After downtime, an earlier day's digest would only repeat today's.
      if (localDate(new Date().toISOString(), calendar.timeZone) !== date) return false;
      if (!mail) throw upstreamRefused('notification_refused', NO_MAIL_SERVER);
      const fresh = latest && Date.now() - latest.at < READING_LIFE_MS ? latest.inboxes : undefined;
      const { items } = (fresh ?? (await read())).of(login, Date.now());
      if (items.length === 0) return false;

      const { warnings } = await mail.send({
        key: `digest:${date}:${login}`,
        ...digestMail(items, { timeZone: calendar.timeZone, publicUrl }),
        link: publicUrl ? { label: 'Open the dashboard', url: `${publicUrl}/` } : undefined,
        to: [login],
      });
      if (warnings.length > 0) throw upstreamRefused('notification_refused', warnings.join(' '));
      return true;
    },
  };
}
