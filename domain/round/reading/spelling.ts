/** The first word in lower case, without a colon after it, and what follows. */
export function firstWord(text: string): [string, string] {
  const [head = '', word = ''] = /^([^\s:：]*)\s*[:：]?\s*/.exec(text) ?? [];
  return [word.toLowerCase(), text.slice(head.length)];
}

export function joined(...parts: (string | string[])[]): string {
  return parts.flat().join('\n').trim();
}

export function oneOf<const Word extends string>(
  words: readonly Word[],
  word: string,
): Word | undefined {
  return words.find((candidate) => candidate === word);
}

/** Their letters are equal, or but for one that is added, missing, wrong or swapped with the next. */
export function isOneSlipFrom(typedWord: string, word: string): boolean {
  const [typed, name] = [lettersOf(typedWord), lettersOf(word)];
  let same = 0;
  while (same < name.length && typed[same] === name[same]) same += 1;
  const [a, b] = [typed.slice(same), name.slice(same)];
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b;
}

function lettersOf(word: string): string {
  return word.replace(/[^\p{L}\p{N}]/gu, '');
}
