import type { Command } from './acts.js';
import type { RoundComment } from './events.js';
import { assentIn } from './reading/assent.js';
import { declaresItselfAutomatic, isAbsenceNotice } from './reading/automatic.js';
import type { Read } from './reading/feedback.js';
import { COMMANDS } from './reading/grammar.js';
import { readReply } from './reading/mail.js';
import { type Attempt, attemptIn, HINTS, nearMissAt } from './reading/near-misses.js';
import { aboveSignature } from './reading/signature.js';
import { ownSlashes, type Slash } from './reading/slashes.js';
import { joined } from './reading/spelling.js';
import { isBlock } from './vocabulary.js';

/** All that a comment's body says. */
export type Said = Pick<
  RoundComment,
  'commands' | 'text' | 'hint' | 'meantBlock' | 'assent' | 'automatic'
>;

type Miss = Attempt & { hint: string };
type Taken = Read & { meansBlock?: boolean };

const MAX_COMMANDS = 200;

/** A comment's commands, in order. Of several decisions, only the last is given. */
export function parseCommands(body: string): Command[] {
  return readBody(body).commands;
}

export function readBody(body: string): Said {
  const { own, doubtful } = readReply(body);
  const words = aboveSignature([...own, ...doubtful].filter((line) => !/^\s*>/.test(line))).join(
    '\n',
  );
  const slashes = ownSlashes(own);
  const { lead, taken } = takeCommands(own, slashes);
  const whole = joined(own, doubtful);
  if (declaresItselfAutomatic(words)) {
    if (taken.length === 0) return { commands: [], text: whole, automatic: true };
    // A bounce can repeat someone else's command, and a person can paste a bounce.
    return { commands: [], text: whole, ...adviceOn(doubtfulIn([...own, ...doubtful]), []) };
  }

  const misses = [...nearMissesIn(own, slashes), ...doubtfulIn(doubtful)];
  const advice = adviceOn(misses, taken);
  if (taken.length === 0) {
    const isAutomatic = misses.length === 0 && isAbsenceNotice(words);
    const assent = advice.meantBlock ? undefined : assentIn(words);
    const kind = assent ? { assent } : isAutomatic && { automatic: true };
    return { commands: [], text: whole, ...advice, ...kind };
  }
  const lastVote = taken.findLast(({ command }) => command.kind === 'vote');
  const isReplaced = (one: Read): boolean => one.command.kind === 'vote' && one !== lastVote;
  const spare = taken.map((one) => joined(isReplaced(one) ? noteOf(one) : '', one.spare ?? ''));
  return {
    commands: taken.filter((one) => !isReplaced(one)).map(({ command }) => command),
    text: [lead, ...spare, joined(doubtful)].filter(Boolean).join('\n\n'),
    ...advice,
  };
}

/** `lead` is what stands above the first command. */
function takeCommands(lines: string[], slashes: Slash[]): { lead: string; taken: Taken[] } {
  const found = slashes.flatMap(({ line, column, place }) => {
    if (place !== 'line_start') return [];
    const attempt = attemptIn((lines[line] ?? '').slice(column + 1), lines[line + 1]);
    return attempt ? [{ ...attempt, line }] : [];
  });
  if (found.length > MAX_COMMANDS) {
    const advice = `A comment holds ${MAX_COMMANDS} commands at most.`;
    const meansBlock = found.some((attempt) => attempt.meansBlock);
    return { lead: joined(lines), taken: [{ command: { kind: 'mistake', advice }, meansBlock }] };
  }
  const taken = found.map(({ line, name, rest, isMistyped, meansBlock }, place): Taken => {
    const below = lines.slice(line + 1, found[place + 1]?.line).join('\n');
    const syntax = COMMANDS.get(name);
    const read = isMistyped ? undefined : syntax?.read(rest, below);
    if (read) return read;
    const advice = `That is not a command. Write ${syntax?.usage}.`;
    const spare = joined(lines[line] ?? '', below);
    return { command: { kind: 'mistake', advice }, spare, meansBlock };
  });
  return { lead: joined(lines.slice(0, found[0]?.line)), taken };
}

function nearMissesIn(lines: string[], slashes: Slash[]): Miss[] {
  return slashes.flatMap((slash) => {
    if (slash.place === 'line_start') return [];
    const attempt = nearMissAt(lines, slash);
    return attempt ? [{ ...attempt, hint: HINTS[slash.place] }] : [];
  });
}

function doubtfulIn(lines: string[]): Miss[] {
  return ownSlashes(lines).flatMap((slash) => {
    const attempt = nearMissAt(lines, slash);
    return attempt ? [{ ...attempt, hint: HINTS.doubtful }] : [];
  });
}

function adviceOn(misses: Miss[], taken: Taken[]): Pick<Said, 'hint' | 'meantBlock'> {
  const vote = taken.map(({ command }) => command).findLast((one) => one.kind === 'vote');
  const hasBlock = isBlock(vote?.decision) && Boolean(vote?.note);
  const missedBlock = hasBlock ? undefined : misses.find(({ meansBlock }) => meansBlock);
  // Someone who has decided, and writes of another decision, has missed nothing.
  const miss = missedBlock ?? misses.find(({ name }) => !vote || name !== 'signoff');
  const hints = new Set([miss?.hint, ...taken.map(({ hint }) => hint)].filter(Boolean));
  const meantBlock = !hasBlock && [...misses, ...taken].some(({ meansBlock }) => meansBlock);
  return {
    ...(hints.size > 0 && { hint: [...hints].join(' ') }),
    ...(meantBlock && { meantBlock }),
  };
}

function noteOf({ command }: Read): string {
  return (command.kind === 'vote' && command.note) || '';
}
