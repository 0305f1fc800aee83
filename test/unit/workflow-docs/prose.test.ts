import { expect, test } from 'vitest';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows, names, steps } from '../../fixtures/workflow-docs/summaries.js';

const prd = (...paragraphs: string[]) => derive(['# Library', ...paragraphs].join('\n\n'));

test.each([
  [
    'The clerk scans the card, checks for fines, fees and holds, and then prints a slip.',
    ['The clerk scans the card', 'Checks for fines, fees and holds', 'Then prints a slip'],
  ],
  [
    'The hall is busy. First, the user picks a book. Then the desk checks it. Finally, he takes it home. Mondays are quiet.',
    ['First, the user picks a book', 'Then the desk checks it', 'Finally, he takes it home'],
  ],
  [
    'When a book comes back, the system closes the loan, updates the shelf, and sends a receipt.',
    ['When a book comes back, the system closes the loan', 'Updates the shelf', 'Sends a receipt'],
  ],
  [
    '- Return flow: scan the spine, stamp the slip, print a receipt',
    ['Scan the spine', 'Stamp the slip', 'Print a receipt'],
  ],
  ['先选择图书，再提交预约，最后收到通知。', ['先选择图书', '再提交预约', '最后收到通知']],
])('the words of %j put it in order', (text, expected) => {
  expect(prd('## Desk', text).workflows.map(steps)).toEqual([expected]);
});

test.each([
  ['abilities', 'The desk shows loans, sends mail, and stores drafts.'],
  ['two steps', 'The clerk scans the card, then prints a slip.'],
  ['a condition', 'If the card is old, the clerk takes it, then prints one, then signs it.'],
  ['a choice', 'The clerk scans the card, then prints a slip, or sends a mail, then leaves.'],
  ['a denial', 'Do not scan the card, print the slip, and then check the fines.'],
  ['a wish', 'As a reader, I want to pick a book, scan it, and then leave.'],
  ['a direction', 'The desk is old; the aim is a kiosk, then an app.'],
  ['a case', 'In case the card is old, the clerk takes it, then prints one, then signs it.'],
  ['"then" within a clause', 'The desk prints a slip, which the reader can then sign or keep.'],
  ['a remark after two steps', 'The desk reads the card, then prints a slip; paper is cheap.'],
  [
    'another moment after two steps',
    'The desk reads the card, then prints a slip. When it rains, the user waits.',
  ],
  ['a task', '- [ ] Create the table, import the books, and then check the counts'],
])('a sentence with %s is no flow', (_, text) => {
  expect(prd('## Desk', text).workflows).toEqual([]);
});

const STORY = 'Mina is a nurse. She opens the list. She types a title. She picks a book.';

test('a story under the name of a flow has dotted arrows, and no start or end', () => {
  const process = prd('## Journey', STORY);
  expect(process.workflows.map(steps)).toEqual([
    ['She opens the list', 'She types a title', 'She picks a book'],
  ]);
  expect(arrows(process)).toEqual(['1 [Next in the list] ..> 2', '2 [Next in the list] ..> 3']);
});

test('a story is drawn only up to its first condition', () => {
  const { workflows } = prd('## Journey', `${STORY} If it is out, she waits. She takes it home.`);
  expect(workflows.map((each) => steps(each).at(-1))).toEqual(['She picks a book']);
});

test('a remark under the name of a flow is no story', () => {
  const remark = 'This part lists the events. The desk sends a few; others are shown below.';
  expect(prd('## Event flow', remark).workflows).toEqual([]);
});

test('the paragraphs of a journey are its steps, whatever menu they pass through', () => {
  const told = [
    'Opening: Mina is late. She opens the app. She goes to "Me" -> "Loans" -> "Due"',
    'Turn: The system shows one fine. It is small. She pays it',
    'Close: She leaves the hall',
  ];
  expect(prd('## Journey 1: A fine', ...told).workflows.map(steps)).toEqual([told]);
});

test('a requirement that says more than its steps is still listed', () => {
  const text = 'Slips are free. The clerk scans the card, prints a slip, and then signs it.';
  const { workflows, requirements } = prd('## Requirements', `- ${text}`);
  expect([workflows.length, requirements]).toMatchObject([1, [{ text }]]);
});

test('a journey in a section about something else keeps its own name', () => {
  expect(names(prd('## Target users', '### User journey', '1. Shelf\n2. Desk'))).toEqual([
    'User journey',
  ]);
});
