const ABBREVIATION = /\b(e\.g|i\.e|etc|vs|approx|no|mr|mrs|ms|dr|st|\p{L})\.$/iu;
const BLANK =
  /^(?:(?:tbd|tbc|to be (?:refined|defined|decided|written|determined))\b.*|todo(?::.*)?|n\/a|none(?: yet)?|\{\{.*\}\}|\P{L}*)\.?$/iu;

export const ARROW = /\s*(?:→|➔|➜|⇒|⟶|↓|(?<![<-])(?:-{1,2}|[–—])>|(?<!<)=>)\s*/;

/** The text with what stands in brackets and double quotes blanked out. */
export function masked(text: string): string {
  return text.replace(/\([^()]*\)|（[^（）]*）|"[^"]*"|“[^“”]*”/g, (span) =>
    '_'.repeat(span.length),
  );
}

/** Splits wherever the pattern matches outside brackets and double quotes. */
export function splitAll(text: string, pattern: RegExp, mask = masked(text)): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of mask.matchAll(new RegExp(pattern, `${pattern.flags}g`))) {
    const part = text.slice(start, match.index);
    if (ABBREVIATION.test(part.slice(-10))) continue;
    parts.push(part);
    start = match.index + match[0].length;
  }
  return [...parts, text.slice(start)]
    .map((part) => part.trim())
    .filter((part) => /[\p{L}\p{N}]/u.test(part));
}

export function sentencesOf(text: string): string[] {
  // A sentence may end with the quotation in it.
  const mask = masked(text).replace(/_(?= \p{Lu})/gu, (blank, at: number) =>
    /^\.["”]$/.test(text.slice(at - 1, at + 1)) ? '.' : blank,
  );
  return splitAll(text, /(?<=[.!?]) (?=\p{Lu})|(?<=。)/u, mask);
}

/** A clause as it reads alone: a capital first, and no full stop. */
export function tidy(text: string): string {
  const bare = text.replace(/^[\s,;:]+/, '').replace(/(?<![\s,;:，；：.。])[\s,;:，；：.。]+$/, '');
  return /^\p{Ll}+(?:[\p{Lu}_./(]|:\/| --?\w)/u.test(bare)
    ? bare
    : bare.charAt(0).toUpperCase() + bare.slice(1);
}

/** Left over from a template, or put in to be filled later. */
export function isPlaceholder(text: string): boolean {
  return /^TODO (?!items?|lists?|comments?)/.test(text) || BLANK.test(text);
}
