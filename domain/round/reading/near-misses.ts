import { DECISIONS } from '../vocabulary.js';
import { meansType } from './feedback.js';
import { COMMANDS, ITEM_FIRST } from './grammar.js';
import type { Slash } from './slashes.js';
import { firstWord, isOneSlipFrom } from './spelling.js';

/** What was typed after a slash, and the command that it stands for. */
export interface Attempt {
  name: string;
  isMistyped: boolean;
  /** A decision without `/signoff`, which prose may also use as a path. */
  isBare: boolean;
  rest: string;
  meansBlock: boolean;
}

/** An attempt that does not count. */
export type Miss = Attempt & { hint: string };

/** Words that people try when they mean a decision. */
const MEANT_AS_SIGNOFF =
  /^(?:approved?|approve-note|block(?:ed|ing)?|rejected|veto|object|nack|hold|concern|request-changes|abstain|withdraw)[.,!]?$/;
const AGAINST =
  /^(?:block|reject|veto|object|oppos|disapprov|declin|den[yi]|(?:no|nack|hold|concern|changes?)$)/;
/** How prose speaks of a route or a folder. */
const BEFORE_PATH =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE)|\b(?:[Tt]he|an?|at|in|on|under|from))\W{1,3}$/;
const AFTER_PATH = /^(?:endpoint|route|page|path|folder|directory|url|api|handler|command)s?\b/i;
const CONTEXT_LENGTH = 200;

const HINTS: Record<Slash['place'] | 'doubtful', string> = {
  line_start:
    '`/reject` and `/postpone` count only as the first words of a comment, so one here was not counted. If you meant it, post it at the start of a new comment.',
  in_line:
    'A command counts only at the very start of a line, with no words, bullet or formatting before it, so one here was not counted. If you meant it, post it at the start of a new comment.',
  code: 'A command in backticks or indented as code was not counted. If you meant it, post it as plain text at the start of a new comment.',
  under_quote:
    'A command directly under a quote is part of that quote, so it was not counted. If you meant it, post it at the start of a new comment.',
  doubtful:
    'A command stands in what looks like a signature or an earlier e-mail, so it was not counted. If it is yours, post it at the start of a new comment.',
};

/** Other tools' commands and paths also start with a slash, and give nothing. */
export function attemptIn(afterSlash: string, below = ''): Attempt | undefined {
  const [typed, rest] = firstWord(afterSlash.trim().replace(/^sign off\b/i, 'sign-off'));
  const name = COMMANDS.has(typed) ? typed : meantCommand(typed);
  // Another tool's `/hold cancel` lifts a hold.
  if (!name || (typed === 'hold' && /^cancel\b/i.test(rest))) return undefined;
  // `/replay` and `/repl` are words of their own, unless an item follows.
  if (name === 'reply' && typed !== name && !ITEM_FIRST.test(rest)) return undefined;
  const isBare = name === 'reject' || MEANT_AS_SIGNOFF.test(typed);
  const words = `${isBare ? typed : ''} ${rest || below}`;
  const meansBlock = name === 'reject' || (name === 'signoff' && isAgainst(words));
  return { name, isMistyped: name !== typed, isBare, rest, meansBlock };
}

/** The commands at slashes that do not count, except those that read as a path. */
export function missesAt(lines: readonly string[], slashes: Slash[], why?: 'doubtful'): Miss[] {
  return slashes.flatMap(({ line, column, place }) => {
    const text = lines[line] ?? '';
    const before = text.slice(Math.max(0, column - CONTEXT_LENGTH), column);
    const after = text.slice(column + 1, column + CONTEXT_LENGTH).replace(/[`*_]+|<\/\w+>/g, '');
    const attempt = attemptIn(after.replace(/^([\w-]+)[.,;!?)"”']+(?=\s|$)/, '$1'));
    const opensLine = !/\p{L}/u.test(before.replace(/<\w+>|\[x\]/g, ''));
    // In mid-sentence, a bare word is a route if it is code or is joined to the word before.
    const isOwnWord = attempt?.meansBlock && place !== 'code' && /\s[*_]*$/.test(before);
    if (!attempt || (attempt.isBare && !opensLine && !isOwnWord)) return [];
    if (!isMeant(attempt, before)) return [];
    return [{ ...attempt, hint: HINTS[why ?? place] }];
  });
}

function isMeant({ name, rest, isMistyped }: Attempt, before: string): boolean {
  const [word] = firstWord(rest);
  if (name === 'signoff' && DECISIONS.some((one) => isOneSlipFrom(word, one))) return true;
  if (name === 'reply') return ITEM_FIRST.test(rest);
  if (name === 'feedback') return meansType(rest) || /^none\b/.test(word);
  return !BEFORE_PATH.test(before) && !AFTER_PATH.test(rest) && (!isMistyped || name === 'signoff');
}

function meantCommand(typed: string): string | undefined {
  if (MEANT_AS_SIGNOFF.test(typed)) return 'signoff';
  if (/[/+=]|\.\w/.test(typed)) return undefined;
  // Another first letter mostly gives another word, as in /eject and /relegate.
  const mayBe = (name: string): boolean => name === 'signoff' || name[0] === typed[0];
  return [...COMMANDS.keys()].find((name) => mayBe(name) && isOneSlipFrom(typed, name));
}

/** "blocked", "blok" and "I block this" are against; "approve, nothing blocks it" is not. */
function isAgainst(text: string): boolean {
  const words =
    text
      .slice(0, CONTEXT_LENGTH)
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  const telling = words
    .slice(0, 3)
    .find((word) => AGAINST.test(word) || DECISIONS.some((one) => isOneSlipFrom(word, one)));
  if (telling === undefined) return false;
  return AGAINST.test(telling) || ['block', 'reject'].some((one) => isOneSlipFrom(telling, one));
}
