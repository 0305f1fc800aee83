import type { Command } from '../acts.js';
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
const ANY_MARK = [...CLOSERS].flat().join('');
const MISTYPED = `The first word after \`/feedback\` is not a type, so this counts only as a comment. To give it a type, post it again with one of these: ${ITEM_TYPES.join(', ')}.`;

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
  const named = takeSection(afterPriority);
  if (!named) return undefined;
  const { section, rest } = named;
  const [priority, text] = leading || !type ? [leading, rest] : takePriority(rest);
  const feedback = { type: type ?? 'comment', priority, section, text: joined(text, below) };
  const hint = !type && (meansType(line) || meansType(rest)) ? MISTYPED : undefined;
  return { command: { kind: 'feedback', ...feedback }, hint };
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
  const startsSentence = /^[A-Z][a-z]/.test(text) && rest !== '' && !SECTION.test(rest);
  return priority && !startsSentence ? [priority, rest] : [undefined, text];
}

/** Undefined if a section is named, and its name has no end. */
function takeSection(text: string): { section?: string; rest: string } | undefined {
  const label = SECTION.exec(text)?.[0];
  if (!label) return { rest: text };
  const named = text.slice(label.length);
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
