import { type Branch, type Step, type Workflow } from './process.js';

/** The steps met by following `next` from one of them, until the end, a repeat or a `stop`. */
export function pathFrom(
  { steps }: Workflow,
  id: string | null | undefined,
  stop: ReadonlySet<Step> = new Set(),
): Step[] {
  const stepOf = (wanted: typeof id): Step | undefined => steps.find((step) => step.id === wanted);
  const path = new Set<Step>();
  let step = stepOf(id);
  while (step && !path.has(step) && !stop.has(step)) {
    path.add(step);
    step = stepOf(step.next);
  }
  return [...path];
}

export function happyPath(workflow: Workflow): Step[] {
  return pathFrom(workflow, workflow.steps[0]?.id);
}

/** The number of each step by its id: the PRD's own, or else counted along the happy path first. */
export function stepNumbers(workflow: Workflow): Map<string, number> {
  const ordered = new Set([...happyPath(workflow), ...workflow.steps]);
  return new Map([...ordered].map(({ id, number }, index) => [id, number ?? index + 1]));
}

export function branchesOf({
  decisions,
  exceptions,
}: Pick<Workflow, 'decisions' | 'exceptions'>): Branch[] {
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
