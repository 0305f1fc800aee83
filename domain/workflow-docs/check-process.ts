import { actorsOf, branchesOf, happyPath, reachable } from './graph.js';
import { END, type Process, type StateMachine, type Workflow } from './process.js';

function idFindings(workflow: Workflow): string[] {
  const ids = workflow.steps.map(({ id }) => id);
  const isTarget = (id: string): boolean => id === END || ids.some((known) => known === id);
  return [
    ...ids
      .filter((id, index) => id === END || ids.indexOf(id) < index)
      .map((id) => `the step id "${id}" is taken. Give each step its own, other than "${END}".`),
    ...workflow.steps
      .filter(({ next }) => !isTarget(next))
      .map(({ id }) => `step "${id}" is a dead end. Its next must be a step's id or "${END}".`),
    ...branchesOf(workflow)
      .filter(({ next }) => next !== null && !isTarget(next))
      .map(
        ({ condition }) =>
          `the branch "${condition}" is a dead end. Its next must be a step's id, "${END}" or null.`,
      ),
    ...branchesOf(workflow)
      .filter(({ at }) => at !== null && !ids.includes(at))
      .map(({ condition, at }) => `the branch "${condition}" follows "${at}", which is no step.`),
  ];
}

function pathFindings(workflow: Workflow, first: string): string[] {
  const edges = [
    ...workflow.steps.map(({ id, next }): [string, string] => [id, next]),
    ...branchesOf(workflow).map(({ at, next }): [string, string] => [at ?? first, next ?? END]),
  ];
  const reached = reachable([first], edges);
  const ending = reachable(
    [END],
    edges.map(([from, to]) => [to, from]),
  );
  const findings = workflow.steps.flatMap(({ id }) => {
    if (!reached.has(id)) return `step "${id}" is unreachable. Lead to it, or remove it.`;
    return ending.has(id) ? [] : `step "${id}" is a dead end: it only goes round in a circle.`;
  });
  const isCircular = findings.length === 0 && happyPath(workflow).at(-1)?.next !== END;
  return isCircular
    ? [`the happy path goes round in a circle. Make the repeat a decision.`]
    : findings;
}

function workflowFindings(workflow: Workflow): string[] {
  const [first] = workflow.steps;
  const faults = first ? idFindings(workflow) : ['it has no steps. List it as a gap instead.'];
  const findings = first && faults.length === 0 ? pathFindings(workflow, first.id) : faults;
  return findings.map((finding) => `In the workflow "${workflow.name}", ${finding}`);
}

function stateFindings({ subject, states, transitions }: StateMachine): string[] {
  const named = new Set(transitions.flatMap(({ from, to }) => [from, to]));
  if (states.length === 0) return [`The state machine "${subject}" has no states.`];
  return [...named]
    .filter((state) => !states.includes(state))
    .map(
      (state) => `A transition of "${subject}" names "${state}", which is not among its states.`,
    );
}

function coverageFindings(process: Process, derived: Process): string[] {
  const gaps = new Set(process.gaps.map(({ subject }) => subject));
  const covered = new Set(process.workflows.flatMap(({ features }) => features));
  const drawable = new Set(derived.workflows.flatMap(({ features }) => features));
  const acting = new Set(process.workflows.flatMap(actorsOf));
  const known = new Set(process.features.map(({ id }) => id));
  return [
    ...process.features
      .filter(({ id }) => !covered.has(id) && (drawable.has(id) || !gaps.has(id)))
      .map(({ id, name }) =>
        drawable.has(id)
          ? `The feature ${id} (${name}) is in no workflow, though the PRD gives its steps.`
          : `The feature ${id} (${name}) is in no workflow and is not listed as a gap.`,
      ),
    ...[...covered]
      .filter((id) => !known.has(id))
      .map((id) => `There is no feature "${id}". Use the given ids.`),
    ...process.personas
      .filter(({ name }) => !acting.has(name) && !gaps.has(name))
      .map(({ name }) => `The persona "${name}" acts in no workflow and is not listed as a gap.`),
  ];
}

/** A model cannot drop a feature or persona by leaving it out of its own lists. */
export function withKnownSubjects(process: Process, derived: Process): Process {
  const left = derived.personas.filter(
    ({ name }) => !process.personas.some((own) => own.name === name),
  );
  const features = derived.features.map(
    (feature) => process.features.find(({ id }) => id === feature.id) ?? feature,
  );
  return {
    ...process,
    features: features.length > 0 ? features : process.features,
    personas: [...process.personas, ...left],
  };
}

/** What is wrong with a process, in words that say how to repair it. `derived` is the rules' one. */
export function findingsOf(process: Process, derived: Process): string[] {
  return [
    ...coverageFindings(process, derived),
    ...process.workflows.flatMap(workflowFindings),
    ...process.state_machines.flatMap(stateFindings),
  ];
}
