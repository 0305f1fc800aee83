import { createTransport } from 'nodemailer';
import { messageOf, TransientError, upstreamRefused } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { oneLine } from '../../domain/markdown.js';
import { type People, personFinder, personKey } from '../../domain/people.js';
import type { Delivery, Notification, Notifier } from './notifier.js';

const TIMEOUT_MS = 15_000;
const SUBJECT_LENGTH = 200;

export interface EmailSettings {
  /** SMTP_URL. */
  url: string;
  from: string | undefined;
  people: People;
}

interface SmtpFailure {
  responseCode?: number;
  /** Present if the server took none of the recipients. */
  rejected?: string[];
}

/** One plain-text message for all recipients, so that a retry cannot reach some of them twice. */
export function createEmailNotifier({ url, from, people }: EmailSettings): Notifier {
  const find = personFinder(people);
  const addresses = new Map(
    Object.entries(people).map(([login, { email }]) => [personKey(find(login)), email]),
  );
  const addressOf = (login: string): string | undefined => addresses.get(personKey(find(login)));

  function check(): void {
    if (URL.canParse(url) && /^smtps?:/.test(url)) return;
    throw upstreamRefused('notification_refused', 'SMTP_URL must be an smtp:// or smtps:// URL.');
  }

  /** Gives the addresses that the server refused. */
  async function deliver(
    to: string[],
    { key, subject, text, link }: Notification,
  ): Promise<string[]> {
    check();
    const transport = createTransport({
      url,
      connectionTimeout: TIMEOUT_MS,
      greetingTimeout: TIMEOUT_MS,
      socketTimeout: TIMEOUT_MS,
    });
    try {
      const { rejected } = await transport.sendMail({
        from: from ?? 'Plenum <plenum@localhost>',
        to,
        subject: oneLine(subject).slice(0, SUBJECT_LENGTH),
        text: link ? `${text}\n\n${link.label}: ${link.url}\n` : text,
        // Mailboxes drop a second message with the same id.
        messageId: `<${sha256(`${key} ${to.join()}`).slice(0, 32)}@plenum>`,
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
      return rejected.map(String);
    } catch (error) {
      const { responseCode = 0, rejected } = error as SmtpFailure;
      const answer = `The mail server did not take the message: ${oneLine(messageOf(error))}.`;
      if (responseCode < 500) throw new TransientError(answer);
      if (rejected) return rejected;
      throw upstreamRefused('notification_refused', `${answer} Check SMTP_URL and mail_from.`);
    }
  }

  async function send(notification: Notification): Promise<Delivery> {
    const to = [...new Set(notification.to.flatMap((login) => addressOf(login) ?? []))];
    const rejected = to.length > 0 ? await deliver(to, notification) : [];
    const missing = notification.to.filter((login) => !addressOf(login));
    const refused = notification.to.filter((login) => rejected.includes(addressOf(login) ?? ''));
    const warnings: string[] = [];
    if (missing.length > 0) {
      warnings.push(
        `No e-mail address for ${missing.join(', ')}. Add one under people in plenum.yaml.`,
      );
    }
    if (refused.length > 0) {
      warnings.push(`The mail server refused the address of ${refused.join(', ')}.`);
    }
    return { warnings };
  }

  return { channel: 'email', check, send };
}
