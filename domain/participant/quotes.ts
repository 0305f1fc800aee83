import { oneLine } from '../markdown.js';
import { readPassages } from './passages.js';

export interface QuoteCheck {
  verified: boolean;
  section?: string | undefined;
  line?: number;
}

export interface QuoteSource {
  check(quote: string): QuoteCheck;
  /** The heading of that name as the text spells it, if it has one. */
  heading(name: string): string | undefined;
}

const ELLIPSIS = /\[?\.{3}\]?/;
const WORD_CHARACTER = /[\p{sc=Latin}\p{N}]/u;

/** Finds quotes in Markdown, overlooking case, wrapping, emphasis and typographic punctuation. */
export function quoteSource(source: string): QuoteSource {
  const passages = readPassages(source).map((one) => ({ ...one, text: comparable(one.text) }));
  const wholeTexts = [comparable(source), passages.map(({ text }) => text).join(' ')];
  const headings = [...new Set(passages.flatMap((passage) => passage.headings))];
  return {
    check(quote) {
      const parts = comparable(quote).split(ELLIPSIS).map(trimEnds).filter(Boolean);
      if (parts.length === 0) return { verified: false };
      const home = passages.find(({ text }) => holdsInOrder(text, parts));
      if (home) return { verified: true, section: home.headings.at(-1), line: home.line };
      // Pieces from different paragraphs could be joined to say anything.
      return { verified: parts.length === 1 && wholeTexts.some((all) => holdsInOrder(all, parts)) };
    },
    heading(name) {
      const wanted = comparable(name.replace(/^#+/, ''));
      return headings.find((heading) => comparable(heading) === wanted);
    },
  };
}

function comparable(text: string): string {
  const plain = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_`\\]/g, '')
    .replace(/["“”„‘’]/g, "'")
    .replace(/[‐–—]/g, '-');
  return oneLine(plain);
}

function trimEnds(part: string): string {
  return part.replace(/^[' ]{1,4}|[' .,;]{1,4}$/g, '');
}

/** Whole words only, so that "encrypted" is not found in "unencrypted". */
function holdsInOrder(text: string, parts: string[]): boolean {
  let position = 0;
  return parts.every((part) => {
    let start = text.indexOf(part, position);
    while (start >= 0 && (splitsWord(text, start) || splitsWord(text, start + part.length))) {
      start = text.indexOf(part, start + 1);
    }
    position = start + part.length;
    return start >= 0;
  });
}

function splitsWord(text: string, offset: number): boolean {
  return WORD_CHARACTER.test(text.charAt(offset - 1)) && WORD_CHARACTER.test(text.charAt(offset));
}
