import { expect, test } from 'vitest';
import { findingsOf, withKnownSubjects } from '../../../domain/workflow-docs/check-process.js';
import type { Process } from '../../../domain/workflow-docs/process.js';
import { questionsOf, unfoundedFigures } from '../../../domain/workflow-docs/review.js';
import { deriveKites, KITES, PRD, STYLES } from '../../fixtures/workflow-docs/project.js';

const derived = deriveKites();

function changed(change: (process: Process) => unknown) {
  const process = structuredClone(derived);
  change(process);
  return withKnownSubjects(process, derived);
}

test.each<[string, (process: Process) => unknown, RegExp]>([
  ['a feature left out', (p) => p.workflows.pop(), /F4 .* is in no workflow/],
  [
    'a feature left out of its list too',
    (p) => [p.workflows.pop(), p.features.pop()],
    /F4 .* is in no workflow/,
  ],
  [
    'a described feature called a gap',
    (p) => [p.workflows.pop(), p.gaps.push({ subject: 'F4', text: '?' })],
    /though the PRD gives its steps/,
  ],
  ['a made-up feature', (p) => p.workflows[0].features.push('F9'), /no feature "F9"/],
  [
    'an idle persona',
    (p) => p.personas.push({ name: 'Lifeguard', goals: [] }),
    /"Lifeguard" acts in no workflow/,
  ],
  ['a step without a next', (p) => (p.workflows[0].steps[4].next = ''), /"s5" is a dead end/],
  ['a step into nowhere', (p) => (p.workflows[0].steps[4].next = 's9'), /"s5" is a dead end/],
  [
    'a loop with no way out',
    (p) => (p.workflows[0].steps[4].next = 's5'),
    /"s4" is a dead end: it only goes round/,
  ],
  ['a circular happy path', (p) => (p.workflows[0].steps[4].next = 's1'), /happy path goes round/],
  ['an unreachable step', (p) => (p.workflows[2].steps[2].next = 's5'), /"s4" is unreachable/],
  [
    'a branch into nowhere',
    (p) => (p.workflows[0].decisions[1].next = 's9'),
    /beginner" is a dead end/,
  ],
  ['a branch from nowhere', (p) => (p.workflows[0].decisions[0].at = 's9'), /follows "s9"/],
  ['an id used twice', (p) => (p.workflows[0].steps[1].id = 's1'), /"s1" is taken/],
  ['no steps', (p) => (p.workflows[0].steps = []), /has no steps/],
  ['an unknown state', (p) => p.state_machines[0].states.pop(), /names "Damaged"/],
])('finds %s', (_, change, finding) => {
  expect(findingsOf(changed(change), derived)[0]).toMatch(finding);
});

test('accepts a sound process, and a gap where the PRD is thin', () => {
  const thin = deriveKites(STYLES.thin);
  expect(findingsOf(derived, derived)).toEqual([]);
  thin.gaps.push(...thin.personas.map(({ name }) => ({ subject: name, text: '?' })));
  expect(findingsOf(thin, thin)).toEqual([]);
  expect(findingsOf({ ...thin, gaps: thin.gaps.slice(1) }, thin)).toEqual([
    expect.stringMatching(/F1 .* not listed as a gap/),
  ]);
});

test('points out a figure that the PRD does not have', () => {
  const process = changed(
    (p) => (p.workflows[0].steps[4].text = 'The system holds it for 45 minutes'),
  );
  expect(unfoundedFigures(derived, KITES[PRD])).toEqual([]);
  expect(unfoundedFigures(process, KITES[PRD])).toEqual([expect.stringContaining('45 minutes')]);
});

test('accepts a branch that a model leaves open, and asks the author about it', () => {
  const process = changed((p) => (p.workflows[0].decisions[1].next = null));
  expect(findingsOf(process, derived)).toEqual([]);
  expect(questionsOf(process)).toContainEqual(
    expect.objectContaining({
      text: expect.stringMatching(/go on after .*short lesson/),
      line: 64,
    }),
  );
});
