import { expect, test } from 'vitest';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows } from '../../fixtures/workflow-docs/summaries.js';

const read = (...parts: string[]) => derive(['# Library', ...parts].join('\n\n'));
const names = (things: { name: string }[] = []) => things.map(({ name }) => name);

test.each([
  ['When the card is lost', ['2 [Next in the list] ..> 3']],
  ['And the shelf is updated', []],
])('after a Then, %j has the dotted arrows %j', (line, dotted) => {
  const lines = [
    'Given a member',
    'When she scans a book',
    'Then it is lent',
    line,
    'Then it beeps',
  ];
  const drawn = arrows(read('## Loans', lines.map((it) => `- ${it}`).join('\n')));
  expect(drawn.filter((arrow) => arrow.includes('..>'))).toEqual(dotted);
});

test('a scenario without a title has the name of the feature in its own fence', () => {
  const fence = (head: string) =>
    `~~~\n${head}\nGiven a book\nWhen it is due\nThen it is back\n~~~`;
  const heads = ['Feature: Returns', 'Feature: Fines\nScenario: Late', 'Owner: desk'];
  expect(names(read('## Desk', ...heads.map(fence)).workflows)).toEqual([
    'Returns',
    'Late',
    'Desk',
  ]);
});

test.each([
  ['**Preconditions**: The desk is open', ['Clerk'], ['The desk is open']],
  ['**User**: any member', ['Clerk', 'User: any member'], []],
  ['**Porter**: carries', ['Clerk', 'Porter: carries'], []],
  ['Porter', ['Clerk', 'Porter'], []],
])('%j below a paragraph of actors', (line, actors, preconditions) => {
  const { workflows } = read('## Loan flow', '**Actors**:\nClerk', line, '1. Scan it\n2. Lend it');
  expect(workflows).toMatchObject([{ actors, preconditions }]);
});

test.each([
  ['### Human actors\n#### Clerk\nLends.\n#### User\nReads.', ['Clerk', 'User']],
  ['### System actors\n#### Mail server\nSends.', []],
  ['### Voice actors\n- Record books', ['Voice actors']],
  ['### Voice actors\n#### Goals\n- Record books', ['Voice actors']],
  ['**Primary: "Night clerk."** Works late.', ['Night clerk']],
])('the personas of %j are %j', (text, personas) => {
  expect(names(read('## Actors', text).personas)).toEqual(personas);
});

test.each([
  ['log in, set NEW→HELD→LENT, log out', 0],
  ['NEW→HELD→LENT + LOST', 0],
  ['enter name, card → check → lend + print', 3],
  ['scan (book, card)→check→lend', 3],
  ['scan→check, stamp→lend', 3],
])('the chain %j has %i steps, and is otherwise shown as it is', (chain, count) => {
  const [flow] = read('## Loan flow', chain).workflows;
  expect(flow?.steps).toHaveLength(count);
  expect(flow?.drawing?.source).toBe(count ? undefined : chain);
});

test.each([
  ['Sections: news → hours → map', 0],
  ['Layout engine: parse → measure → paint', 1],
  ['Editing: open → pick → save sections', 1],
  ['Moving sections: pick → drag → drop', 1],
])('%j gives %i workflows', (line, count) => {
  expect(read('## Home', line).workflows).toHaveLength(count);
});

test.each([
  ['> First release: loans come first, and fines later.', [3]],
  ['> Owner: the desk', []],
  ['> Version: 1.2', []],
])('%j under the title is named by the lines %j', (line, lines) => {
  const { unread } = read(line, '## Loan flow', '1. Scan it\n2. Lend it');
  expect(unread?.map((it) => it.line)).toEqual(lines);
});

test.each([
  ['## Phase 0: Trial (2 weeks)\n### Scope', 0],
  ['## Фаза 2: Новые функции (Дни 3-5)', 0],
  ['## Phase 1 (2 weeks)\n### Features', 1],
  ['## Phase 1: Core features', 1],
  ['## MVP features (8 weeks)', 1],
])('a bullet under %j gives %i features', (headings, count) => {
  const { features, unread = [] } = read(headings, '- Label printing');
  expect([features.length, unread.length]).toEqual([count, 1 - count]);
});
