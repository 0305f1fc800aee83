import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { branchesOf } from '../../../domain/workflow-docs/graph.js';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows, branches, names, steps } from '../../fixtures/workflow-docs/summaries.js';

const FOLDER = 'test/fixtures/workflow-docs/cases';
const textOf = (name: string) => readFileSync(`${FOLDER}/${name}`, 'utf8');
const of = (name: string) => derive(textOf(`${name}.md`));

test.each(readdirSync(FOLDER))(
  'each step and branch of %s is on the line that it cites',
  (name) => {
    const lines = textOf(name).toLowerCase().split('\n');
    const process = derive(textOf(name));
    for (const workflow of process.workflows) {
      for (const { text, line } of [...workflow.steps, ...branchesOf(workflow)])
        expect(lines[line - 1]).toContain(text.toLowerCase());
    }
    expect(derive(textOf(name).replaceAll('\n', '\r\n'))).toEqual(process);
  },
);

test('room-booking: no arrow contradicts the text', () => {
  const process = of('room-booking');
  expect(names(process).map((name) => name.slice(0, 6))).toEqual([
    'Flow 1',
    'Flow 2',
    'Flow 3',
    'Flow 4',
  ]);
  expect(process.workflows[0].exceptions).toEqual([]);
  expect(arrows(process, 1)).toEqual([
    'Start -> 1',
    '1 -> 2',
    '2 -> 3',
    '3 [Yes] -> The dialog closes and nothing changes',
    'The dialog closes and nothing changes -> End',
    '3 [No] -> 4',
    '4 -> 5',
    '5 -> End',
  ]);
  expect(branches(process.workflows[2])).toEqual([
    's3: The room is free => The system moves the booking > null',
    's3: Otherwise => The system suggests other rooms > null',
    's4: There are no attendees => Skip to step 6 > s6',
  ]);
  expect(questionsOf(process).map(({ line }) => line)).toEqual([28, 28, 43, 43, 58, 59]);
});

test('two-ifs: both conditions branch from step 1, and both lead on', () => {
  expect(arrows(of('two-ifs'))).toEqual([
    'Start -> 1',
    '1 -> 2',
    '2 [A wristband is held to the reader] -> The locker reads its code',
    'The locker reads its code -> 4',
    '2 [The wristband is missing] -> The locker asks for a PIN',
    'The locker asks for a PIN -> 4',
    '4 -> End',
  ]);
});

test('and-if: borrowing is the happy path, and a full card the exception', () => {
  const [workflow] = of('and-if').workflows;
  expect(steps(workflow)).toEqual(['I press "Borrow"', 'The packet is put on my card']);
  expect(workflow.exceptions).toMatchObject([{ at: 's1', condition: 'My card is full' }]);
});

test('then-list: the list stays with its Then', () => {
  const [workflow] = of('then-list').workflows;
  expect(steps(workflow)).toEqual([
    'I open my card',
    'The card lists:',
    'The system marks the late packets in red',
  ]);
  expect(workflow.steps[1].details?.map(({ line }) => line)).toEqual([12, 13]);
  expect(branches(workflow)).toEqual([
    's1: The card cannot be loaded => I get an error notice > end',
  ]);
});

test('questions: questions and assumptions are neither steps nor requirements', () => {
  const process = of('questions');
  expect([process.product, names(process)]).toEqual([
    'Ferry tickets',
    ['Journey 1: Buy a crossing'],
  ]);
  expect(process.requirements?.map(({ line }) => line)).toEqual([12]);
});

test('scope-out: what is out of scope is no feature', () => {
  expect(of('scope-out').features.map(({ name }) => name)).toEqual(['Log a hive visit']);
});

test('personas: the conductor and the choirs', () => {
  expect(of('personas').personas.map(({ name }) => name)).toEqual([
    'Volunteer conductor',
    'Choirs',
  ]);
});

test('korean-flow: three steps, and no question that rests on English', () => {
  const process = of('korean-flow');
  expect(process.workflows.map((workflow) => workflow.steps.length)).toEqual([3]);
  expect(questionsOf(process)).toEqual([]);
});

test('fenced-flows: a list, a chain and a drawing', () => {
  const [list, chain, drawn] = of('fenced-flows').workflows;
  expect(steps(list)).toEqual(['Pick a firing', 'Choose a shelf', 'Pay the fee']);
  expect(chain.steps.map(({ actor }) => actor)).toEqual(['User', null, null, null]);
  expect(drawn.drawing).toMatchObject({ language: 'mermaid', line: 23 });
});

test('states-and-cases: three steps, four states and two personas', () => {
  const { workflows, state_machines, personas } = of('states-and-cases');
  expect(workflows.map((workflow) => workflow.steps.length)).toEqual([3]);
  expect(state_machines).toMatchObject([
    { states: ['taken in', 'on the bench', 'ready', 'collected'], transitions: [] },
  ]);
  expect(personas.map(({ name }) => name)).toEqual(['Cobbler', 'Counter clerk']);
});
