import { expect, test } from 'vitest';
import { flow } from '../../fixtures/workflow-docs/project.js';
import { branchLine, steps } from '../../fixtures/workflow-docs/summaries.js';

const [orders, ships] = ['The user orders', 'The system ships'];

test.each([
  ['a tab', `\t1. ${orders}\n\t2. ${ships}`],
  ['four spaces', `    1. ${orders}\n\n    2. ${ships}`],
  ['a tab, right under a label', `Steps:\n\t1. ${orders}\n\t2. ${ships}`],
  ['a tab, with its label', `\tSteps:\n\t1. ${orders}\n\t2. ${ships}`],
  ['HTML', `<ol>\n<li>${orders}</li>\n<li>${ships}</li>\n</ol>`],
  [
    'HTML on one line',
    `<div><OL class="a"><li><p>The <b>user</b> orders</p><li>${ships}</OL></div>`,
  ],
  [
    'HTML with gaps',
    `<ol>\n\n    <li>${orders}</li>\n\n<!-- <li>Old</li> -->\n<li>\n${ships}</li>\n</ol>`,
  ],
])('a list written with %s is read', (_, list) => {
  expect(steps(flow(list))).toEqual([orders, ships]);
});

test.each([
  `\t1. ${orders}\n\t\t- If it fails, stop\n\t2. ${ships}`,
  `<ol><li>${orders}<ul><li>If it fails, stop</li></ul></li><li>${ships}</li></ol>`,
])('a list within %j stays under its step', (list) => {
  expect(flow(list).exceptions.map(branchLine)).toEqual(['s1: It fails => Stop > end']);
});

test.each([
  '```html\n<ol><li>Pay</li></ol>\n```',
  '<!--\n<ol><li>Pay</li></ol>\n-->',
  '```\n\t1. Pay\n```',
])('a list in %j is not read', (block) => {
  expect(steps(flow(`1. ${orders}`, `2. ${ships}`, '', block))).toEqual([orders, ships]);
});

test('an HTML list that is never closed spoils nothing after it', () => {
  const workflow = flow('<ul><li>Needs an account</li><ul>', '', `1. ${orders}`, `2. ${ships}`);
  expect(steps(workflow)).toEqual([orders, ships]);
});
