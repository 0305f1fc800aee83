import type { Act } from '../../../domain/round/acts.js';
import { receiveComment } from '../../../domain/round/comments.js';
import { type Outside, performAct } from '../../../domain/round/perform.js';
import { readComment } from '../../../domain/round/read-comment.js';
import type { Rule } from '../../../domain/round/requests.js';
import { startFeedback } from '../../../domain/round/stages.js';
import { directOrigin, newRound } from '../../../domain/round/state.js';
import { viewOf } from '../../../domain/round/view.js';

/** The instant so many seconds after the round opened. */
export const at = (seconds: number) => new Date(Date.UTC(2030, 0, 1, 0, 0, seconds)).toISOString();

const period = (end: number, reminders: number[] = []) => ({
  deadline: at(end),
  shown: `second ${end} UTC`,
  reminders: reminders.map(at),
});

export const contentAt = (hash: string, seconds: number) => ({
  hash,
  revision: hash,
  title: 'Kites',
  version: '1',
  summary: 'Kites for all.',
  since: at(seconds),
  checkedAt: at(seconds),
});

const outside: Outside = {
  planPeriod: async () => period(2000, [1800]),
  resolveRoster: async (names) => ({
    logins: names.map((name) => name.replace('@', '')),
    warnings: [],
  }),
  readDocument: async () => {},
  applyProposal: async () => ({ version: '2', warnings: [] }),
};

export interface Delivery {
  id: number;
  author: string;
  body: string;
  second?: number;
  altered?: boolean;
}

/** A round that Mara owns, in feedback until second 1000, with reminders at 600 and 800. */
export function testRound({ roster = ['ann', 'bo', 'cy'], rule = { type: 'count' } as Rule } = {}) {
  const state = newRound(
    {
      uid: 'uid',
      number: 1,
      document: { type: 'prd', key: 'kites', path: 'docs/prd/kites.md' },
      settings: {
        timeZone: 'UTC',
        workingDays: false,
        reminders: [],
        days: 5,
        signoffDays: 3,
        admins: ['root'],
        agents: [],
        channels: ['issue'],
        proposeWording: true,
        generateWorkflowDocs: false,
      },
      owner: 'mara',
      openedBy: 'mara',
      openedAt: at(0),
      earlierStatus: 'Draft',
      content: contentAt('first', 0),
      period: period(1000, [600, 800]),
      rule,
      issue: { number: 7, url: 'https://github.example/acme/docs/issues/7' },
    },
    roster,
    [],
  );
  startFeedback(state);
  let lastId = 0;

  function deliver({ id, author, body, second = id, altered = false }: Delivery) {
    const times = { createdAt: at(second), updatedAt: at(second) };
    const comment = readComment({ id, author, bot: false, body, ...times }, altered);
    return receiveComment(state, comment, at(second), (act, origin) =>
      performAct(state, act, origin, outside),
    );
  }
  return {
    state,
    deliver,
    view: () => viewOf(state),
    /** A new comment, one second after the last unless `second` is given. */
    async say(author: string, body: string, second?: number) {
      const delivery = { id: (lastId += 1), author, body, second };
      await deliver(delivery);
      return delivery;
    },
    act: (author: string, act: Act) =>
      performAct(state, act, directOrigin(state, author, at(lastId)), outside),
    notices: () => state.pending.notices.issue,
    replies: () =>
      state.pending.notices.issue.flatMap((notice) => (notice.kind === 'reply' ? notice.text : [])),
    decisions: () =>
      Object.fromEntries(
        viewOf(state).stakeholders.map(({ login, decision, stale }) => [
          login,
          stale ? 'stale' : decision,
        ]),
      ),
  };
}

export async function roundInSignoff(options?: Parameters<typeof testRound>[0]) {
  const round = testRound(options);
  await round.say('mara', '/request-signoff');
  return round;
}
