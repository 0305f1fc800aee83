import { expect, test } from 'vitest';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows } from '../../fixtures/workflow-docs/summaries.js';

const OPEN = 'Open: where does it go on?';

const around = (step: string) =>
  derive(`## Flow\n\n1. The user orders\n2. ${step}\n3. The system ships`);

/** Without the arrows that every such flow has. */
const arrowsOf = (step: string) => arrows(around(step)).slice(2, -1);

const allOpen = (outcome: string) => [
  `2 [Yes] -> ${outcome}`,
  `${outcome} ..> ${OPEN}`,
  `2 [No] ..> ${OPEN}`,
];

test.each([
  [
    'If it fails, go back to step 1',
    ['2 [Yes] ..> Go back to step 1', 'Go back to step 1 ..> 1', '2 [No] -> 3'],
  ],
  [
    'If it is late, the flow ends',
    ['2 [Yes] -> The flow ends', 'The flow ends -> End', '2 [No] -> 3'],
  ],
  [
    'If the card is declined, tell them',
    ['2 [Yes] ..> Tell them', `Tell them ..> ${OPEN}`, '2 [No] -> 3'],
  ],
  [
    'If it fails, go to step 9',
    ['2 [Yes] ..> Go to step 9', `Go to step 9 ..> ${OPEN}`, '2 [No] -> 3'],
  ],
  [
    'If the card is valid, charge it',
    ['2 [Yes] -> Charge it', 'Charge it -> 3', `2 [No] ..> ${OPEN}`],
  ],
  ['If it is a gift, wrap it', ['2 [Yes] -> Wrap it', `Wrap it ..> ${OPEN}`, `2 [No] ..> ${OPEN}`]],
  ['Si falla, avisar', ['2 [Yes] -> Avisar', `Avisar ..> ${OPEN}`, `2 [No] ..> ${OPEN}`]],
  [
    'If it fails, warn. Otherwise, charge',
    ['2 [Yes] ..> Warn', `Warn ..> ${OPEN}`, '2 [No] -> Charge', 'Charge -> 3'],
  ],
  ['Check it. If it is wrong, warn', ['2 -> 3', '2 [It is wrong] ..> Warn', `Warn ..> ${OPEN}`]],
  [
    'Check it\n   - Valid: charge\n   - Invalid: warn',
    ['2 [Valid] -> Charge', 'Charge -> 3', '2 [Invalid] ..> Warn', `Warn ..> ${OPEN}`],
  ],
  ['If it fails the order is dropped', ['2 [Next in the list] ..> 3']],
  ['If it succeeds, redirect home', allOpen('Redirect home')],
  ['If fraud is confirmed, cancel the order', allOpen('Cancel the order')],
  ['If there are no conflicts, save it', allOpen('Save it')],
  [
    'If it is in the EU, add VAT and nothing changes for others',
    allOpen('Add VAT and nothing changes for others'),
  ],
  ['If there are no errors, save it', ['2 [Yes] -> Save it', 'Save it -> 3', `2 [No] ..> ${OPEN}`]],
  [
    'If they are banned, it requests a block',
    ['2 [Yes] -> It requests a block', `It requests a block ..> ${OPEN}`, '2 [No] -> 3'],
  ],
  [
    'If they keep it, close. If not, show no warning',
    [
      '2 [Yes] -> Close',
      `Close ..> ${OPEN}`,
      '2 [No] -> Show no warning',
      `Show no warning ..> ${OPEN}`,
    ],
  ],
  [
    'On failure (timeout, error), try later',
    ['2 [Yes] ..> Try later', `Try later ..> ${OPEN}`, '2 [No] -> 3'],
  ],
  ['Se genera la imagen, con su fecha', ['2 -> 3']],
  ['Settle it\n   - If it matches: mark it paid\n   - Send the receipt', ['2 -> 3']],
  ['Approval (by hand): The owner signs', ['2 -> 3']],
  ['Store it, and the flow ends', ['2 -> End']],
  ['The music starts and stops', ['2 -> 3']],
  [
    'If it fails, log it and continue',
    ['2 [Yes] ..> Log it and continue', 'Log it and continue ..> 3', '2 [No] -> 3'],
  ],
  [
    'If it fails, do not continue',
    ['2 [Yes] ..> Do not continue', `Do not continue ..> ${OPEN}`, '2 [No] -> 3'],
  ],
  ['Return to step 1', ['2 -> 1']],
  ['The user may return to step 1', ['2 -> 3']],
])('%j', (step, expected) => {
  expect(arrowsOf(step)).toEqual(expected);
});

test.each([
  [
    'If the card is declined, tell them',
    ['Where does the flow go on after “Tell them”, in the case “The card is declined”?'],
  ],
  [
    'If the card is valid, charge it',
    ['The PRD gives the case “The card is valid”. What happens otherwise?'],
  ],
  ['The order is approved', ['Who acts in step 2, “The order is approved”?']],
  ['The order is approved by the owner', []],
  ['The door opens', []],
])('asks the author about %j: %j', (step, expected) => {
  expect(questionsOf(around(step)).map(({ text }) => text)).toEqual(expected);
});

test('a step that is struck through is gone', () => {
  expect(arrows(around('~~The owner approves~~'))).toEqual(['Start -> 1', '1 -> 3', '3 -> End']);
});

test('a last step that goes round again does not lead to the end', () => {
  expect(arrows(derive('## Flow\n\n1. Ask\n2. Repeat until done'))).toEqual([
    'Start -> 1',
    '1 -> 2',
  ]);
});

test('a branch of a scenario goes where it says', () => {
  const process = derive(
    'Given a cart\nWhen I pay\nThen it ships\nAnd if it fails, I return to step 1',
  );
  expect(process.workflows[0].exceptions).toMatchObject([{ next: 's1' }]);
});

test('"Si no" answers the condition before it', () => {
  const [{ decisions }] = derive(
    '## Flujo\n\n1. Abrir\n2. Si hay red → enviar\n3. Si no → guardar',
  ).workflows;
  expect(decisions.map(({ at, condition }) => [at, condition])).toEqual([
    ['s2', 'Hay red'],
    ['s2', 'Otherwise'],
  ]);
});

test('"On approval" does not lead to "On rejection"', () => {
  const process = derive('## Flow\n\n1. Ask\n2. On approval — admit\n3. On rejection — explain');
  expect(arrows(process)).toEqual([
    'Start -> 1',
    '1 -> 2',
    '2 [Approval] -> Admit',
    'Admit -> End',
    '2 [Rejection] ..> Explain',
    `Explain ..> ${OPEN}`,
  ]);
});

const verdict = (after: string) =>
  derive(`## Flow\n\n1. Ask\n2. If approved: admit\n3. If rejected: explain\n4. ${after}`);

test.each([
  ['The reader is told of the decision', `Explain ..> ${OPEN}`],
  ['Either way, file the form', 'Explain ..> 4'],
  ['The card is printed', `Explain ..> ${OPEN}`],
  ['The reader is told of the fee', `Explain ..> ${OPEN}`],
])('before %j, a refusal has the arrow %j', (after, arrow) => {
  expect(arrows(verdict(after))).toEqual(expect.arrayContaining(['Admit -> 4', arrow]));
});

test('a condition that takes in the good case and the bad one is no failure', () => {
  expect(arrowsOf('If it is "Approved" or "Rejected": show why')).toEqual(allOpen('Show why'));
  expect(around('If it is not approved or expired, warn').workflows[0].exceptions).toHaveLength(1);
});

test('a Korean condition does not lead to its opposite', () => {
  const process = derive('## 흐름\n\n1. 검색\n2. 책이 있으면 대출한다\n3. 책이 없으면 예약한다');
  expect(arrows(process).slice(2)).toEqual([
    '2 [책이 있으면] -> 대출한다',
    '대출한다 -> End',
    '2 [책이 없으면] -> 예약한다',
    '예약한다 -> End',
  ]);
});

test('a step that tells of the new status does not follow a deletion', () => {
  const process = around(
    'If the card is declined, the order is deleted\n3. The warehouse ships the order and notifies the user of the new status',
  );
  expect(process.workflows[0].exceptions).toMatchObject([{ next: null }]);
  expect(questionsOf(process)[0].text).toContain('Where does the flow go on after');
});

test.each([
  'the invite is expired or already accepted',
  'the card is expired or the PIN is never confirmed',
  'the payment fails or is only partly approved',
  'the card is not valid or verified',
])('%j is a failure', (condition) => {
  expect(around(`If ${condition}: show a message`).workflows[0].exceptions).toHaveLength(1);
});
