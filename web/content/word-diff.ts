import { diffArrays } from 'diff';

/** Past this many changes, a diff is slow to make and hard to read, so the whole part counts as replaced. */
const MAX_EDITS = 2000;

const FENCE = /^\s*(```|~~~)/;
/** A line that starts an item, a quote, a heading or a row; and one that nothing can continue. */
const [STARTS_BLOCK, ENDS_BLOCK] = [/^\s*([-+*]\s|\d+[.)]\s|[>#|])/, /^\s*[#|]/];

const words = new Intl.Segmenter(undefined, { granularity: 'word' });

/** A replacement, and the unchanged text that follows it. */
export interface Change {
  removed: string;
  added: string;
  kept: string;
}

/** Lines, each with the blank ones after it, since those would match anywhere. */
export function linesOf(text: string): string[] {
  return text.split(/(?<=\n)(?!\n)/).filter(Boolean);
}

/** Words and marks in any script, each with the white space after it. */
export function wordsOf(text: string): string[] {
  const parts: string[] = [];
  // In pieces, since segmenting one long string is slow.
  for (const piece of text.split(/(?<=\s)(?=\S)/)) {
    for (const { segment } of words.segment(piece))
      parts.push(segment.trim() ? segment : (parts.pop() ?? '') + segment);
  }
  return parts;
}

/** A word with the white space before it. Only one that starts a line has an indent. */
interface Token {
  text: string;
  word: string;
  gap?: 'none' | 'space' | 'line break' | 'blank line';
  indent?: string;
}

/** Puts a CR before each line end that is more than wrapping. The diff takes them out again. */
function withBreaksMarked(text: string): string {
  let inCode = false;
  const marked = text.split(/\r?\n/).map((line, index, lines) => {
    const next = lines[index + 1] ?? '';
    if (FENCE.test(line)) inCode = !inCode;
    const isBreak =
      inCode ||
      [line, next].some((each) => FENCE.test(each)) ||
      ENDS_BLOCK.test(line) ||
      STARTS_BLOCK.test(next);
    return isBreak && line && next ? `${line}\r` : line;
  });
  return marked.join('\n');
}

function tokensOf(lines: string): Token[] {
  let space = /^\s*/.exec(lines)?.[0] ?? '';
  const parts = lines.trim() ? [...wordsOf(lines.trimStart()), ''] : [];
  return parts.map((part, index) => {
    const word = part.trimEnd();
    const [above, ...below] = space.split('\n');
    const inLine = space.includes('\r') ? 'line break' : space ? 'space' : 'none';
    const gap = below.length > 1 ? 'blank line' : word ? inLine : 'space';
    const token: Token = {
      text: space.replace('\r', '') + word,
      word,
      ...(index > 0 ? { gap, indent: below.at(-1) } : { indent: below.at(-1) ?? above }),
    };
    space = part.slice(word.length);
    return token;
  });
}

/** Where a line is wrapped does not matter. Whether words are joined does, and so does nesting. */
function isSameToken(a: Token, b: Token): boolean {
  const isWrapped = a.indent === undefined || b.indent === undefined;
  return (
    a.word === b.word &&
    (a.gap ?? b.gap) === (b.gap ?? a.gap) &&
    (isWrapped || a.indent === b.indent)
  );
}

function changesBetween<Part extends { text: string }>(
  before: Part[],
  after: Part[],
  comparator: (a: Part, b: Part) => boolean,
): Change[] {
  const textOf = (some: Part[]): string => some.map(({ text }) => text).join('');
  const parts = diffArrays(before, after, { maxEditLength: MAX_EDITS, comparator });
  if (!parts) return [{ removed: textOf(before), added: textOf(after), kept: '' }];
  const changes: Change[] = [];
  for (const { added, removed, value } of parts) {
    if (changes.at(-1)?.kept !== '') changes.push({ removed: '', added: '', kept: '' });
    const change = changes.at(-1) as Change;
    change[added ? 'added' : removed ? 'removed' : 'kept'] += textOf(value);
  }
  return changes;
}

/** Word by word. The first entry holds only what stands before any change. */
export function wordDiff(before: string, after: string): Change[] {
  const lines = (whole: string): { text: string }[] =>
    linesOf(`${withBreaksMarked(whole).replace(/^\n+/, '').trimEnd()}\n`).map((text) => ({ text }));
  const changes: Change[] = [{ removed: '', added: '', kept: '' }];
  const keep = (text: string): void => void ((changes.at(-1) as Change).kept += text);
  for (const hunk of changesBetween(lines(before), lines(after), (a, b) => a.text === b.text)) {
    for (const { removed, added, kept } of changesBetween(
      tokensOf(hunk.removed),
      tokensOf(hunk.added),
      isSameToken,
    )) {
      let shared = 0;
      while (removed[shared] === added[shared] && /\s/.test(added[shared] ?? '')) shared += 1;
      keep(added.slice(0, shared));
      if (removed || added)
        changes.push({ removed: removed.slice(shared), added: added.slice(shared), kept: '' });
      keep(kept);
    }
    keep(hunk.kept.replaceAll('\r', ''));
  }
  return changes;
}
