import { escapeMarkdown } from '../../markdown.js';
import { actorsOf } from '../graph.js';
import type { Process, StateMachine, Workflow } from '../process.js';
import { gapsOf, workflowsUsing } from '../review.js';
import { workflowSection } from './aspects.js';
import { timedParts, type Diagram } from './diagrams.js';
import {
  bullets,
  link,
  markdownTitle,
  NOT_STATED,
  paragraphs,
  table,
  textBullets,
} from './wording.js';

export interface Contents {
  process: Process;
  diagrams: Diagram[];
  /** The aspects of workflows that have a section of their own. */
  elsewhere: Set<string>;
}

const GAP = '**Gap**';

/** Between the entries of a table cell. Names can hold commas and semicolons. */
const AND = ' · ';

function namesOf(workflows: Workflow[]): string {
  return workflows.map(({ name }) => escapeMarkdown(name)).join(AND) || GAP;
}

function involving({ workflows }: Process, persona: string): Workflow[] {
  return workflows.filter((workflow) => actorsOf(workflow).includes(persona));
}

function listed(title: string, items: string[]): string | false {
  return items.length > 0 && paragraphs(`**${title}**`, bullets(items));
}

function summary({ process }: Contents): string {
  const { vision, goals, constraints, personas, workflows } = process;
  const text = paragraphs(
    vision && escapeMarkdown(vision),
    listed('Goals', goals.map(escapeMarkdown)),
    listed('Constraints', constraints.map(escapeMarkdown)),
    listed(
      'Personas',
      personas.map(({ name }) => escapeMarkdown(name)),
    ),
    listed('Workflows', workflows.map(markdownTitle)),
  );
  return text || NOT_STATED;
}

function personas({ process }: Contents): string {
  const rows = process.personas.map(({ name, goals }) => [
    escapeMarkdown(name),
    goals.map(escapeMarkdown).join(AND) || NOT_STATED,
    namesOf(involving(process, name)),
  ]);
  return table(['Persona', 'Goals', 'Workflows'], rows);
}

function workflowsOfKind(
  { process, diagrams, elsewhere }: Contents,
  kind: Workflow['kind'],
): string[] {
  return process.workflows
    .filter((workflow) => workflow.kind === kind)
    .map((workflow) => workflowSection(workflow, diagrams, elsewhere));
}

function systemWorkflows(contents: Contents): string {
  const rows = contents.process.jobs.map(({ when, text }) => [when, text].map(escapeMarkdown));
  return (
    paragraphs(table(['Schedule', 'Job'], rows, ''), ...workflowsOfKind(contents, 'system')) ||
    NOT_STATED
  );
}

function integrations({ process }: Contents): string {
  const rows = process.integrations.map((integration) => [
    escapeMarkdown(integration.name),
    integration.purpose ? escapeMarkdown(integration.purpose) : NOT_STATED,
    namesOf(workflowsUsing(process, integration)),
  ]);
  return table(['System', 'Purpose', 'Used in'], rows);
}

function stateMachine(machine: StateMachine, diagrams: Diagram[]): string {
  const diagram = diagrams.find(({ subjects }) => subjects.includes(machine));
  const rows = machine.transitions.map(({ from, to, trigger }) => [
    escapeMarkdown(from),
    escapeMarkdown(to),
    trigger ? escapeMarkdown(trigger) : NOT_STATED,
  ]);
  return paragraphs(
    `### ${escapeMarkdown(machine.subject)}`,
    diagram && `Diagram: ${link(diagram.name)}`,
    table(['From', 'To', 'Trigger'], rows, textBullets(machine.states)),
  );
}

function timeline({ process, diagrams }: Contents): string {
  const diagram = diagrams.find(({ kind }) => kind === 'timeline');
  const rows = timedParts(process).flatMap(({ name, timing }) =>
    timing.map(({ when, text }) => [name, when, text].map(escapeMarkdown)),
  );
  return paragraphs(
    diagram && `Diagram: ${link(diagram.name)}`,
    table(['Where', 'When', 'What'], rows),
  );
}

function errorHandling({ process }: Contents): string {
  const rows = process.workflows.flatMap(({ name, exceptions }) =>
    exceptions.map(({ condition, text }) => [name, condition, text].map(escapeMarkdown)),
  );
  const general = bullets(process.error_handling.map(escapeMarkdown), '');
  return paragraphs(general, table(['Workflow', 'Failure', 'Recovery'], rows, '')) || NOT_STATED;
}

function coverage({ process }: Contents): string {
  const features = process.features.map(({ id, name }) => [
    escapeMarkdown(id),
    escapeMarkdown(name),
    namesOf(process.workflows.filter((workflow) => workflow.features.includes(id))),
  ]);
  const people = process.personas.map(({ name }) => [
    'Persona',
    escapeMarkdown(name),
    namesOf(involving(process, name)),
  ]);
  return table(['Id', 'Feature or persona', 'Covered by'], [...features, ...people]);
}

function gaps({ process }: Contents): string {
  const items = gapsOf(process).map(({ subject, text }) => {
    const feature = process.features.find(({ id }) => id === subject);
    return `**${escapeMarkdown(feature ? `${subject} ${feature.name}` : subject)}**: ${escapeMarkdown(text)}`;
  });
  return bullets(items, 'None found.');
}

function diagramIndex({ diagrams }: Contents): string {
  const rows = diagrams.map(({ name, kind, subjects }) => [
    link(name),
    kind,
    subjects
      .map((subject) => escapeMarkdown('name' in subject ? subject.name : subject.subject))
      .join(AND) || '–',
  ]);
  return paragraphs(
    table(['File', 'Kind', 'Shows'], rows),
    "In the flowchart, a square box is a person's step, a rounded one the system's, and a double-edged one involves an outside system. Diamonds are decisions, and dotted arrows lead to exceptions. In sequence diagrams, an open arrowhead marks an asynchronous message.",
  );
}

/** The sections of the document, in the order that it has without a template. */
export const SECTIONS = {
  summary: { title: 'Executive Summary', write: summary },
  personas: { title: 'User Personas & Goals', write: personas },
  workflows: {
    title: 'Primary Workflows',
    write: (contents) => paragraphs(...workflowsOfKind(contents, 'user')) || NOT_STATED,
  },
  system_workflows: { title: 'System Workflows', write: systemWorkflows },
  integrations: { title: 'Integration Points', write: integrations },
  states: {
    title: 'State Machines',
    write: ({ process, diagrams }) =>
      paragraphs(...process.state_machines.map((machine) => stateMachine(machine, diagrams))) ||
      NOT_STATED,
  },
  timeline: { title: 'Timeline Considerations', write: timeline },
  error_handling: { title: 'Error Handling Strategy', write: errorHandling },
  coverage: { title: 'Coverage', write: coverage },
  gaps: { title: 'Gaps', write: gaps },
  diagrams: { title: 'Diagrams', write: diagramIndex },
} satisfies Record<string, { title: string; write: (contents: Contents) => string }>;
