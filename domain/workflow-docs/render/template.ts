import { NODE_KINDS, type Direction, type Flowchart } from '../../diagram/flowchart.js';
import { escapeMarkdown, oneLine } from '../../markdown.js';
import { offsetOf, readMarkdown } from '../../markdown/reading.js';
import { withoutNumbering } from '../prd/labels.js';

/** What a template's `{{name}}` stands for. */
export type Placeholders = Record<string, string>;

/** Each part of the document, and the headings that ask for it. */
const PART_HEADINGS = {
  summary: /^((executive|flow) )?(summary|overview)$/,
  personas: /^((user|target|key|primary) |(actors|users|roles) (&|and) )*personas?$/,
  system_workflows: /^(system|background) (workflows|processes)$/,
  workflows: /^((primary|user|main) )*(work)?flows?$|^happy paths?$|^steps$/,
  integrations:
    /^((external|system|third[ -]party|key|api) )*integrations?( points| (work)?flows)?$/,
  states: /^(states?|state (machines?|transitions))$/,
  timeline: /^(timelines?|timings?)$/,
  error_handling: /^error handling$/,
  coverage: /^(coverage|traceability)$/,
  gaps: /^(gaps|open (points|questions)|questions for the author)$/,
  diagrams: /^diagrams?( references?)?$/,
  purpose: /^(flow )?(purpose|objectives?)$/,
  actors: /^actors$/,
  preconditions: /^pre-?conditions$/,
  decisions: /^decisions?( (points?|logic|trees?|branches|criteria))?$/,
  exceptions:
    /^(edge cases|exceptional (cases|paths|flows)|exceptions?( (paths?|flows?|handling|cases|scenarios))?)$/,
  postconditions: /^post-?conditions$/,
  success_criteria: /^(success|acceptance) criteria$/,
  performance: /^performance$/,
};

/** These parts also answer to a longer heading, such as "Error Handling & Recovery". */
const EXTENSIBLE_PARTS: Part[] = [
  'personas',
  'system_workflows',
  'integrations',
  'timeline',
  'error_handling',
  'coverage',
  'decisions',
  'exceptions',
  'performance',
];
const HEADING_TAIL =
  /( (considerations|notes|strategy|matrix|table|map|overview|summary|requirements|expectations|targets|metrics|goals|details|approach|report|(work)?flows|of events))?(( (&|and|\/) | \(|[:,]).*)?$/;

export type Part = keyof typeof PART_HEADINGS;

const PARTS = Object.keys(PART_HEADINGS) as Part[];
const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;
/** A part is a block of its own, so a bullet before its placeholder goes with the placeholder. */
const PART_PLACEHOLDER = new RegExp(
  String.raw`(?:^[ \t]*(?:[-*+>]|\d+[.)]) +)?\{\{\s*(${PARTS.join('|')})\s*\}\}`,
  'm',
);

export interface TemplateSection {
  /** Markdown, as the template has it. */
  heading: string;
  /** The project's own text, and the parts that Plenum writes, in order. */
  content: (string | { part: Part })[];
}

function fill(text: string, values: Placeholders, escape: (value: string) => string): string {
  return text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? escape(values[name] ?? '') : whole,
  );
}

/** A line that still holds a placeholder is a hint to a writer, not content. */
function withoutHints(lines: string[]): string[] {
  return lines.filter((line) => !/\{\{.*\}\}/.test(line));
}

function partNamedBy(heading: string): Part | undefined {
  const name = withoutNumbering(heading).replace(/[*_`]/g, '').toLowerCase().trim();
  return (
    PARTS.find((part) => PART_HEADINGS[part].test(name)) ??
    EXTENSIBLE_PARTS.find((part) => PART_HEADINGS[part].test(name.replace(HEADING_TAIL, '')))
  );
}

function ownText(text: string, values: Placeholders): string {
  const lines = text.split('\n').map((line) => fill(line, values, escapeMarkdown));
  return withoutHints(lines)
    .join('\n')
    .trim()
    .replace(/(^|\n\n)-{3,}$/, '')
    .trim();
}

/** Under a heading that names a part, text without a placeholder is only a sample of that part. */
function contentOf(
  heading: string,
  body: string,
  values: Placeholders,
): TemplateSection['content'] {
  const pieces = body.split(PART_PLACEHOLDER);
  const part = pieces.length === 1 ? partNamedBy(heading) : undefined;
  if (part) return [{ part }];
  return pieces
    .map((piece, index) => (index % 2 === 1 ? { part: piece as Part } : ownText(piece, values)))
    .filter((piece) => piece !== '');
}

/** The H2 sections of a project's `workflow.md` template, in order. */
export function readDocumentTemplate(text: string, values: Placeholders): TemplateSection[] {
  const file = readMarkdown(text);
  const headings = file.blocks
    .filter((block) => block.kind === 'heading')
    .filter(({ level, quoteDepth, listDepth }) => level === 2 && quoteDepth + listDepth === 0);
  return headings.map(({ inline, end }, index) => {
    const next = headings[index + 1]?.line ?? file.lineStarts.length;
    const own = text.slice(offsetOf(file, end), offsetOf(file, next));
    return {
      heading: oneLine(fill(inline.content, values, escapeMarkdown)),
      content: contentOf(inline.content, own, values),
    };
  });
}

export interface FlowchartTemplate extends Omit<Flowchart, 'groups'> {
  comments: string[];
}

/** Its nodes are only a sample. What carries over is the direction, class styles and comments. */
export function readFlowchartTemplate(text: string, values: Placeholders): FlowchartTemplate {
  const lines = text.split('\n').map((line) => line.trim());
  const direction = /^\s*(?:flowchart|graph) +(TD|TB|BT|LR|RL)\b/m.exec(text)?.[1] as
    Direction | undefined;
  const styles = NODE_KINDS.flatMap((kind) => {
    const style = lines.find((line) => line.startsWith(`classDef ${kind} `));
    return style ? [[kind, style.slice(`classDef ${kind} `.length).replace(/;$/, '')]] : [];
  });
  const comments = lines
    .filter((line) => /^%% +\S/.test(line))
    .map((line) => fill(line, values, oneLine));
  return {
    direction: direction ?? 'TD',
    styles: Object.fromEntries(styles),
    // Mermaid reads a directive even inside a comment.
    comments: withoutHints(comments).map((line) => line.replaceAll('%%{', '%% {')),
  };
}
