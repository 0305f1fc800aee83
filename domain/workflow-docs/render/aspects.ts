import { escapeMarkdown, fenceMarkdown } from '../../markdown.js';
import { actorsOf, branchesOf, stepNumbers } from '../graph.js';
import { END, type Branch, type Step, type Workflow } from '../process.js';
import { hidesCondition } from './certainty.js';
import {
  bullets,
  cited,
  drawingText,
  markdownTitle,
  paragraphs,
  table,
  textBullets,
} from './wording.js';

const LIST = new Intl.ListFormat('en', { type: 'disjunction' });
const OPEN = '**Open**';

function target(numbers: Map<string, number>, id: string | null): string {
  if (id === null) return OPEN;
  return id === END ? 'End' : `Step ${numbers.get(id)}`;
}

/** A model may name the actor apart from the sentence. The rules take it from the sentence. */
function stepText(step: Step): string {
  const lastName = step.actor?.toLowerCase().split(' ').at(-1)?.replace(/s$/, '');
  const isNamed =
    step.number !== undefined || !lastName || step.text.toLowerCase().includes(lastName);
  const actor = isNamed ? '' : `**${escapeMarkdown(step.actor ?? '')}:** `;
  return `${actor}${cited(step)}${step.async ? ' _(asynchronous)_' : ''}`;
}

function steps(workflow: Workflow): string {
  const numbers = stepNumbers(workflow);
  const numberOf = ({ id }: Step): number => numbers.get(id) ?? 0;
  const ordered = workflow.steps.toSorted((a, b) => numberOf(a) - numberOf(b));
  const lines = ordered.flatMap((step, index) => {
    const marker = `${numberOf(step)}. `;
    const jumps = step.next !== (ordered[index + 1]?.id ?? END);
    return [
      `${marker}${stepText(step)}${jumps ? ` → ${target(numbers, step.next)}` : ''}`,
      ...(step.details ?? []).map((detail) => `${' '.repeat(marker.length)}- ${cited(detail)}`),
    ];
  });
  return lines.join('\n');
}

function branchTable(workflow: Workflow, branches: Branch[]): string {
  const numbers = stepNumbers(workflow);
  const position = ({ at }: Branch): number => numbers.get(at ?? END) ?? Infinity;
  // A step that is only a condition branches from the step before it.
  const after = ({ at }: Branch): string => {
    const index = workflow.steps.findIndex(({ id }) => id === at);
    if (!workflow.steps[index]?.fork) return target(numbers, at);
    const before = workflow.steps[index - 1];
    return before ? target(numbers, before.id) : 'Start';
  };
  const rows = branches
    .toSorted((a, b) => position(a) - position(b) || 0)
    .map((branch) => [
      after(branch),
      escapeMarkdown(branch.condition),
      branch.text === '' ? `${OPEN} ${cited(branch)}` : cited(branch),
      target(numbers, branch.next),
    ]);
  return table(['After', 'If', 'Then', 'Next'], rows);
}

/** The sides of one workflow. A template can give each but the steps a section of its own. */
const ASPECTS = {
  purpose: { title: 'Purpose', write: ({ purpose }) => escapeMarkdown(purpose ?? '') },
  actors: {
    title: 'Actors',
    write: (workflow) => actorsOf(workflow).map(escapeMarkdown).join(' · '),
  },
  preconditions: {
    title: 'Preconditions',
    write: (workflow) => textBullets(workflow.preconditions),
  },
  steps: { title: 'Steps', write: steps },
  decisions: {
    title: 'Decision points',
    write: (workflow) => branchTable(workflow, workflow.decisions),
  },
  exceptions: {
    title: 'Exception paths',
    write: (workflow) => branchTable(workflow, workflow.exceptions),
  },
  postconditions: {
    title: 'Postconditions',
    write: (workflow) => textBullets(workflow.postconditions),
  },
  success_criteria: {
    title: 'Success criteria',
    write: (workflow) => textBullets(workflow.success_criteria),
  },
  performance: {
    title: 'Times',
    write: ({ timing }) => textBullets(timing.map(({ text }) => text)),
  },
} satisfies Record<string, { title: string; write: (workflow: Workflow) => string }>;

export type Aspect = keyof typeof ASPECTS;

/** These repeat what the steps say, so they are written only where a template asks. */
const ON_REQUEST = new Set(['actors', 'performance']);

export function isAspect(name: string): name is Aspect {
  return Object.hasOwn(ASPECTS, name);
}

/** Only a flow that has some of these parts is expected to have the others. */
function unstated(workflow: Workflow): string | false {
  const parts = {
    preconditions: workflow.preconditions,
    // What stands under a step, or in it, may be a branch that the rules could not take apart.
    branches: [
      ...branchesOf(workflow),
      ...workflow.steps.filter(({ text, details }) => details ?? hidesCondition(text)),
    ],
    postconditions: workflow.postconditions,
  };
  const missing = Object.entries(parts).flatMap(([name, items]) =>
    items.length === 0 ? name : [],
  );
  const isExpected =
    !workflow.isScenario &&
    !workflow.drawing &&
    missing.length > 0 &&
    workflow.preconditions.length + workflow.postconditions.length > 0;
  return isExpected && `_No ${LIST.format(missing)} were found with this flow._`;
}

/** One workflow with its diagrams, but for the aspects that stand `elsewhere`. */
export function workflowSection(
  workflow: Workflow,
  diagrams: string[],
  elsewhere: Set<string>,
): string {
  const written = Object.entries(ASPECTS)
    .filter(([name]) => !elsewhere.has(name) && !ON_REQUEST.has(name))
    .map(([name, { title, write }]) => ({ name, title, text: write(workflow) }))
    .filter(({ text }) => text !== '');
  // The steps need no title, unless another list stands right before them.
  const aspects = written.map(({ name, title, text }, index) =>
    name === 'steps' && index === 0 ? text : paragraphs(`**${title}**`, text),
  );
  return paragraphs(
    `### ${markdownTitle(workflow)}`,
    // A model lists whoever acts in the steps. The rules list only whom the PRD gives as actors.
    workflow.steps.every(({ number }) => number !== undefined) &&
      workflow.actors.length > 0 &&
      !elsewhere.has('actors') &&
      `**Actors:** ${workflow.actors.map(escapeMarkdown).join(' · ')}`,
    ...aspects,
    workflow.background?.length
      ? `Told with these steps: ${escapeMarkdown(workflow.background.join(' '))}`
      : '',
    workflow.notes.length > 0 &&
      paragraphs('**To confirm**', bullets(workflow.notes.map(escapeMarkdown))),
    workflow.drawing && drawingText(workflow.drawing),
    ...diagrams.map((source) => fenceMarkdown(source, 'mermaid')),
    unstated(workflow),
  );
}

/** One aspect of every workflow that has it. */
export function aspectSection(workflows: Workflow[], aspect: Aspect): string {
  const parts = workflows.map((workflow) => {
    const text = ASPECTS[aspect].write(workflow);
    return text && paragraphs(`### ${markdownTitle(workflow)}`, text);
  });
  return paragraphs(...parts);
}
