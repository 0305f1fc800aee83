import { conflict, PlenumError, unprocessable } from '../../../domain/errors.js';
import { type Act, type ActOf, checkAct, voterOf } from './acts.js';
import { castBallot, lapseBallots } from './ballots.js';
import { markResponded } from './items.js';
import { replyTo } from './notices.js';
import { shorten } from './shorten.js';
import { compareOrder, memberNamed, type Origin, type RoundState, secondOf } from './state.js';

type Command = Act | { kind: 'mistake'; advice: string };

export interface RoundComment {
  id: number;
  author: string;
  agent: boolean;
  at: string;
  /** Edited or deleted. Anyone with write access can do either, so its words may not be the author's. */
  altered: boolean;
  commands: Command[];
  /** Of a comment without commands. */
  text: string;
}

/** Ids above the floor that are remembered one by one, since a listing can lag behind. */
const RECENT_IDS = 200;
const MAX_REPLY_BYTES = 1000;

export function isHandled({ floor, ids }: RoundState['comments'], id: number): boolean {
  return id <= floor || ids.includes(id);
}

/** For when every comment of a complete listing is handled. */
export function raiseCommentFloor({ comments }: RoundState, lastListed: number): void {
  const listed = comments.ids.filter((id) => id <= lastListed).sort((a, b) => a - b);
  comments.floor = listed.at(-RECENT_IDS) ?? comments.floor;
  comments.ids = comments.ids.filter((id) => id > comments.floor);
}

export function compareComments(a: RoundComment, b: RoundComment): number {
  return compareOrder(originOf(a).order, originOf(b).order) || +a.altered - +b.altered;
}

/**
 * Takes one delivery of a comment, which may be a repeat, an edit or a deletion. `perform` checks
 * and carries out one act. Whatever is refused gets one reply for the whole comment.
 */
export async function receiveComment(
  state: RoundState,
  comment: RoundComment,
  now: string,
  perform: (act: Act, origin: Origin) => Promise<void> | void,
  unfinished: { comment?: RoundComment },
): Promise<void> {
  if (state.closing) return;
  const origin = originOf(comment);
  if (isHandled(state.comments, comment.id)) return reconsider(state, comment, now);

  const refusals = new Set<string>();
  const commands = commandsOf(state, comment);
  for (const [index, command] of commands.entries()) {
    unfinished.comment = { ...comment, commands: commands.slice(index) };
    try {
      if (command.kind === 'mistake') throw unprocessable('not_a_command', command.advice);
      // Someone whose item finds no room has still responded.
      if (command.kind === 'feedback' && command.text) markResponded(state, origin);
      if (comment.altered) checkAltered(state, command, origin);
      await perform(command, origin);
    } catch (error) {
      if (!(error instanceof PlenumError)) throw error;
      refusals.add(error.message);
    }
  }
  unfinished.comment = undefined;
  state.comments.ids.push(comment.id);
  state.lastCommentSecond = Math.max(secondOf(comment.at), state.lastCommentSecond ?? 0);
  // Two bots that answer each other never stop.
  if (refusals.size === 0 || comment.agent) return;
  replyTo(state, comment, shorten([...refusals].join(' '), MAX_REPLY_BYTES));
}

function originOf({ id, author, agent, at }: RoundComment): Origin {
  return { author, agent, at, order: [secondOf(at), id, 0], comment: id };
}

function commandsOf(state: RoundState, { commands, text, author, agent }: RoundComment): Command[] {
  if (commands.length > 0) return commands;
  if (agent || !memberNamed(state, author)) return [];
  return [{ kind: 'feedback', type: text ? 'comment' : 'none', text }];
}

/** Altered words can add feedback or a block, and nothing that takes the author's authority. */
function checkAltered(state: RoundState, act: Act, origin: Origin): void {
  if (act.kind === 'feedback' || (act.kind === 'vote' && act.decision === 'block')) return;
  if (act.kind === 'vote') castAltered(state, act, origin);
  throw conflict(
    'comment_edited',
    'This comment was edited or deleted, so its command does not count. Post it in a new comment.',
  );
}

function reconsider(state: RoundState, comment: RoundComment, now: string): void {
  const vote = comment.commands.find((command) => command.kind === 'vote');
  lapseBallots(state, comment.id, now, comment.altered ? undefined : vote?.decision);
  if (vote) castAltered(state, vote, originOf(comment));
}

/** Held as lapsed, so that the tally is the same whichever version of the comment came first. */
function castAltered(state: RoundState, vote: ActOf<'vote'>, origin: Origin): void {
  if (!state.signoff || compareOrder(origin.order, state.signoff.order) < 0) return;
  try {
    checkAct(state, vote, origin);
    castBallot(state, voterOf(state, origin), vote, { ...origin, lapsed: true });
  } catch (error) {
    if (!(error instanceof PlenumError)) throw error;
  }
}
