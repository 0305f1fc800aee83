const ABBREVIATION = /\b(e\.g|i\.e|etc|vs|approx|no|mr|mrs|ms|dr|st|\p{L})\.$/iu;

function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** Where a pattern matches outside brackets and double quotes. */
function topLevelMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const masked = text.replace(/\([^()]*\)|"[^"]*"|“[^”]*”/g, (span) => '_'.repeat(span.length));
  return [...masked.matchAll(new RegExp(pattern, `${pattern.flags}g`))];
}

/** The text before and after the first match that is outside brackets and quotes. */
export function splitAt(text: string, pattern: RegExp): [string, string] | undefined {
  const [match] = topLevelMatches(text, pattern);
  if (!match) return undefined;
  const before = text.slice(0, match.index).trim();
  const after = text.slice(match.index + match[0].length).trim();
  return hasWords(before) && hasWords(after) ? [before, after] : undefined;
}

export function splitAll(text: string, pattern: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of topLevelMatches(text, pattern)) {
    const part = text.slice(start, match.index);
    if (ABBREVIATION.test(part.slice(-10))) continue;
    parts.push(part);
    start = match.index + match[0].length;
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(hasWords);
}

/** An "Otherwise" stays with the sentence that it answers. */
export function sentencesOf(text: string): string[] {
  return splitAll(text, /(?<=[.!?]) (?!Otherwise|Else|If not,)(?=\p{Lu})|; (?=if )/u);
}

/** A clause as it reads alone: a capital first, and no full stop. */
export function tidy(text: string): string {
  const bare = text.replace(/^[\s,;:]+/, '').replace(/[\s,;:.]+$/, '');
  return /^\p{Ll}\p{Lu}/u.test(bare) ? bare : bare.charAt(0).toUpperCase() + bare.slice(1);
}

/** Left over from a template, or put in to be filled later. */
export function isPlaceholder(text: string): boolean {
  const marks = /^(tbd|tbc|todo|n\/a|none|to be (refined|defined|decided|written|determined))\b/i;
  const isMark = marks.test(text) && (text.length < 25 || !/^none/i.test(text));
  return isMark || /^(\{\{.*\}\}|\[[^\]]*\]|\P{L}*)\.?$/u.test(text);
}
