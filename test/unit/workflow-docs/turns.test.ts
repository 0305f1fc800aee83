import { expect, test } from 'vitest';
import { questionsOf } from '../../../domain/workflow-docs/review.js';
import { derive } from '../../fixtures/workflow-docs/project.js';
import { arrows, names, steps } from '../../fixtures/workflow-docs/summaries.js';

const numbered = (lines: string[]) =>
  lines.map((line, index) => `${index + 1}. ${line}`).join('\n');
const story = (lines: string[]) =>
  `# Library\n\n## User stories\n\n### US-1: Renew\n\nAcceptance criteria:\n\n${numbered(lines)}`;

const RENEWAL = ['The user can pick a loan', 'The system extends it', 'The new date is in view'];

test.each([
  [RENEWAL],
  [['Użytkownik może wskazać książkę', 'System przedłuża termin', 'Nowa data jest widoczna']],
  [['De gebruiker kiest een boek', 'Het systeem verlengt de termijn', 'De datum verschijnt']],
])('criteria in which the system answers a person are drawn in the weak form: %j', (lines) => {
  const process = derive(story(lines));
  expect(names(process)).toEqual(['US-1: Renew']);
  expect(steps(process.workflows[0])).toEqual(lines);
  expect(arrows(process)).toEqual(['1 [Next in the list] ..> 2', '2 [Next in the list] ..> 3']);
  expect(process.workflows[0].success_criteria).toEqual([]);
  expect(process.requirements).toEqual([]);
});

test.each([
  ['one party', ['The user can sort loans', 'The user can print them', 'The user can hide them']],
  ['demands', ['The user can renew', 'The system must log it', 'The system must be quick']],
  ['no person first', ['The system logs loans', 'The user sees fines', 'The app works offline']],
])('criteria with %s stay requirements', (_, lines) => {
  const { workflows, requirements } = derive(story(lines));
  expect(workflows).toEqual([]);
  expect(requirements?.map(({ text }) => text)).toEqual(lines);
});

test('the criteria of the whole product are no steps', () => {
  expect(derive(`# Library\n\n## Success criteria\n\n${numbered(RENEWAL)}`).workflows).toEqual([]);
});

test('the use cases of several people are no happy path', () => {
  const cases = [
    'The user renews a loan',
    'The admin waives a fine',
    'The visitor asks for a card',
  ];
  expect(derive(`# Library\n\n## Use cases\n\n${numbered(cases)}`).workflows).toEqual([]);
});

test('a condition among criteria raises no question', () => {
  const lines = [...RENEWAL.slice(0, 2), 'If the card is valid, the system mails it', RENEWAL[2]];
  const process = derive(story(lines));
  expect(steps(process.workflows[0])).toEqual(lines);
  expect(questionsOf(process)).toEqual([]);
});

test('bullets in which the system answers a person are drawn in another language too', () => {
  const lines = ['用户选择一本书', '系统核对借书证', '系统登记借阅'];
  const { workflows } = derive(`# 图书馆\n\n## 柜台\n\n- ${lines.join('\n- ')}`);
  expect(workflows.map(steps)).toEqual([lines]);
  expect(workflows[0].doubt).toBe('unnumbered');
});
