import type { EventOf } from '../events.js';
import { decidingSince, isOnPull, type RoundState } from '../state.js';
import { tally } from '../tally.js';
import { lookAtDocument } from './content.js';
import { addToHistory, type Draft } from './draft.js';
import { everyone, notify } from './notices.js';
import { close } from './outcome.js';
import { standingsOf } from './seats.js';
import { passDeadline, signOffByItself } from './stages.js';
import { isRunning, stopReminding } from './timing.js';

/** What the decisions held lead to, once the venue and the document have been read again. */
export function dueStep(round: RoundState): 'approved' | 'rejected' | 'final_period' | undefined {
  if (!decidingSince(round) || round.closing || round.decided || round.documentMissing)
    return undefined;
  const { state } = tally(standingsOf(round));
  if (state !== 'approved') return state === 'rejected' ? state : undefined;
  if (!round.settings.finalPeriod || round.finalPeriod?.isOver) return state;
  return round.finalPeriod ? undefined : 'final_period';
}

/** A deadline or a verdict takes effect only here, once all that was said before it is known. */
export function advance(round: Draft, { startedAt, asked }: EventOf<'caught_up'>): void {
  round.readings = { ...round.readings, answered: Math.max(round.readings.answered, asked) };
  round.unclearBlocks &&= round.unclearBlocks.filter(({ until }) => until > startedAt);
  if (round.finalPeriod && startedAt >= round.finalPeriod.end.at)
    round.finalPeriod = { ...round.finalPeriod, isOver: true };
  // News that came during the reading may be a block.
  if (asked === round.readings.asked && dueStep(round)) {
    const { hash } = round.content;
    lookAtDocument(round);
    const step = round.content.hash === hash ? dueStep(round) : undefined;
    if (step) signOffByItself(round, round.now);
    if (step === 'final_period') startFinalPeriod(round);
    else if (step && isOnPull(round)) announceVerdict(round, step);
    else if (step) return close(round, step, { at: round.now });
  }
  if (isRunning(round) && startedAt >= round.period.deadline) passDeadline(round);
}

function announceVerdict(round: Draft, verdict: 'approved' | 'rejected'): void {
  round.decided = verdict;
  stopReminding(round);
  addToHistory(round, { at: round.now }, { kind: 'verdict_reached', verdict });
  const { reason } = tally(standingsOf(round));
  notify(round, { kind: 'verdict', verdict, reason }, [round.owner.login]);
}

export function dropVerdictIfBroken(round: Draft): void {
  if (!round.decided) return;
  if (round.documentMissing || tally(standingsOf(round)).state !== round.decided)
    round.decided = undefined;
}

function startFinalPeriod(round: Draft): void {
  const { since, end } = round.ask({ kind: 'final_period' });
  round.finalPeriod = { since, end, hash: round.content.hash };
  round.effects.push({ kind: 'drop_reminders' });
  addToHistory(round, { at: round.now }, { kind: 'final_period_started', due: end.shown });
  notify(round, { kind: 'final_period', endsAt: end.shown }, everyone(round));
}

/** It starts afresh once the rule is met again. */
export function stopFinalPeriodIfBroken(round: Draft): void {
  const why = round.finalPeriod && !round.closing && whyBroken(round);
  if (!why) return;
  round.finalPeriod = undefined;
  addToHistory(round, { at: round.now }, { kind: 'final_period_stopped', reason: why });
  notify(round, { kind: 'final_period_stopped', why }, everyone(round));
}

function whyBroken(round: RoundState): string | undefined {
  if (round.stage !== 'signoff') return 'Feedback was reopened.';
  if (round.documentMissing)
    return isOnPull(round) ? round.warnings.document : 'The document cannot be read.';
  if (round.content.hash !== round.finalPeriod?.hash) return 'The document has changed.';
  // A comment that only may be a block delays the end, and undoes nothing.
  const { state, reason } = tally({ ...standingsOf(round), unclear_blocks: [] });
  return state === 'approved' ? undefined : reason;
}
