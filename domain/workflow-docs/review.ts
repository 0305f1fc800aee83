import { actorsOf, branchesOf, reachable } from './graph.js';
import type { Gap, Integration, Process, StateMachine, Workflow } from './process.js';

/** Past these, a workflow is hard to check by eye. */
const COMPLEX = { steps: 15, branches: 8 };

const LIST = new Intl.ListFormat('en', { type: 'disjunction' });

export function workflowsUsing({ workflows }: Process, { name }: Integration): Workflow[] {
  return workflows.filter((workflow) => actorsOf(workflow).includes(name));
}

function workflowGaps(workflow: Workflow): Gap[] {
  const parts = {
    preconditions: workflow.preconditions,
    'exception paths': workflow.exceptions,
    postconditions: workflow.postconditions,
    'success criteria': workflow.success_criteria,
  };
  const missing = Object.entries(parts).flatMap(([name, items]) =>
    items.length === 0 ? name : [],
  );
  if (missing.length === 0) return [];
  return [{ subject: workflow.name, text: `The PRD states no ${LIST.format(missing)}.` }];
}

function stateGaps({ subject, states, transitions }: StateMachine): Gap[] {
  const reached = reachable(
    states.slice(0, 1),
    transitions.map(({ from, to }) => [from, to]),
  );
  const cutOff = states.filter((state) => !reached.has(state));
  if (cutOff.length === 0) return [];
  return [{ subject, text: `The PRD does not say how it comes to be ${LIST.format(cutOff)}.` }];
}

function unusedIntegrations(process: Process): Integration[] {
  return process.integrations.filter((each) => workflowsUsing(process, each).length === 0);
}

/** Everything that the PRD leaves open: the gaps that were named, and those that the model shows. */
export function gapsOf(process: Process): Gap[] {
  const isEmpty = process.features.length === 0 && process.workflows.length === 0;
  const empty = {
    subject: 'Features',
    text: 'The PRD names no features, stories, flows or requirements.',
  };
  return [
    ...(isEmpty ? [empty] : []),
    ...process.gaps,
    ...process.workflows.flatMap(workflowGaps),
    ...process.state_machines.flatMap(stateGaps),
    ...unusedIntegrations(process).map(({ name }) => ({
      subject: name,
      text: 'No step uses this integration.',
    })),
  ];
}

/** What the person who asked for the docs should hear without opening them. */
export function warningsOf(process: Process): string[] {
  const { workflows, features, personas } = process;
  const covered = new Set(
    workflows.flatMap((workflow) => [...workflow.features, ...actorsOf(workflow)]),
  );
  const unhandled = workflows.filter(({ exceptions }) => exceptions.length === 0);
  return [
    ...(workflows.length === 0
      ? ['The PRD is too thin to draw a workflow from. The document lists the gaps.']
      : []),
    ...features
      .filter(({ id }) => !covered.has(id))
      .map(({ id, name }) => `Gap: no workflow covers the feature ${id} (${name}).`),
    ...personas
      .filter(({ name }) => !covered.has(name))
      .map(({ name }) => `Gap: no workflow involves the persona "${name}".`),
    ...(unhandled.length > 0
      ? [
          `Gap: the PRD gives no exception path for ${LIST.format(unhandled.map(({ name }) => `"${name}"`))}.`,
        ]
      : []),
    ...workflows
      .filter(
        (each) => each.steps.length > COMPLEX.steps || branchesOf(each).length > COMPLEX.branches,
      )
      .map(
        ({ name }) =>
          `The workflow "${name}" is complex. Have an expert review it, or split it in the PRD.`,
      ),
    ...unusedIntegrations(process).map(
      ({ name }) =>
        `The integration "${name}" is unclear: no step uses it. Clarify it in the brief or the PRD.`,
    ),
  ];
}

function figuresIn(text: string): string[] {
  return (text.match(/\d+(?:[.,]\d+)*/g) ?? []).map((figure) => figure.replace(/[.,]/g, ''));
}

/** A limit or a time that no input states contradicts them, or was made up. */
export function unfoundedFigures({ workflows, timing, jobs }: Process, inputs: string): string[] {
  const stated = new Set(figuresIn(inputs));
  const texts = workflows.flatMap((workflow) => [
    ...[...workflow.steps, ...workflow.timing].map(({ text }) => text),
    ...branchesOf(workflow).flatMap(({ condition, text }) => [condition, text]),
    ...workflow.preconditions,
    ...workflow.postconditions,
    ...workflow.success_criteria,
  ]);
  return [...new Set([...texts, ...[...timing, ...jobs].map(({ text }) => text)])]
    .filter((text) => figuresIn(text).some((figure) => !stated.has(figure)))
    .map((text) => `Neither the PRD nor the brief has the figure in "${text}". Check it.`);
}
