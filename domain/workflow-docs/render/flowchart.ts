import type { FlowEdge, FlowGroup, FlowNode, NodeKind } from '../../diagram/flowchart.js';
import { stepNumbers } from '../graph.js';
import { END, SYSTEM, type Action, type Branch, type Process, type Workflow } from '../process.js';
import { label, titleOf } from './wording.js';

function kindOf({ actor, receiver }: Action, { integrations }: Process): NodeKind {
  if (integrations.some(({ name }) => name === actor || name === receiver)) return 'external';
  return actor === null || actor === SYSTEM ? 'system' : 'step';
}

/** One workflow as a subgraph. Decisions are diamonds; exceptions leave by dotted, labelled edges. */
export function flowGroupOf(workflow: Workflow, key: string, process: Process): FlowGroup {
  const numbers = stepNumbers(workflow);
  const [start, end] = [`${key} start`, `${key} end`];
  const nodes: FlowNode[] = [{ key: start, kind: 'terminal', label: 'Start' }];
  const edges: FlowEdge[] = [];
  const keyOf = (id: string | null | undefined): string =>
    id && id !== END ? `${key} step ${numbers.get(id)}` : end;

  function addDecision(branch: Branch, incoming: Omit<FlowEdge, 'to'>): string {
    const number = workflow.decisions.indexOf(branch) + 1;
    const [question, outcome] = [`${key} decision ${number}`, `${key} outcome ${number}`];
    nodes.push(
      { key: question, kind: 'decision', label: `${label(branch.condition).replace(/\?$/, '')}?` },
      { key: outcome, kind: kindOf(branch, process), label: label(branch.text) },
    );
    edges.push(
      { ...incoming, to: question },
      { from: question, to: outcome, label: 'Yes' },
      { from: outcome, to: keyOf(branch.next) },
    );
    return question;
  }

  function addException(branch: Branch, from: string): void {
    const node = `${key} exception ${workflow.exceptions.indexOf(branch) + 1}`;
    nodes.push({ key: node, kind: 'exception', label: label(branch.text) });
    edges.push({ from, to: node, label: label(branch.condition), dotted: true });
    if (branch.next !== END) edges.push({ from: node, to: keyOf(branch.next), dotted: true });
  }

  edges.push({ from: start, to: keyOf(workflow.steps[0]?.id) });
  for (const step of workflow.steps) {
    const here = keyOf(step.id);
    nodes.push({
      key: here,
      kind: kindOf(step, process),
      label: `${numbers.get(step.id)} · ${label(step.text)}`,
    });
    let onward: Omit<FlowEdge, 'to'> = { from: here };
    for (const decision of workflow.decisions.filter(({ at }) => at === step.id)) {
      onward = { from: addDecision(decision, onward), label: 'No' };
    }
    edges.push({ ...onward, to: keyOf(step.next) });
    for (const exception of workflow.exceptions.filter(({ at }) => at === step.id))
      addException(exception, here);
  }

  const anywhere = `${key} any step`;
  const isUntied = ({ at }: Branch): boolean => at === null;
  const [decisions, exceptions] = [
    workflow.decisions.filter(isUntied),
    workflow.exceptions.filter(isUntied),
  ];
  if (decisions.length + exceptions.length > 0)
    nodes.push({ key: anywhere, kind: 'terminal', label: 'At any step' });
  for (const decision of decisions) addDecision(decision, { from: anywhere, dotted: true });
  for (const exception of exceptions) addException(exception, anywhere);

  nodes.push({ key: end, kind: 'terminal', label: 'End' });
  return { key, label: label(titleOf(workflow)), nodes, edges };
}

/** A subgraph that only says why there is nothing to show. */
export function noticeGroup(key: string, title: string, notice: string): FlowGroup {
  return {
    key,
    label: label(title),
    nodes: [{ key: `${key} notice`, kind: 'exception', label: notice }],
    edges: [],
  };
}
