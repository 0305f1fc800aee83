import { parseDeadlineArgument } from '../calendar/deadline.js';
import { actionMarkers } from './actions.js';
import type { Act, Command, When } from './acts.js';
import { commandLines } from './command-lines.js';
import { DECISIONS, ITEM_TYPES, PRIORITIES, RESOLUTIONS } from './vocabulary.js';

interface Syntax {
  usage: string;
  /** `rest` is the rest of the line, and `below` the lines up to the next command. */
  read(rest: string, below: string): Act | undefined;
}

const MAX_SECTION_LENGTH = 200;
const MAX_COMMANDS = 200;
const SECTION = /^section:\s*(?:"([^"]*)"|“([^”]*)”|'([^']*)'|([^\s"“']+))\s*/i;

/** Words that people try when they mean a decision. */
const MEANT_AS_SIGNOFF = ['approve', 'approved', 'approve-note', 'block', 'abstain', 'withdraw'];

const COMMANDS = new Map<string, Syntax>(
  Object.entries<Syntax>({
    feedback: {
      usage: `/feedback TYPE [high|medium|low] [section:"HEADING"] TEXT, or /feedback none. Types: ${ITEM_TYPES.join(', ')}`,
      read: readFeedback,
    },
    signoff: {
      usage: '/signoff with approve, approve-note: TEXT, block: REASON, abstain or withdraw',
      read: readSignoff,
    },
    resolve: {
      usage: '/resolve F3 incorporated|declined|deferred [REASON]',
      read(rest, below) {
        const [item, afterItem] = firstWord(rest);
        const [word, reason] = firstWord(afterItem);
        const status = oneOf(RESOLUTIONS, word);
        if (!status || !/^f\d+$/.test(item)) return undefined;
        return { kind: 'resolve', item: item.toUpperCase(), status, reason: joined(reason, below) };
      },
    },
    'close-feedback': {
      usage: '/close-feedback, alone on its line',
      read: (rest) => (rest ? undefined : { kind: 'close-feedback' }),
    },
    'request-signoff': {
      usage: '/request-signoff [REASON]',
      read: (rest, below) => ({ kind: 'request-signoff', when: {}, reason: joined(rest, below) }),
    },
    'reopen-feedback': {
      usage: '/reopen-feedback [DAYS]',
      read: (rest) => ({ kind: 'reopen-feedback', when: readWhen(rest) }),
    },
    extend: {
      usage: '/extend with a number of days or a date',
      read: (rest) => (rest ? { kind: 'extend', when: readWhen(rest) } : undefined),
    },
    accept: {
      usage: '/accept with the number of one proposal',
      read(rest) {
        const number = /^[#p]?(\d{1,6})$/i.exec(rest)?.[1];
        return number ? { kind: 'accept', proposal: Number(number) } : undefined;
      },
    },
    stakeholders: {
      usage: '/stakeholders add or remove, and then handles',
      read(rest) {
        const [verb, after] = firstWord(rest);
        const names = after.split(/[\s,]+/).filter(Boolean);
        // Without the @, any word of a sentence would be taken for someone's login.
        if (names.length === 0 || !names.every((name) => name.startsWith('@'))) return undefined;
        if (verb === 'add') return { kind: 'stakeholders', add: names, remove: [] };
        return verb === 'remove' ? { kind: 'stakeholders', add: [], remove: names } : undefined;
      },
    },
    cancel: {
      usage: '/cancel [REASON]',
      read: (rest) => ({ kind: 'cancel', reason: rest }),
    },
  }),
);

/** A comment's commands, in order. Of several decisions, only the last is given. */
export function parseCommands(body: string): Command[] {
  const lines = body.split(/\r\n?|\n/);
  const found = commandLines(lines).flatMap((index) => {
    const [name, rest] = firstWord((lines[index] ?? '').trim().slice(1));
    const syntax = COMMANDS.get(name) ?? COMMANDS.get(meantCommand(name) ?? '');
    return syntax ? [{ index, rest, syntax, mistyped: !COMMANDS.has(name) }] : [];
  });
  if (found.length > MAX_COMMANDS) {
    return [{ kind: 'mistake', advice: `A comment holds ${MAX_COMMANDS} commands at most.` }];
  }
  const commands = found.map(({ index, rest, syntax, mistyped }, place): Command => {
    const below = lines.slice(index + 1, found[place + 1]?.index).join('\n');
    const act = mistyped ? undefined : syntax.read(rest, below);
    return act ?? { kind: 'mistake', advice: `That is not a command. Write ${syntax.usage}.` };
  });
  const lastVote = commands.findLast(({ kind }) => kind === 'vote');
  return commands.filter((command) => command.kind !== 'vote' || command === lastVote);
}

function readFeedback(line: string, below: string): Act | undefined {
  const [word, afterType] = firstWord(line);
  const type = oneOf([...ITEM_TYPES, 'none'], word);
  if (!type) return undefined;
  const [leading, afterPriority] = takePriority(afterType);
  const named = SECTION.exec(afterPriority);
  const section = named?.slice(1).find((spelling) => spelling !== undefined);
  if (!named && /^section:/i.test(afterPriority)) return undefined;
  if (section && section.length > MAX_SECTION_LENGTH) return undefined;
  const afterSection = afterPriority.slice(named?.[0].length ?? 0);
  const [priority, text] = leading ? [leading, afterSection] : takePriority(afterSection);
  return { kind: 'feedback', type, priority, section, text: joined(text, below) };
}

/** "High latency…" starts a sentence: a priority is in lower case, or has no text after it. */
function takePriority(text: string): [(typeof PRIORITIES)[number] | undefined, string] {
  const [word, rest] = firstWord(text);
  const priority = oneOf(PRIORITIES, word);
  const startsSentence = /^[A-Z][a-z]/.test(text) && rest !== '' && !SECTION.test(rest);
  return priority && !startsSentence ? [priority, rest] : [undefined, text];
}

function readSignoff(line: string, below: string): Act | undefined {
  const [word, rest] = firstWord(line);
  const decision = oneOf(DECISIONS, word.replace(/[.!]$/, ''));
  if (!decision) return undefined;
  if (decision === 'block' || decision === 'approve-note') {
    return { kind: 'vote', decision, note: joined(rest, below) };
  }
  // "approve once the prices are fixed" is no approval.
  if (decision === 'approve' && /[\p{L}\p{N}?]/u.test(rest)) return undefined;
  // What stands below is mostly a signature, but an action there must not be lost.
  const hasAction = actionMarkers(below).length > 0;
  return { kind: 'vote', decision, note: hasAction ? joined(rest, below) : rest };
}

function readWhen(text: string): When {
  return text ? parseDeadlineArgument(text.slice(0, 64)) : {};
}

/** The first word in lower case, without a colon after it, and what follows. */
function firstWord(text: string): [string, string] {
  const [head = '', word = ''] = /^([^\s:]*)\s*:?\s*/.exec(text) ?? [];
  return [word.toLowerCase(), text.slice(head.length)];
}

function joined(rest: string, below: string): string {
  return `${rest}\n${below}`.trim();
}

function oneOf<const Word extends string>(words: readonly Word[], word: string): Word | undefined {
  return words.find((candidate) => candidate === word);
}

/** Other tools' commands and paths also start with a slash, so only a near miss is a mistake. */
function meantCommand(typed: string): string | undefined {
  if (MEANT_AS_SIGNOFF.includes(typed)) return 'signoff';
  const letters = typed.replace(/[-_]/g, '');
  return [...COMMANDS.keys()].find((name) => isOneSlipFrom(letters, name.replace('-', '')));
}

/** Equal, or but for one letter that is added, missing, wrong or swapped with the next. */
function isOneSlipFrom(typed: string, name: string): boolean {
  let same = 0;
  while (same < name.length && typed[same] === name[same]) same += 1;
  const [a, b] = [typed.slice(same), name.slice(same)];
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || swapped === b;
}
