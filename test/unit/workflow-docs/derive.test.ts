import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findingsOf } from '../../../domain/workflow-docs/check-process.js';
import type { Branch, Process, Workflow } from '../../../domain/workflow-docs/process.js';
import { processSchema } from '../../../domain/workflow-docs/process.js';
import { derive, deriveKites, HARD_NAME, KITES, PRD, STYLES } from '../../fixtures/workflow-docs/project.js';

const branchLine = ({ at, condition, text, next }: Branch) => `${at}: ${condition} => ${text} > ${next}`;
const steps = (workflow: Workflow) => workflow.steps.map(({ text }) => text);
const titles = ({ workflows }: Process) => workflows.map(({ features, name }) => `${features} ${name}`);
const gapSubjects = ({ gaps }: Process) => gaps.map(({ subject }) => subject);

/** The one workflow of a flow with these lines. */
function flow(...lines: string[]) {
  return derive(`# Shop\n\n### Flow 1: Order\n\n${lines.join('\n')}`).workflows[0];
}

describe('a project with four features', () => {
  const process = deriveKites();
  const [reserve, pay, pickUp, giveBack] = process.workflows;

  test('gives four workflows, each tagged with its feature', () => {
    expect(titles(process)).toEqual(['F1 Reserve a kite', `F2 ${HARD_NAME}`, 'F3 Pick up a kite', 'F4 Return a kite']);
    expect(process.gaps).toEqual([]);
  });

  test('makes each of its own steps, decisions and exceptions', () => {
    const allSteps = process.workflows.flatMap(steps);
    expect(new Set(allSteps).size).toBe(19);
    expect(steps(giveBack)).toEqual([
      'The visitor brings the kite back to the attendant',
      'The attendant records the state of the sail and lines',
      'The system refunds the deposit through ShellPay',
      'The system e-mails the visitor a receipt',
    ]);
    expect(process.workflows.map(({ decisions }) => decisions.map(branchLine))).toEqual([
      ['s4: The visitor is a beginner => The system adds a short lesson > s5'],
      [],
      [],
      ["s1: The kite is more than 30 minutes late => The system adds one hour's rent > s2"],
    ]);
    expect(process.workflows.map(({ exceptions }) => exceptions.map(({ condition }) => condition))).toEqual([
      ['No kite is free', 'Gustcast does not answer'],
      ['ShellPay declines the card'],
      ['The wind is too strong', 'The pickup code is unknown'],
      ['The kite is damaged', 'The refund fails'],
    ]);
    expect(pay.exceptions[0]).toMatchObject({ at: 's3', next: 's2', source: 'FR-ERR-02' });
  });

  test('knows who talks to whom, and who does not wait', () => {
    expect(pay.steps.map(({ actor, receiver, async }) => [actor, receiver, async])).toEqual([
      ['System', 'Beach visitors', false],
      ['Beach visitors', 'System', false],
      ['System', 'ShellPay', false],
      ['ShellPay', 'System', true],
      ['System', 'Beach visitors', true],
    ]);
    expect(pickUp.actors).toContain('Shop attendants');
  });

  test('reads conditions, times, jobs, states and the general error handling', () => {
    expect(reserve).toMatchObject({
      preconditions: ['The hut is open today'],
      postconditions: ['The booking is Held'],
      success_criteria: ['A visitor can hold at most three kites at a time', 'The system holds an unpaid reservation for 15 minutes'],
      timing: [{ when: 'For 15 minutes' }],
    });
    expect(process.jobs).toMatchObject([{ when: 'Every evening at 19:00' }]);
    expect(process.error_handling).toEqual(['Every error is logged with its time and booking number']);
    expect(process.state_machines[0].transitions).toHaveLength(6);
  });

  test('links an untagged flow by its name, and says so', () => {
    const [workflow] = deriveKites('### Flow 1: Kite reservation\n1. Open the app\n2. System confirms').workflows;
    expect(workflow).toMatchObject({ features: ['F1'], notes: [expect.stringContaining('Only its name')] });
  });

  test('draws a feature without a flow from its tagged requirements', () => {
    const process = deriveKites('## Requirements\n- [F3] The attendant scans the code.\n- [F3] The system frees the kite.\n- [F9] Sell hats.');
    expect(titles(process)).toEqual(['F3 Pick up a kite']);
    expect(gapSubjects(process)).toEqual(['F1', 'F2', 'F4', 'Beach visitors', 'F9']);
  });
});

describe('other styles', () => {
  test('user stories with acceptance criteria', () => {
    const process = derive(STYLES.stories);
    expect(titles(process)).toEqual(['US-1 Find a tool', 'US-2 Borrow a tool', 'US-3 Extend a loan', 'US-4 Retire a tool']);
    const [, borrow, extend] = process.workflows;
    expect(steps(borrow)).toEqual(['The member selects a pickup day', 'The system books the tool and e-mails a confirmation']);
    expect(borrow.decisions.map(({ condition }) => condition)).toEqual(['The tool is a power tool']);
    expect(borrow.success_criteria).toContain('A member cannot hold more than five tools');
    expect(steps(extend)).toEqual(['Extend a loan', 'The due date is moved by one week']);
    expect(process.workflows.flatMap(({ exceptions }) => exceptions.map(({ condition }) => condition))).toEqual([
      'No tool matches the word',
      'The pickup day is already taken',
      'Another member waits for the tool',
      'The label is unreadable',
    ]);
    expect(JSON.stringify(process)).not.toContain('deliver tools');
  });

  test('Given/When/Then, fenced, bold, listed and inline', () => {
    const process = derive(STYLES.scenarios);
    expect(titles(process)).toEqual(['F1 Drop off a parcel', 'F2 Collect a parcel', 'F3 Send a return', 'F4 Report a jammed door']);
    const [dropOff, , sendBack] = process.workflows;
    expect(dropOff.preconditions).toEqual(['The courier is signed in']);
    expect(steps(dropOff)).toEqual(['The courier scans the parcel', 'The system opens a free door', 'The system sends the recipient a code']);
    expect(sendBack.decisions.map(branchLine)).toEqual(['s1: The parcel is oversized => The system opens the tall door > end']);
    expect(process.workflows.flatMap(({ exceptions }) => exceptions.map(branchLine))).toEqual([
      's1: No door is free => The system shows the nearest other locker > end',
      's1: The customer enters a wrong code three times => The system locks the keypad for 5 minutes > end',
      's1: The label has expired => The system shows an error > end',
      's1: The locker is offline => The system shows the hotline number > end',
    ]);
  });

  test('numbered requirements in lists, a table and a paragraph', () => {
    const process = derive(STYLES.requirements);
    expect(titles(process)).toEqual(['2.1 Submit a claim', '2.2 Approve a claim', '2.3 Pay a claim', '2.4 Withdraw a claim']);
    const sources = (parts: { source: string | null }[]) => parts.map(({ source }) => source).join();
    expect(process.workflows.map((each) => [each.steps, each.decisions, each.exceptions].map(sources))).toEqual([
      ['FR-1,FR-2', '', 'FR-3'],
      ['FR-5,FR-5,FR-6', 'FR-7', ''],
      ['FR-8,FR-9', '', 'FR-10'],
      ['FR-11,FR-12', '', 'FR-13'],
    ]);
    expect(process.workflows.map(({ kind }) => kind)).toEqual(['user', 'user', 'system', 'user']);
    expect(gapSubjects(process)).toEqual(['Auditor']);
    expect(process.timing).toEqual([{ when: 'Within 2 seconds', text: 'Pages shall load within 2 seconds' }]);
  });

  const [asks, lists] = ['The member asks for a book', 'The system lists the copies'];
  test.each([
    ['sub-numbered ids', `**FR-1 Search**\n\nFR-1.1 ${asks}.\nFR-1.2 ${lists}.\n\nFR-2 Holds`, 'FR-1 Search'],
    ['a nested list', `1. Search\n   1. ${asks}.\n   2. ${lists}.`, 'F1 Search'],
    ['one long requirement', `REQ-4: Search: ${asks}. ${lists}.`, 'REQ-4 Search'],
    ['flat requirements', `- FR-1: ${asks}.\n- FR-2: ${lists}.`, 'FR-1,FR-2 Library'],
    ['ids with a topic', `- FR-FIND-1: ${asks}.\n- FR-FIND-2: ${lists}.`, 'FR-FIND FR-FIND'],
    ['EARS', `### Requirement 1: Search\n1. WHEN ${asks} THEN ${lists}`, 'Requirement 1 Search'],
    ['a story in a list', `- As a member, I want to search.\n  - ${asks}\n  - ${lists}`, 'F1 Search'],
    ['a bold story', `**US-1: Search**\nAs a member, I want books.\n\nAcceptance criteria:\n- ${asks}\n- ${lists}`, 'US-1 Search'],
    ['fields as headings', `### US-1\n### Title: Search\n### Acceptance Criteria:\n- ${asks}\n- ${lists}`, 'US-1 Search'],
    ['a table of stories', `| ID | As a | I want to | Acceptance criteria |\n|-|-|-|-|\n| US-9 | member | search | ${asks}<br>${lists} |`, 'US-9 Search'],
    ['a table of steps', `### Flow 1: Search\n| Step | Action |\n|-|-|\n| 1 | ${asks} |\n| 2 | ${lists} |`, 'Flow 1 Search'],
    ['arrows', `### Flow 1: Search\n${asks} → ${lists}`, 'Flow 1 Search'],
    ['wrapped lines', `### Flow 1: Search\n1. The member asks\n   for a book\n2. ${lists} <!-- soon -->`, 'Flow 1 Search'],
    ['a listed feature', `## Features\n- Search\n\n## Flows\n### Search\n1. ${asks}\n2. ${lists}`, 'F1 Search'],
  ])('%s', (_, body, title) => {
    const process = derive(`# PRD: Library\n\n## Requirements\n\n${body}`);
    expect(titles(process)).toEqual([title]);
    expect(steps(process.workflows[0])).toEqual([asks, lists]);
  });

  test('a use case with extensions', () => {
    const [workflow] = derive(
      [
        '## UC-1: Order\n- **Primary actor:** Buyer\n### Main Success Scenario',
        '1. Actor fills in the form\n2. System checks it\n3. System stores it',
        '### Extensions\n- 2a. Validation fails:\n  - System marks the field\n  - Return to step 1',
        '### Exception Flows\n#### E1 – The disk is full\n1. System logs it\n2. System gives up',
      ].join('\n'),
    ).workflows;
    expect(workflow.steps[0].actor).toBe('Buyer');
    expect(workflow.exceptions.map(branchLine)).toEqual([
      's2: Validation fails => System marks the field; Return to step 1 > s1',
      'null: The disk is full => System logs it; System gives up > end',
    ]);
  });
});

describe('conditions', () => {
  test.each([
    ['If the card fails, the user tries again', 'exceptions', 's1: The card fails => The user tries again > s1'],
    ['Show a notice if nothing is left', 'exceptions', 's1: Nothing is left => Show a notice > end'],
    ['If it is a gift (e.g., a card), wrap it', 'decisions', 's1: It is a gift (e.g., a card) => Wrap it > s2'],
    ['If it is heavy, use a van; otherwise use a bike', 'decisions', 's1: It is heavy => Use a van > s3'],
    ['If the card is valid, charge it. Otherwise, stop', 'exceptions', 's1: Not so: The card is valid => Stop > end'],
  ] as const)('%s', (sentence, kind, expected) => {
    const workflow = flow('1. The user orders', `2. ${sentence}`, '3. The system ships');
    expect(workflow[kind].map(branchLine)).toEqual([expected]);
  });

  test.each(['The system checks if it is in stock', 'If the payment succeeds, the system confirms'])('"%s" is a step', (sentence) => {
    expect(steps(flow('1. The user orders', `2. ${sentence}`))).toEqual(['The user orders', sentence]);
  });
});

test.each([
  ['arrows', '## Order states\n\nNew → Paid: the card is charged'],
  ['a sentence', '## Requirements\n\n- An order moves from New to Paid when the card is charged.'],
  ['Mermaid', '## Order lifecycle\n\n```mermaid\nstateDiagram-v2\n[*] --> New\nNew --> Paid: the card is charged\n```'],
])('states are read from %s', (_, prd) => {
  expect(derive(prd).state_machines).toEqual([
    { subject: 'Order', states: ['New', 'Paid'], transitions: [{ from: 'New', to: 'Paid', trigger: 'The card is charged' }] },
  ]);
});

describe('a PRD too thin to draw gives gaps and no filler', () => {
  test('features by name only', () => {
    const process = derive(STYLES.thin);
    expect(process.workflows).toEqual([]);
    expect(gapSubjects(process)).toEqual(['F1', 'F2', 'Families']);
  });

  test('stories without criteria', () => {
    const process = derive('## User stories\n- As a cook, I want to plan meals.\n- As a cook, I want to shop.');
    expect(process.workflows).toEqual([]);
    expect(gapSubjects(process)).toEqual(['F1', 'F2', 'Cook']);
  });

  test('a scaffold that repeats the brief, and a flow of placeholders', () => {
    const echo = '- [F1] Reserve a kite\n- [F4] Return a kite\n- Fewer than one kite in a hundred goes missing';
    const sections = ['Functional Requirements', 'Integrations', 'User Flows'].map((name) => `## ${name}\n${echo}`);
    const process = deriveKites(`${sections.join('\n')}\n### Flow 1: {{Name}}\n1. {{Step}}\n2. {{Step}}`);
    expect(process).toMatchObject({ workflows: [], integrations: [], error_handling: [] });
    expect(gapSubjects(process)).toEqual(['F1', 'F2', 'F3', 'F4', 'Beach visitors', 'Shop attendants']);
  });
});

test('refuses a PRD of more than 500 parts', () => {
  expect(() => derive('### Flow 1: A\n1. b\n'.repeat(501))).toThrow(/over the limit of 500/);
});

test('any mix of lines gives a process that passes the checks made of a model', () => {
  const lines = [KITES[PRD], ...Object.values(STYLES)].flatMap((prd) => prd.split('\n'));
  const odd = ['If , ', 'When then', 'Given ; then .', '- :', '### US-1', '1. ...', 'As a , I want .', '- (x): y'];
  const prds = fc.array(fc.oneof(fc.constantFrom(...lines), fc.constantFrom(...odd), fc.string()), { maxLength: 60, size: 'max' });
  const property = fc.property(prds, (picked) => {
    const process = derive(picked.join('\n'));
    expect(processSchema.safeParse(process).error).toBeUndefined();
    expect(findingsOf(process, process)).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: Number(process.env.RUNS ?? 200) });
});
