import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../../domain/limits.js';
import { type Delivery, roundInSignoff, testRound } from './support.js';

const SEED = { seed: 20301, numRuns: 300 };
const BODIES = [
  '/signoff approve',
  '/signoff approve-note: Fine.',
  '/signoff block: No.',
  '/signoff abstain',
  '/signoff withdraw',
  '/signoff aprove',
  '> /signoff approve',
  'Hello.',
];

const body = fc.constantFrom(...BODIES);

/** Comments, some in the same second, some edited later. Each version is one delivery. */
const thread = fc
  .array(
    fc.record({
      author: fc.constantFrom('ann', 'bo', 'cy', 'dee', 'AI-Ann'),
      second: fc.integer({ min: 10, max: 14 }),
      body,
      edits: fc.oneof(fc.constant([]), fc.array(body, { maxLength: 2 })),
    }),
    { minLength: 1, maxLength: 14, size: 'max' },
  )
  .map((comments) =>
    comments.flatMap(({ edits, ...comment }, index): Delivery[] => [
      { ...comment, id: 100 + index },
      ...edits.map((edited) => ({ ...comment, id: 100 + index, body: edited, altered: true })),
    ]),
  );

const redelivered = (deliveries: Delivery[]) =>
  fc.array(fc.constantFrom(...deliveries)).chain((repeats) => {
    const all = [...deliveries, ...repeats];
    return fc.shuffledSubarray(all, { minLength: all.length });
  });

function outcomeOf(deliveries: Delivery[]) {
  const round = roundInSignoff();
  for (const delivery of deliveries) round.deliver(delivery);
  return { decisions: round.decisions(), verdict: round.view().verdict };
}

describe('the tally of a thread', () => {
  it('is the same for any order and any duplication of its deliveries', () => {
    const threads = thread.chain((once) => fc.tuple(fc.constant(once), redelivered(once)));
    fc.assert(
      fc.property(threads, ([once, jumbled]) => {
        expect(outcomeOf(jumbled)).toEqual(outcomeOf(once));
      }),
      SEED,
    );
  });

  it("is each stakeholder's latest decision, by time and then id, when nothing is edited", () => {
    const unedited = thread.map((deliveries) => deliveries.filter(({ altered }) => !altered));
    fc.assert(
      fc.property(unedited.chain(redelivered), (deliveries) => {
        const expected: Record<string, string | undefined> = {};
        for (const { author, body } of deliveries.toSorted(
          (a, b) => a.second! - b.second! || a.id - b.id,
        )) {
          const decision = /^\/signoff (approve-note|approve|block|abstain|withdraw)/.exec(
            body,
          )?.[1];
          if (!decision || !['ann', 'bo', 'cy'].includes(author)) continue;
          expected[author] = decision === 'withdraw' ? undefined : decision;
        }
        expect(outcomeOf(deliveries).decisions).toEqual(expected);
      }),
      SEED,
    );
  });

  it('gains no approval and loses no block through edits', () => {
    fc.assert(
      fc.property(thread, (deliveries) => {
        const before = outcomeOf(deliveries.filter(({ altered }) => !altered));
        const after = outcomeOf(deliveries);
        for (const [login, decision] of Object.entries(after.decisions)) {
          if (decision?.startsWith('approve')) expect(before.decisions[login]).toBe(decision);
          if (before.decisions[login] === 'block') expect(decision).toBe('block');
        }
      }),
      SEED,
    );
  });
});

describe('decisions', () => {
  it('lapse with one reply when their comment is edited', () => {
    const round = roundInSignoff();
    const approval = round.say('ann', '/signoff approve');
    round.deliver({ ...approval, altered: true });
    round.deliver({ ...approval, altered: true });
    expect(round.decisions()).toEqual({});
    expect(round.replies()).toEqual([expect.stringContaining('has lapsed')]);
  });

  it('say so when a block was first found in an edited comment', () => {
    const round = roundInSignoff();
    const thanks = round.say('ann', 'Thanks.');
    round.deliver({ ...thanks, body: '/signoff block: Too dear.', altered: true });
    const block = round.say('bo', '/signoff block: Too slow.');
    round.deliver({ ...block, body: '/signoff block: I am a fool.', altered: true });
    round.deliver({ id: 9, author: 'cy', body: '/signoff block', altered: true });

    const marked = '(from an edited or deleted comment) Too dear.';
    expect(round.view().stakeholders.map(({ note }) => note)).toEqual([
      marked,
      'Too slow.',
      undefined,
    ]);
    expect(round.notices()).toContainEqual(expect.objectContaining({ by: 'ann', reason: marked }));
  });

  it('keep a block from an edited comment whose reason has no room for the mark', () => {
    const round = roundInSignoff();
    const body = `/signoff block: ${'a'.repeat(LIMITS.commentBytes)}`;
    round.deliver({ id: 9, author: 'ann', body, altered: true });
    expect(round.decisions()).toEqual({ ann: 'block' });
  });

  it('go stale with the content, but for blocks, and come back with it', () => {
    const round = roundInSignoff();
    round.say('ann', '/signoff approve');
    round.say('bo', '/signoff block: No.');
    round.edit('second', 50);
    expect(round.decisions()).toEqual({ ann: 'stale', bo: 'block' });
    expect(round.notices().at(-1)).toMatchObject({
      to: ['ann'],
      signers: [{ changed: ['Goals'] }],
    });
    round.edit('first', 60);
    expect(round.decisions()).toEqual({ ann: 'approve', bo: 'block' });
  });

  it('are for the content of their own time', () => {
    const round = roundInSignoff();
    round.edit('second', 50);
    round.say('ann', '/signoff approve', 49);
    round.say('bo', '/signoff approve', 51);
    expect(round.decisions()).toEqual({ ann: 'stale', bo: 'approve' });
  });

  it('are cleared by reopening, but for blocks, and no redelivery brings them back', () => {
    const round = roundInSignoff();
    const approval = round.say('ann', '/signoff approve', 5);
    round.say('bo', '/signoff block: No.', 5);
    round.say('mara', '/reopen-feedback', 5);
    round.say('mara', '/request-signoff', 5);
    round.deliver(approval);
    expect(round.decisions()).toEqual({ bo: 'block' });
  });

  it('are for the earlier content if it changed in their own second', () => {
    const round = roundInSignoff();
    round.edit('second', 50);
    round.say('ann', '/signoff approve', 50);
    expect(round.decisions()).toEqual({ ann: 'stale' });
  });

  it('keep a block that was made before reopening and read after it', () => {
    const round = testRound();
    round.say('mara', '/request-signoff', 10);
    round.say('mara', '/reopen-feedback', 20);
    round.say('ann', '/signoff block: Too early.', 9);
    round.say('bo', '/signoff block: In time.', 15);
    round.say('cy', '/signoff approve', 15);
    round.say('ann', '/signoff block: Too late.', 21);
    expect(round.decisions()).toEqual({ bo: 'block' });
  });

  it("through the API follow the comments taken so far, though GitHub's clock is ahead", () => {
    const round = roundInSignoff();
    round.say('ann', '/signoff approve', 60);
    round.act('ann', { kind: 'vote', decision: 'block', note: 'No.' });
    expect(round.decisions()).toEqual({ ann: 'block' });
  });

  it('meet a default rule that is worked out afresh for each sign-off', () => {
    const round = roundInSignoff({ roster: ['ann'] });
    expect(round.view().verdict?.needed).toBe(1);
    round.say('mara', '/reopen-feedback\n/stakeholders add @bo @cy\n/request-signoff');
    expect(round.view().verdict?.needed).toBe(2);
  });

  it('are ordered between comments and the API within one second', () => {
    const round = roundInSignoff();
    round.act('ann', { kind: 'vote', decision: 'approve' });
    round.say('ann', '/signoff block: No.', 1);
    expect(round.decisions()).toEqual({ ann: 'block' });
    round.act('ann', { kind: 'vote', decision: 'withdraw' });
    expect(round.decisions()).toEqual({});
  });
});
