import { describe, expect, test } from 'vitest';
import { derive, STYLES } from '../../fixtures/workflow-docs/project.js';
import { branchLine, gapSubjects, steps, titles } from '../../fixtures/workflow-docs/summaries.js';

describe('a PRD given by name', () => {
  test('user stories with acceptance criteria', () => {
    const process = derive(STYLES.stories);
    expect(titles(process)).toEqual([
      'US-1 Find a tool',
      'US-2 Borrow a tool',
      'US-3 Extend a loan',
      'US-4 Retire a tool',
    ]);
    const [, borrow, extend] = process.workflows;
    expect(steps(borrow)).toEqual([
      'The member selects a pickup day',
      'The system books the tool and e-mails a confirmation',
    ]);
    expect(borrow.decisions.map(({ condition }) => condition)).toEqual([
      'The tool is a power tool',
    ]);
    expect(borrow.success_criteria).toContain('A member cannot hold more than five tools');
    expect(steps(extend)).toEqual(['Extend a loan', 'The due date is moved by one week']);
    expect(
      process.workflows.flatMap(({ exceptions }) => exceptions.map(({ condition }) => condition)),
    ).toEqual([
      'No tool matches the word',
      'The pickup day is already taken',
      'Another member waits for the tool',
      'The label is unreadable',
    ]);
    expect(JSON.stringify(process)).not.toContain('deliver tools');
  });

  test('Given/When/Then, fenced, bold, listed and inline', () => {
    const process = derive(STYLES.scenarios);
    expect(titles(process)).toEqual([
      'F1 Drop off a parcel',
      'F2 Collect a parcel',
      'F3 Send a return',
      'F4 Report a jammed door',
    ]);
    const [dropOff, , sendBack] = process.workflows;
    expect(dropOff.preconditions).toEqual(['The courier is signed in']);
    expect(steps(dropOff)).toEqual([
      'The courier scans the parcel',
      'The system opens a free door',
      'The system sends the recipient a code',
    ]);
    expect(sendBack.decisions.map(branchLine)).toEqual([
      's1: The parcel is oversized => The system opens the tall door > end',
    ]);
    expect(process.workflows.flatMap(({ exceptions }) => exceptions.map(branchLine))).toEqual([
      's1: No door is free => The system shows the nearest other locker > end',
      's1: The customer enters a wrong code three times => The system locks the keypad for 5 minutes > end',
      's1: The label has expired => The system shows an error > end',
      's1: The locker is offline => The system shows the hotline number > end',
    ]);
  });

  test('numbered requirements in lists, a table and a paragraph', () => {
    const process = derive(STYLES.requirements);
    expect(titles(process)).toEqual([
      '2.1 Submit a claim',
      '2.2 Approve a claim',
      '2.3 Pay a claim',
      '2.4 Withdraw a claim',
    ]);
    const sources = (parts: { source: string | null }[]) =>
      parts.map(({ source }) => source).join();
    expect(
      process.workflows.map((each) => [each.steps, each.decisions, each.exceptions].map(sources)),
    ).toEqual([
      ['FR-1,FR-2', '', 'FR-3'],
      ['FR-5,FR-5,FR-6', 'FR-7', ''],
      ['FR-8,FR-9', '', 'FR-10'],
      ['FR-11,FR-12', '', 'FR-13'],
    ]);
    expect(process.workflows.map(({ kind }) => kind)).toEqual(['user', 'user', 'system', 'user']);
    expect(gapSubjects(process)).toEqual(['Auditor']);
    expect(process.timing).toEqual([
      { when: 'Within 2 seconds', text: 'Pages shall load within 2 seconds' },
    ]);
  });

  const [asks, lists] = ['The member asks for a book', 'The system lists the copies'];
  test.each([
    [
      'sub-numbered ids',
      `**FR-1 Search**\n\nFR-1.1 ${asks}.\nFR-1.2 ${lists}.\n\nFR-2 Holds`,
      'FR-1 Search',
    ],
    ['a nested list', `1. Search\n   1. ${asks}.\n   2. ${lists}.`, 'F1 Search'],
    ['one long requirement', `REQ-4: Search: ${asks}. ${lists}.`, 'REQ-4 Search'],
    ['flat requirements', `- FR-1: ${asks}.\n- FR-2: ${lists}.`, 'FR-1,FR-2 Library'],
    ['ids with a topic', `- FR-FIND-1: ${asks}.\n- FR-FIND-2: ${lists}.`, 'FR-FIND FR-FIND'],
    ['EARS', `### Requirement 1: Search\n1. WHEN ${asks} THEN ${lists}`, 'Requirement 1 Search'],
    [
      'a story in a list',
      `- As a member, I want to search.\n  - ${asks}\n  - ${lists}`,
      'F1 Search',
    ],
    [
      'a bold story',
      `**US-1: Search**\nAs a member, I want books.\n\nAcceptance criteria:\n- ${asks}\n- ${lists}`,
      'US-1 Search',
    ],
    [
      'fields as headings',
      `### US-1\n### Title: Search\n### Acceptance Criteria:\n- ${asks}\n- ${lists}`,
      'US-1 Search',
    ],
    [
      'a table of stories',
      `| ID | As a | I want to | Acceptance criteria |\n|-|-|-|-|\n| US-9 | member | search | ${asks}<br>${lists} |`,
      'US-9 Search',
    ],
    [
      'a table of steps',
      `### Flow 1: Search\n| Step | Action |\n|-|-|\n| 1 | ${asks} |\n| 2 | ${lists} |`,
      'Flow 1 Search',
    ],
    [
      'one story with its criteria apart',
      `- As a member, I want to search.\n\n## Acceptance criteria\n- ${asks}\n- ${lists}`,
      'F1 Search',
    ],
    ['one flow without a name', `## User flow\n1. ${asks}\n2. ${lists}`, 'F1 Library'],
    ['a feature called like a section', `### Notes [F2]\n- ${asks}\n- ${lists}`, 'F2 Notes'],
    ['arrows', `### Flow 1: Search\n${asks} → ${lists}`, 'Flow 1 Search'],
    [
      'wrapped lines',
      `### Flow 1: Search\n1. The member asks\n   for a book\n2. ${lists} <!-- soon -->`,
      'Flow 1 Search',
    ],
    [
      'a listed feature',
      `## Features\n- Search\n\n## Flows\n### Search\n1. ${asks}\n2. ${lists}`,
      'F1 Search',
    ],
  ])('%s', (_, body, title) => {
    const process = derive(`# PRD: Library\n\n## Requirements\n\n${body}`);
    expect(titles(process)).toEqual([title]);
    expect(steps(process.workflows[0])).toEqual([asks, lists]);
  });

  test('scenarios under no feature: one that fails branches from the one before', () => {
    const scenario = (name: string, given: string, then: string) =>
      `### Scenario: ${name}\nGiven ${given}\nWhen I tap Join\nThen ${then}\n`;
    const process = derive(
      scenario('Join', 'a free place', 'I get it') + scenario('Full', 'no place', 'I see an error'),
    );
    expect(titles(process)).toEqual(['F1 Join']);
    expect(process.workflows[0].exceptions.map(branchLine)).toEqual([
      's1: No place => I see an error > end',
    ]);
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
