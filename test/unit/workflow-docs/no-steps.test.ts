import { expect, test } from 'vitest';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { steps } from '../../fixtures/workflow-docs/summaries.js';

const prd = (...paragraphs: string[]) => derive(['# Library', ...paragraphs].join('\n\n'));

const LOAN = ['The user picks a book', 'The system checks the card', 'The user takes it home'];

test.each(['\n\n', ' '])('what announces or sums up a journey is no step, joined by %j', (gap) => {
  const [opening, closing] = ['A reader takes the following steps.', 'This flow takes a minute.'];
  const told = [opening, ...LOAN.map((step) => `${step}.`), closing].join(gap);
  const { workflows } = prd('## User journey', told);
  expect(workflows.map(steps)).toEqual([LOAN]);
  expect(workflows[0].background).toEqual([opening, closing]);
});

test('a chain among paragraphs is the flow, and not one of its steps', () => {
  const told = ['Borrowing is quick.', 'Pick → Check → Take', ...LOAN];
  expect(prd('## User journey', ...told).workflows.map(steps)).toEqual([['Pick', 'Check', 'Take']]);
});

test('the verbs of one subject are steps, and its objects are not', () => {
  const { workflows } = prd(
    '## User scenarios',
    '- Mina signs in, renews two loans, and settles her fine\n- Omar sees loans, fines in red, holds by date',
  );
  expect(workflows.map(steps)).toEqual([['Mina signs in', 'Renews two loans', 'Settles her fine']]);
});

const GROUPS = '1. Reader\n   - Surname\n   - Birthday\n2. Address\n   - Street\n   - Town';

test('groups of fields among flows are not drawn, and are named', () => {
  const { workflows, unread } = prd('## User flows', '### Card form', GROUPS);
  expect(workflows).toEqual([]);
  expect(unread).toEqual([{ text: 'User flows', line: 3 }]);
});

test('groups right under the name of a flow are its steps', () => {
  expect(prd('## Sign-up flow', GROUPS).workflows.map(steps)).toEqual([['Reader', 'Address']]);
});
