import { describe, expect, it } from 'vitest';
import { readFrontMatter } from '../../../domain/discussion/format/front-matter.js';
import { paragraphsOf } from '../../../domain/discussion/prose.js';
import { outlineOf } from '../../../domain/document/outline.js';
import { readDocument } from '../../../domain/document/read.js';
import { writeFields } from '../../../domain/document/write.js';
import { lineAt, readMarkdown } from '../../../domain/markdown/reading.js';
import { readPassages } from '../../../domain/participant/passages.js';
import { decodeText } from '../../../domain/text.js';
import { readLines } from '../../../domain/workflow-docs/prd/lines.js';
import { readDocumentTemplate } from '../../../domain/workflow-docs/render/template.js';

const TOP = '# Kites\n\n## Wind\n\nIt blows.\n\n';
const REST = '## Sand\n\nIt sticks.\n';

/** Each of these says the same to a reader. */
const FILES: [name: string, text: string, frontMatter: string | undefined][] = [
  ['no front matter', TOP + REST, undefined],
  ['a rule at the top and another later', `---\n${TOP}---\n\n${REST}`, undefined],
  ['a rule that nothing closes', `---\n${TOP}${REST}`, undefined],
  ['front matter', `---\n# Ours\nstatus: draft\n---\n${TOP}${REST}`, '# Ours\nstatus: draft\n'],
  ['front matter and a rule', `---\nid: 7\n---\n${TOP}---\n\n${REST}`, 'id: 7\n'],
  ['front matter that ends in dots', `--- \nid: 7\n...\n\n${TOP}${REST}`, 'id: 7\n'],
  ['broken YAML', `---\ntitle: [\n---\n${TOP}${REST}`, 'title: [\n'],
];

const SAVED: [string, (text: string) => Buffer][] = [
  ['LF', (text) => Buffer.from(text)],
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['a BOM', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16 and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
];

describe.each(SAVED)('saved with %s', (_saved, save) => {
  it.each(FILES)('every view agrees on %s', (_name, written, frontMatter) => {
    const { text } = decodeText(save(written), 'kites.md');
    const lines = ['# Kites', '## Wind', 'It blows.', '## Sand', 'It sticks.'];
    const words = lines.map((line) => line.replace(/^#+ /, ''));

    const file = readMarkdown(text);
    expect(file.frontMatter?.replaceAll('\r', '')).toBe(frontMatter);
    expect(file.blocks.map(({ line }) => lineAt(file, line))).toEqual(lines);
    expect(outlineOf(text).blocks.map(({ line }) => lineAt(file, line))).toEqual(lines);
    expect(readLines(text).map((line) => line.text)).toEqual(words);
    expect(readPassages(text).map((one) => ({ ...one, line: lineAt(file, one.line - 1) }))).toEqual(
      [
        { text: 'It blows.', kind: 'prose', headings: ['Kites', 'Wind'], line: 'It blows.' },
        { text: 'It sticks.', kind: 'prose', headings: ['Kites', 'Sand'], line: 'It sticks.' },
      ],
    );
    expect(readDocumentTemplate(text, {})).toEqual([
      { heading: 'Wind', content: [expect.stringMatching(/^It blows\./)] },
      { heading: 'Sand', content: ['It sticks.'] },
    ]);
    const afterSettings = text.slice(readFrontMatter(text).end);
    expect(paragraphsOf(afterSettings).map((paragraph) => paragraph.text)).toEqual(words);
  });

  it('a Status in front matter is read and written in place', () => {
    const file = (status: string) =>
      decodeText(save(`---\nid: 7\nstatus: ${status}\n---\n${TOP}`), 'kites.md').text;
    expect(readDocument(file('Feedback')).status).toBe('feedback');
    expect(writeFields(file('Draft'), { status: 'Approved' }).text).toBe(file('Approved'));
  });
});

it('a block knows its lines, and the quotes and lists around it', () => {
  const text = '---\nid: 7\n---\n> - a\n>   b\n\n| c |\n|---|\n| d |\n\n1. - ```\n     e\n\n<hr>';
  expect(readMarkdown(text).blocks).toMatchObject([
    { kind: 'paragraph', line: 3, end: 5, quoteDepth: 1, listDepth: 1 },
    { kind: 'row', line: 6, isHeader: true, cells: [{ content: 'c' }], quoteDepth: 0 },
    { kind: 'row', line: 8, isHeader: false, cells: [{ content: 'd' }] },
    { kind: 'code', line: 10, listDepth: 2 },
    { kind: 'html', line: 13, end: 14, listDepth: 0 },
  ]);
});

it('a comment has no front matter', () => {
  expect(paragraphsOf('---\nQ: Why?\n\n---\n')).toMatchObject([{ text: 'Q: Why?', line: 1 }]);
});
