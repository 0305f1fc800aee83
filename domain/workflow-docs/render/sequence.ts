import type { SequenceDiagram, Step as SequenceStep } from '../../diagram/sequence.js';
import { branchesOf, happyPath, pathFrom, stepNumbers } from '../graph.js';
import {
  END,
  SYSTEM,
  type Action,
  type Branch,
  type Process,
  type Step,
  type Workflow,
} from '../process.js';
import { linkFrom } from './certainty.js';
import { label, OPEN_END, titleOf } from './wording.js';

function partiesOf({ actor, receiver }: Action): string[] {
  return [actor, receiver].filter((name) => name !== null);
}

/** Work that addresses nobody is a note, not an arrow from a party to itself. */
function messageOf({ actor, receiver, async }: Action, text: string): SequenceStep {
  const from = actor ?? SYSTEM;
  if (!receiver || receiver === from) return { kind: 'note', over: from, text };
  return { kind: 'message', from, to: receiver, label: text, arrow: async ? 'async' : 'sync' };
}

/** A sequence has no way to show an unknown actor, an open end or an unsure order, and needs an exchange to show. */
function isDrawable(workflow: Workflow): boolean {
  const branches = branchesOf(workflow);
  const actions = [...workflow.steps.filter(({ fork }) => !fork), ...branches];
  const messages = actions.filter(({ actor, receiver }) => receiver && receiver !== actor);
  return (
    messages.length > 1 &&
    actions.every(({ actor }) => actor) &&
    branches.every(({ at }) => at) &&
    workflow.steps.every((step) => step.fork ?? linkFrom(step, workflow) === 'follows') &&
    happyPath(workflow).at(-1)?.next === END &&
    workflow.steps.every(({ fork = 'passes', isGated }) => fork === 'passes' && !isGated)
  );
}

export function sequenceOf(
  workflow: Workflow,
  { integrations }: Process,
): SequenceDiagram | undefined {
  if (!isDrawable(workflow)) return undefined;
  const numbers = stepNumbers(workflow);
  const main = happyPath(workflow);
  const drawn = new Set(main);

  function stepsOf(step: Step): SequenceStep[] {
    const message = messageOf(step, `${numbers.get(step.id)} · ${label(step.text)}`);
    return [...(step.fork ? [] : [message]), ...framesAt(step.id)];
  }

  function framesAt(id: string): SequenceStep[] {
    return branchesOf(workflow)
      .filter(({ at }) => at === id)
      .map(frameOf);
  }

  function frameOf(branch: Branch): SequenceStep {
    const detour = pathFrom(workflow, branch.next, drawn);
    for (const step of detour) drawn.add(step);
    const steps = [messageOf(branch, label(branch.text)), ...detour.flatMap(stepsOf)];
    const { next } = detour.at(-1) ?? branch;
    const rejoins = next === workflow.steps.find(({ id }) => id === branch.at)?.next;
    if (next !== END && !rejoins) {
      const text = next === null ? OPEN_END : `Go to step ${numbers.get(next)}`;
      steps.push({ kind: 'note', over: branch.actor ?? SYSTEM, text });
    }
    // After a `break`, Mermaid's reader does not go on with the messages below.
    return { kind: rejoins ? 'opt' : 'break', label: label(branch.condition), steps };
  }

  const names = new Set([...workflow.steps, ...branchesOf(workflow)].flatMap(partiesOf));
  const isService = (name: string): boolean => integrations.some((each) => each.name === name);
  const people = [...names].filter((name) => name !== SYSTEM && !isService(name));
  const others = [SYSTEM, ...[...names].filter(isService)].filter((name) => names.has(name));
  return {
    title: label(titleOf(workflow)),
    participants: [...new Set([...people, ...others])].map((name) => ({
      key: name,
      label: label(name),
      actor: people.includes(name),
    })),
    steps: main.flatMap(stepsOf),
  };
}
