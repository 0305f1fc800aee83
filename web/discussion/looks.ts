import type { Ballot } from '../../domain/discussion/discussion.js';
import type { Look } from '../ui/badge.js';
import { humanize } from '../words.js';

export const BALLOTS: Record<Ballot, Look> = {
  READY: { label: 'Ready', tone: 'good' },
  CHANGES: { label: 'Changes', tone: 'warn' },
  REJECT: { label: 'Reject', tone: 'bad' },
  ABSTAIN: { label: 'Abstain', tone: 'neutral' },
  WITHDRAW: { label: 'Vote withdrawn', tone: 'neutral' },
};

export const STALE_READY: Look = { label: 'Ready (stale)', tone: 'neutral' };

/** A team can name its own statuses. */
export function statusLook(status: string): Look {
  const label = humanize(status);
  if (/^open$/i.test(status)) return { label, tone: 'accent' };
  if (/reject/i.test(status)) return { label, tone: 'bad' };
  return { label, tone: /^(ready|approved|done)/i.test(status) ? 'good' : 'neutral' };
}
