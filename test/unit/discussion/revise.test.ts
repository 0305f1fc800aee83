import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { comparableBody } from '../../../domain/discussion/proposal.js';
import type { ProposalRequest } from '../../../domain/discussion/requests.js';
import { renderSummary } from '../../../domain/discussion/summary.js';
import { refusalOf } from '../../../domain/errors.js';
import { oneLine } from '../../../domain/markdown.js';
import { withLineEnds } from '../../../domain/text.js';
import { blockForm } from '../../fixtures/discussion/files.js';
import { anyFile, appended, at, PATH, RECORD, textOf } from './any-text.js';

const RUNS = { seed: 2031, numRuns: 200 };
const CASES = new URL('../../fixtures/discussion/cases/', import.meta.url);
const parse = (text: string) => parseDiscussion(PATH, text);
const voting = (participants: string, ...comments: [string, string][]) =>
  blockForm({ phase: 'consensus_vote', participants }, ...comments);

function edited(file: string, request: Partial<ProposalRequest>, id = 'edit') {
  const editor = new DiscussionEditor(PATH, file, {}, file.includes('\r\n') ? '\r\n' : '\n');
  editor.editProposal({ body: editor.discussion.body, ...request, id, author: 'eve', at });
  return editor.text;
}
const refusal = (file: string, request: Partial<ProposalRequest>) =>
  refusalOf(() => edited(file, request, 'refused'))?.code;

function said(text: string) {
  const { comments, changes, votes, metadata, questions } = parse(text);
  return {
    comments: comments.map(({ line, stale, ...comment }) => comment),
    votes: votes.map(({ participant, vote, stale }) => [participant, stale ? 'READY' : vote]),
    items: [changes.length, questions.length, metadata.phase, metadata.status],
  };
}

const soundFile = fc.constantFrom(
  ...readdirSync(CASES)
    .filter((name) => name.endsWith('.md'))
    .map((name) => readFileSync(new URL(name, CASES), 'utf8')),
  '',
  '<!-- DISCUSSION -->',
  '# Kites\n\nBy the hour.\n- Ann: No. VOTE: REJECT\n\n## Later\n\nBo: Fine. VOTE: READY\n\nThe end.',
  '---\ntitle: >\n  Kites\nparticipants:\n- ann\n- bo\n---\nAnn: VOTE: CHANGES\n',
  appended(blockForm({}, ['Bo', 'Q: Why?']), 'first', 'VOTE: CHANGES', 'Ann'),
  appended('Kites.\n', 'first', 'VOTE: REJECT', 'Ann'),
);
const anyText = textOf(
  ...[RECORD, '\0', '\uD83D', '# Kites', '<!-- Owner: me -->', '---\nstatus: DONE\n---'],
  ...['Ann: VOTE: READY', 'Ann\\: hi', '**Zoë:** hi', '李：好', 'VOTE: REJECT', 'VOTE\\: READY'],
  ...['<<<<<<< ours', '=======', '>>>>>>> theirs', '\\---'],
);
const anyEol = fc.constantFrom('\n', '\r\n');

test('whatever the body and the title hold, they come back as text, and the thread stays', () => {
  const property = fc.property(
    soundFile,
    anyEol,
    anyText,
    fc.option(anyText, { nil: undefined }),
    (written, eol, body, title) => {
      const file = withLineEnds(written, eol);
      const text = edited(file, { body, title });
      const after = parse(text);
      expect(said(text)).toEqual(said(file));
      expect(comparableBody(after.body)).toBe(comparableBody(body));
      const plainTitle = oneLine((title ?? '').replace(/[\0\p{Cs}]/gu, '\uFFFD'));
      expect(after.metadata.title).toBe(plainTitle || parse(file).metadata.title);
      expect(after.warnings.join()).not.toMatch(/no author|conflict|this record/);
      if (file.includes('\r\n')) expect(text).toBe(withLineEnds(text, eol));
      if (text !== file) expect(edited(text, { body: 'Sent again' })).toBe(text);
      expect(edited(text, { body, title }, 'other')).toBe(text);
    },
  );
  fc.assert(property, RUNS);
});

test('in any file, what was read goes back unchanged, and an edit keeps the thread or is refused', () => {
  const property = fc.property(anyFile, anyEol, anyText, (written, eol, body) => {
    const file = withLineEnds(written, eol);
    const { metadata, proposal_revision: revision } = parse(file);
    const { title, participants } = metadata;
    expect(edited(file, { title, participants, revision })).toBe(file);
    const code = refusal(file, { body });
    if (code) expect(code).toBe('edit_touches_thread');
    // Any append closes a fence that the last comment left open.
    else
      expect(said(appended(edited(file, { body }), 'last', 'Hi'))).toEqual(
        said(appended(file, 'last', 'Hi')),
      );
  });
  fc.assert(property, RUNS);
});

test('an edit changes only its own lines, and is noted in the thread and the summary', () => {
  const file = voting('ann, bo, cy', ['Ann', 'VOTE: CHANGES']);
  const text = edited(file, {
    body: 'By the day.',
    title: 'Kites',
    participants: ['ann', 'bo', 'di'],
  });
  const expected = file
    .replaceAll('Kite rentals', 'Kites')
    .replace('Kites by the hour.', 'By the day.')
    .replace('bo, cy', 'bo, di');
  expect(text.slice(0, expected.length)).toBe(expected);
  expect(renderSummary(parse(text))).toContain(
    '@eve edited the title and the proposal; added di to the participants; removed cy from the participants',
  );
});

test('in the line form, text between comments stays in place, and lists in front matter are set', () => {
  const file =
    '---\nparticipants:\n- ann\nphase: detailed_review\n---\n\n# Kites\n\nHourly.\n\n- Ann: Hm.\n\n## Day two\n\n- Bo: Yes.\n';
  const body = 'Goal: profit.\n\nBo: pays.\n\n## Day two';
  const text = edited(file, { body, title: 'Boats', participants: ['ann', 'bo'] });
  expect(text.split('\n<!-- plenum:')[0]).toBe(
    '---\nparticipants: [ann, bo]\nphase: detailed_review\n---\n\n# Boats\n\nGoal: profit.\n\nBo\\: pays.\n\n- Ann: Hm.\n\n## Day two\n\n- Bo: Yes.\n',
  );
  expect(parse(text).body).toBe(body);
});

test('a comment does not change the revision, even if it closes a fence', () => {
  const file = `${blockForm()}\n\`\`\`js\nrent();\n\n`;
  const revision = parse(file).proposal_revision;
  const commented = appended(file, 'one', 'Hello');
  expect(parse(edited(commented, { body: 'New.', revision })).comments).toHaveLength(1);
  expect(refusal(edited(file, { title: 'Other' }), { body: 'New.', revision })).toBe(
    'revision_conflict',
  );
});

test('a typed READY goes stale with new words, but not with a new layout or a new participant', () => {
  const file = voting('ann, bo', ['Ann', 'VOTE: READY']);
  const voteAfter = (request: Partial<ProposalRequest>) => parse(edited(file, request)).votes[0];
  expect(voteAfter({ body: 'Kites for free.' })).toMatchObject({ vote: null, stale: true });
  expect(voteAfter({ title: 'Boats' })).toMatchObject({ vote: null, stale: true });
  expect(voteAfter({ body: 'Kites by\nthe hour.', participants: ['ann', 'bo', 'cy'] })?.vote).toBe(
    'READY',
  );
  const again = `${edited(file, { body: 'Kites for free.' })}\n---\n\nName: Ann\n\nVOTE: READY\n`;
  expect(parse(again).votes[0]?.vote).toBe('READY');
});

test('whoever is removed keeps their vote, also under a rule that asks for all who are listed', () => {
  const file = voting('ann, bo', ['Ann', 'VOTE: REJECT'], ['Bo', 'VOTE: READY']);
  expect(parse(edited(file, { participants: ['bo'] })).consensus.reason).toContain(
    'REJECT from Ann',
  );
  const all = `---\npromotion_rule: { ready_min_eligible_votes: all }\n---\n${file.replace('REJECT', 'CHANGES')}`;
  expect(parse(edited(all, { participants: ['bo'] })).consensus.reason).toContain(
    '1 of the 2 READY',
  );
});

test('an edit decides nothing, and leaves what is decided alone', () => {
  const file = voting('ann, bo', ['Ann', 'VOTE: READY']);
  expect(refusal(file, { participants: ['ann'] })).toBe('edit_would_decide');
  const detour = edited(file, { body: 'Other.', participants: ['ann'] });
  expect(refusal(detour, { body: 'Kites by the hour.' })).toBe('edit_would_decide');
  const decided = file.replace('OPEN', 'READY_FOR_DESIGN');
  expect([refusal(decided, { body: 'Other.' }), edited(decided, {})]).toEqual([
    'discussion_decided',
    decided,
  ]);
});

test.each([
  [
    'unlists the name of a comment',
    '---\nparticipants: [Owner]\n---\nOwner: VOTE: REJECT\n',
    { participants: [] },
  ],
  ['makes a person an agent', voting('Ai-Ling', ['ai-ling', 'VOTE: REJECT']), { participants: [] }],
  [
    'deletes the start of a damaged record',
    blockForm() + RECORD.replace(/<!-- plenum:end.*/, ''),
    { body: 'New.' },
  ],
  [
    'deletes half of a merge',
    `${blockForm()}<<<<<<< ours\nA\n=======\nB\n>>>>>>> theirs\n`,
    { body: 'New.' },
  ],
])('an edit is refused if it %s', (_, file, request) => {
  expect(refusal(file, request)).toBe('edit_touches_thread');
});
