import { expect, test } from 'vitest';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { readFraction } from '../../../domain/quorum.js';
import { defineTemplate, parseTemplate } from '../../../domain/discussion/template.js';
import { blockForm } from '../../fixtures/discussion/files.js';

const PATH = 'kites.discussion.md';
const at = '2030-01-10T09:00:00Z';

function voted(votes: string, participants = '', phase = 'consensus_vote', template = 'feature') {
  const comments = votes
    .split(' ')
    .map((pair): [string, string] => [pair.split('=')[0]!, `VOTE: ${pair.split('=')[1]}`]);
  return blockForm({ phase, participants, template }, ...comments);
}

function vote(editor: DiscussionEditor, id: string, author: string, text: string) {
  editor.addComments([{ id, author, at, agent: false, text }]);
  return editor.settle({ id, at });
}

test.each([
  ['AI-A=READY AI-B=REJECT ann=READY', '', {}, true, 'meets the rule'],
  ['AI-A=READY AI-B=READY ann=CHANGES', '', {}, false, '0 of 1 people'],
  ['ann=READY bo=READY cy=REJECT', '', {}, false, 'REJECT from cy'],
  ['ann=READY bo=READY cy=REJECT cy=WITHDRAW', '', {}, true, '2 of 2'],
  ['ann=READY', 'architect, security', {}, true, 'all the people (ann)'],
  ['ann=READY', 'architect, bo', {}, false, 'No vote yet from architect, bo'],
  ['AI-A=CHANGES ann=READY bo=ABSTAIN', '', { threshold_ready: 1 }, true, 'Dissent from AI-A'],
  ['AI-A=CHANGES ann=READY bo=READY cy=CHANGES', '', {}, false, '2 of 4 voters'],
  ['ann=READY AI-Architect=ABSTAIN', 'architect', {}, true, '1 of 1'],
  ['ann=ABSTAIN', 'ann', {}, false, 'abstentions pass nothing'],
  ['AI-A=CHANGES AI-B=CHANGES ann=READY', '', { allow_agent_votes: false }, true, '1 of 1'],
  ['AI-A=READY AI-B=READY', '', { human_required: false }, true, '2 of 2'],
  ['AI-A=READY AI-B=READY AI-C=REJECT', '', { human_required: false }, false, 'REJECT from AI-C'],
  ['ann=READY bo=READY cy=CHANGES', '', { threshold_ready: 0.67 }, true, '2 of 3'],
  ['ann=READY', '', { voting: false }, false, 'does not vote'],
])('%s, listing "%s" under %j', (votes, listed, rule, reached, reason) => {
  const template = defineTemplate('own', { phases: { consensus_vote: { voting: true, ...rule } } });
  const { consensus } = parseDiscussion(PATH, voted(votes, listed), { template });
  expect(consensus).toMatchObject({ reached, reason: expect.stringContaining(reason) });
});

test.each([
  [0.7, 7, 10],
  [0.33, 1, 3],
  [0.51, 51, 100],
  ['2/4', 1, 2],
  [1, 1, 1],
])('the share %s is %i/%i', (written, numerator, denominator) => {
  expect(readFraction(written)).toEqual({ numerator, denominator });
});

test.each([
  ['phases: [', 'templates/own.yaml'],
  ['phases: {a: {votin: true}}', 'phases.a.votin'],
  ['phases: {a: {next_phase: b}}', 'next_phase b'],
  ['phases: {a: {threshold_ready: 67}}', 'such as 2/3'],
  ['phases: {}', 'no phases'],
])('the template %j is refused', (yaml, cause) => {
  expect(() => parseTemplate('own', yaml, 'templates/own.yaml')).toThrow(cause);
});

test("a phase change clears the votes, but for a person's REJECT", () => {
  const editor = new DiscussionEditor(
    PATH,
    voted('ann=READY bo=REJECT AI-A=REJECT', '', 'detailed_review'),
  );
  editor.changePhase({ id: 'move', author: 'ann', at });
  expect(editor.discussion.votes).toMatchObject([{ participant: 'bo', vote: 'REJECT' }]);
  expect(editor.discussion.changes).toMatchObject([{ author: 'ann', to: 'consensus_vote' }]);
});

test('a reply to an earlier phase, or to an earlier snapshot, neither votes nor answers', () => {
  const editor = new DiscussionEditor(
    PATH,
    blockForm({ phase: 'consensus_vote' }, ['Ann', '@architect look']),
  );
  const snapshot = { phase: 'detailed_review', comments: 0 };
  editor.addComments([
    { id: 'late', author: 'AI-Architect', agent: true, at, text: 'Fine.', vote: 'READY', snapshot },
  ]);
  expect(editor.discussion).toMatchObject({
    vote_summary: { READY: 0 },
    awaiting: [{ to: 'architect' }],
  });
});

test('consensus moves on to the next phase, and a retry reports the same count', () => {
  const editor = new DiscussionEditor(PATH, voted('bo=CHANGES', '', 'cluster', 'brainstorm'));
  const count = vote(editor, 'one', 'ann', 'VOTE: READY');
  expect(count).toMatchObject({
    consensus_reached: true,
    phase: 'sketch',
    vote_summary: { READY: 1 },
  });
  const retry = new DiscussionEditor(PATH, editor.text);
  expect(vote(retry, 'one', 'ann', 'VOTE: READY')).toEqual(count);
  expect(retry.text).toBe(editor.text);
});

test('a status that was moved on by hand is not promoted back', () => {
  const editor = new DiscussionEditor(PATH, voted('bo=READY'));
  expect(vote(editor, 'one', 'ann', 'VOTE: READY').new_status).toBe('READY_FOR_DESIGN');
  const later = new DiscussionEditor(
    PATH,
    editor.text.replace('Status: READY_FOR_DESIGN', 'Status: SHIPPED'),
  );
  expect(vote(later, 'two', 'cy', 'VOTE: READY').status_promoted).toBe(false);
});

test('a promotion rule sets the status in front matter, for good', () => {
  const front = '---\nstatus: OPEN # kept\npromotion_rule:\n  ready_min_eligible_votes: 1\n---\n';
  const editor = new DiscussionEditor(PATH, front);
  vote(editor, 'one', 'ann', 'VOTE: READY');
  vote(editor, 'two', 'ann', 'VOTE: REJECT');
  expect(editor.text.startsWith(front.replace('OPEN', 'READY_FOR_DESIGN'))).toBe(true);
});

test.each([
  ['{ready_min_eligible_votes: 1}', 'Both counts are met'],
  ['{ready_min_eligible_votes: all, reject_min_eligible_votes: 2}', '1 of the 2 READY'],
  ['{ready_min: 1}', 'unknown key "ready_min"'],
  ['{', 'front matter'],
])('the promotion rule %s changes nothing', (rule, reason) => {
  const editor = new DiscussionEditor(
    PATH,
    `---\nparticipants: [ann, bo]\npromotion_rule: ${rule}\n---\n- Bo: VOTE: REJECT\n`,
  );
  expect(vote(editor, 'one', 'ann', 'VOTE: READY')).toMatchObject({
    status_promoted: false,
    consensus_reason: expect.stringContaining(reason),
  });
});

test('an agent does not take the seat of the configured person whom it is named after', () => {
  const text = blockForm(
    { participants: 'ann' },
    ['ann', 'VOTE: REJECT'],
    ['AI-Ann', 'VOTE: READY'],
  );
  expect(parseDiscussion(PATH, text, { people: { ann: { aliases: [] } } }).votes).toMatchObject([
    { participant: 'ann', agent: false, vote: 'REJECT' },
    { participant: 'AI-Ann', agent: true, vote: 'READY' },
  ]);
});
