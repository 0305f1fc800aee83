import { expect, test } from 'vitest';
import { nameInPath } from '../../../domain/workflow-docs/layout.js';
import type { Process } from '../../../domain/workflow-docs/process.js';
import { renderOutput } from '../../../domain/workflow-docs/render/render.js';
import { derive, HEADER } from '../../fixtures/workflow-docs/project.js';

const prd = (...paragraphs: string[]) => derive(['# Library', ...paragraphs].join('\n\n'));
const texts = (cited: { text: string }[] = []) => cited.map(({ text }) => text);
const documentOf = (process: Process) =>
  renderOutput(process, { header: HEADER, author: undefined, templates: {} }).files[0].text;

const STORY = 'As a reader, I want to renew a loan';

test('"Metrics" among requirements is a feature', () => {
  const { requirements } = prd('## Requirements', '### Metrics', '- RF3 Loans by the hour');
  expect(requirements).toEqual([{ feature: 'Metrics', text: 'RF3 Loans by the hour', line: 7 }]);
});

test.each([
  ['Metrics', '- FR-3 Loans by the hour', ['Metrics']],
  ['Metrics', '- Loans by the hour', []],
  ['Out of scope', '- FR-3 Loans by the hour', []],
])('%s with %j is named as %j', (heading, line, named) => {
  expect(texts(prd(`## ${heading}`, line).unread)).toEqual(named);
});

test.each([
  '**FR-LOAN-1:** A loan lasts a month.',
  '**FR-LOAN-1:** A loan lasts a month',
  '**FR-LOAN-1: A loan lasts a month**',
  '**FR-LOAN-1:** The librarian signs the delivery plan.',
  '**FR-LOAN-1:** Way back: slot → trolley → shelf',
])('the short requirement %j has a row', (line) => {
  const { requirements } = prd('## Requirements', line, '**FR-LOAN-2:** Fines are capped.');
  expect(texts(requirements)).toEqual([line.replaceAll('**', ''), 'FR-LOAN-2: Fines are capped.']);
});

test.each(['- Twice at most', 'Twice at most'])('%j keeps the id of its title', (line) => {
  const { requirements } = prd('## Desk', '**FR-1: Renewal**', line);
  expect(texts(requirements)).toEqual(['FR-1: Renewal: Twice at most']);
});

test('a feature with an id stays one if its name has the word for a flow', () => {
  const { features } = prd('## Features', '### F-4. Return process', '- Open at night');
  expect(features).toEqual([{ id: 'F-4', name: 'Return process' }]);
});

test('a path in a heading does not make its section one about users', () => {
  expect(texts(prd('## Cards /desk/users', '- Block a card').unread)).toEqual([
    'Cards /desk/users',
  ]);
});

test('a list of which only some lines are shown is named', () => {
  const { requirements, unread } = prd('## Desk', `- ${STORY}\n- Late fees double in May`);
  expect([texts(requirements), texts(unread)]).toEqual([[STORY], ['Desk']]);
});

test('a list under no section is named by its first line', () => {
  const { unread } = prd('- Owner: Mina\n- Late fees double in May\n- Cards last a year');
  expect(unread).toEqual([{ text: 'Late fees double in May', line: 4 }]);
});

test('escaped Markdown is read, and so is a story after a label', () => {
  const { product, requirements } = derive(
    `\\# Library\n\n\\## Desk\n\n\\- \\*\\*Renewal:\\*\\* ${STORY}\n\n\\## Out of scope\n\n\\- ${STORY} twice`,
  );
  expect(product).toBe('Library');
  expect(requirements).toEqual([{ feature: null, text: `Renewal: ${STORY}`, line: 5 }]);
});

test('goals in a section within the goals are given once', () => {
  expect(prd('## Goals', '### Key objectives:', '- Shorter queues').goals).toEqual([
    'Shorter queues',
  ]);
});

test('a name over a list, and the title of a named story, get no row', () => {
  const { requirements } = prd(
    '## Requirements',
    '- **Fines**\n  - Capped at ten euros',
    '### US-1: Renew',
    '- Title: Renewing a loan\n- Twice at most',
  );
  expect(texts(requirements)).toEqual(['Fines: Capped at ten euros', 'Twice at most']);
});

test('a document has no section for no flow, or for the bare name of one persona', () => {
  const text = documentOf(prd('## Stories', `- ${STORY}`));
  expect(text.match(/^## .*/gm)).toEqual(['## Coverage']);
  expect(text).toContain('No flow was found in');
});

test('only the front matter says how the rules made a document', () => {
  const text = documentOf(prd('## Flow', '1. Scan\n2. Stamp'));
  expect(text).toContain('\n# Workflows: Library\n\n## Primary Workflows\n');
});

test.each([
  [
    '- For each book that is handed in late, the clerk enters:\n  - The title\n  - The day',
    ['For each book that is handed in late, the clerk enters: The title · The day'],
  ],
  ['- ID: US-4\n- Title: Renewal\n- Twice at most', ['ID: US-4 · Title: Renewal', 'Twice at most']],
  [
    '- As a clerk\n- I want a short queue\n- So that I can shelve',
    ['As a clerk · I want a short queue · So that I can shelve'],
  ],
  ['- Priority: High\n- Twice at most', ['Twice at most']],
])('no row of %j only leads in, ranks or holds an id', (list, rows) => {
  const { requirements, unread } = prd('## Requirements', list);
  expect([texts(requirements), unread]).toEqual([rows, []]);
});

test.each([
  ['# PRD\n\n## Shelfmate\n\nVersion: 2\n\n## Goals', 'Shelfmate'],
  ['# PRD\n\n**Product name:** Shelfmate\n\n## Goals', 'Shelfmate'],
  ['# PRD\n\n## Desk\n\n- Shows loans', 'Untitled'],
  ['# PRD\n\n## Requirements\n\n### Desk', 'Untitled'],
])('the product of %j is %s', (text, product) => {
  expect(derive(text).product).toBe(product);
});

test.each([
  ['docs/renewals.md', 'renewals'],
  ['apps/shelfmate/docs/PRD.md', 'shelfmate'],
  ['.ai/prd.md', ''],
])('%s gives the name %j', (path, name) => {
  expect(nameInPath(path)).toBe(name);
});

test('an item that leads in to code has no row, and its section is named', () => {
  const { requirements, unread } = prd('## Requirements', '- Payload:\n  ```json\n  {}\n  ```');
  expect([requirements, texts(unread)]).toEqual([[], ['Requirements']]);
});

test('a product without a name leaves the title bare', () => {
  expect(documentOf({ ...prd('## Desk'), product: '' })).toContain('\n# Workflows\n');
});

test('a requirement keeps its condition, however long', () => {
  const condition = 'If fines_enabled = true AND the reader is over eighteen:';
  const { requirements } = prd('## Requirements', `**${condition}**\n- A fine is due`);
  expect(texts(requirements)).toEqual([`${condition} A fine is due`]);
});

test.each([
  ['a paragraph beside a list', 'Requirements', '- Cards last a year\n\nThey are made of wood.'],
  ['prose about systems', 'Integrations', 'At first only the mail service'],
  ['a second paragraph', 'Overview', 'A desk for loans.\n\nIt is shut on Sundays.'],
  ['code', 'Requirements', '- Cards last a year\n\n```json\n{}\n```'],
  ['a bare heading', 'Rules', '### Cards expire after a year\n\n### Fines double after a week'],
  ['a lead-in to nothing', 'Rules', '- Cards last a year\n\nFines double in these cases:'],
  ['an item that leads in to nothing', 'Rules', '- Cards last a year\n- Fines double when:'],
  ['a figure', 'Desk', 'Loans: 5'],
  ['a sentence beside a chain', 'Loan flow', 'Shelf → Desk → Bag. Pupils pay nothing.'],
  ['requirements among dependencies', 'Dependencies', '### Speed requirements\n\n- One second'],
])('%s is not shown, so its section is named', (_, heading, body) => {
  expect(texts(prd(`## ${heading}`, body).unread)).toEqual([heading]);
});

test('a section whose labels and items all have rows is not named', () => {
  expect(prd('## Requirements', '1. **Desk**\n   - Opens at nine').unread).toEqual([]);
});

test('what is left out for its title is named, and is no requirement', () => {
  const process = prd(
    '## Risks',
    '- Floods',
    '## Quality checklist',
    '**Scope**',
    '- [x] Is clear',
  );
  expect([process.features, process.requirements]).toEqual([[], []]);
  expect(documentOf(process)).toContain(
    'Left out for their titles: Risks (line 3) · Quality checklist (line 7)',
  );
});

test('a hyphen that does not break still sets a feature aside', () => {
  expect(prd('## Scope', '**Post\u2011MVP (Phase 2):** loans by mail').features).toEqual([]);
});

test("the document's own title and version are no requirements, but a record's are", () => {
  const rows = (...cells: string[]) =>
    prd('## Feature: Desk', ['| A | B |', '|-|-|', ...cells].join('\n')).requirements;
  expect(rows('| Title | Desk plan |', '| Version | 1.2 |', '| Status | Ready |')).toEqual([]);
  expect(rows('| Title | Required |', '| Status | Lent or free |')).toHaveLength(2);
});

test('a label of a relation is no system', () => {
  const { integrations } = prd(
    '## Integrations',
    '**Talks to**: the ledger\n**Impacts**: the budget\n**Mailer**: reminders',
  );
  expect(integrations).toEqual([{ name: 'Mailer', purpose: 'Reminders' }]);
});

test('the summary, the role of a persona and the actor of a use case are in the document', () => {
  const text = documentOf(
    prd(
      '## Executive Summary\n\nA desk for loans.',
      '## Personas\n\n### Mina (Reader)\n\n**Role:** Night nurse',
      '## Use case 1: Renew\n\n**Actor:** Mina\n\n1. Pick a loan\n2. Extend it',
    ),
  );
  for (const shown of ['A desk for loans.', 'Role: Night nurse | Use case 1', '**Actors:** Mina'])
    expect(text).toContain(shown);
});

test.each([
  ['The desk files clerk-signed forms', false],
  ['The desk asks two clerks', true],
])('%j names the clerk: %j', (step, isNamed) => {
  const process = prd('## Personas', '- Clerk: lends', '## Flow', `1. Open\n2. ${step}`);
  expect(documentOf(process).includes('| Clerk | Lends | Flow |')).toBe(isNamed);
});

test('the table of requirements claims nothing about their order', () => {
  expect(documentOf(prd('## Requirements', '1. Cards\n2. Fines'))).toContain('| Requirements |');
});

test.each([
  ['# PRD — Reverse Engineered\n\nText.', 'Untitled'],
  ['# 图书馆 - 产品需求文档', '图书馆'],
  ['# PRD\n\n## Product Name\n\nShelfmate', 'Shelfmate'],
])('the title of %j gives the name %s', (text, product) => {
  expect(derive(text).product).toBe(product);
});

test('each bare heading is named, unless it is shown', () => {
  const process = prd(
    '## Cards expire',
    '## Fines: double',
    '## Features',
    '### 2.1 Desk',
    '## Risks',
  );
  expect(texts(process.unread)).toEqual(['Cards expire', 'Fines: double']);
  expect(texts(process.asides)).toEqual(['Risks']);
});

test.each([
  ['Version: 2 of the API is supported', ['Version: 2 of the API is supported']],
  ['Version: 2.1', []],
])('fields that demand something keep their rows beside %j', (version, kept) => {
  const demands = ['Status: must be shown on each card', 'Title: at most 80 characters'];
  const list = [version, ...demands].map((line) => `- ${line}`).join('\n');
  expect(texts(prd('## Requirements', list).requirements)).toEqual([...kept, ...demands]);
});

test.each(['Priority: High', '- Priority: High', '**Priority:** High', '**Priority: High**'])(
  '%j is dropped without a word',
  (field) => {
    const process = prd('## Requirements', '- Cards last a year', field);
    expect([texts(process.requirements), process.unread, process.asides]).toEqual([
      ['Cards last a year'],
      [],
      [],
    ]);
  },
);

test('a priority that is the title of other lines is named', () => {
  const { asides } = prd('## Requirements', '**Priority: High**\n- Fines double');
  expect(texts(asides)).toEqual(['Priority: High']);
});
