import { edgeCount, flowchartToMermaid, type FlowGroup } from '../../diagram/flowchart.js';
import { sequenceToMermaid } from '../../diagram/sequence-mermaid.js';
import { stateDiagramToMermaid } from '../../diagram/state.js';
import { timelineToMermaid } from '../../diagram/timeline.js';
import { roughSeconds } from '../derive/timing.js';
import { FLOWCHART_NAME, slugOf } from '../layout.js';
import type { Process, StateMachine, Timing, Workflow } from '../process.js';
import { flowGroupOf, noticeGroup } from './flowchart.js';
import { sequenceOf } from './sequence.js';
import type { FlowchartTemplate } from './template.js';
import { label, titleOf } from './wording.js';

export interface Diagram {
  name: string;
  kind: 'flowchart' | 'sequence' | 'state' | 'timeline';
  /** What is drawn in it, to link it from there. */
  subjects: (Workflow | StateMachine)[];
  source: string;
}

/** Mermaid 11's limits, less room for the seal. */
const MAX_EDGES = 500;
const MAX_CHARACTERS = 49_900;

/** Outside a flowchart, no diagram has more edges or messages than lines. */
function fits(source: string, edges = source.split('\n').length): boolean {
  return source.length <= MAX_CHARACTERS && edges <= MAX_EDGES;
}

function tooLargeWarning(what: string): string {
  return `${what} is too large for Mermaid to draw, and is in the document only. Split it in the PRD.`;
}

function gapGroups({ features, product }: Process): FlowGroup[] {
  const notice = 'Gap: the PRD gives too few steps to draw';
  const titles = features.slice(0, 20).map(({ id, name }) => `[${id}] ${name}`);
  return (titles.length > 0 ? titles : [product]).map((title, index) =>
    noticeGroup(`Gap ${index + 1}`, title, notice),
  );
}

/** One flowchart, unless Mermaid would refuse it: then as few as will do. */
function flowcharts(process: Process, template: FlowchartTemplate, warnings: string[]): Diagram[] {
  const sourceOf = (groups: FlowGroup[]): string =>
    [flowchartToMermaid({ ...template, groups }), ...template.comments].join('\n');
  const canHold = (groups: FlowGroup[]): boolean => fits(sourceOf(groups), edgeCount(groups));

  let chart = {
    groups: process.workflows.length > 0 ? [] : gapGroups(process),
    subjects: [] as Workflow[],
  };
  const charts = [chart];
  for (const [index, workflow] of process.workflows.entries()) {
    const key = `W${index + 1}`;
    let group = flowGroupOf(workflow, key, process);
    if (!canHold([group])) {
      warnings.push(tooLargeWarning(`The flowchart of "${workflow.name}"`));
      group = noticeGroup(key, titleOf(workflow), 'Too large to draw: see the document');
    }
    if (!canHold([...chart.groups, group])) charts.push((chart = { groups: [], subjects: [] }));
    chart.groups.push(group);
    chart.subjects.push(workflow);
  }
  if (charts.length > 1) {
    warnings.push(
      `One flowchart of all workflows is too large for Mermaid, so it goes on in ${charts.length - 1} more.`,
    );
  }
  return charts.map(({ groups, subjects }, index) => ({
    name: index === 0 ? FLOWCHART_NAME : `workflow-${index + 1}.mmd`,
    kind: 'flowchart',
    subjects,
    source: sourceOf(groups),
  }));
}

function stateSource({ states, transitions }: StateMachine): string {
  const left = new Set(transitions.map(({ from }) => from));
  const entered = new Set(transitions.map(({ to }) => to));
  return stateDiagramToMermaid({
    states: [...new Set(states)],
    initial: transitions.length > 0 ? states.slice(0, 1) : [],
    final: [...entered].filter((state) => !left.has(state)),
    transitions: transitions.map((each) => ({
      ...each,
      trigger: each.trigger && label(each.trigger),
    })),
  });
}

/** Every time that the PRD gives, by what it belongs to. */
export function timedParts({
  workflows,
  jobs,
  timing,
}: Process): { name: string; timing: Timing[] }[] {
  const parts = [
    ...workflows,
    { name: 'Scheduled jobs', timing: jobs },
    { name: 'General', timing },
  ];
  return parts
    .filter((part) => part.timing.length > 0)
    .map((part) => ({
      name: part.name,
      timing: part.timing.toSorted((a, b) => roughSeconds(a) - roughSeconds(b)),
    }));
}

function timelineSource(process: Process): string | undefined {
  const sections = timedParts(process).map(({ name, timing }) => ({
    label: label(name),
    periods: timing.map(({ when, text }) => ({ when: label(when), events: [label(text)] })),
  }));
  return sections.length > 0 ? timelineToMermaid({ sections }) : undefined;
}

export function renderDiagrams(
  process: Process,
  template: FlowchartTemplate,
): { diagrams: Diagram[]; warnings: string[] } {
  const warnings: string[] = [];
  const diagrams = flowcharts(process, template, warnings);

  function add(stem: string, diagram: Omit<Diagram, 'name'>): void {
    let name = `${stem}.mmd`;
    for (let count = 2; diagrams.some((other) => other.name === name); count++)
      name = `${stem}-${count}.mmd`;
    if (fits(diagram.source)) diagrams.push({ name, ...diagram });
    else warnings.push(tooLargeWarning(`The diagram for ${name}`));
  }

  for (const workflow of process.workflows) {
    const sequence = sequenceOf(workflow, process);
    const stem = `sequence-${slugOf(workflow.name, slugOf(workflow.features.join(' '), 'workflow'))}`;
    if (sequence)
      add(stem, { kind: 'sequence', subjects: [workflow], source: sequenceToMermaid(sequence) });
  }
  for (const machine of process.state_machines) {
    const stem = `state-${slugOf(machine.subject, 'machine')}`;
    add(stem, { kind: 'state', subjects: [machine], source: stateSource(machine) });
  }
  const timeline = timelineSource(process);
  if (timeline) add('timeline', { kind: 'timeline', subjects: [], source: timeline });
  return { diagrams, warnings };
}
