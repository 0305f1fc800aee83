import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { RoundEvent } from '../../../domain/round/events.js';
import { compareOrder, type Order } from '../../../domain/round/order.js';
import { at, commented, testRound } from './support.js';

const SEED = { seed: 20303, numRuns: 600 };
const ROSTER = ['ann', 'bo', 'cy', 'mara'];

/** Each rule, with its arithmetic written out again. Mara owns the round, so she never counts. */
const RULES = [
  { rule: { type: 'count', minimum_approvals: 1 }, isMet: (yes) => yes.length >= 1 },
  { rule: { type: 'count', minimum_approvals: 2 }, isMet: (yes) => yes.length >= 2 },
  {
    rule: { type: 'percentage', percentage: '2/3' },
    isMet: (yes, base) => yes.length > 0 && 3 * yes.length >= 2 * base,
  },
  {
    rule: { type: 'required_approvers', required_approvers: ['ann'] },
    isMet: (yes) => yes.includes('ann'),
  },
];

const weighted = (weights: [number, fc.Arbitrary<unknown>][]) =>
  fc.oneof(...weights.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const voter = fc.constantFrom('ann', 'ann', 'bo', 'bo', 'cy', 'mara', 'dee', 'AI-Ann');
const decision = fc.constantFrom(
  'approve',
  'approve',
  'approve',
  'approve',
  'block',
  'abstain',
  'withdraw',
);
const is = (what: string, more = {}) => fc.record({ what: fc.constant(what), ...more });

/** What happens in the world, one thing every ten seconds. */
const happening = weighted([
  [12, is('vote', { voter, decision, byComment: fc.boolean() })],
  [
    2,
    is('command', {
      voter: fc.constantFrom('mara', 'mara', 'ann'),
      body: fc.constantFrom(
        '/request-signoff',
        '/request-signoff',
        '/reopen-feedback',
        '/close-feedback',
        '/extend 1',
      ),
    }),
  ],
  [
    2,
    is('save', {
      hash: fc.constantFrom('first', 'second', 'third', undefined),
      isNoticed: fc.boolean(),
    }),
  ],
  [1, is('alter', { which: fc.nat(), decision: fc.option(decision) })],
  [1, is('news')],
  [1, is('time_passed')],
  [6, is('caught_up')],
]);

/** The round hears of each at once or some steps later, and of some again and again. */
const story = fc.array(
  fc.record({
    happening,
    delays: fc.array(
      weighted([
        [3, fc.constant(0)],
        [1, fc.nat(12)],
      ]),
      { minLength: 1, maxLength: 3 },
    ),
  }),
  { minLength: 10, maxLength: 40, size: 'max' },
);

const bodyOf = (decided: string) => `/signoff ${decided}${decided === 'block' ? ': No.' : ''}`;

interface Vote {
  voter: string;
  decision: string;
  order: Order;
  second: number;
  /** The content that the voter had before them. */
  saw?: string;
  comment?: string;
}

/** Plays a story until the round closes, and keeps its own account of what the round was told. */
function play(rule, steps) {
  const round = testRound({ roster: ROSTER, rule });
  round.say('mara', '/request-signoff', 1);
  const due: { event: RoundEvent; vote?: Vote }[][] = [];
  const heard = new Set<Vote>();
  const altered = new Set<string>();
  const posted: { id: number; author: string; second: number }[] = [];
  let isAskedAfterNews = true;

  for (let step = 0; step < steps.length + 13 && !round.state.closing; step += 1) {
    const second = 10 * (step + 1);
    const { happening: now, delays } = steps[step] ?? {
      happening: { what: 'caught_up' },
      delays: [0],
    };
    const later = (event, vote?) => {
      for (const delay of delays) (due[step + delay] ??= []).push({ event, vote });
    };
    const post = (body: string) => {
      posted.push({ id: 100 + step, author: now.voter, second });
      return commented({ ...posted.at(-1)!, body });
    };
    const voteOf = (voter, decision, { order, comment }) => ({
      voter,
      decision,
      order,
      comment,
      second,
      saw: round.world.content?.hash,
    });

    if (now.what === 'vote' && now.byComment) {
      const event = post(bodyOf(now.decision));
      later(event, voteOf(now.voter, now.decision, event));
    } else if (now.what === 'vote') {
      round.take({ kind: 'time_passed' }, second);
      const act = {
        kind: 'vote',
        decision: now.decision,
        note: 'No.',
        contentHash: round.world.content?.hash ?? 'none',
      } as const;
      const event = { ...round.request(now.voter, act), keyed: true };
      later(event, voteOf(now.voter, now.decision, event.origin));
    } else if (now.what === 'command') later(post(now.body));
    else if (now.what === 'save') {
      if (now.hash) round.save(now.hash, second);
      else round.world.content = undefined;
      if (now.isNoticed) later({ kind: 'document_touched' });
    } else if (now.what === 'alter' && posted.length > 0) {
      const target = posted[now.which % posted.length]!;
      const body = now.decision ? bodyOf(now.decision) : 'Never mind.';
      later(commented({ ...target, body, altered: true }));
    } else if (now.what === 'caught_up') {
      later({ kind: 'caught_up', startedAt: at(second), asked: round.state.readings.asked });
    } else if (now.what !== 'alter') later({ kind: now.what });

    for (const { event, vote } of due[step] ?? []) {
      if (round.state.closing) break;
      const { signoff, readings } = round.state;
      const refusal = round.take(event, second);
      const isInSignoff = signoff && vote && compareOrder(vote.order, signoff.order) > 0;
      const isNew = event.kind !== 'commented' || !altered.has(event.comment);
      if (vote && !refusal && (isInSignoff || (vote.decision === 'withdraw' && isNew)))
        heard.add(vote);
      if (event.kind === 'commented' && event.altered) altered.add(event.comment);
      isAskedAfterNews = event.kind === 'caught_up' && event.asked === readings.asked;
    }
  }
  return {
    round,
    heard: [...heard].sort((a, b) => compareOrder(a.order, b.order)),
    altered,
    isAskedAfterNews,
  };
}

it('approves no round unless its rule is met on its current content, with no standing block', () => {
  const seen = { approved: 0, blocked: 0, stale: 0 };
  fc.assert(
    fc.property(fc.constantFrom(...RULES), story, ({ rule, isMet }, steps) => {
      const { round, heard, altered, isAskedAfterNews } = play(rule, steps);
      const decisions = Object.values(round.decisions());
      if (decisions.includes('block')) seen.blocked += 1;
      if (decisions.includes('stale')) seen.stale += 1;
      if (round.state.closing?.outcome !== 'approved') return;
      seen.approved += 1;

      const current = round.world.content?.hash;
      const isIntact = ({ comment }: Vote) => !comment || !altered.has(comment);
      const lastOf = (login: string, counts = (_: Vote) => true) =>
        heard.findLast((vote) => vote.voter === login && counts(vote));
      const standing = ['ann', 'bo', 'cy']
        .map((login) => lastOf(login))
        .filter(
          (vote) =>
            vote && isIntact(vote) && compareOrder(vote.order, round.state.signoff!.order) > 0,
        );
      const yes = standing.filter((vote) => vote!.decision === 'approve' && vote!.saw === current);
      const base = 3 - standing.filter((vote) => vote!.decision === 'abstain').length;

      expect(isAskedAfterNews).toBe(true);
      expect(round.state.content.hash).toBe(current);
      expect(
        isMet(
          yes.map((vote) => vote!.voter),
          base,
        ),
      ).toBe(true);
      // An edit lifts no block, and neither does a decision whose comment was edited.
      const last = ROSTER.map((login) =>
        lastOf(login, (vote) => vote.decision === 'block' || isIntact(vote)),
      );
      expect(last.map((vote) => vote?.decision)).not.toContain('block');
    }),
    SEED,
  );
  // The stories must reach each of these, or the property would hold for no reason.
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(30);
});
