import type { Command } from './acts.js';
import type { RoundComment } from './events.js';
import { assentIn } from './reading/assent.js';
import { declaresItselfAutomatic, isAbsenceNotice } from './reading/automatic.js';
import type { Read } from './reading/feedback.js';
import { COMMANDS } from './reading/grammar.js';
import { readReply } from './reading/mail.js';
import { attemptIn, type Miss, missesAt } from './reading/near-misses.js';
import { aboveSignature } from './reading/signature.js';
import { ownSlashes, type Slash } from './reading/slashes.js';
import { joined } from './reading/spelling.js';
import { isBlock } from './vocabulary.js';

/** All that a comment's body says. */
export type Said = Pick<
  RoundComment,
  'commands' | 'text' | 'hint' | 'meantBlock' | 'assent' | 'automatic'
>;

/** `source` is the command as it was typed, with the lines below it. */
type Taken = Read & { source: string; meansBlock: boolean };

const MAX_COMMANDS = 200;
const TWO_DECISIONS =
  'This comment seems to hold both a block and another decision, so no decision was counted. Post the one that you mean in a new comment.';

/** A comment's commands, in order. Of several decisions, at most the last is given. */
export function parseCommands(body: string): Command[] {
  return readBody(body).commands;
}

export function readBody(body: string): Said {
  const { own, doubtful } = readReply(body);
  const words = aboveSignature([...own, ...doubtful].filter((line) => !/^\s*>/.test(line))).join(
    '\n',
  );
  const slashes = ownSlashes(own);
  const { lead, taken, passed } = takeCommands(own, slashes);
  const whole = joined(own, doubtful);
  const misses = [
    ...missesAt(own, passed),
    ...missesAt(doubtful, ownSlashes(doubtful), 'doubtful'),
  ];
  if (declaresItselfAutomatic(words)) {
    if (taken.length === 0) return { commands: [], text: whole, automatic: true };
    // A bounce can repeat someone else's command, and a person can paste a bounce.
    return { commands: [], text: whole, ...adviceOn(missesAt(own, slashes, 'doubtful'), []) };
  }

  const advice = adviceOn(misses, taken);
  if (taken.length === 0) {
    const isAutomatic = misses.length === 0 && isAbsenceNotice(words);
    const assent = advice.meantBlock ? undefined : assentIn(words);
    const kind = assent ? { assent } : isAutomatic && { automatic: true };
    return { commands: [], text: whole, ...advice, ...kind };
  }
  const lastVote = taken.findLast(({ command }) => command.kind === 'vote');
  const isTorn = advice.meantBlock && lastVote !== undefined;
  const counts = (one: Taken): boolean =>
    one.command.kind !== 'vote' || (one === lastVote && !isTorn);
  const spare = taken.map((one) => joined(counts(one) ? (one.spare ?? '') : one.source));
  return {
    commands: taken.filter(counts).map(({ command }) => command),
    text: [lead, ...spare, joined(doubtful)].filter(Boolean).join('\n\n'),
    ...advice,
    ...(isTorn && { hint: TWO_DECISIONS }),
  };
}

/** `lead` is what stands above the first command, and `passed` the slashes that give none. */
function takeCommands(
  lines: string[],
  slashes: Slash[],
): { lead: string; taken: Taken[]; passed: Slash[] } {
  const opening = lines.findIndex((line) => !/^\s*(?:>|$)/.test(line));
  const passed: Slash[] = [];
  const found = slashes.flatMap((slash) => {
    const { line, column, place } = slash;
    const attempt =
      place === 'line_start' && attemptIn((lines[line] ?? '').slice(column + 1), lines[line + 1]);
    // A line in a list of routes must not close the round.
    const isLate = attempt && line > opening && ['reject', 'postpone'].includes(attempt.name);
    if (attempt && !isLate) return [{ ...attempt, line }];
    passed.push(slash);
    return [];
  });
  if (found.length > MAX_COMMANDS) {
    const advice = `A comment holds ${MAX_COMMANDS} commands at most.`;
    const meansBlock = found.some((attempt) => attempt.meansBlock);
    const taken: Taken[] = [{ command: { kind: 'mistake', advice }, source: '', meansBlock }];
    return { lead: joined(lines), taken, passed };
  }
  const taken = found.map(({ line, name, rest, isMistyped, meansBlock }, place): Taken => {
    const below = lines.slice(line + 1, found[place + 1]?.line).join('\n');
    const source = joined(lines[line] ?? '', below);
    const syntax = COMMANDS.get(name);
    const read = isMistyped ? undefined : syntax?.read(rest, below);
    if (read) return { ...read, source, meansBlock };
    const advice = `That is not a command. Write ${syntax?.usage}.`;
    return { command: { kind: 'mistake', advice }, spare: source, source, meansBlock };
  });
  return { lead: joined(lines.slice(0, found[0]?.line)), taken, passed };
}

function adviceOn(misses: Miss[], taken: Taken[]): Pick<Said, 'hint' | 'meantBlock'> {
  const vote = taken.map(({ command }) => command).findLast((one) => one.kind === 'vote');
  const hasBlock = isBlock(vote?.decision);
  const missedBlock = hasBlock ? undefined : misses.find(({ meansBlock }) => meansBlock);
  // Someone who has decided, and writes of another decision, has missed nothing.
  const miss = missedBlock ?? misses.find(({ name }) => !vote || name !== 'signoff');
  const hints = new Set([miss?.hint, ...taken.map(({ hint }) => hint)].filter(Boolean));
  const meant = [...misses.filter(({ isBare }) => !isBare || !vote), ...taken];
  const meantBlock = !hasBlock && meant.some(({ meansBlock }) => meansBlock);
  return {
    ...(hints.size > 0 && { hint: [...hints].join(' ') }),
    ...(meantBlock && { meantBlock }),
  };
}
