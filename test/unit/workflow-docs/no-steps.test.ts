import { expect, test } from 'vitest';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { steps } from '../../fixtures/workflow-docs/summaries.js';

const prd = (...paragraphs: string[]) => derive(['# Library', ...paragraphs].join('\n\n'));

const LOAN = ['The user picks a book', 'The system checks the card', 'The user takes it home'];

test('what announces or sums up a journey is no step', () => {
  const [opening, closing] = ['A reader takes the following steps.', 'This flow takes a minute.'];
  const told = [opening, ...LOAN.map((step) => `${step}.`), closing].join('\n\n');
  const { workflows } = prd('## User journey', told);
  expect(workflows.map(steps)).toEqual([LOAN]);
  expect(workflows[0].background).toEqual([opening, closing]);
});

test('a chain among paragraphs is the flow, and not one of its steps', () => {
  const told = ['Borrowing is quick.', 'Pick → Check → Take', ...LOAN];
  expect(prd('## User journey', ...told).workflows.map(steps)).toEqual([['Pick', 'Check', 'Take']]);
});

test('the clauses of one sentence are no steps', () => {
  const told = 'The desk lists loans, prints slips, and either mails them, or files them.';
  expect(prd('## Desk flow', told).workflows).toEqual([]);
});

test.each([
  [
    'beside its steps',
    '## Loan journey\n\n### Main path\n\n1. Card\n2. Book\n\n### Hopes\n\n1. Calm\n2. Light',
    1,
  ],
  [
    'in a count that runs on',
    '## Use cases\n\n**Books**\n\n1. Loan\n2. Hold\n\n**Films**\n\n3. Rent\n4. Show\n\n**Rooms**\n\n5. Hire\n6. Key',
    0,
  ],
  [
    'of features with the word in brackets',
    '## Features\n\n### Desk (the core loop)\n\n- Scan: The user scans a card\n- Type: The user types a name\n- Say: The user says a name',
    0,
  ],
  [
    'after a sentence with the word in passing',
    '## Desk\n\n步骤卡需要支持：\n\n- 放大\n- 朗读\n- 打印',
    0,
  ],
])('a list %s does not take the name of a flow', (_, body, count) => {
  expect(prd(body).workflows).toHaveLength(count);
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

test.each([
  ['an order of priority', '## Desk\n\n- Prioritization (highest first): Staff → Pupil → Guest'],
  [
    'what the team does next',
    '## Conclusion\n\n**Recommended next steps:**\n\n1. Ask\n2. Plan\n3. Build',
  ],
  ['two cases under the word "logic"', '## Fine logic\n\n1. Late: a fee\n2. Lost: the price'],
  [
    'groups of components',
    '## Architecture\n\n```mermaid\ngraph TB\n  subgraph Hall\n    Desk --> Shelf\n  end\n```',
  ],
  ['ways to pay', '## Payment processing\n\n1. Credit cards\n2. PayPal\n3. Bank transfer'],
  ['qualities', '## Data processing\n\n1. Encrypted at rest\n2. GDPR compliance\n3. EU hosting'],
  [
    'stages of development',
    '## Stages of development\n\n1. Foundations\n2. Core features\n3. Polish',
  ],
  ['stages of building', '## Stages\n\n1. Foundations\n2. Core features\n3. Polish'],
  ['counted stages of building', '## Stages\n\n### Phase 1: Foundations\n\n### Phase 2: Polish'],
  ['figures that change', '## Desk\n\n- It fades in: opacity 0 → 1 + offset 8px → 0'],
  [
    'what a scenario shows',
    '## Scenario 2: Closed\n\n**Door display:**\n\n- The sign shows the hours\n- The lamp stops at six\n- The clock continues to run',
  ],
  [
    'parts after the word "workflow" in passing',
    '## Release\n\nThe first release is about the daily workflow of the desk staff:\n\n1. Cards: all of them\n2. Fines: a list\n3. Reports: by month',
  ],
  [
    'groups under the word "logic"',
    '## Search logic\n\n1. Storage\n   - Files\n   - Tables\n2. Matching\n   - Words\n3. Ranking\n   - Age\n   - Use\n4. Views\n   - List\n   - Map',
  ],
])('no flow is made of %s', (_, body) => {
  expect(prd(body).workflows).toEqual([]);
});

test('a second list with a sentence of its own is not part of the flow above it', () => {
  const sources = 'The data on the slip comes from three places\n\n1. Card\n2. Shelf\n3. Ledger';
  const { workflows } = prd('## Loan flow', `1. ${LOAN[0]}\n2. ${LOAN[1]}`, sources);
  expect(workflows.map(steps)).toEqual([LOAN.slice(0, 2)]);
});

test('lines that call themselves steps are steps, also among features', () => {
  const { workflows } = prd('## Features', '- Step 1: Card\n- Step 2: Book\n- Step 3: Slip');
  expect(workflows.map(steps)).toEqual([['Card', 'Book', 'Slip']]);
});

test('stages that are only described have dotted arrows', () => {
  const { workflows } = prd('## Funnel stages', '1. New: a guest\n2. Member: pays\n3. Gone: left');
  expect(workflows.map(({ doubt }) => doubt)).toEqual(['topics']);
});

test('bullets under a label that opens with the word for a flow are its steps', () => {
  const { workflows } = prd(
    '## Lector',
    '- Flujo de uso:\n  - Registro\n  - Reserva\n  - Retirada',
  );
  expect(workflows.map(steps)).toEqual([['Registro', 'Reserva', 'Retirada']]);
});

test.each([
  ['attributes', '## Step sequence\n\n**Step attributes:**\n\n1. Owner: a role\n2. Scope: a hall'],
  [
    'a layout',
    '## Signing sequence\n\n- Frame: a panel\n- Inside a card: a badge\n- Phone view: one column',
  ],
  [
    'a summary of requirements',
    '## Journeys\n\n### Journey requirements summary\n\n- Quick cards\n- Fair fines\n- Large print',
  ],
  [
    'kinds of users',
    '## 角色与场景\n\n### 目标用户\n\n1. 学生: 借书\n2. 教师: 荐书\n3. 访客: 阅览',
  ],
  ['loading indicators', '## Look\n\n- **Loading/Saving states**: a bar, a wheel, grey rows'],
])('neither a flow nor a state machine is made of %s', (_, body) => {
  expect(prd(body)).toMatchObject({ workflows: [], state_machines: [] });
});
