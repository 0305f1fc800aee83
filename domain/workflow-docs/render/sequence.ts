import type { Message, SequenceDiagram, Step as SequenceStep } from '../../diagram/sequence.js';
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
import { label, titleOf } from './wording.js';

function partiesOf({ actor, receiver }: Action): [from: string, to: string] {
  return [actor ?? SYSTEM, receiver ?? actor ?? SYSTEM];
}

function messageOf(action: Action, text: string): Message {
  const [from, to] = partiesOf(action);
  return { kind: 'message', from, to, label: text, arrow: action.async ? 'async' : 'sync' };
}

/** Undefined if only one party acts, since there is then no interaction to show. */
export function sequenceOf(
  workflow: Workflow,
  { integrations }: Process,
): SequenceDiagram | undefined {
  const numbers = stepNumbers(workflow);
  const main = happyPath(workflow);
  const drawn = new Set(main);

  function stepsOf(step: Step): SequenceStep[] {
    const message = messageOf(step, `${numbers.get(step.id)} · ${label(step.text)}`);
    return [message, ...framesAt(step.id)];
  }

  function framesAt(id: string | null): SequenceStep[] {
    return branchesOf(workflow)
      .filter(({ at }) => at === id)
      .map(frameOf);
  }

  function frameOf(branch: Branch): SequenceStep {
    const detour = pathFrom(workflow, branch.next, drawn);
    for (const step of detour) drawn.add(step);
    const steps = [messageOf(branch, label(branch.text)), ...detour.flatMap(stepsOf)];
    const next = (detour.at(-1) ?? branch).next ?? END;
    const following = workflow.steps.find(({ id }) => id === branch.at)?.next;
    if (next !== END && next !== following) {
      steps.push({
        kind: 'note',
        over: partiesOf(branch)[0],
        text: `Go to step ${numbers.get(next)}`,
      });
    }
    const ends = next === END && (following !== END || workflow.exceptions.includes(branch));
    const condition = label(branch.condition);
    return {
      kind: ends ? 'break' : 'opt',
      label: branch.at ? condition : `At any step: ${condition}`,
      steps,
    };
  }

  const names = new Set([...workflow.steps, ...branchesOf(workflow)].flatMap(partiesOf));
  if (names.size < 2) return undefined;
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
    steps: [...main.flatMap(stepsOf), ...framesAt(null)],
  };
}
