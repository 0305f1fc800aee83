import MarkdownIt from 'markdown-it';

export type { Token } from 'markdown-it';

/** For reading only: HTML is on so that comments become tokens, so never render with it. */
export const markdown = new MarkdownIt({ html: true });

export interface FrontMatter {
  /** The text between the two fences; undefined if the file has no front matter. */
  yaml: string | undefined;
  /** Everything after the closing fence, byte for byte. */
  body: string;
  /** How many lines stand before `body`, to turn its line numbers into the file's. */
  bodyLine: number;
}

const FRONT_MATTER = /^---[ \t]*\r?\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;

export function splitFrontMatter(text: string): FrontMatter {
  const match = FRONT_MATTER.exec(text);
  if (!match) return { yaml: undefined, body: text, bodyLine: 0 };
  const [head, yaml] = match;
  return { yaml, body: text.slice(head.length), bodyLine: head.trimEnd().split('\n').length };
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/**
 * Users' text as one line that renders as itself in a paragraph, heading, list item or table cell.
 * The result holds no `<`, so a scan of the raw file finds no HTML comment in it either.
 */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replaceAll('<', '&lt;')
    .replace(/^[#>+=-]|[.)](?<=^\d+.)(?= |$)|(?<= )#(?=#*$)/g, '\\$&');
}

/** Users' text of several lines as a block quote, escaped line by line. */
export function quoteMarkdown(text: string): string {
  return text
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => `> ${escapeMarkdown(line)}`.trimEnd())
    .join('\n');
}

/** A fenced block that its content cannot close. */
export function fenceMarkdown(content: string, language = ''): string {
  const longestRun = (content.match(/`+/g) ?? []).reduce(
    (most, run) => Math.max(most, run.length),
    2,
  );
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${content.replace(/\n$/, '')}\n${fence}`;
}
