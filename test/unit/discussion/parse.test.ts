import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { decodeText } from '../../../domain/text.js';
import { blockForm } from '../../fixtures/discussion/files.js';

const readCase = (name: string) =>
  readFileSync(new URL(`../../fixtures/discussion/cases/${name}`, import.meta.url), 'utf8');
const parse = (text: string) => parseDiscussion('kites.discussion.md', text);
const said = (...texts: string[]) =>
  parse(
    blockForm(
      {},
      ...texts.map((text, index): [string, string] => [index % 2 ? 'Bo' : 'Ann', text]),
    ),
  );

function factsOf(text: string) {
  const discussion = parse(text);
  return {
    authors: discussion.comments.map(({ author }) => author),
    decisions: discussion.decisions.map(({ decision }) => decision),
    questions: discussion.questions.map(({ question }) => question),
    actions: discussion.actions.map(({ action }) => action),
    awaiting: discussion.awaiting.map(({ to }) => to),
    vote_summary: discussion.vote_summary,
    reached: discussion.consensus.reached,
  };
}

const SAVED_AS: Record<string, (text: string) => Buffer> = {
  LF: (text) => Buffer.from(text),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE with CRLF': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  'no final newline': (text) => Buffer.from(text.trimEnd()),
};

describe.each(Object.entries<object>(JSON.parse(readCase('expected.json'))))(
  '%s',
  (name, expected) => {
    test.each(Object.entries(SAVED_AS))('saved as %s', (_, save) => {
      const { text } = decodeText(save(readCase(name)), name);
      expect(factsOf(text)).toMatchObject(expected);
      expect(parse(text)).toEqual(parse(readCase(name)));
    });
  },
);

test('one wrapped line gives a decision, a question, an action, a mention and a vote', () => {
  const text = `Rob: The architecture looks solid. **DECISION**: We'll use PostgreSQL
for the database. **QUESTION**: Should we use TypeScript or JavaScript?
**ACTION**: @Sarah please research auth libraries. Looking forward to
feedback. VOTE: CHANGES`;
  expect(parse(text)).toMatchObject({
    decisions: [{ participant: 'Rob', decision: "We'll use PostgreSQL for the database." }],
    questions: [{ question: 'Should we use TypeScript or JavaScript?', status: 'OPEN' }],
    actions: [
      {
        action: '@Sarah please research auth libraries. Looking forward to feedback.',
        assignee: 'Sarah',
        status: 'TODO',
      },
    ],
    awaiting: [{ from: 'Rob', to: 'Sarah' }],
    comments: [{ vote: 'CHANGES' }],
  });
});

test.each([
  ['ann: one\nwes: two\nPros: none', ['ann', 'wes']],
  ['1. **Ann:** one\n2. **Bo**: two', ['Ann', 'Bo']],
  ['- 李雷：好\n- Иван Петров: да', ['李雷', 'Иван Петров']],
  ['- Ann: one\n  - Bo: a reply', ['Ann', 'Bo']],
  ['- Ann: we close at\n  Easter: sadly', ['Ann']],
  ['Ann: take the\nsecond beach: it is wider', ['Ann']],
  ['Status: draft\nOpen questions: none\nThe plan is: kites\nhttps://example.com: down', []],
  ['> Ann: quoted\n\n```\nBo: code\n```\n\n# Cy: heading', []],
  ['Ann: one <!--\nBo: hidden\n-->', ['Ann']],
  ['---\n\nName: Ann\n\nBo: inside a block\n---\nName: Cy\nHello', ['Ann', 'Cy']],
])('the authors of %j are %j', (text, authors) => {
  expect(factsOf(text).authors).toEqual(authors);
});

test.each([
  ['Fine. question: why', ['why']],
  ['Do we open on\nSundays?', ['Do we open on Sundays?']],
  ['Is it safe? VOTE: CHANGES', ['Is it safe?']],
  ['VOTE: CHANGES\nIs it safe?', ['Is it safe?']],
  ['Q: Is `a: b` valid?', ['Is `a: b` valid?']],
  ['## Why now?\n\n> Really?\n\n`x?`\n\nSee the FAQ: it helps.', []],
])('the questions in %j are %j', (text, questions) => {
  expect(said(text).questions.map(({ question }) => question)).toEqual(questions);
});

test('later markers close and change items', () => {
  const discussion = said(
    'DECISION: Hourly. RATIONALE: Simple.\n\nQ: One?\nQ: Two?\n\nTODO: a\nTODO: b\n\nCONCERN: Wind.',
    'SUPPORT: D1 PARTIAL: Q1 some ANSWER: Q2 yes ASSIGNED: A1 DONE: A2 RESOLVED: C1 SUPPORT: D1',
  );
  expect(discussion).toMatchObject({
    decisions: [{ id: 'D1', rationale: 'Simple.', supporters: ['Bo'] }],
    questions: [{ status: 'PARTIAL' }, { status: 'ANSWERED' }],
    actions: [{ status: 'ASSIGNED', assignee: 'Bo' }, { status: 'DONE' }],
    concerns: [{ status: 'RESOLVED' }],
    warnings: [],
  });
});

test('an unknown vote or id, and a vote without an author, are warnings with their line', () => {
  const { warnings, vote_summary } = parse(
    '- Ann: VOTE: MAYBE\n- Bo: fine\n  ANSWER: Q7\n\nVOTE: READY\n',
  );
  expect(warnings).toEqual([
    expect.stringMatching(/^line 1: .*MAYBE/),
    expect.stringMatching(/^line 3: .*Q7/),
    expect.stringMatching(/^line 5: this vote has no author/),
  ]);
  expect(vote_summary.READY).toBe(0);
});

test('a mention waits for its person under any alias, and addresses are no mentions', () => {
  const text =
    '- Bo: @ann and @cy, see https://example.com/@dee, a@example.com and @types/node\n- Ann Lee: Seen.';
  const { awaiting } = parseDiscussion('a.discussion.md', text, {
    people: { ann: { aliases: ['Ann Lee'] } },
  });
  expect(awaiting.map(({ to }) => to)).toEqual(['cy']);
});
