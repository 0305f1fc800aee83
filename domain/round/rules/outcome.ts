import type { EventOf } from '../events.js';
import type { Moment } from '../state.js';
import type { Outcome } from '../vocabulary.js';
import { addToHistory, type Cause, type Draft, keepRemark } from './draft.js';
import { everyone, notify } from './notices.js';
import { stopReminding } from './timing.js';

export function close(
  round: Draft,
  outcome: Outcome,
  cause: Cause,
  why?: string,
  until?: Moment,
): void {
  const reason = keepRemark(round, why);
  addToHistory(round, cause, { kind: 'closed', outcome, reason });
  round.closing = { outcome, at: cause.at, by: cause.by?.login, reason, until };
  stopReminding(round);
}

export function announceOutcome(
  round: Draft,
  { path, number, followUp }: EventOf<'recorded'>,
): void {
  if (!round.closing || round.record !== undefined) return;
  round.record = path;
  round.number = number;
  if (followUp) round.effects.push({ kind: 'propose_record', ...followUp });
  notify(round, { kind: 'closed' }, everyone(round));
}
