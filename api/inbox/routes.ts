import { z } from 'zod';
import { participantNames } from '../../config/participants.js';
import { knownPeople } from '../../config/people.js';
import { Whereabouts } from '../../domain/calendar/absence.js';
import { Inboxes } from '../../domain/inbox/inbox.js';
import type { Away } from '../../domain/inbox/round-duties.js';
import { inboxSchema, type Inbox } from '../../domain/inbox/schemas.js';
import { noAddressWarning } from '../../domain/inbox/wording.js';
import { openWork } from '../../domain/inbox/work.js';
import { personNamed } from '../../domain/people.js';
import type { ApiContext, Routes } from '../context.js';

const params = z.object({
  login: z.string().trim().min(1).max(100).describe('A login, or one of its aliases.'),
});

function missesDigest({ login, items }: Inbox, { config, env }: ApiContext): boolean {
  if (!env.SMTP_URL?.trim() || items.length === 0) return false;
  const { agent } = personNamed(login, knownPeople(config), participantNames(config));
  return !agent && !config.people[login]?.email;
}

export const inboxRoutes: Routes = async (app, { context }) => {
  const whereabouts = new Whereabouts(context.config.people, context.config.time_zone);
  app.get(
    '/v1/inbox/:login',
    {
      schema: {
        tags: ['inbox'],
        summary: 'What waits on a person, most urgent first',
        params,
        response: { 200: inboxSchema },
      },
    },
    async (request) => {
      const [rounds, discussions, actions] = await Promise.all([
        app.roundListing.open(),
        context.decisions.discussions(),
        context.decisions.openActions(request.params.login),
      ]);
      const { config } = context;
      const work = openWork(rounds, discussions, actions);
      const away: Away = [whereabouts, new Date().toISOString()];
      const inboxes = new Inboxes(work, config.people, participantNames(config), away);
      const inbox = inboxes.of(request.params.login, Date.now());
      if (!missesDigest(inbox, context)) return inbox;
      return { ...inbox, warnings: [...inbox.warnings, noAddressWarning(inbox.login)] };
    },
  );
};
