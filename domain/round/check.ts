import type { Check } from '../pull-request.js';
import { counted, listed } from '../words.js';
import type { Effect } from './effects.js';
import { filesOf } from './pull-state.js';
import { standingsOf } from './rules/seats.js';
import type { PullContent, RoundState } from './state.js';
import { approves, shortfall, tally, votersOf } from './tally.js';
import type { Outcome } from './vocabulary.js';

/** The topic of the warning that a round has while its venue cannot be read. */
export const UNREAD =
  'The round cannot read its issue, pull request or document, so no deadline or verdict takes effect';

export const FORGED: Check = {
  state: 'failure',
  description: "It adds, changes or deletes a round's record, which only Plenum may write.",
};

/** What is said where no round speaks. */
export const CHECKS = {
  noProposal: { state: 'success', description: 'It changes no proposal, so it needs no round.' },
  draft: pending('It is a draft. Its round opens once it is ready for review.'),
  reading: pending('Plenum is reading its documents and reviews.'),
  confirming: pending('The rule is met, and Plenum is confirming that.'),
  followUp: { state: 'success', description: 'It holds exactly what Plenum wrote.' },
  alteredFollowUp: {
    state: 'failure',
    description: 'It writes a record, and Plenum cannot confirm that this is just what it wrote.',
  },
  pass: {
    state: 'success',
    description: 'Its pull requests were checked before they joined the queue.',
  },
  revoke: pending('No open pull request ends on this commit any more.'),
} as const satisfies Record<string, Check>;

/** What a round shows of its pull request to the check and the poll, without being asked. */
export interface PullMemo extends Pick<PullContent, 'head' | 'onBranch'> {
  check?: Check;
  paths: string[];
}

export function pullMemoOf(round: RoundState): PullMemo | undefined {
  const { pull } = round.content;
  if (!pull) return undefined;
  const { head, onBranch, documents } = pull;
  return { head, onBranch, paths: filesOf(documents), check: checkOf(round) };
}

export function pending(description: string): Check {
  return { state: 'pending', description };
}

/** What a pull request's round says about the commit that it last read. */
export function checkOf(round: RoundState): Check | undefined {
  const { content, closing, decided, finalPeriod, warnings } = round;
  if (!content.pull || round.stage === 'opening') return undefined;
  if (content.pull.isForged) return FORGED;
  if (closing && closing.outcome !== 'approved') return checkAfter(closing.outcome);

  const standings = standingsOf(round);
  const { state, missing, blocked_by, held_by } = tally(standings);
  if (blocked_by.length > 0) {
    const how = state === 'rejected' ? 'Rejected' : 'Blocked';
    return { state: 'failure', description: `${how} by ${listed(blocked_by)}.` };
  }
  if (!closing && warnings[UNREAD]) return pending('Plenum cannot read the reviews at the moment.');
  if (round.documentMissing) return pending(warnings.document ?? 'A document cannot be read.');
  if (!closing && round.readings.answered === 0) return CHECKS.reading;
  if (decided === 'approved' || closing) {
    const signers = votersOf(standings)
      .filter(approves)
      .map(({ login, decided_by = login }) => decided_by);
    return { state: 'success', description: `Approved by ${listed(signers)}.` };
  }
  if (held_by) return pending(`Held by a concern or a possible block: ${listed(held_by)}.`);
  if (finalPeriod && !finalPeriod.isOver)
    return pending(`The final comment period ends ${finalPeriod.end.shown}.`);

  const lacking = shortfall(standings);
  if (lacking === 0) return CHECKS.confirming;
  const who =
    missing.length > 0
      ? `Waiting for ${listed(missing)}.`
      : 'Nobody whose approval counts is left to ask.';
  return pending(`It needs ${counted(lacking, 'more approval')}. ${who}`);
}

/** For a pull request whose round has closed without approval. */
export function checkAfter(outcome: Outcome): Check {
  if (outcome === 'bypassed') return pending('It was merged without approval.');
  const description = `Its round closed as ${outcome}. Reopen it, or change its documents, for a new one.`;
  return { state: outcome === 'rejected' ? 'failure' : 'pending', description };
}

/** A commit that pull requests share is approved only if it is so for each. */
export function strictest(checks: readonly Check[]): Check | undefined {
  const first = (wanted: Check['state']): Check | undefined =>
    checks.find(({ state }) => state === wanted);
  return first('failure') ?? first('pending') ?? checks[0];
}

/** The commits whose check a change of the round has made out of date. */
export function checksDue(before: RoundState, after: RoundState): Effect[] {
  const [was, is] = [pullMemoOf(before), pullMemoOf(after)];
  if (!was || !is || JSON.stringify(was) === JSON.stringify(is)) return [];

  // That takes a moment, and a write would only keep the verdict's own waiting.
  if (is.check === CHECKS.confirming && was.head === is.head && was.check?.state !== 'success')
    return [];

  // A success that stayed on a commit would let the next pull request with that commit through.
  const isOwed = was.check?.state === 'success' && after.content.pull?.state !== 'merged';
  const left: Effect = { kind: 'check', commit: was.head, ...(isOwed && { otherwise: 'revoke' }) };
  return was.head === is.head ? [left] : [{ kind: 'check', commit: is.head }, left];
}
