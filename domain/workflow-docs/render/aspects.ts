import { escapeMarkdown } from '../../markdown.js';
import { actorsOf, happyPath, stepNumbers } from '../graph.js';
import { END, type Branch, type Step, type Workflow } from '../process.js';
import type { Diagram } from './diagrams.js';
import {
  bullets,
  link,
  markdownTitle,
  NOT_STATED,
  paragraphs,
  table,
  textBullets,
} from './wording.js';

function sourced({ text, source }: Step | Branch): string {
  return escapeMarkdown(source ? `${text} (${source})` : text);
}

function target(numbers: Map<string, number>, id: string | null): string {
  return id === null || id === END ? 'End' : `Step ${numbers.get(id)}`;
}

/** The actor is named first where the sentence does not name it. */
function stepText(step: Step): string {
  const lastName = step.actor?.toLowerCase().split(' ').at(-1)?.replace(/s$/, '');
  const isNamed = lastName === undefined || step.text.toLowerCase().includes(lastName);
  const actor = isNamed ? '' : `**${escapeMarkdown(step.actor ?? '')}:** `;
  return `${actor}${sourced(step)}${step.async ? ' _(asynchronous)_' : ''}`;
}

function steps(workflow: Workflow): string {
  const main = happyPath(workflow);
  const numbers = stepNumbers(workflow);
  const further = workflow.steps
    .filter((step) => !main.includes(step))
    .map((step) => `${numbers.get(step.id)}. ${stepText(step)} → ${target(numbers, step.next)}`);
  return paragraphs(
    main.map((step, index) => `${index + 1}. ${stepText(step)}`).join('\n'),
    further.length > 0 && `Steps that only a branch leads to:\n\n${further.join('\n')}`,
  );
}

function branchTable(workflow: Workflow, branches: Branch[]): string {
  const numbers = stepNumbers(workflow);
  const position = ({ at }: Branch): number => numbers.get(at ?? END) ?? numbers.size + 1;
  const rows = branches
    .toSorted((a, b) => position(a) - position(b))
    .map((branch) => [
      branch.at === null ? 'Any step' : target(numbers, branch.at),
      escapeMarkdown(branch.condition),
      sourced(branch),
      branch.next === END ? 'No further step' : target(numbers, branch.next),
    ]);
  return table(['At', 'If', 'Then', 'Next'], rows);
}

/** The sides of one workflow. A template can give each but the happy path a section of its own. */
export const ASPECTS = {
  purpose: {
    title: 'Purpose',
    write: ({ purpose }) => (purpose ? escapeMarkdown(purpose) : NOT_STATED),
  },
  actors: { title: 'Actors', write: (workflow) => textBullets(actorsOf(workflow)) },
  preconditions: {
    title: 'Preconditions',
    write: (workflow) => textBullets(workflow.preconditions),
  },
  steps: { title: 'Happy Path', write: steps },
  decisions: {
    title: 'Decision Points',
    write: (workflow) => branchTable(workflow, workflow.decisions),
  },
  exceptions: {
    title: 'Exception Paths',
    write: (workflow) => branchTable(workflow, workflow.exceptions),
  },
  postconditions: {
    title: 'Postconditions',
    write: (workflow) => textBullets(workflow.postconditions),
  },
  success_criteria: {
    title: 'Success Criteria',
    write: (workflow) => textBullets(workflow.success_criteria),
  },
  performance: {
    title: 'Performance Notes',
    write: ({ timing }) => textBullets(timing.map(({ text }) => text)),
  },
} satisfies Record<string, { title: string; write: (workflow: Workflow) => string }>;

export type Aspect = keyof typeof ASPECTS;

export function isAspect(name: string): name is Aspect {
  return Object.hasOwn(ASPECTS, name);
}

/** One workflow in full, but for the aspects that stand `elsewhere`. */
export function workflowSection(
  workflow: Workflow,
  diagrams: Diagram[],
  elsewhere: Set<string>,
): string {
  const links = diagrams
    .filter(({ subjects }) => subjects.includes(workflow))
    .map(({ name }) => link(name));
  const aspects = Object.entries(ASPECTS)
    .filter(([name]) => !elsewhere.has(name) && (name !== 'purpose' || workflow.purpose))
    .map(([, { title, write }]) => paragraphs(`#### ${title}`, write(workflow)));
  const notes =
    workflow.notes.length > 0 &&
    paragraphs('#### To Confirm', bullets(workflow.notes.map(escapeMarkdown)));
  return paragraphs(
    `### ${markdownTitle(workflow)}`,
    `Diagrams: ${links.join(', ')}`,
    ...aspects,
    notes,
  );
}

/** One aspect of every workflow. */
export function aspectSection(workflows: Workflow[], aspect: Aspect): string {
  const parts = workflows.map((workflow) =>
    paragraphs(`### ${markdownTitle(workflow)}`, ASPECTS[aspect].write(workflow)),
  );
  return paragraphs(...parts) || NOT_STATED;
}
