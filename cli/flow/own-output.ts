// Outputs other than Markdown carry no mark, and adding one would make every saved diagram stale.
// So they are told from hand-written files by their form. Each text has LF line ends.
import { languageOf } from '../../adapters/code/languages.js';
import { CAPTION_PHRASE, CLOSING_NOTES } from '../../domain/flow/diagram.js';
import { MARKDOWN_NOTICE } from '../../domain/flow/documents.js';
import { HANDLER_FRAME } from '../../domain/flow/outline.js';
import { NOT_DRAWN_NOTE } from '../../domain/flow/passage.js';

const OPENING = /^(sequenceDiagram|@startuml)$/;
const PARTICIPANT = /^participant (?:[^"\s]+ as (.+)|"(.+)" as \S+)$/;
const CALL = /^\S+ ?(->>?|-\)) ?\S+ ?: .+\(\)$/;
const FIXED_LINE = new RegExp(
  `^(title .+|(opt|alt|else|loop) .+|end|@enduml|[Nn]ote over \\S+ ?: (${[...CLOSING_NOTES, NOT_DRAWN_NOTE].join('|')}))$`,
);
/** A frame whose label does not fit it has the label in a note. */
const LABEL_IN_NOTE = /^( *(?:opt|alt|else|loop))\n *Note over \S+:/gm;
const RST_HEAD = new RegExp(`^\\.\\. (mermaid|uml)::\\n +:caption: .+ ${CAPTION_PHRASE}.*\\n`);
const SVG_ROOT = /^<svg [^>]*id="diagram"[^>]*aria-roledescription="sequence"/;
const SVG_TEXT = /<text [^>]*class="(actor|messageText|noteText)\b[^>]*>(.*?)<\/text>/g;
const FRAME_LINE = /^ *((?:opt|alt|else|loop)\b.*)$/gm;
const SVG_FRAME_TEXT = /<text [^>]*class="(?:loopText|sectionTitle|noteText)\b[^>]*>(.*?)<\/text>/g;
const FIXED_LABELS = [`opt ${HANDLER_FRAME}`, `[${HANDLER_FRAME}]`, ...CLOSING_NOTES];

function frameLabelsIn(text: string): string[] {
  const matches = SVG_ROOT.test(text)
    ? text.matchAll(SVG_FRAME_TEXT)
    : text.replace(LABEL_IN_NOTE, '$1').matchAll(FRAME_LINE);
  return [...matches]
    .map(([, label = '']) => label.replace(/<\/?tspan[^>]*>/g, ''))
    .filter((label) => !FIXED_LABELS.includes(label));
}

/** A frame can have any label, so one that the new text lacks may have been added by hand. */
export function losesFrames(old: string, next: string): boolean {
  const kept = frameLabelsIn(next);
  const isKept = (label: string): boolean =>
    kept.includes(label) && kept.splice(kept.indexOf(label), 1).length > 0;
  return !isFlowMarkdown(old) && !frameLabelsIn(old).every(isKept);
}

function namesSourceFile(label: string): boolean {
  return languageOf(label) !== undefined;
}

function declaresSourceFile(line: string): boolean {
  const [, mermaidLabel, plantUmlLabel] = PARTICIPANT.exec(line) ?? [];
  return namesSourceFile(mermaidLabel ?? plantUmlLabel ?? '');
}

/** Mermaid or PlantUML with nothing but source files and the calls between them. */
export function isFlowSource(text: string): boolean {
  const [opening = '', ...lines] = text
    .replace(LABEL_IN_NOTE, '$1')
    .split('\n')
    .flatMap((line) => line.trim() || []);
  return (
    OPENING.test(opening) &&
    lines.some(declaresSourceFile) &&
    lines.every((line) => declaresSourceFile(line) || CALL.test(line) || FIXED_LINE.test(line))
  );
}

export function isFlowRst(text: string): boolean {
  const blocks = text.trim().split(/\n(?=\S)/);
  return blocks.every((block) => RST_HEAD.test(block) && isFlowSource(block.replace(RST_HEAD, '')));
}

export function isFlowMarkdown(text: string): boolean {
  return text.trimStart().startsWith(MARKDOWN_NOTICE);
}

export function isFlowSvg(text: string): boolean {
  const labels = [...text.matchAll(SVG_TEXT)];
  const hasFrames = text.includes('class="loopLine"');
  return (
    SVG_ROOT.test(text) &&
    labels.length > 0 &&
    labels.every(([, role, label = '']) =>
      role === 'actor'
        ? namesSourceFile(label)
        : label.endsWith('()') ||
          CLOSING_NOTES.includes(label) ||
          (role === 'noteText' && hasFrames),
    )
  );
}
