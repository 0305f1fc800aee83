import { describe, expect, it } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { checklistReviewer } from '../../../domain/participant/checklist.js';
import { fold, termFinder } from '../../../domain/participant/terms.js';
import { discussionText, reviewOf } from '../../fixtures/participant/support.js';

const PLAN = 'We launch on Monday.';

const ops = checklistReviewer('ops', [
  {
    topic: 'Way back',
    question: 'How do you undo it?',
    applies_when: ['launch*'],
    covered_by: ['rollback', 'feature flag'],
    blocking: true,
  },
]);
const ask = (proposal, comments = [], phase?, callout?) =>
  ops(reviewOf(discussionText(proposal, comments, phase), callout));
const posted = (reply) => ['AI-Ops', `${reply.comment}\n\nVOTE: ${reply.vote}`];

describe('what covers a point', () => {
  it.each([
    ['A rollback takes a minute.', 'READY'],
    ['It sits behind **feature-flags**.', 'READY'],
    ['It sits behind a feature\nflag.', 'READY'],
    ['No rollback is needed, because nothing is stored.', 'READY'],
    ['## Rollback\n\nDeploy the old image.', 'READY'],
    ['## Rollback\n\n```sh\nmake undo\n```', 'READY'],
    ['| Risk | Plan |\n|---|---|\n| Bugs | Rollback |', 'READY'],
    ['There is no rollback.', 'CHANGES'],
    ['We don’t have a rollback plan.', 'CHANGES'],
    ['We still need a rollback.', 'CHANGES'],
    ['We need a rollback plan.', 'CHANGES'],
    ['Do we want a rollback?', 'CHANGES'],
    ['We will work out the rollback later.', 'CHANGES'],
    ['## Rollback\n\nTBD', 'CHANGES'],
    ['## Rollback\n\n## Next\n\nMore.', 'CHANGES'],
    ['## Rollback\n\n[Describe how to undo the release]', 'CHANGES'],
    ['## Open questions\n\n- The rollback.', 'CHANGES'],
    ['<!-- Describe the rollback. -->', 'CHANGES'],
  ])('%j gives %s', (text, vote) => {
    expect(ask(`${PLAN}\n\n${text}`).vote).toBe(vote);
  });

  it.each([
    ['ann', 'We keep a rollback ready.', 'READY'],
    ['ann', 'CONCERN: This is risky. The rollback is slow.', 'CHANGES'],
    ['ann', '> A rollback would help.\n\nHm.', 'CHANGES'],
    ['AI-Architect', 'A rollback would help.', 'CHANGES'],
  ])('a comment by %s, %j, gives %s', (author, text, vote) => {
    expect(ask(PLAN, [[author, text]]).vote).toBe(vote);
  });

  it.each([
    'We fix a typo.',
    'We do not launch anything.',
    '## Non-goals\n\nA launch.',
    '## Problem\n\nThe last launch hurt.',
    '',
  ])('abstains when no point applies to %j', (proposal) =>
    expect(ask(proposal).vote).toBe('ABSTAIN'),
  );

  it.each([
    ['lock', 'a block of clocks', 0],
    ['lock', 'Locks, and a lock.', 2],
    ['idempoten*', 'an Idempotency-Key', 1],
    ['c++', 'in C++ only', 1],
    ['löschfrist', 'Die Löschfrist gilt', 1],
    ['回滚', '我们有回滚计划', 1],
  ])('finds %s in %j %i times', (term, text, count) => {
    expect(termFinder([term])(fold(text))).toHaveLength(count);
  });
});

describe('later turns', () => {
  const first = posted(ask(PLAN));
  const FLAG = `${PLAN} It is behind a feature flag.`;

  it('closes its question and changes its vote once the proposal covers the point', () => {
    const second = ask(FLAG, [first]);
    expect(second).toMatchObject({ vote: 'READY', findings: [] });
    const text = discussionText(FLAG, [first, posted(second)]);
    expect(parseDiscussion('a.discussion.md', text).questions).toMatchObject([
      { id: 'Q1', status: 'ANSWERED' },
    ]);
    expect(ops(reviewOf(text)).status).toBe('no_response');
  });

  it('takes an answer in any words', () => {
    const reply = ask(PLAN, [first, ['ann', 'ANSWER: Q1 We put the old sign back up.']]);
    expect(reply.vote).toBe('READY');
  });

  it('asks again if the covering text is removed', () => {
    const reply = ask(PLAN, [first, posted(ask(FLAG, [first]))]);
    expect(reply).toMatchObject({ vote: 'CHANGES', comment: expect.stringContaining('Q: ') });
  });

  it('answers a callout by pointing to its open question', () => {
    const { comment } = ask(PLAN, [first], undefined, 'What is left?');
    expect(comment).toContain('Still to settle: Way back (Q1).');
    expect(comment).not.toContain('Q: ');
  });

  it('votes again in a voting phase, but is silent in another new phase', () => {
    const inNewPhase = (phase) => {
      const review = reviewOf(discussionText(PLAN, [first], phase));
      review.comments[0].inCurrentPhase = false;
      return ops(review);
    };
    expect(inNewPhase('consensus_vote')).toMatchObject({ vote: 'CHANGES', findings: [] });
    expect(inNewPhase('detailed_review').status).toBe('no_response');
  });

  it('keeps markers and mentions in a quote inert', () => {
    const reply = ask('We launch, @bo, DECISION: now `<!--` and more');
    const parsed = parseDiscussion('a.discussion.md', discussionText('Plan.', [posted(reply)]));
    expect(reply.comment).toContain('DECISION: now');
    expect(parsed).toMatchObject({ decisions: [], awaiting: [], vote_summary: { CHANGES: 1 } });
  });
});
