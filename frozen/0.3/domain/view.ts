import { pollOf, stakeholdersOf } from './ballots.js';
import { documentId, permanentId } from './shapes.js';
import type { Verdict } from './shapes.js';
import { counted, listed } from './shorten.js';
import type { RoundState } from './state.js';
import { tally, votersOf } from './tally.js';

type Round = ReturnType<typeof viewWithoutDigest>;
export type RoundRow = ReturnType<typeof rowOf>;
type OwnerTask = { kind: string; detail: string };

/** Cheap enough to make after every change. */
export function viewWithoutDigest(state: RoundState) {
  const { document, content, closing, record } = state;
  const closed = record === undefined ? undefined : closing;
  const stakeholders = stakeholdersOf(state);
  return {
    id: documentId(document),
    permanent_id: permanentId(document, state.number),
    number: state.number,
    stage: closed ? 'closed' : state.stage,
    outcome: closed?.outcome,
    document: {
      ...document,
      title: content.title,
      version: content.version,
      content_hash: content.hash,
    },
    summary: content.summary,
    owner: state.owner,
    opened_by: state.openedBy,
    opened_at: state.openedAt,
    closed_at: closed?.at,
    deadline: state.period.deadline,
    time_zone: state.settings.timeZone,
    issue: state.issue,
    rule: state.rule,
    signoff_reason: state.signoff?.reason,
    verdict: verdictOf(state),
    stakeholders,
    agents: state.settings.agents,
    items: state.items,
    reminders_sent: state.remindersSent,
    next_reminder: state.period.reminders[0] ?? null,
    proposals: state.proposals,
    history: state.history,
    record,
    warnings: Object.values(state.warnings),
  };
}

export function rowOf(round: Round) {
  const { id, permanent_id, number, stage, outcome, document, owner, opened_at, closed_at } = round;
  const { deadline, time_zone, issue, verdict, record, stakeholders, items } = round;
  const silent = stakeholders.filter(({ responded }) => !responded).map(({ login }) => login);
  const voters = stage === 'signoff' ? votersOf(round) : [];
  return {
    id,
    permanent_id,
    number,
    stage,
    outcome,
    document,
    owner,
    opened_at,
    closed_at,
    deadline,
    time_zone,
    issue,
    verdict,
    record,
    stakeholders: stakeholders.map(({ login, responded, decision, stale }) => ({
      login,
      responded,
      decision,
      stale,
    })),
    item_count: items.length,
    open_items: items.filter(({ status }) => status === 'open').length,
    owes_feedback: stage === 'feedback' ? silent : [],
    owes_signoff: voters.filter(({ decision }) => !decision).map(({ login }) => login),
    stale_approvals: voters.filter(({ stale }) => stale).map(({ login }) => login),
    waits_on_owner: stage === 'closed' ? [] : ownerTasks(round),
  };
}

/** "Approved" is said only of a round that has closed so. */
function verdictOf(state: RoundState): Verdict | undefined {
  if (!state.signoff) return undefined;
  const verdict = tally(pollOf(state));
  if (verdict.state !== 'approved') return verdict;
  if (state.closing?.outcome === 'approved' && state.record !== undefined) return verdict;
  const reason = `${verdict.reason} The rule is met, but the approval is not confirmed and recorded.`;
  return { ...verdict, state: 'pending', reason };
}

function ownerTasks(round: Round): OwnerTask[] {
  const { stage, stakeholders, items, proposals, verdict } = round;
  const openItems = items.filter(({ status }) => status === 'open').length;
  const openProposals = proposals.filter(({ status }) => status === 'open').length;
  const tasks: OwnerTask[] = [];
  if (stage === 'feedback' && stakeholders.every(({ responded }) => responded)) {
    tasks.push({ kind: 'close_feedback', detail: 'Everyone has responded. Close feedback.' });
  }
  if (stage === 'synthesis') {
    const resolve = openItems > 0 ? `Resolve ${counted(openItems, 'open item')}. ` : '';
    tasks.push({ kind: 'synthesis', detail: `${resolve}Request sign-off.` });
  }
  if (stage === 'synthesis' && openProposals > 0) {
    tasks.push({ kind: 'proposals', detail: `Consider ${counted(openProposals, 'proposal')}.` });
  }
  if (verdict?.state === 'blocked') {
    tasks.push({ kind: 'blocked', detail: `Answer the block by ${listed(verdict.blocked_by)}.` });
  }
  if (verdict?.state === 'no_quorum') {
    tasks.push({ kind: 'no_quorum', detail: 'Sign-off has no quorum. Extend it, or cancel.' });
  }
  return tasks;
}
