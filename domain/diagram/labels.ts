const NO_BREAK_SPACE = '\u00A0';
const WORD_JOINER = '\u2060';

/** ASCII that is not known to be harmless, and the second dash of what could be an arrow. */
const MERMAID_RISKS = /[^A-Za-z0-9 .,/()'?!=+_\-\u0080-\u{10FFFF}]|(?<=-)-/gu;

/** Mermaid 11 decodes these pairs even when they are escaped, so they are kept apart unseen. */
const INSIDE_MERMAID_MARKER = /(?<=ﬂ)(?=°)|(?<=¶)(?=ß)/g;

/** Where Mermaid would find a `direction LR` statement, even in quotes or across a line end. */
const DIRECTION_STATEMENT = /(?<=directio)n(?= (?:TB|TD|BT|LR|RL)|$)/gi;

/** Emphasis by underscores, and what would start a list item or a rule. */
const MARKDOWN_RISKS = /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[-+]|(?<=^\d+)[.)]/gu;

/** Doubled marks are Creole styles; the rest would be markup, a quote or a preprocessor call. */
const PLANTUML_RISKS =
  /[^A-Za-z0-9 .,/()?=+_\-\u0080-\u{10FFFF}]|[«»“”\uE000-\uF8FF]|([./=_-])(?=\1)|^[=_-]/gu;

/** What a label shows: one line, without control characters or runs of spaces. */
export function plainLabel(text: string): string {
  return text
    .replace(/[\p{Cs}\p{Noncharacter_Code_Point}]/gu, '\uFFFD')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

function mermaidEntity(character: string): string {
  return `#${character.codePointAt(0)};`;
}

/** Text for a Mermaid sequence diagram, where Markdown has no meaning. */
export function mermaidSequenceText(text: string): string {
  const label = plainLabel(text);
  if (label === '') return mermaidEntity(NO_BREAK_SPACE);
  return label
    .replace(INSIDE_MERMAID_MARKER, WORD_JOINER)
    .replace(MERMAID_RISKS, mermaidEntity)
    .replace(DIRECTION_STATEMENT, mermaidEntity);
}

/** Text for any unquoted Mermaid position, such as a state transition. Put a space before it. */
export function mermaidText(text: string): string {
  return mermaidSequenceText(text).replace(MARKDOWN_RISKS, mermaidEntity);
}

/** Text in quotes, for flowchart nodes, edges and subgraphs, and for state names. */
export function mermaidQuoted(text: string): string {
  return `"${mermaidText(text)}"`;
}

function plantUmlEntity(character: string): string {
  const code = character.charCodeAt(0).toString(16).toUpperCase();
  return `<U+${code.padStart(4, '0')}>`;
}

/** Text for any PlantUML position, in quotes or not. */
export function plantUmlText(text: string): string {
  const label = plainLabel(text);
  if (label === '') return plantUmlEntity(NO_BREAK_SPACE);
  return label.replace(PLANTUML_RISKS, plantUmlEntity);
}
