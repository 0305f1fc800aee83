import type { Command, Feedback } from '../acts.js';
import { ITEM_TYPES, PRIORITIES, type Priority } from '../vocabulary.js';
import { isCourtesy } from './assent.js';
import { firstWord, isOneSlipFrom, joined, oneOf } from './spelling.js';

/** A command, with the words that it does not hold. */
export interface Read {
  command: Command;
  spare?: string;
  hint?: string;
}

const MAX_SECTION_LENGTH = 200;
const SECTION = /^section\s?[:：]\s*/i;
/** Each opening mark, and the marks that close it in one language or another. */
const CLOSERS = new Map(
  ['""', '“”', '””', '„“”', '«»', '»«»', '‹›', '›‹', "''", '‘’', '’’', '‚‘’', '``', '＂＂']
    .concat('「」', '『』', '《》', '〈〉')
    .map((marks) => [marks.charAt(0), marks.slice(1)]),
);
const PASSAGE_LABEL = /^(\p{L}+)\s?([:：=])\s*/u;
const PASSAGE_PARTS = ['quote', 'replacement'] as const;
/** As the forges write a suggested change. */
const SUGGESTION = /^ {0,3}(`{3,}|~{3,})suggestion[ \t]*\r?\n([^]*?)^ {0,3}\1[ \t]*\r?$/gm;
const ANY_MARK = [...CLOSERS].flat().join('');
const MISTYPED = `The first word after \`/feedback\` is not a type, so this counts only as a comment. To give it a type, post it again with one of these: ${ITEM_TYPES.join(', ')}.`;

const NO_PASSAGE =
  'What looks like a quote or its new wording was kept as plain text. Write them before the text and on the same line, as quote:"OLD WORDS" replacement:"NEW WORDS".';

/** Feedback that names no type is a comment, with all its words. */
export function readFeedback(line: string, below: string): Read | undefined {
  const [word, afterWord] = firstWord(line);
  const afterNone = /^none(?![\p{L}\p{N}])(.*)/isu.exec(line)?.[1];
  if (afterNone !== undefined && (isCourtesy(afterNone) || /^[.!。]\s/.test(afterNone))) {
    const spare = isCourtesy(afterNone) ? below : joined(afterNone.slice(1), below);
    return { command: { kind: 'feedback', type: 'none', text: '' }, spare };
  }
  const type = oneOf(ITEM_TYPES, word);
  if (!type && joined(line, below) === '') return undefined;
  const [leading, afterPriority] = type ? takePriority(afterWord) : [undefined, line];
  const named = takeLabelled(afterPriority);
  if (!named) return undefined;
  const { rest, ...labelled } = named;
  const [priority, text] = leading || !type ? [leading, rest] : takePriority(rest);
  const feedback = { type: type ?? 'comment', priority, ...labelled, text: joined(text, below) };
  const isMistyped = !type && (meansType(line) || meansType(rest));
  const hint = isMistyped ? MISTYPED : meansPassage(text) ? NO_PASSAGE : undefined;
  return { command: { kind: 'feedback', ...withSuggestion(feedback) }, hint };
}

/** A lone `suggestion` block in the text of feedback on a passage is its new wording. */
export function withSuggestion<Said extends Feedback>(feedback: Said): Said {
  const [block, another] = feedback.text.matchAll(SUGGESTION);
  if (!block || another || !feedback.quote || feedback.replacement !== undefined) return feedback;
  return {
    ...feedback,
    type: feedback.type === 'comment' ? 'suggestion' : feedback.type,
    replacement: (block[2] ?? '').replace(/\r?\n$/, ''),
    text: feedback.text.replace(block[0], '').trim(),
  };
}

/** Whether the text starts with a type, however it is spelled. */
export function meansType(text: string): boolean {
  const [first, after] = firstWord(text);
  const typed = [first, `${first}${firstWord(after)[0]}`];
  if (oneOf(PRIORITIES, first)) typed.push(firstWord(after)[0]);
  return ITEM_TYPES.some(
    (type) => type !== 'comment' && typed.some((word) => isOneSlipFrom(word, type)),
  );
}

/** "High latency…" starts a sentence: a priority is in lower case, or has no text after it. */
function takePriority(text: string): [Priority | undefined, string] {
  const [word, rest] = firstWord(text);
  const priority = oneOf(PRIORITIES, word);
  const startsSentence =
    /^[A-Z][a-z]/.test(text) && rest !== '' && !SECTION.test(rest) && !takePassagePart(rest);
  return priority && !startsSentence ? [priority, rest] : [undefined, text];
}

type Labelled = Pick<Feedback, 'section' | 'quote' | 'replacement'> & { rest: string };

/** Each of the three counts once, and they may come in any order. */
function takeLabelled(text: string): Labelled | undefined {
  let taken: Labelled = { rest: text };
  for (;;) {
    const part = takePassagePart(taken.rest);
    if (part && taken[part.name] === undefined) {
      taken = { ...taken, [part.name]: part.words, rest: part.rest };
      continue;
    }
    if (taken.section !== undefined || !SECTION.test(taken.rest)) return taken;
    const named = takeSection(taken.rest);
    if (!named) return undefined;
    taken = { ...taken, ...named };
  }
}

/** Without quotation marks, "Quote: …" is the start of a sentence. */
function takePassagePart(
  text: string,
): { name: (typeof PASSAGE_PARTS)[number]; words: string; rest: string } | undefined {
  const [label = '', word = '', sign] = PASSAGE_LABEL.exec(text) ?? [];
  const [name, marked] = [oneOf(PASSAGE_PARTS, word.toLowerCase()), text.slice(label.length)];
  const end = name && sign !== '=' ? endOfQuotation(marked) : undefined;
  if (!name || end === undefined) return undefined;
  return {
    name,
    words: marked.slice(1, end),
    rest: marked.slice(end + 1).replace(/^[\s:：]+/, ''),
  };
}

/** A passage may hold apostrophes, and quotations of its own. */
function endOfQuotation(text: string): number | undefined {
  const [opener, closers] = [text.charAt(0), CLOSERS.get(text.charAt(0))];
  let depth = 0;
  for (let at = 1; closers && at < text.length; at += 1) {
    const [before, mark, after] = [text.charAt(at - 1), text.charAt(at), text.charAt(at + 1)];
    const opens = /[\s(]/.test(before) ? /\S/.test(after) : /[\p{sc=Latn}\d]/u.test(after);
    if (mark === opener && (opens || !closers.includes(mark)) && !/\p{L}/u.test(before)) depth += 1;
    else if (closers.includes(mark) && !(/['’]/.test(mark) && opens) && depth-- === 0) return at;
  }
  return undefined;
}

/** Such as `qoute:"…"`, `replace="…"`, or a quote that is never closed. */
function meansPassage(text: string): boolean {
  const [label = '', word = ''] = PASSAGE_LABEL.exec(text) ?? [];
  const isNear = (name: string): boolean => isOneSlipFrom(word.toLowerCase(), name);
  return CLOSERS.has(text.charAt(label.length)) && [...PASSAGE_PARTS, 'replace'].some(isNear);
}

/** Undefined if a section is named, and its name has no end. */
function takeSection(text: string): { section: string; rest: string } | undefined {
  const named = text.replace(SECTION, '');
  const opener = named.charAt(0);
  const closers = CLOSERS.get(opener);
  const spellings = closers
    ? [quotedBy(closers, opener), quotedBy(ANY_MARK, '')]
    : [/^(\S+)(?:\s|$)/];
  const [whole, section] = spellings.map((one) => one.exec(named)).find(Boolean) ?? [];
  if (!whole || section === undefined || section.length > MAX_SECTION_LENGTH) return undefined;
  return { section: section.trim(), rest: named.slice(whole.length).replace(/^[\s:：]+/, '') };
}

/** An apostrophe within a word closes nothing. */
function quotedBy(closers: string, opener: string): RegExp {
  const inWord = `['’](?=\\p{sc=Latn})`;
  return new RegExp(`^.((?:${inWord}|(?!${inWord})[^${opener}])*?)(?!${inWord})[${closers}]`, 'u');
}
