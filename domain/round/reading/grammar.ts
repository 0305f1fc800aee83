import { parseDeadlineArgument } from '../../calendar/deadline.js';
import { actionMarkers } from '../actions.js';
import type { Act, When } from '../acts.js';
import { DECISIONS, isBlock, ITEM_TYPES, RESOLUTIONS } from '../vocabulary.js';
import { DISSENTS } from './assent.js';
import { type Read, readFeedback } from './feedback.js';
import { goesOn } from './signature.js';
import { firstWord, joined, oneOf } from './spelling.js';

export interface Syntax {
  usage: string;
  /** `rest` is the rest of the line, and `below` the lines up to the next command. */
  read(rest: string, below: string): Read | undefined;
}

const HANDLE_FIRST = /^(@\w[\w-]*)(?:[:：,.]?\s+|[:：,.]?$)(.*)/s;
export const ITEM_FIRST = /^(?:to\s+)?(f\d+)(?:[:：,.]?\s+|[:：]|[,.]?$)(.*)/is;
const DATE_FIRST =
  /^(?:until:?\s+)?(\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?|PT?\d[\d.YMWDTHS]*(?<!\.))(?:[:：,.]?\s+|[:：,.]?$)(.*)/is;

export const COMMANDS = new Map<string, Syntax>(
  Object.entries<Syntax>({
    feedback: {
      usage: `/feedback TYPE [high|medium|low] [section:"HEADING"] [quote:"WORDS" [replacement:"WORDS"]] TEXT, or /feedback none. Types: ${ITEM_TYPES.join(', ')}`,
      read: readFeedback,
    },
    reply: withText('/reply F3 TEXT', (rest, below) => {
      const [, item, text = ''] = ITEM_FIRST.exec(rest) ?? [];
      return item
        ? { kind: 'reply', item: item.toUpperCase(), text: joined(text, below) }
        : undefined;
    }),
    signoff: {
      usage:
        '/signoff with approve, approve-note: TEXT, block: REASON, reject: REASON, abstain or withdraw',
      read: readSignoff,
    },
    resolve: withText('/resolve F3 incorporated|declined|deferred [REASON]', (rest, below) => {
      const [item, afterItem] = firstWord(rest);
      const [word, reason] = firstWord(afterItem);
      const status = oneOf(RESOLUTIONS, word);
      if (!status || !/^f\d+$/.test(item)) return undefined;
      return { kind: 'resolve', item: item.toUpperCase(), status, reason: joined(reason, below) };
    }),
    'close-feedback': oneLine('/close-feedback, alone on its line', (rest) =>
      rest ? undefined : { kind: 'close-feedback' },
    ),
    'request-signoff': withText('/request-signoff [REASON]', (rest, below) => ({
      kind: 'request-signoff',
      when: {},
      reason: joined(rest, below),
    })),
    'reopen-feedback': oneLine('/reopen-feedback [DAYS]', (rest) => ({
      kind: 'reopen-feedback',
      when: readWhen(rest),
    })),
    extend: oneLine('/extend with a number of days or a date', (rest) =>
      rest ? { kind: 'extend', when: readWhen(rest) } : undefined,
    ),
    accept: oneLine('/accept with the number of one proposal', (rest) => {
      const number = /^[#p]?(\d{1,6})$/i.exec(rest)?.[1];
      return number ? { kind: 'accept', proposal: Number(number) } : undefined;
    }),
    stakeholders: oneLine('/stakeholders add or remove, and then handles', (rest) => {
      const [verb, after] = firstWord(rest);
      const names = after.split(/[\s,]+/).filter(Boolean);
      // Without the @, any word of a sentence would be taken for someone's login.
      if (names.length === 0 || !names.every((name) => name.startsWith('@'))) return undefined;
      if (verb === 'add') return { kind: 'stakeholders', add: names, remove: [] };
      return verb === 'remove' ? { kind: 'stakeholders', add: [], remove: names } : undefined;
    }),
    delegate: oneLine('/delegate @NAME or /delegate none, alone on its line', (rest) => {
      if (/^none\.?$/i.test(rest)) return { kind: 'delegate' };
      const [, to, more] = HANDLE_FIRST.exec(rest) ?? [];
      return to && !more ? { kind: 'delegate', to } : undefined;
    }),
    overrule: withText('/overrule @NAME REASON', (rest, below) => {
      const [, login, reason = ''] = HANDLE_FIRST.exec(rest) ?? [];
      return login ? { kind: 'overrule', login, reason: joined(reason, below) } : undefined;
    }),
    cancel: oneLine('/cancel [REASON]', (rest) => ({ kind: 'cancel', reason: rest })),
    reject: withText('/reject REASON', (rest, below) => ({
      kind: 'reject',
      reason: joined(rest, below),
    })),
    postpone: withText(
      '/postpone DATE REASON, with a date such as 2030-01-31 or a duration such as P30D',
      (rest, below) => {
        const [, until, reason = ''] = DATE_FIRST.exec(rest) ?? [];
        return until ? { kind: 'postpone', until, reason: joined(reason, below) } : undefined;
      },
    ),
  }),
);

function oneLine(usage: string, read: (rest: string) => Act | undefined): Syntax {
  return {
    usage,
    read(rest, below) {
      const command = read(rest);
      return command && { command, spare: below };
    },
  };
}

function withText(usage: string, read: (rest: string, below: string) => Act | undefined): Syntax {
  return {
    usage,
    read(rest, below) {
      const command = read(rest, below);
      return command && { command };
    },
  };
}

function readSignoff(line: string, below: string): Read | undefined {
  const [word, rest] = firstWord(line);
  const decision = oneOf(DECISIONS, word.replace(/[.!]$/, ''));
  // "approve once the prices are fixed" is no approval.
  const isQualified = /[\p{L}\p{N}]/u.test(rest) || DISSENTS.test(rest) || goesOn(below);
  if (!decision) return undefined;
  if (decision === 'approve' && isQualified) {
    const advice =
      'More follows approve, which may be a condition, so nothing was counted. Write /signoff approve alone, or /signoff approve-note: TEXT.';
    return { command: { kind: 'mistake', advice }, spare: joined(`/signoff ${line}`, below) };
  }
  // An action counts only in a note.
  if (isBlock(decision) || decision === 'approve-note' || actionMarkers(below).length > 0) {
    return { command: { kind: 'vote', decision, note: joined(rest, below) } };
  }
  return { command: { kind: 'vote', decision, note: rest }, spare: below };
}

function readWhen(text: string): When {
  return text ? parseDeadlineArgument(text.slice(0, 64)) : {};
}
