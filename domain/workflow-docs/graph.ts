import { END, type Branch, type Step, type Workflow } from './process.js';

/** The steps met by following `next` from one of them, until the end, a repeat or a `stop`. */
export function pathFrom(
  { steps }: Workflow,
  id: string | null | undefined,
  stop: readonly Step[] = [],
): Step[] {
  const byId = new Map(steps.map((step) => [step.id, step]));
  const path = new Set<Step>();
  let step = byId.get(id ?? END);
  while (step && !path.has(step) && !stop.includes(step)) {
    path.add(step);
    step = byId.get(step.next ?? END);
  }
  return [...path];
}

export function happyPath(workflow: Workflow): Step[] {
  return pathFrom(workflow, workflow.steps[0]?.id);
}

/** The number of each step by its id: the happy path first, then the steps that branches lead to. */
export function stepNumbers(workflow: Workflow): Map<string, number> {
  const ordered = new Set([...happyPath(workflow), ...workflow.steps]);
  return new Map([...ordered].map(({ id }, index) => [id, index + 1]));
}

export function branchesOf({ decisions, exceptions }: Workflow): Branch[] {
  return [...decisions, ...exceptions];
}

/** Everyone who is listed, acts or is addressed. */
export function actorsOf(workflow: Workflow): string[] {
  const actions = [...workflow.steps, ...branchesOf(workflow)];
  const parties = actions.flatMap(({ actor, receiver }) => [actor, receiver]);
  return [...new Set([...workflow.actors, ...parties])].filter((name) => name !== null);
}

/** Everything that can be reached from `starts` along the edges, `starts` included. */
export function reachable(starts: string[], edges: [from: string, to: string][]): Set<string> {
  const targets = new Map<string, string[]>();
  for (const [from, to] of edges) targets.set(from, [...(targets.get(from) ?? []), to]);
  const reached = new Set(starts);
  for (const node of reached) for (const next of targets.get(node) ?? []) reached.add(next);
  return reached;
}
