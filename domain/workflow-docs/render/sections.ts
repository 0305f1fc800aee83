import { escapeMarkdown, fenceMarkdown } from '../../markdown.js';
import type { Process, StateMachine, Workflow } from '../process.js';
import { involving, NO_FLOW, questionsOf } from '../review.js';
import { workflowSection } from './aspects.js';
import type { Diagram } from './diagrams.js';
import { bullets, cited, drawingText, link, paragraphs, table, textBullets } from './wording.js';

export interface Contents {
  process: Process;
  diagrams: Diagram[];
  /** Each workflow's own flowchart. */
  charts: Map<Workflow, string>;
  /** The aspects of workflows that have a section of their own. */
  elsewhere: Set<string>;
}

/** Between the entries of a table cell. Names can hold commas and semicolons. */
const AND = ' · ';

function namesOf(workflows: Workflow[]): string {
  return workflows.map(({ name }) => escapeMarkdown(name)).join(AND);
}

function listed(title: string, items: string[]): string | false {
  return items.length > 0 && paragraphs(`**${title}**`, textBullets(items));
}

function summary({ process: { vision, goals, constraints } }: Contents): string {
  return paragraphs(
    vision && escapeMarkdown(vision),
    listed('Goals', goals),
    listed('Constraints', constraints),
  );
}

/** Those of whom there is only a name share one line. */
function personas({ process }: Contents): string {
  const rows = process.personas.map(({ name, goals }) => [
    escapeMarkdown(name),
    goals.map(escapeMarkdown).join(AND),
    namesOf(involving(process, name)),
  ]);
  const told = rows.filter(([, ...rest]) => rest.some(Boolean));
  const names = rows.filter((row) => !told.includes(row)).map(([name]) => name);
  return paragraphs(
    table(['Persona', 'Described as', 'Named in'], told),
    names.length > 0 && `${told.length > 0 ? 'Also: ' : ''}${names.join(AND)}`,
  );
}

function sourcesOf(subject: Workflow | StateMachine, diagrams: Diagram[]): string[] {
  return diagrams
    .filter(({ kind, subjects }) => kind !== 'flowchart' && subjects.includes(subject))
    .map(({ source }) => source);
}

function workflowsOfKind(
  { process, diagrams, charts, elsewhere }: Contents,
  kind: Workflow['kind'],
): string {
  const sections = process.workflows
    .filter((workflow) => workflow.kind === kind)
    .map((workflow) => {
      const sources = [charts.get(workflow) ?? [], sourcesOf(workflow, diagrams)].flat();
      return workflowSection(workflow, sources, elsewhere);
    });
  return paragraphs(...sections);
}

function systemWorkflows(contents: Contents): string {
  const rows = contents.process.jobs.map(({ when, text }) => [when, text].map(escapeMarkdown));
  return paragraphs(table(['Schedule', 'Job'], rows), workflowsOfKind(contents, 'system'));
}

function integrations({ process }: Contents): string {
  const rows = process.integrations.map(({ name, purpose }) => [
    escapeMarkdown(name),
    escapeMarkdown(purpose ?? ''),
    namesOf(involving(process, name)),
  ]);
  return table(['System', 'Purpose', 'Named in'], rows);
}

function stateMachine(machine: StateMachine, diagrams: Diagram[]): string {
  const { subject, states, transitions, line, drawing } = machine;
  const rows = transitions.map(({ from, to, trigger }) =>
    [from, to, trigger ?? ''].map(escapeMarkdown),
  );
  return paragraphs(
    `### ${escapeMarkdown(subject)}`,
    drawing ? drawingText(drawing) : cited({ text: `States: ${states.join(AND)}`, line }),
    table(['From', 'To', 'Trigger'], rows),
    ...sourcesOf(machine, diagrams).map((source) => fenceMarkdown(source, 'mermaid')),
  );
}

function timeline({ process: { workflows, timing } }: Contents): string {
  const rows = [...workflows, { name: '', timing }].flatMap(({ name, timing: times }) =>
    times.map(({ when, text }) => [name, when, text].map(escapeMarkdown)),
  );
  return table(['Where', 'When', 'What'], rows);
}

function errorHandling({ process }: Contents): string {
  const rows = process.workflows.flatMap(({ name, exceptions }) =>
    exceptions.map(({ condition, text }) => [name, condition, text].map(escapeMarkdown)),
  );
  return paragraphs(
    textBullets(process.error_handling),
    table(['Workflow', 'Failure', 'Recovery'], rows),
  );
}

/**
 * One row for each requirement. A feature's name and workflows stand in its first. Features with
 * nothing under them share one line.
 */
function coverage({ process }: Contents): string {
  const { features, workflows, requirements = [], unread = [], asides = [] } = process;
  const texts = new Map(features.map(({ id }): [string, string[]] => [id, []]));
  const loose: string[] = [];
  for (const each of requirements) (texts.get(each.feature ?? '') ?? loose).push(cited(each));
  const bare: string[] = [];
  const rows = features.flatMap(({ id, name }) => {
    const [first = '', ...others] = texts.get(id) ?? [];
    const drawn = namesOf(workflows.filter((workflow) => workflow.features.includes(id)));
    const title = escapeMarkdown(id === name ? name : `${id} ${name}`);
    if (drawn === '' && first === '') {
      bare.push(title);
      return [];
    }
    return [[title, drawn, first], ...others.map((text) => ['', '', text])];
  });
  const title = features.length > 0 ? '_Other requirements_' : '';
  const others = loose.map((text, index) => [index === 0 ? title : '', '', text]);
  return paragraphs(
    table(['Feature', 'Workflows', 'Requirements'], [...rows, ...others]),
    bare.length > 0 && `${rows.length > 0 ? 'Other features' : 'Features'}: ${bare.join(AND)}`,
    unread.length > 0 &&
      features.length + requirements.length === 0 &&
      'No list of features or requirements was recognised, so there is no table.',
    unread.length > 0 &&
      `These parts of the PRD are not covered here, or only in part, and may hold requirements or flows too: ${unread.map(cited).join(AND)}`,
    asides.length > 0 && `Left out for their titles: ${asides.map(cited).join(AND)}`,
  );
}

function questions({ process }: Contents): string {
  const items = questionsOf(process).map(({ subject, text, line }) => {
    const name = process.features.find(({ id }) => id === subject)?.name ?? subject;
    return `**${escapeMarkdown(name === subject ? name : `${subject} ${name}`)}**: ${cited({ text, line })}`;
  });
  return bullets(items);
}

function diagramIndex({ diagrams }: Contents): string {
  const rows = diagrams.map(({ name, kind, subjects }) => [
    link(name),
    kind,
    subjects
      .map((subject) => escapeMarkdown('name' in subject ? subject.name : subject.subject))
      .join(AND),
  ]);
  return table(['File', 'Kind', 'Shows'], rows);
}

/** The sections of the document, in the order that it has without a template. */
export const SECTIONS = {
  summary: { title: 'Executive Summary', write: summary },
  personas: { title: 'User Personas & Goals', write: personas },
  workflows: {
    title: 'Primary Workflows',
    write: (contents) =>
      contents.process.workflows.length > 0 ? workflowsOfKind(contents, 'user') : NO_FLOW,
  },
  system_workflows: { title: 'System Workflows', write: systemWorkflows },
  integrations: { title: 'Integration Points', write: integrations },
  states: {
    title: 'State Machines',
    write: ({ process, diagrams }) =>
      paragraphs(...process.state_machines.map((machine) => stateMachine(machine, diagrams))),
  },
  timeline: { title: 'Timeline Considerations', write: timeline },
  error_handling: { title: 'Error Handling Strategy', write: errorHandling },
  gaps: { title: 'Questions for the Author', write: questions },
  coverage: { title: 'Coverage', write: coverage },
  diagrams: { title: 'Diagrams', write: diagramIndex },
} satisfies Record<string, { title: string; write: (contents: Contents) => string }>;

/** Unless a template asks for it, a section is left out if it is empty or only repeats others. */
export function isWorthAdding(part: keyof typeof SECTIONS, contents: Contents): boolean {
  const { workflows, personas: people, error_handling } = contents.process;
  const isBare =
    (part === 'workflows' && workflows.length === 0) ||
    (part === 'personas' && people.length === 1 && !personas(contents).includes('|'));
  const repeats =
    part === 'timeline' ||
    part === 'diagrams' ||
    (part === 'error_handling' && error_handling.length === 0);
  return !isBare && !repeats && SECTIONS[part].write(contents) !== '';
}
