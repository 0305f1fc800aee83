import { expect, test } from 'vitest';
import { sequenceOf } from '../../../domain/workflow-docs/render/sequence.js';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows } from '../../fixtures/workflow-docs/summaries.js';

const under = (heading: string, lines: string[]) =>
  derive(
    `# Library\n\n## ${heading}\n\n${lines.map((line, at) => `${at + 1}. ${line}`).join('\n')}`,
  );
const listed = (from: number) => `${from} [Next in the list] ..> ${from + 1}`;

test('plain steps have plain arrows, a start and an end', () => {
  expect(arrows(under('Flow', ['Pick a book', 'Take it home']))).toEqual([
    'Start -> 1',
    '1 -> 2',
    '2 -> End',
  ]);
});

test.each([
  'The basket is saved at every step',
  'Members can leave at any time',
  'Le panier est gardé à chaque étape',
  '读者可随时退出',
])('the last step %j does not come after the others', (last) => {
  expect(arrows(under('Flow', ['Pick a book', 'Take it home', last]))).toEqual([
    'Start -> 1',
    '1 -> 2',
  ]);
});

test.each([
  'Or pick a film',
  'Alternatively, order it',
  'Ask for a bag (optional)',
  'Opcionalmente pide una bolsa',
  'Help is on offer throughout',
])('%j is only listed between its neighbours', (step) => {
  expect(arrows(under('Flow', ['Pick a book', step, 'Go home']))).toEqual([
    'Start -> 1',
    listed(1),
    listed(2),
    '3 -> End',
  ]);
});

test('a step with a condition inside leads nowhere for sure', () => {
  const step = 'Le guichet garde la carte si elle est périmée';
  expect(arrows(under('Flow', [step, step]))).toEqual(['Start -> 1', listed(1)]);
});

test('numbered topics keep their order, with no start or end', () => {
  const topics = ['**New list**: name it', '**Print**: on paper', '**Old list**: load it'];
  expect(arrows(under('User flow', topics))).toEqual([listed(1), listed(2)]);
});

test('a chain that is no flow by name has its own arrows and no others', () => {
  expect(arrows(derive('## Hall\n\n- Way: Shelf → Bag (optional) → Shelf'))).toEqual([
    '1 -> 2',
    '2 -> 3',
  ]);
});

test('a chain in one of several bullets has no start or end', () => {
  const joining = '# Library\n\n## User flow\n\n### Joining\n\n- Door → Desk → Form';
  expect(arrows(derive(joining))).toEqual(['Start -> 1', '1 -> 2', '2 -> 3', '3 -> End']);
  expect(arrows(derive(`${joining}\n- A photo for the card`))).toEqual(['1 -> 2', '2 -> 3']);
});

test('an unsure order gets no sequence diagram', () => {
  const has = (last: string) => {
    const process = under('Flow', ['The user asks the system for a book', last]);
    return sequenceOf(process.workflows[0], process) !== undefined;
  };
  expect(has('The system sends the user a slip')).toBe(true);
  expect(has('The system sends the user a slip at every step')).toBe(false);
});

test.each([
  ['Fluxos da biblioteca', ['**Empréstimo**: no balcão', '**Multa**: por atraso']],
  ['Основные процессы', ['**Выдача**: у стойки', '**Штраф**: за просрочку']],
  ['Return flow', ['Bring it to the desk', 'Or drop it in the box', 'Or post it']],
])('separate flows or alternatives under %s are no chain', (heading, lines) => {
  expect(under(heading, lines).workflows).toEqual([]);
});

test('bullets under the heading of a flow are drawn in any language, and asked about', () => {
  const process = derive('# Kirjasto\n\n## Loan flow\n\n- Lainaa kirja\n- Lue se\n- Palauta se');
  expect(arrows(process)).toEqual([listed(1), listed(2)]);
  expect(questionsOf(process)).toMatchObject([
    { text: expect.stringContaining('one after another'), line: 5 },
  ]);
});
