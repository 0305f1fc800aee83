import { dueReminder } from './due.js';
import { pollOf, standingBallot } from './ballots.js';
import { dropReminders, notify } from './notices.js';
import { planProposals } from './proposals.js';
import { keepRemark } from './remarks.js';
import type { Rule } from './shapes.js';
import { type Origin, type Period, recordEvent, rosterOf, type RoundState } from './state.js';
import { freezeRule, tally } from './tally.js';
import { hasLogin, type Outcome } from './vocabulary.js';

/** No author stands for the clock, or for the rule. */
type Cause = { at: string; author?: string };

export function startFeedback(state: RoundState): void {
  state.stage = 'feedback';
  recordEvent(
    state,
    { at: state.openedAt, author: state.openedBy },
    `Opened, with feedback due ${state.period.shown}`,
  );
  state.pending.assignees = rosterOf(state);
  notify(state, { kind: 'opened' }, rosterOf(state));
}

export function closeFeedback(state: RoundState, cause: Cause): void {
  state.stage = 'synthesis';
  endFeedback(state, cause);
  recordEvent(state, cause, 'Closed feedback');
  notify(state, { kind: 'feedback_closed' }, [state.owner]);
  planProposals(state);
  state.pending.read = true;
  state.pending.readDocument = true;
}

export function startSignoff(
  state: RoundState,
  { period, rule, reason }: { period: Period; rule?: Rule; reason?: string },
  origin: Origin,
): void {
  if (state.stage === 'feedback') endFeedback(state, origin);
  state.stage = 'signoff';
  state.period = period;
  const askedRule = rule ?? state.rule;
  state.rule = freezeRule({ ...pollOf(state), rule: askedRule });
  state.signoff = {
    order: origin.order,
    reason: keepRemark(state, reason),
    expired: false,
    askedRule,
  };
  state.pending.sections = [];
  recordEvent(state, origin, `Requested sign-off${reason ? `: ${reason}` : ''}`);
  notify(state, { kind: 'signoff_requested' }, rosterOf(state));
}

export function reopenFeedback(state: RoundState, period: Period, origin: Origin): void {
  state.stage = 'feedback';
  state.feedbackClosedAt = undefined;
  if (state.signoff) {
    state.rule = state.signoff.askedRule ?? state.rule;
    state.endedSignoff = { from: state.signoff.order, until: origin.order };
  }
  state.signoff = undefined;
  state.earlierContents = [];
  state.pending.sections = [];
  for (const member of state.members) {
    const ballot = standingBallot(member);
    member.ballots = ballot?.decision === 'block' ? [ballot] : [];
  }
  setPeriod(state, period);
  recordEvent(state, origin, `Reopened feedback until ${period.shown}`);
  notify(state, { kind: 'reopened' }, rosterOf(state));
}

export function extend(state: RoundState, period: Period, origin: Origin): void {
  if (period.deadline === state.period.deadline) return;
  setPeriod(state, period);
  if (state.signoff) state.signoff.expired = false;
  recordEvent(state, origin, `Moved the deadline to ${period.shown}`);
  notify(state, { kind: 'extended' }, awaited(state));
}

export function close(state: RoundState, outcome: Outcome, cause: Cause, why?: string): void {
  state.closing = { outcome, at: cause.at };
  setPeriod(state, { ...state.period, reminders: [] });
  recordEvent(state, cause, `Closed as ${outcome}${why ? `: ${why}` : ''}`);
}

/** For when the record is stored. */
export function announceOutcome(state: RoundState, record: string): void {
  state.record = record;
  const everyone = rosterOf(state);
  if (!hasLogin(everyone, state.owner)) everyone.unshift(state.owner);
  notify(state, { kind: 'closed' }, everyone);
}

/** Those whom the current stage still waits for. */
export function awaited(state: RoundState): string[] {
  if (state.closing) return [];
  if (state.stage === 'signoff') return tally(pollOf(state)).missing;
  if (state.stage !== 'feedback') return [];
  return state.members.filter(({ responded }) => !responded).map(({ login }) => login);
}

/** The next instant at which the clock alone changes something. */
export function nextAlarm(state: RoundState): string | undefined {
  const running = state.stage === 'feedback' || state.signoff?.expired === false;
  if (state.closing || !running) return undefined;
  return state.period.reminders[0] ?? state.period.deadline;
}

export function remindIfDue(state: RoundState, nowMs: number): void {
  if (nextAlarm(state) === undefined) return;
  const { due, remaining } = dueReminder(state.period.reminders, state.period.deadline, nowMs);
  state.period.reminders = remaining;
  const late = awaited(state);
  if (due === undefined || late.length === 0) return;
  dropReminders(state);
  state.remindersSent += 1;
  notify(state, { kind: 'reminder' }, late);
}

/** `readUpToMs` is the time up to which every comment is known. */
export function passDeadlineIfDue(state: RoundState, readUpToMs: number): void {
  const { deadline } = state.period;
  if (nextAlarm(state) === undefined || readUpToMs < Date.parse(deadline)) return;
  if (!state.signoff) return closeFeedback(state, { at: deadline });
  state.signoff.expired = true;
  setPeriod(state, { ...state.period, reminders: [] });
  const { state: verdict, reason } = tally(pollOf(state));
  if (verdict === 'approved') return;
  recordEvent(state, { at: deadline }, 'The sign-off deadline passed without approval');
  notify(state, { kind: 'no_quorum', reason }, [state.owner]);
}

/** The decisions held meet the rule. They count once the issue and the document are read again. */
export function ruleIsMet(state: RoundState): boolean {
  return state.stage === 'signoff' && !state.closing && tally(pollOf(state)).state === 'approved';
}

function endFeedback(state: RoundState, { at }: Cause): void {
  state.feedbackClosedAt = [at, state.period.deadline].sort()[0];
  setPeriod(state, { ...state.period, reminders: [] });
}

function setPeriod(state: RoundState, period: Period): void {
  state.period = period;
  dropReminders(state);
}
