import { expect, test } from 'vitest';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows, steps } from '../../fixtures/workflow-docs/summaries.js';

const prd = (body: string) => derive(`# Library\n\n${body}`);
const CHAIN = ['Shelf', 'Desk', 'Bag'];
const LOAN = '1. The user picks a book\n2. The system lends it';

test.each([
  ['alone', '## Job\n\nShelf → Desk → Bag. No queue.'],
  ['after a label', '## Pilot hall\n\nWay: Shelf → Desk → Bag'],
  ['in a bullet', '## Architecture\n\n- Shelf -> Desk -> Bag'],
  ['in brackets', '## Hall\n\n- A book moves on (Shelf → Desk → Bag) with each scan'],
  ['in code', '## Hall\n\nEach book goes `Shelf → Desk → Bag` on the day that it is lent.'],
  ['in a clause', '## Hall\n\n- Shelf → Desk → Bag; staff see where it is'],
  ['in a cell', '## Hall\n\n| What | Way |\n|---|---|\n| Book | Shelf → Desk → Bag |'],
  ['in a criterion', '## Acceptance criteria\n\n- [ ] Shelf → Desk → Bag'],
  ['wrapped', '## Hall\n\n- Way: Shelf -> Desk\n  -> Bag'],
  ['in a fence', '## Hall\n\n```\nShelf → Desk → Bag\n```'],
  ['down the page', '## Hall\n\nShelf\n↓\nDesk\n↓\nBag'],
  ['of numbered stages', '## Stages of a loan\n\n1. Shelf\n2. Desk\n3. Bag'],
  ['of a life cycle', '## Ciclo de vida\n\n1. Shelf\n2. Desk\n3. Bag'],
  ['of headings', '## Loan phases\n\n### Phase 1: Shelf\n\n### Phase 2: Desk\n\n### Phase 3: Bag'],
])('an order %s is drawn', (_, body) => {
  expect(prd(body).workflows.map(steps)).toEqual([CHAIN]);
});

test.each([
  ['a plan', '## Hall\n\nMVP → Beta → v1'],
  ['a menu', '## Hall\n\n- Go to Shelves → Sorting → By year'],
  ['a type', '## Hall\n\n- lend: string -> int -> bool'],
  ['pairs', '## Hall\n\n- late → red, due → amber, back → green'],
  ['a hierarchy', '## Hall\n\n- Hierarchy: Hall → Shelf → Book'],
  ['code', '## Hall\n\n```\nhall->shelf->book = 1;\n```'],
  ['the phases of a plan', '## Fases\n\n1. Catálogo\n2. Préstamos\n3. Multas'],
  ['stages with dates', '## Stages\n\n1. Catalogue (2 weeks)\n2. Loans (3 weeks)'],
  ['phases of scope', '## Hall\n\n### Phase 1: Shelf\n\nA.\n\n### Phase 2: Desk\n\nB.'],
  ['stages with a way out', '## Loan lifecycle\n\n1. Lent\n2. Returned\n3. Cancelled'],
  [
    'features after the word "workflow"',
    '## Scope\n\nThe first release is all about the daily workflow of the desk:\n\n1. Catalogue\n2. Fines\n3. Reports',
  ],
])('no flow is made of %s', (_, body) => {
  expect(prd(body).workflows).toEqual([]);
});

test('a requirement with a chain in it is still listed', () => {
  const { workflows, requirements } = prd(
    '## Requirements\n\n- Staff move it (Shelf → Desk → Bag)',
  );
  expect([workflows.length, requirements?.length]).toEqual([1, 1]);
});

test('alternatives beside two flows become questions', () => {
  const process = prd(
    `## Flows\n\n**Adult flow:**\n${LOAN}\n\n**Child flow:**\n${LOAN}\n\n**Alternative flows:**\n- The clerk keeps the card`,
  );
  expect(questionsOf(process)).toMatchObject([
    { subject: 'Alternative flows', text: expect.stringContaining('keeps the card'), line: 14 },
  ]);
});

test('bullets that are indented too little stay with their step', () => {
  const process = prd('## Flow\n\n1. The desk prints a slip that:\n  - names the day\n2. It beeps');
  expect(process.workflows[0].steps[0].details).toEqual([{ text: 'names the day', line: 6 }]);
});

test('two ways in are joined only by the order of the list', () => {
  const process = prd('## Flow\n\n1. From the desk, it lends\n2. From home, it reserves');
  expect(arrows(process)).toContain('1 [Next in the list] ..> 2');
});

test('the background of a story is no step', () => {
  const [story] = prd(
    '## Journey\n\nMina is a nurse. She opens the list. She types "Maps of the coast." She picks a book. That saves time.',
  ).workflows;
  expect(steps(story).slice(0, 3)).toEqual([
    'She opens the list',
    'She types "Maps of the coast."',
    'She picks a book',
  ]);
  expect(story.background).toContain('Mina is a nurse.');
});

test('the metrics that a feature shows are its requirements', () => {
  const { requirements } = prd('## Features\n\n### Board\n\nMetrics:\n\n- Loans a day');
  expect(requirements).toMatchObject([{ feature: 'Board' }]);
});

test('a part beside a drawn flow is named', () => {
  const { unread } = prd(`## At work\n\n### Fines\n\nTen cents a day.\n\n### Loan flow\n\n${LOAN}`);
  expect(unread).toEqual([{ text: 'Fines', line: 5 }]);
});

test('chapters in bold are read as headings', () => {
  const { goals, features } = derive(
    '**1. Goals**\n\n- Short queues\n\n**2. Features**\n\n- Fines',
  );
  expect([goals, features.map(({ name }) => name)]).toEqual([['Short queues'], ['Fines']]);
});

test('principles are no goals', () => {
  expect(prd('## Principles\n\n- Quiet over quick').goals).toEqual([]);
});

test('a persona has the words under its heading', () => {
  expect(prd('## Users\n\n### Evening user\n\nComes after work.').personas).toEqual([
    { name: 'Evening user', goals: ['Comes after work'] },
  ]);
});
