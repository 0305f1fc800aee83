import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { checklistReviewer } from '../../../domain/participant/checklist.js';
import { BUILT_IN_PERSONAS } from '../../../domain/participant/personas/built-in.js';
import { documentReview } from '../../../domain/participant/review.js';
import { fold, termFinder } from '../../../domain/participant/terms.js';
import { discussionText, reviewOf } from '../../fixtures/participant/support.js';

const EXPORT = readFileSync('test/fixtures/participant/invoice-export.md', 'utf8');
const PLAN = 'We launch on Monday.';

const builtIn = (name) => checklistReviewer(name, BUILT_IN_PERSONAS.get(name).checklist);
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

describe('the built-in checklists', () => {
  it.each([
    ['architect', ['Duplicates']],
    ['security', ['Access control', 'Personal data', 'Forged calls', 'Open links']],
    ['pragmatist', ['Success', 'Way back']],
  ])('%s finds the gaps of a realistic proposal', (name, topics) => {
    const reply = builtIn(name)(reviewOf(discussionText(EXPORT)));
    const blocking = reply.findings.filter(({ type }) => type === 'concern');
    expect(blocking.map(({ text }) => text.split(':')[0])).toEqual(topics);
    expect(reply.vote).toBe('CHANGES');
    expect(reply.comment).toContain('rule-based');
  });

  it('quotes the most telling sentence, with its section', () => {
    const { comment } = builtIn('architect')(reviewOf(discussionText(EXPORT)));
    expect(comment).toContain('> “A failed job is retried three times.” (Design)');
  });

  it('holds nothing against a proposal that raises none of its risks', () => {
    const text = discussionText('We move the weekly meeting to Tuesday.');
    expect(builtIn('security')(reviewOf(text)).vote).toBe('READY');
  });

  it.each([...BUILT_IN_PERSONAS.keys()])('%s takes everyday words for what they are', (name) => {
    const text =
      'Staff check the driving licence of each visitor in the queue, and release a kite.';
    expect(builtIn(name)(reviewOf(discussionText(text))).comment).not.toContain(text);
  });

  it('does not approve an empty proposal', () => {
    expect(builtIn('architect')(reviewOf(discussionText(''))).vote).toBe('ABSTAIN');
  });

  it('objects to an unsafe practice whatever else the proposal says', () => {
    const text = discussionText('Passwords are stored in plain text. The vault comes with SSO.');
    const { vote, comment } = builtIn('security')(reviewOf(text));
    expect([vote, comment]).toEqual(['CHANGES', expect.stringContaining('Unsafe practice')]);
  });

  it.each([...BUILT_IN_PERSONAS.keys()])('%s does not repeat itself', (name) => {
    const first = builtIn(name)(reviewOf(discussionText(EXPORT)));
    const text = discussionText(EXPORT, [[`AI-${name}`, posted(first)[1]]]);
    expect(builtIn(name)(reviewOf(text))).toEqual({ status: 'no_response' });
    const { questions, warnings } = parseDiscussion('a.discussion.md', text);
    expect([questions.length, warnings]).toEqual([first.findings.length, []]);
  });

  it('reviews a plain document alike with CRLF, and names the section of a finding', () => {
    const review = (text) => builtIn('security')(documentReview({ title: 'Exports', text }));
    expect(review(EXPORT).findings).toContainEqual({
      type: 'concern',
      text: expect.stringMatching(/^Forged calls: .*webhook/),
      section: 'Design',
    });
    expect(review(EXPORT.replaceAll('\n', '\r\n'))).toEqual(review(EXPORT));
  });
});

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
