import { conflict, refusalOf, unprocessable } from '../../errors.js';
import { fitBytes } from '../../words.js';
import type { Act, ActOf, Command } from '../acts.js';
import type { RoundComment } from '../events.js';
import { compareOrder } from '../order.js';
import { memberOf } from '../state.js';
import { castBallot, lapseBallots } from './ballots.js';
import { checkAct, voterOf } from './checks.js';
import type { Draft } from './draft.js';
import { markResponded } from './items.js';
import { replyTo } from './notices.js';
import { perform } from './perform.js';
import { hasReceipt, keepReceipt } from './receipts.js';

const MAX_REPLY_BYTES = 1000;

/** Takes a comment, or a repeat or an edit of one. All that is refused in it gets one reply. */
export function takeComment(round: Draft, said: RoundComment): void {
  const receipt = `comment:${said.comment}`;
  if (said.known || hasReceipt(round, receipt)) return reconsider(round, said);

  const refusals = new Set<string>();
  for (const command of commandsOf(round, said)) {
    const refusal = refusalOf(() => {
      if (command.kind === 'mistake') throw unprocessable('not_a_command', command.advice);
      // Someone whose item finds no room has still responded.
      if (command.kind === 'feedback' && command.text) markResponded(round, said);
      if (said.altered) checkAltered(round, command, said);
      perform(round, command, said);
    });
    if (refusal) refusals.add(refusal.message);
  }
  keepReceipt(round, receipt, said);
  // Two bots that answer each other never stop.
  if (refusals.size === 0 || said.by.agent) return;
  replyTo(round, said.comment, said.by.login, fitBytes([...refusals].join(' '), MAX_REPLY_BYTES));
}

/** A stakeholder's comment without a command is feedback. */
function commandsOf(round: Draft, { commands, text, by }: RoundComment): Command[] {
  if (commands.length > 0 || by.agent || !memberOf(round, by)) return commands;
  return [{ kind: 'feedback', type: text ? 'comment' : 'none', text }];
}

/** Altered words can add feedback or a block, and nothing that takes the author's authority. */
function checkAltered(round: Draft, act: Act, said: RoundComment): void {
  if (act.kind === 'feedback' || (act.kind === 'vote' && act.decision === 'block')) return;
  if (act.kind === 'vote') castAltered(round, act, said);
  throw conflict(
    'comment_edited',
    'This comment was edited or deleted, so its command does not count. Post it in a new comment.',
  );
}

/** Of a comment that was taken before, only its decision can still change. */
function reconsider(round: Draft, said: RoundComment): void {
  const vote = said.commands.find((command) => command.kind === 'vote');
  lapseBallots(round, said.comment, said.altered ? undefined : vote?.decision);
  if (vote) castAltered(round, vote, said);
}

/** Held as lapsed, so that the tally is the same whichever version of the comment came first. */
function castAltered(round: Draft, vote: ActOf<'vote'>, said: RoundComment): void {
  if (!round.signoff || compareOrder(said.order, round.signoff.order) < 0) return;
  if (refusalOf(() => checkAct(round, vote, said))) return;
  castBallot(round, voterOf(round, said), vote, { ...said, lapsed: true });
}
