import type { FlowEdge, FlowGroup, FlowNode, NodeKind } from '../../diagram/flowchart.js';
import { branchesOf, pathFrom, stepNumbers } from '../graph.js';
import {
  END,
  OTHERWISE,
  SYSTEM,
  type Action,
  type Branch,
  type Process,
  type Step,
  type Workflow,
} from '../process.js';
import { lacksActor } from '../review.js';
import { isWhole, linkFrom } from './certainty.js';
import { label, OPEN_END, titleOf } from './wording.js';

const LINKS = {
  follows: {},
  listed: { label: 'Next in the list', dotted: true },
  none: { hidden: true },
};

function kindOf({ actor, receiver }: Action, { integrations }: Process): NodeKind {
  if (integrations.some(({ name }) => name === actor || name === receiver)) return 'external';
  return actor === SYSTEM ? 'system' : 'step';
}

/** "The card lists:" means nothing without its list. */
function stepText({ text, details = [] }: Step): string {
  const isCut = details.length > 0 && (text.endsWith(':') || text.split(' ').length <= 4);
  const list = details.map((detail) => detail.text).join('; ');
  return isCut ? `${text.replace(/:$/, '')}: ${list}` : text;
}

/** One workflow as a subgraph. Where the PRD is silent, an arrow leads to a dashed box that says so. */
export function flowGroupOf(workflow: Workflow, key: string, process: Process): FlowGroup {
  const numbers = stepNumbers(workflow);
  const branches = branchesOf(workflow).toSorted(
    (a, b) =>
      a.line - b.line || Number(a.condition === OTHERWISE) - Number(b.condition === OTHERWISE),
  );
  const nodes = new Map<string, FlowNode>();
  const edges: FlowEdge[] = [];

  function node(name: string, kind: NodeKind, text: string): string {
    nodes.set(name, { key: `${key} ${name}`, kind, label: label(text) });
    return `${key} ${name}`;
  }

  function keyOf(id: string | undefined): string {
    const index = workflow.steps.findIndex((step) => step.id === id);
    const drawn = workflow.steps.findLast(({ fork }, at) => at <= index && fork !== 'joined');
    return drawn ? `${key} step ${numbers.get(drawn.id)}` : node('end', 'terminal', 'End');
  }

  function openEnd(place: string): string {
    return node(`open ${place}`, 'open', OPEN_END);
  }

  function addBranch(branch: Branch, from: string, condition: string): void {
    const dotted = workflow.exceptions.includes(branch);
    const name = `branch ${branches.indexOf(branch) + 1}`;
    const to =
      branch.text === ''
        ? node(name, 'open', 'Open: what happens?')
        : node(name, dotted ? 'exception' : kindOf(branch, process), branch.text);
    edges.push({ from, to, label: label(condition), dotted });
    if (branch.text === '') return;
    const isOpen = branch.next === null;
    edges.push({
      from: to,
      to:
        branch.next === null
          ? openEnd(`${numbers.get(branch.at ?? '') ?? name}`)
          : keyOf(branch.next),
      dotted: dotted || isOpen,
    });
  }

  /** A step that is one question has Yes and No; with several, each arrow has its condition. */
  function addFork(step: Step, own: Branch[], number: number | undefined): void {
    const [question, ...others] = own.filter(({ condition }) => condition !== OTHERWISE);
    const isYesOrNo = question !== undefined && others.length === 0;
    const text = isYesOrNo ? `${question.condition}?` : question ? 'Which case?' : OTHERWISE;
    const from = node(`step ${number}`, 'decision', `${number} · ${text}`);
    const onward = pathFrom(workflow, step.next).find(({ fork }) => fork !== 'joined')?.id ?? END;
    const no = isYesOrNo ? 'No' : OTHERWISE;
    for (const branch of own)
      addBranch(
        branch,
        from,
        branch.condition === OTHERWISE ? no : isYesOrNo ? 'Yes' : branch.condition,
      );
    if (step.fork === 'passes') edges.push({ from, to: keyOf(onward), label: no });
    if (step.fork === 'open')
      edges.push({ from, to: openEnd(`${number}`), label: no, dotted: true });
    // The list goes on, but does not say on which of these ways, so no arrow leads there.
    const isReached = step.fork === 'passes' || branches.some(({ next }) => next === onward);
    if (!isReached && onward !== END && nodes.has(`open ${number}`))
      edges.push({ from: openEnd(`${number}`), to: keyOf(onward), hidden: true });
  }

  if (isWhole(workflow))
    edges.push({ from: node('start', 'terminal', 'Start'), to: keyOf(workflow.steps[0]?.id) });
  for (const step of workflow.steps) {
    const number = numbers.get(step.id);
    const own = branches.filter(({ at }) => at === step.id);
    if (step.fork && step.fork !== 'joined') addFork(step, own, number);
    if (step.fork) continue;
    const isOpen = lacksActor(step, workflow);
    const text = `${number} · ${stepText(step)}${isOpen ? ' (who?)' : ''}`;
    const from = node(`step ${number}`, isOpen ? 'open' : kindOf(step, process), text);
    const link = linkFrom(step, workflow);
    if (!step.isGated && (link !== 'none' || step.next !== END))
      edges.push({ from, to: keyOf(step.next), ...LINKS[link] });
    for (const branch of own) addBranch(branch, from, branch.condition);
  }
  for (const branch of branches.filter(({ at }) => at === null))
    addBranch(branch, node('untied', 'open', 'Open: at which step?'), branch.condition);

  return { key, label: label(titleOf(workflow)), nodes: [...nodes.values()], edges };
}

/** A subgraph that only says why there is nothing to show. */
export function noticeGroup(key: string, title: string, notice: string): FlowGroup {
  return {
    key,
    label: label(title),
    nodes: [{ key: `${key} notice`, kind: 'open', label: notice }],
    edges: [],
  };
}
