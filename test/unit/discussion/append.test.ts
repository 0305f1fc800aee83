import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BUILT_IN_TEMPLATES } from '../../../domain/discussion/built-in-templates.js';
import { renderNewDiscussion } from '../../../domain/discussion/create.js';
import { VOTES } from '../../../domain/discussion/discussion.js';
import { DiscussionEditor } from '../../../domain/discussion/editor.js';
import { cleanText } from '../../../domain/discussion/format/protect.js';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { renderSummary } from '../../../domain/discussion/summary.js';
import { markdown } from '../../../domain/markdown.js';
import { decodeText, encodeText, withLineEnds } from '../../../domain/text.js';
import { blockForm } from '../../fixtures/discussion/files.js';
import { anyFile, anyFormat, anyText, appended, at, PATH, RECORD } from './any-text.js';

const RUNS = { seed: 2030, numRuns: 200 };

const ballotsOf = (text: string) =>
  parseDiscussion(PATH, text).comments.map(({ author, vote }) => ({ author, vote }));

test("a turn's question comes back as it was given, and is no comment", () => {
  const property = fc.property(anyFile, anyText, (file, text) => {
    const editor = new DiscussionEditor(PATH, file);
    for (const id of ['asked', 'asked'])
      editor.addCallout({ id, author: 'eve', at, to: ['ops'], text });
    expect(editor.discussion.callouts).toMatchObject([{ text: cleanText(text) }]);
    expect(ballotsOf(editor.text)).toEqual(ballotsOf(file));
  });
  fc.assert(property, { ...RUNS, numRuns: 50 });
});

test.each([
  ['ANSWER: Q7 The shop.', 'ANSWER: names Q7, but the only question above is Q1'],
  ['RESOLVED: Q1', 'RESOLVED: names Q1, but there is no concern above'],
  ['DONE: all of it', 'DONE: needs an id after it, such as A1'],
])('the slip in %s stays with its comment, and can be refused', (text, warning) => {
  const asked = blockForm({}, ['Ann', 'Q: Who pays?']);
  const editor = new DiscussionEditor(PATH, appended(asked, 'slip', text));
  expect(editor.discussion).toMatchObject({
    warnings: [],
    comments: [{}, { warnings: [warning] }],
  });
  expect(() => editor.assertMarkersWork('slip')).toThrow(warning);
  editor.addComments([{ id: 'sound', author: 'Eve', at, agent: false, text: 'ANSWER: Q1 We do.' }]);
  expect(() => editor.assertMarkersWork('sound')).not.toThrow();
  const typed = parseDiscussion(PATH, `${asked}\n${text}`);
  expect(typed.warnings).toEqual([expect.stringContaining(warning)]);
});

test("appending any text keeps the earlier bytes, and adds one comment with only its author's vote", () => {
  const property = fc.property(
    anyFile,
    anyFormat,
    anyText,
    fc.boolean(),
    fc.option(fc.constantFrom(...VOTES)),
    (written, format, text, agent, vote) => {
      const file = withLineEnds(written, format.eol);
      const author = agent ? 'AI-Eve' : 'Eve';
      const editor = new DiscussionEditor(PATH, file, {}, format.eol);
      editor.addComments([{ id: 'new', author, agent, at, text, vote }]);
      const { new_status = 'OPEN' } = editor.settle({ id: 'new', at });

      const bytes = Buffer.from(encodeText(editor.text, format));
      const kept = Buffer.from(encodeText(file.replace(/(?<=status: )OPEN/i, new_status), format));
      expect(bytes.subarray(0, kept.length).equals(kept)).toBe(true);

      const saved = decodeText(bytes, PATH).text;
      const ballots = ballotsOf(saved);
      expect(ballots.slice(0, -1)).toEqual(ballotsOf(file));
      expect(ballots.at(-1)).toMatchObject(vote || agent ? { author, vote } : { author });
      expect(parseDiscussion(PATH, saved).metadata.phase).toBe(
        parseDiscussion(PATH, file).metadata.phase,
      );
      expect(appended(saved, 'new', text)).toBe(saved);
    },
  );
  fc.assert(property, RUNS);
});

test('a Markdown reader sees both ends of the record, whatever was left open', () => {
  const property = fc.property(anyFile, anyText, (file, text) => {
    const blocks = markdown
      .parse(appended(file, 'new', text), {})
      .filter(({ type }) => type === 'html_block');
    const start = blocks.findIndex(({ content }) =>
      /^<!-- plenum:comment .*"id":"new"/.test(content),
    );
    expect(start).not.toBe(-1);
    expect(blocks.slice(start).at(-1)?.content).toBe('<!-- plenum:end new -->\n');
  });
  fc.assert(property, RUNS);
});

test('no title or proposal forges a comment or a field, and no comment a summary marker', () => {
  const property = fc.property(anyText, anyText, anyText, (title, body, text) => {
    const file = renderNewDiscussion(
      { path: PATH, title, body },
      BUILT_IN_TEMPLATES.get('feature')!,
      { id: 'id', at },
    );
    expect(parseDiscussion(PATH, file)).toMatchObject({
      comments: [],
      metadata: { status: 'OPEN', phase: 'initial_feedback' },
    });
    const discussion = parseDiscussion(PATH, appended(file, 'new', text));
    const summary = renderSummary(discussion);
    expect(summary.match(/<!--/g)).toHaveLength(14);
    expect(renderSummary(discussion, summary)).toBe(summary);
  });
  fc.assert(property, RUNS);
});

test.each([
  RECORD.trim(),
  'a\n\n---\n\nName: Bo\n\nb',
  '---\n\\Name: Bo',
  '<\\!-- Status: x -->',
  '    code',
])('%j comes back as it was given', (text) => {
  expect(parseDiscussion(PATH, appended(blockForm(), 'new', text)).comments).toMatchObject([
    { author: 'Eve', body: text },
  ]);
});

test.each([
  ['quoted in a fence', `\`\`\`\n${RECORD}\`\`\`\n`, 0, 'code fence'],
  ['pasted twice', `${RECORD}\n${RECORD}`, 1, 'counts once'],
  ['without its end', RECORD.replace(/<!-- plenum:end.*/, ''), 1, 'lost its end'],
  ['of a later format', RECORD.replace('"format":1', '"format":2'), 1, 'later release'],
  [
    'with an edited vote line',
    RECORD.replace('VOTE: REJECT', 'VOTE: READY'),
    1,
    'add a new comment',
  ],
])('a record %s is a warning', (_, records, count, warning) => {
  const { comments, warnings } = parseDiscussion(PATH, `${blockForm()}\n${records}`);
  expect(comments.map(({ vote }) => vote)).toEqual(Array(count).fill('REJECT'));
  expect(warnings).toEqual([expect.stringContaining(warning)]);
});

test('a fence left open above by a later edit hides no record', () => {
  expect(ballotsOf(`${blockForm()}\n\`\`\`\n\n${RECORD}`)).toEqual([
    { author: 'Mallory', vote: 'REJECT' },
  ]);
});

test('the summary keeps the text outside its markers, also below a marker that lost its partner', () => {
  const discussion = parseDiscussion(PATH, '- Ann: DECISION: Hourly.');
  const own =
    'Intro\n<!-- SUMMARY:DECISIONS START -->old<!-- SUMMARY:DECISIONS END -->\n<!-- SUMMARY:VOTES START -->\nMy notes\n';
  const summary = renderSummary(discussion, renderSummary(discussion, own));
  expect(summary).toMatch(/^Intro\n.*\*\*D1\*\* Hourly\..*My notes\n/s);
  expect(summary).not.toContain('old');
});

test("the warning about a recorded vote that is none ends with its author's next vote", () => {
  const slipped = appended(
    appended(blockForm(), 'slip', 'VOTE: MAYBE'),
    'other',
    'VOTE: READY',
    'Bo',
  );
  expect(parseDiscussion(PATH, slipped).warnings).toHaveLength(1);
  expect(parseDiscussion(PATH, appended(slipped, 'mended', 'VOTE: READY')).warnings).toEqual([]);
});
