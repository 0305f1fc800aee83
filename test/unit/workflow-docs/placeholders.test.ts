import { expect, test } from 'vitest';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive, flow } from '../../fixtures/workflow-docs/project.js';
import { names, steps } from '../../fixtures/workflow-docs/summaries.js';

test.each(['Todo creation', 'TODO list', 'Todo'])('a flow can be called "%s"', (name) => {
  const process = derive(`### Flow 1: ${name}\n1. The user types\n2. The system saves`);
  expect(names(process)).toEqual([`Flow 1: ${name}`]);
});

test.each([
  'Todo moves to the done list',
  'TODO items are sorted',
  'None of them is kept',
  'N/A is shown for the price',
])('"%s" is a step', (text) => {
  expect(steps(flow('1. The user orders', `2. ${text}`))).toEqual(['The user orders', text]);
});

test.each(['TODO', 'Todo: ask legal', 'TODO ask legal', 'TBD by legal', 'None yet', 'n/a'])(
  '"%s" keeps its place and gets a question, and a list of such is no flow',
  (text) => {
    const process = derive(`## Flow\n\n1. Order\n2. ${text}\n3. Ship`);
    expect(steps(process.workflows[0])).toEqual(['Order', text, 'Ship']);
    expect(questionsOf(process)).toMatchObject([{ text: 'What happens in step 2?', line: 4 }]);
    expect(names(derive(`## Flow\n\n1. Order\n2. ${text}\n3. ${text}`))).toEqual([]);
  },
);
