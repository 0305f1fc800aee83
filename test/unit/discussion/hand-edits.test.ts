import { expect, test } from 'vitest';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { ItemLedger } from '../../../domain/discussion/items.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { blockForm } from '../../fixtures/discussion/files.js';

const PATH = 'kites.discussion.md';
const stamp = { id: 'new', author: 'Eve', at: '2030-01-10T09:00:00Z' };
const parse = (text: string) => parseDiscussion(PATH, text);
const ballotsOf = (text: string) =>
  parse(text).comments.map(({ author, vote }) => `${author} ${vote}`);
const byAnn = (text: string) => blockForm({ participants: 'ann, bo' }, ['Ann', text]);

function withReady(file: string, id = 'new') {
  const editor = new DiscussionEditor(PATH, file);
  editor.addComments([{ ...stamp, id, agent: false, text: 'Fine.', vote: 'READY' }]);
  editor.settle({ ...stamp, id });
  return editor.text;
}

test.each([
  ['Bo: VOTE: CHANGES\nAnn (design): VOTE: READY', ['Bo CHANGES', 'Ann READY']],
  ['Bo: Hm.\n**Ann** (10 Jan): VOTE: READY', ['Bo null', 'Ann READY']],
  ['Bo: Hm.\nZoé\u00a0: VOTE: READY', ['Bo null', 'Zoé READY']],
  ['- Bo: Hm.\n-\u00a0Ann: VOTE: READY', ['Bo null', 'Ann READY']],
  [byAnn('Hm.\n\n---\n\nName:\u00a0Bo\n\nVOTE: READY'), ['Ann null', 'Bo READY']],
  ['Ann: Good.\nOne thing: the price. VOTE: READY', ['Ann READY']],
  ['---\nparticipants: ann lee\n---\nBo: hm\nann lee: VOTE: READY', ['Bo null', 'ann lee READY']],
  ['---\n- Ann: VOTE: READY\n---\n- Bo: Hm.', ['Ann READY', 'Bo null']],
  [byAnn('<img src="kite.png">\nVOTE: REJECT'), ['Ann REJECT']],
  [byAnn('<div>\n<!-- VOTE: READY -->\n</div>\n\n<pre>\nVOTE: READY\n</pre>'), ['Ann null']],
  [byAnn('Type <code>VOTE: READY</code> to agree.'), ['Ann null']],
  [byAnn('Use a <code> tag. VOTE: READY'), ['Ann READY']],
  [byAnn('Ann: mine.\n\n> Bo: VOTE: REJECT\n\nSecurity: fine.\n\nVOTE: READY'), ['Ann READY']],
])('the votes are read from %j', (text, ballots) => {
  expect(ballotsOf(text)).toEqual(ballots);
  expect(parse(text).warnings).toEqual([]);
});

const OPEN_FENCE = blockForm({}, ['Ann', '```\nnpm start'], ['Bo', 'VOTE: REJECT']);
const TYPED_IN = withReady(blockForm()).replace(
  '<!-- plenum:end',
  '---\nName: Bo\n\nVOTE: READY\n\n<!-- plenum:end',
);

test.each([
  ['a missing rule', byAnn('Hm.\n\nName: Cy\n\nVOTE: READY'), 'VOTE: READY', 'counts for Ann'],
  ['a bold label', byAnn('---\n\n**Name:** Cy\n\nVOTE: READY'), 'VOTE: READY', 'counts for Ann'],
  ['the wrong form', byAnn('- Bo: Fine. VOTE: READY'), '- Bo: Fine', 'counts for Ann'],
  ['an unread name', 'Bo: Hm.\nDr. Li: VOTE: READY', 'Dr. Li', 'is no vote'],
  ['a quote that runs on', byAnn('> Hourly\nVOTE: READY'), 'VOTE: READY', 'part of the quote'],
  ['an open fence', OPEN_FENCE, '```', 'hides a comment'],
  ['a fence that Plenum closed', withReady(OPEN_FENCE), '```', 'hides a comment'],
  ['an open HTML comment', '- Ann: Hm.\n\n<!--\n\n- Bo: VOTE: REJECT', '<!--', 'hides a comment'],
  ['a comment typed into a record', TYPED_IN, '---\nName: Bo', 'inside the record of Eve'],
])('%s is a warning with its line', (_, text, slip, warning) => {
  const line = text.slice(0, text.indexOf(slip)).split('\n').length;
  expect(parse(text).warnings).toEqual([expect.stringMatching(`^line ${line}: .*${warning}`)]);
});

test("an agent's name in bold is still an agent's", () => {
  expect(parse(blockForm({}, ['**AI-Architect**', 'VOTE: READY'])).comments).toMatchObject([
    { author: 'AI-Architect', agent: true },
  ]);
});

test('a remark between header fields hides none of them', () => {
  const file = blockForm({ phase: 'consensus_vote', participants: 'eve' }).replace(
    '<!-- Phase',
    "<!-- Don't edit: the service sets these -->\n<!-- Phase",
  );
  expect(withReady(file).startsWith(file.replace('OPEN', 'READY_FOR_DESIGN'))).toBe(true);
});

test('front matter below a blank line is read and edited in place', () => {
  const file = '\n---\nstatus: OPEN\npromotion_rule:\n  ready_min_eligible_votes: 1\n---\n';
  expect(withReady(file).startsWith(file.replace('OPEN', 'READY_FOR_DESIGN'))).toBe(true);
});

test('front matter with CR line ends is read and edited in place', () => {
  const file = '---\rstatus: OPEN\rpromotion_rule:\r  ready_min_eligible_votes: 1\r---\r';
  expect(withReady(file).startsWith(file.replace('OPEN', 'READY_FOR_DESIGN'))).toBe(true);
});

test('a no-break space before a header value is not part of it', () => {
  expect(parse(blockForm().replace('Phase: ', 'Phase:\u00a0')).warnings).toEqual([]);
});

test('a vote never takes a status back to an earlier one', () => {
  const file = blockForm({ phase: 'consensus_vote', participants: 'eve' });
  expect(parse(withReady(file.replace('OPEN', 'READY_FOR_IMPLEMENTATION')))).toMatchObject({
    consensus: { reached: true },
    metadata: { status: 'READY_FOR_IMPLEMENTATION' },
  });
});

test('a mention by full name waits for that person', () => {
  const asked = '- Zoë Park: Hello.\n- Bo: @Zoë Park please look, and @Cy too.';
  const awaited = (text: string) => parse(text).awaiting.map(({ to }) => to);
  expect(awaited(asked)).toEqual(['Zoë Park', 'Cy']);
  expect(awaited(`${asked}\n- Zoë Park: Seen.`)).toEqual(['Cy']);
});

test('records quoted in fences do not count, and the one after them does', () => {
  const quoted = (...ids: string[]) =>
    `\`\`\`\n${ids.map((id) => withReady('', id)).join('\n')}\`\`\`\n\n`;
  const file = withReady(`${blockForm()}\n${quoted('a', 'b')}${quoted('c')}`);
  expect(parse(file).comments.map(({ id }) => id)).toEqual(['new']);
});

test('a rationale does not search the decisions of others', () => {
  let lookups = 0;
  const ledger = new ItemLedger((name) => {
    lookups += 1;
    return name;
  });
  const said = { text: 'a', mention: undefined, emphatic: true, line: 1 };
  ledger.apply({ ...said, word: 'DECISION', participant: 'Bo' });
  for (let count = 0; count < 50; count += 1) {
    ledger.apply({ ...said, word: 'DECISION', participant: 'Ann' });
    ledger.apply({ ...said, word: 'RATIONALE', participant: 'Bo' });
  }
  expect(ledger.items.decisions[0]?.rationale).toBe(Array(50).fill('a').join(' '));
  expect(lookups).toBeLessThanOrEqual(101);
});
