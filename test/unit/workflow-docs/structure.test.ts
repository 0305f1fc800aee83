import { expect, test } from 'vitest';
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
  ['of headings', '## Loan stages\n\n### Phase 1: Shelf\n\n### Phase 2: Desk\n\n### Phase 3: Bag'],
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
  ['stages that end in a refusal', '## Stages of a claim\n\n1. Filed\n2. Granted\n3. Rejected'],
  ['a life cycle with a pause', '## Card lifecycle\n\n1. New\n2. Active\n3. On hold'],
  ['parts of the system', '## Hall\n\n1. System health\n2. The system log\n3. System backup'],
  ['stages of a release', '## Stages\n\n1. Prototype\n2. Beta\n3. Launch'],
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

test('alternatives beside two flows are named as not covered', () => {
  const process = prd(
    `## Flows\n\n**Adult flow:**\n${LOAN}\n\n**Child flow:**\n${LOAN}\n\n**Alternative flows:**\n- The clerk keeps the card`,
  );
  expect(process.unread).toMatchObject([{ text: 'Alternative flows' }]);
});

test('bullets that are indented too little stay with their step', () => {
  const process = prd('## Flow\n\n1. The desk prints a slip that:\n  - names the day\n2. It beeps');
  expect(process.workflows[0].steps[0].details).toEqual([{ text: 'names the day', line: 6 }]);
});

test('two ways in are joined only by the order of the list', () => {
  const process = prd('## Flow\n\n1. From the desk, it lends\n2. From home, it reserves');
  expect(arrows(process)).toContain('1 [Next in the list] ..> 2');
});

test('a story in one paragraph is not drawn, and is named', () => {
  const { workflows, unread } = prd(
    '## Journey\n\nMina is a nurse. She opens the list. She types a title. She picks a book.',
  );
  expect([workflows, unread]).toEqual([[], [{ text: 'Journey', line: 3 }]]);
});

test('a journey in a section about something else keeps its own name', () => {
  const { workflows } = prd('## Target users\n\n### User journey\n\n1. Shelf\n2. Desk');
  expect(workflows.map(({ name }) => name)).toEqual(['User journey']);
});

test('the list under a title with an id such as FT-2 holds requirements', () => {
  expect(prd('## FT-2 Renewal\n\n- Twice at most').requirements).toHaveLength(1);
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

const NUMBERED = '1. Shelf\n2. Desk\n3. Bag';

test.each([
  ['a protocol', `## Security\n\nCards follow this protocol:\n\n${NUMBERED}`],
  ['a way of working, in Korean', `## 동작 방식\n\n${NUMBERED}`],
  ['a logic, in Chinese', `## 借书逻辑\n\n${NUMBERED}`],
  ['a title that counts its steps', `## 대출 3단계\n\n${NUMBERED}`],
  ['keycaps', '## Loan flow\n\n1️⃣ Shelf\n2️⃣ Desk\n3️⃣ Bag'],
  ['counted lines of one paragraph', '## 대출\n\n1단계: Shelf\n2단계: Desk\n3단계: Bag'],
  ['bullets under a label', '## Requirements\n\nSteps shown:\n\n- Shelf\n- Desk\n- Bag'],
])('the order of %s is drawn', (_, body) => {
  expect(prd(body).workflows.map(steps)).toEqual([CHAIN]);
});

test('numbered events in Korean need no title, and abilities are none', () => {
  const events = ['바코드 감지', '회원 정보를 확인한다', '영수증 출력'];
  const listed = (texts: string[]) =>
    prd(`## 대출\n\n${texts.map((text, at) => `${at + 1}. ${text}`).join('\n')}`).workflows;
  expect(listed(events).map(steps)).toEqual([events]);
  expect(listed(['바코드 감지 가능', '회원 목록 제공', '영수증 출력'])).toEqual([]);
});

test('a drawing with branches and no boxes is shown, also under Architecture', () => {
  const drawing = 'Scan\n  |\n  v\nCheck\n  +--> Refuse\n  |\n  v\nLend\n';
  const { workflows } = prd(`## Architecture\n\n\`\`\`\n${drawing}\`\`\``);
  expect(workflows.map((each) => each.drawing?.source)).toEqual([drawing]);
});

test.each([
  ['days under the title', '# Reader onboarding\n\n## Day 1: Cards\n\n## Day 2: Loans'],
  [
    'days in a list',
    '# Library\n\n## Go\n\n1. Day 1, create the cards\n2. Day 2, import the books\n3. Day 3, open the doors',
  ],
  [
    'steps with tasks',
    '# Library\n\n## 타임라인\n\n### Step 1: Cards\n\n- [ ] Print\n\n### Step 2: Loans\n\n- [ ] Count',
  ],
  [
    'a second top heading',
    '# Library\n\n# Testing\n\n1. Open the app\n2. Scan a card\n3. Check the log',
  ],
  [
    'an order of building',
    '# Library\n\n## 구현 순서\n\n1. 카드 생성\n2. 목록 표시\n3. 영수증 출력',
  ],
])('a plan of work is no flow: %s', (_, text) => {
  expect(derive(text).workflows).toEqual([]);
});

test('days under the name of a flow are its steps', () => {
  const { workflows } = prd('## Reminder flow\n\n1. Day 1: a mail\n2. Day 7: a letter');
  expect(workflows.map(steps)).toEqual([['Day 1: a mail', 'Day 7: a letter']]);
});

test('a numbered order of calculation is drawn, also among requirements', () => {
  const body = '## Requirements\n\n### Fees\n\n**Calculation order:**\n1. Shelf\n2. Desk\n3. Bag';
  expect(prd(body).workflows.map(steps)).toEqual([CHAIN]);
});

test('alternative flows beside a flow with a name of its own are drawn', () => {
  const { workflows } = prd(
    '## Flows\n\n**Loan flow:**\n1. Ask\n2. Take\n\n**Alternative flows:**\n- **Night flow**: Shelf → Desk → Bag',
  );
  expect(workflows.map(steps)).toEqual([['Ask', 'Take'], CHAIN]);
});

test('a requirement may give the changes of state', () => {
  const { state_machines } = prd('**FR-2:** Loans move through states: Asked → Lent → Back/Lost');
  expect(state_machines).toMatchObject([
    { subject: 'Loans', transitions: [{ to: 'Lent' }, { to: 'Back' }, { to: 'Lost' }] },
  ]);
});

const PHASES = '### Phase 1: Shelf\n\n### Phase 2: Desk\n\n### Phase 3: Bag';

test('phases that may be a plan are not drawn, and are named', () => {
  const { workflows, unread } = prd(`## Loan phases\n\n${PHASES}`);
  expect([workflows, unread]).toEqual([[], [{ text: 'Loan phases', line: 3 }]]);
});

test('stages that are headings have dotted arrows', () => {
  const process = prd(`## Loan stages\n\n${PHASES}`);
  expect(arrows(process)).toEqual(['1 [Next in the list] ..> 2', '2 [Next in the list] ..> 3']);
  expect(process.unread).toEqual([]);
});
