import { NODE_KINDS, type Direction, type Flowchart } from '../../diagram/flowchart.js';
import { escapeMarkdown, markdown, oneLine, splitFrontMatter } from '../../markdown.js';
import { withoutNumbering } from '../prd/labels.js';

/** What a template's `{{name}}` stands for. */
export type Placeholders = Record<string, string>;

/** Each part of the document, and the headings that ask for it. */
const PART_HEADINGS = {
  summary: /^((executive|flow) )?(summary|overview)$/,
  personas: /personas?/,
  system_workflows: /^(system|background) (workflows|processes)/,
  workflows: /^((primary|user|main) )*(work)?flows?$|^happy paths?$|^steps$/,
  integrations: /integration/,
  states: /^(states?|state (machines?|transitions))$/,
  timeline: /^(timeline|timing)/,
  error_handling: /^error handling/,
  coverage: /^(coverage|traceability)/,
  gaps: /^(gaps|open (points|questions))$/,
  diagrams: /^diagrams?( references?)?$/,
  purpose: /^(flow )?(purpose|objectives?)$/,
  actors: /^actors$/,
  preconditions: /^pre-?conditions$/,
  decisions: /^decision/,
  exceptions: /^(edge cases|exception)/,
  postconditions: /^post-?conditions$/,
  success_criteria: /^(success|acceptance) criteria$/,
  performance: /^performance/,
};

export type Part = keyof typeof PART_HEADINGS;

const PARTS = Object.keys(PART_HEADINGS) as Part[];
const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

export interface TemplateSection {
  /** Markdown, as the template has it. */
  heading: string;
  /** Undefined for a section of the project's own, whose `body` is kept. */
  part: Part | undefined;
  body: string;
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

function partOf(heading: string, body: string): Part | undefined {
  const named = PARTS.find((part) => body.includes(`{{${part}}}`));
  const name = withoutNumbering(heading).replace(/[*_`]/g, '').toLowerCase().trim();
  return named ?? PARTS.find((part) => PART_HEADINGS[part].test(name));
}

/** The H2 sections of a project's `workflow.md` template, in order. */
export function readDocumentTemplate(text: string, values: Placeholders): TemplateSection[] {
  const { body } = splitFrontMatter(text);
  const lines = body.split('\n');
  const tokens = markdown.parse(body, {});
  const headings = tokens.flatMap(({ type, tag, map, level }, index) =>
    type === 'heading_open' && tag === 'h2' && level === 0 && map
      ? [{ map, text: tokens[index + 1]?.content ?? '' }]
      : [],
  );
  return headings.map(({ map, text }, index) => {
    const own = lines.slice(map[1], headings[index + 1]?.map[0]);
    const kept = withoutHints(own.map((line) => fill(line, values, escapeMarkdown)));
    return {
      heading: oneLine(fill(text, values, escapeMarkdown)),
      part: partOf(text, own.join('\n')),
      body: kept
        .join('\n')
        .trim()
        .replace(/(^|\n\n)-{3,}$/, '')
        .trim(),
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
