import { describe, expect, test } from 'vitest';
import { DiscussionEditor, type NewComment } from '../../../domain/discussion/editor.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { chooseSpeakers } from '../../../domain/discussion/routing.js';
import { renderSummary } from '../../../domain/discussion/summary.js';
import { discussionDuties } from '../../../domain/inbox/discussion-duties.js';
import { blockForm } from '../../fixtures/discussion/files.js';

const PATH = 'kites.discussion.md';
const parse = (text: string) => parseDiscussion(PATH, text);
const voting = (participants: string, ...comments: [string, string][]) =>
  blockForm({ phase: 'consensus_vote', participants }, ...comments);

let count = 0;
function say(file: string, author: string, comment: Partial<NewComment>) {
  const stamp = { id: `c${++count}`, at: comment.at ?? '2030-01-10T09:00:00Z' };
  const editor = new DiscussionEditor(PATH, file);
  editor.addComments([{ ...stamp, author, agent: author.startsWith('AI-'), text: '', ...comment }]);
  editor.settle(stamp);
  return editor.text;
}

describe('a vote in the text', () => {
  const rejected = say(voting('ann'), 'ann', { vote: 'REJECT' });

  test.each([
    'I still object. Vote: ready only once the price is fixed.',
    'Vote: ready\nonly once the price is fixed.',
    'VOTE: READY,\nIf the price is fixed.',
    '**VOTE: READY** (if it is free)',
    'VOTE: READY. Not.',
    'VOTE: READY?',
    'VOTE: READY / CHANGES',
    'VOTE: WITHDRAW the offer',
    'VOTE: READY\n\nOr rather, VOTE: READY when it is free',
  ])('%j is no vote, and its writer is told', (text) => {
    const sent = parse(say(rejected, 'ann', { text }));
    const typed = parse(`${rejected}\n---\n\nName: ann\n\n${text}\n`);
    for (const { votes, metadata, comments, warnings } of [sent, typed]) {
      expect([votes[0]?.vote, metadata.status]).toEqual(['REJECT', 'OPEN']);
      expect(comments[1]?.notice).toContain('is no vote, because more follows');
      expect(warnings).toEqual([expect.stringContaining('is no vote')]);
    }
  });

  test.each([
    ['Once the price is fixed I will write VOTE: READY', 'does not start'],
    ['I will not VOTE: READY', 'does not start'],
    ['VOTE: READY\n\nIf the price is fixed.', 'condition'],
    ['Earlier Bo wrote:\nVOTE: READY\nI disagree.', "someone else's"],
    ['I will not **VOTE: WITHDRAW**', 'does not start'],
    ['Bo said VOTE: READY.', 'does not start'],
    ['"VOTE: READY"', 'does not start'],
    ['Write e.g. VOTE: ABSTAIN', 'does not start'],
    ['👎 VOTE: READY', 'does not start'],
    ['VOTE: READY\nOnly if the price is fixed.', 'a condition'],
    ['VOTE: READY\nOnce the price is fixed.', 'a condition'],
    ['VOTE: READY\n\nProvided that it is free.', 'a condition'],
    ['VOTE: READY 👎', 'more follows'],
    ['VOTE: READY :-1:', 'more follows'],
    ['VOTE: CHANGES\n\nVOTE: READY', 'another vote'],
    ['VOTE: REJECT\n\nIf it gets cheaper I will VOTE: CHANGES', 'another vote'],
    ['> Hourly?\nVOTE: READY', 'part of the quote'],
  ])('%j leaves a REJECT standing, with the notice %j', (text, why) => {
    const typed = `${rejected}\n---\n\nName: ann\n\n${text}\n`;
    for (const { votes, comments } of [say(rejected, 'ann', { text }), typed].map(parse)) {
      expect(votes).toMatchObject([{ vote: 'REJECT' }]);
      expect(comments[1]?.notice).toContain(why);
    }
  });

  test.each([
    'Fine. vote: ready.',
    'VOTE: **READY**! 👍',
    '<b>VOTE: READY</b>',
    'VOTE: READY\nThanks, all.',
    'VOTE: READY DECISION: Hourly.',
    'VOTE: READY :+1:',
    'Looks good 👍🏽 VOTE: READY',
    'Looks good\nVOTE: READY',
    'VOTE: READY\nthanks all',
    'VOTE: READY\nhttps://example.com/kites',
    'VOTE: READY\n\nIf you need me, call.',
    '> Hourly?\n\nYes. VOTE: READY',
  ])('%j is a vote', (text) => {
    expect(parse(say(rejected, 'ann', { text })).metadata.status).toBe('READY_FOR_DESIGN');
  });

  test.each([
    ['KEEP', 'REJECT', expect.stringContaining('choice to cast none')],
    ['CHANGES', 'CHANGES', undefined],
  ] as const)('loses to the choice %s', (vote, standing, notice) => {
    const { votes, comments, warnings } = parse(
      say(rejected, 'ann', { text: 'VOTE: READY', vote }),
    );
    expect([votes[0]?.vote, comments[1]?.notice, warnings]).toEqual([standing, notice, []]);
  });

  test.each(['REJECT', 'CHANGES'])(
    '%s with words after it holds until its writer votes',
    (vote) => {
      const unclear = say(voting('ann'), 'bo', { text: `VOTE: ${vote} as it is too dear` });
      const held = say(say(unclear, 'bo', { text: 'See above.' }), 'ann', { vote: 'READY' });
      expect(parse(held)).toMatchObject({
        metadata: { status: 'OPEN' },
        consensus: { reason: expect.stringContaining(`bo may have meant to vote ${vote}`) },
      });
      expect(parse(say(held, 'bo', { vote: 'ABSTAIN' })).metadata.status).toBe('READY_FOR_DESIGN');
    },
  );

  test.each([
    'VOTE: REJECT until it is cheaper',
    'VOTE: REJECTED',
    'VOTE: NO',
    'VOTE: BLOCK',
    '> Hourly?\nVOTE: REJECT',
    'VOTE: REJECT\n\nOnce the price is fixed I will write VOTE: READY',
    'VOTE: REJECT\n\nVOTE: READY',
  ])('%j holds, however it arrives, until its writer casts a vote', (text) => {
    for (const file of [
      say(voting('ann'), 'bo', { text }),
      say(voting('ann'), 'bo', { text, vote: 'KEEP' }),
      voting('ann', ['bo', text]),
    ]) {
      const remarked = say(file, 'bo', { text: 'I am against.', vote: 'KEEP' });
      const held = say(remarked, 'ann', { vote: 'READY' });
      expect(parse(held).consensus).toMatchObject({
        reached: false,
        reason: expect.stringContaining('meant to vote REJECT; any vote from bo ends this'),
      });
      for (const vote of ['READY', 'ABSTAIN', 'WITHDRAW'] as const) {
        const ended = say(held, 'bo', { vote, at: '2029-01-01T00:00:00Z' });
        expect(parse(ended).metadata.status).toBe('READY_FOR_DESIGN');
      }
    }
  });

  test.each([
    [{ text: 'VOTE: REJECT', vote: 'KEEP' }, 'OPEN'],
    [{ text: 'VOTE: REJECT', vote: 'ABSTAIN' }, 'READY_FOR_DESIGN'],
    [{ text: 'Vote: no objections' }, 'READY_FOR_DESIGN'],
    [{ text: '> VOTE: REJECT\n\nOr `VOTE: REJECT`.' }, 'READY_FOR_DESIGN'],
  ] as const)("after %j, another's READY gives %s", (comment, status) => {
    const file = say(say(voting('ann'), 'bo', comment), 'ann', { vote: 'READY' });
    expect(parse(file).metadata.status).toBe(status);
  });

  test('records as 0.3.0 wrote them go by their place, whatever their times', () => {
    const ready = say(voting('ann, bo'), 'ann', { vote: 'READY', at: '2030-01-10T10:00:00Z' });
    const stored = say(ready, 'ann', { vote: 'REJECT', at: '2030-01-10T09:59:59Z' }).replace(
      /,"(lines|after|content_hash)":"[^"]*"/g,
      '',
    );
    expect(parse(stored).votes[0]?.vote).toBe('REJECT');
  });

  test('a clock that is behind does not keep anyone from changing their vote', () => {
    const changed = say(rejected, 'ann', { vote: 'CHANGES', at: '2029-01-01T00:00:00Z' });
    expect(parse(changed).votes).toMatchObject([{ vote: 'CHANGES' }]);
  });
});

describe('a READY', () => {
  const PROPOSAL =
    'A kite costs 20 euros\nby the [hour](a.md).\n\n> Ask at\n> the hut.\n\n- 风筝很好\n\n| a |\n|---|\n| b |\n\n```\nx:\n  y: 1\n```';
  const offered = (participants: string) =>
    voting(participants).replace('Kites by the hour.', PROPOSAL);
  const ready = say(offered('ann, bo'), 'ann', { vote: 'READY' });
  const dearer = (file: string) => file.replace('20 euros', '2,000 euros');

  test('is stale once the proposal changes, in the tally, the summary and the inbox', () => {
    const file = say(dearer(ready), 'bo', { vote: 'READY' });
    const discussion = parse(file);
    expect(discussion).toMatchObject({
      metadata: { status: 'OPEN' },
      votes: [{ participant: 'ann', vote: null, stale: true }, { vote: 'READY' }],
      vote_summary: { READY: 1 },
      consensus: { reason: expect.stringContaining('has changed since the READY from ann') },
    });
    expect(renderSummary(discussion)).toMatch(/- @ann: READY .*stale/);
    expect(discussionDuties(discussion)).toMatchObject([
      { name: 'ann', kind: 'vote', detail: expect.stringContaining('changed since your READY') },
    ]);
    expect(parse(say(file, 'ann', { vote: 'READY' })).metadata.status).toBe('READY_FOR_DESIGN');
  });

  test.each([
    ['Title: Kite rentals', 'Title: Kite sales', 0],
    ['a.md', 'b.md', 0],
    ['20 euros', '~~20 euros~~', 0],
    ['  y: 1', 'y: 1', 0],
    ['| b |', '| c |', 0],
    ['euros\nby', 'euros by', 1],
    ['euros\nby', 'euros  \nby', 1],
    ['Ask at\n> the', 'Ask\n> at the', 1],
    ['- 风筝很好', '* 风筝\n  很好', 1],
    ['|---|', '| ----- |', 1],
    ['x:\n', 'x: \n', 1],
    ['\n', '\r\n', 1],
  ])('after %j becomes %j, counts %i times', (from, to, standing) => {
    expect(parse(ready.replaceAll(from, to)).vote_summary.READY).toBe(standing);
  });

  test.each([
    'Kites.',
    'Kites.\n\n```\nopen',
    'Kites.\n\n<!-- open',
    'Kites.\n\n<pre>\nopen\n\n\n',
    '# Kites\n\n- Cy: Hm.',
  ])("outlasts Plenum's own writes to %j", (proposal) => {
    const file = `---\nphase: consensus_vote\nparticipants: ann\n---\n${proposal}`;
    const { content_hash } = parse(file);
    const later = say(say(file, 'ann', { vote: 'READY', content_hash }), 'bo', { text: 'Good.' });
    expect(parse(later)).toMatchObject({
      content_hash,
      metadata: { status: 'READY_FOR_DESIGN' },
      vote_summary: { READY: 1 },
    });
  });

  const hashOf = (text: string) => parse(text).content_hash;

  test.each([
    ['| Free | Paid |\n|-|-|\n| yes | |', '| Free | Paid |\n|-|-|\n| | yes |'],
    ['- Out of scope\n  - Refunds', '- Out of scope\n- Refunds'],
    ['+ fast\n- dear', '- fast\n+ dear'],
    ['[Price]: 20€', '[Price]: 2000€'],
    ['2*3*4 euros', '234 euros'],
  ])('for %j is none for %j', (before, after) => {
    const proposing = (text: string) => voting('ann').replace('Kites by the hour.', text);
    expect(hashOf(proposing(after))).not.toBe(hashOf(proposing(before)));
  });

  test('has a hash that no release may change', () => {
    expect(hashOf(ready)).toBe('d1a69240b313d581');
  });

  test('keeps its seat when stale, so an edit does not leave the vote to the editor', () => {
    const file = dearer(say(offered('bo'), 'ann', { vote: 'READY' }));
    expect(parse(say(file, 'bo', { vote: 'READY' })).metadata.status).toBe('OPEN');
  });

  test('without a hash stands, and so do objections', () => {
    const stored = ready.replace(/,"content_hash":"\w+"/, '');
    const file = say(say(stored, 'bo', { vote: 'REJECT' }), 'cy', { vote: 'CHANGES' });
    expect(parse(dearer(file)).vote_summary).toMatchObject({ READY: 1, REJECT: 1, CHANGES: 1 });
  });

  test.each([
    [{ content_hash: parse(ready).content_hash }, 'The proposal has changed'],
    [{ phase: 'detailed_review' }, 'not in the phase that you saw'],
  ])('from someone who saw %j is refused, but their objection is taken', (seen, refusal) => {
    expect(() => say(dearer(ready), 'bo', { vote: 'READY', ...seen })).toThrow(refusal);
    expect(() => say(dearer(ready), 'bo', { text: 'VOTE: READY', ...seen })).toThrow(refusal);
    const objected = say(dearer(ready), 'bo', { vote: 'CHANGES', ...seen });
    expect(parse(objected).vote_summary.CHANGES).toBe(1);
  });

  test('from an agent is for what it read, and a deliberation asks it again', () => {
    const file = offered('architect, security');
    const snapshot = {
      phase: 'consensus_vote',
      comments: 0,
      content_hash: parse(file).content_hash,
    };
    const late = say(dearer(file), 'AI-Architect', { text: '@security?', vote: 'READY', snapshot });
    expect(parse(late).votes[0]).toMatchObject({ vote: null, stale: true });
    const cast = { agents: ['architect', 'security'] };
    expect(chooseSpeakers(parse(late), { includeUnheard: true }, cast)).toMatchObject([
      { name: 'security' },
      { name: 'architect' },
    ]);
  });
});

test("people who all agree pass a vote, and the agents' dissent stays on record", () => {
  const dissent =
    'Dissent from AI-Architect (CHANGES), AI-Security (REJECT), AI-Pragmatist (CHANGES).';
  const file = voting(
    'architect, security, pragmatist, ann, bo',
    ['AI-Architect', 'VOTE: CHANGES'],
    ['AI-Security', 'VOTE: REJECT'],
    ['AI-Pragmatist', 'VOTE: CHANGES'],
  );
  const half = say(file, 'ann', { vote: 'READY' });
  expect(parse(half).metadata.status).toBe('OPEN');
  const passed = say(half, 'bo', { vote: 'READY' });
  expect(parse(passed)).toMatchObject({
    metadata: { status: 'READY_FOR_DESIGN' },
    consensus: { reason: `READY from all the people (ann, bo) meets the rule. ${dissent}` },
  });
  const later = parse(say(passed, 'AI-Security', { vote: 'READY' }));
  expect(later.changes[0]?.dissent).toHaveLength(3);
  expect(passed).toContain(dissent);
  expect(renderSummary(later)).toContain(dissent);
});
