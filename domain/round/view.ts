import { digestOf } from './digest.js';
import { describeFact } from './history.js';
import { documentId, permanentId } from './ids.js';
import type { HistoryEntry } from './record-schema.js';
import { stakeholdersOf, standingsOf } from './rules/ballots.js';
import type { Round, RoundRow, Verdict } from './schemas.js';
import { counted, listed } from '../words.js';
import { loginsOf, type RoundState } from './state.js';
import { tally, votersOf } from './tally.js';

/** The round as users see it. */
export function viewOf(state: RoundState): Round {
  const round = { ...outlineOf(state), history: state.history.map(viewOfEntry) };
  if (state.feedbackClosedAt === undefined) return round;
  return { ...round, digest: digestOf(round.stakeholders, round.items) };
}

export function viewOfEntry(entry: HistoryEntry): Round['history'][number] {
  return { at: entry.at, by: entry.by, kind: entry.kind, event: describeFact(entry) };
}

export type RoundOutline = Omit<Round, 'history' | 'digest'>;

/** Cheap enough to make after every change. */
export function outlineOf(state: RoundState): RoundOutline {
  const { document, content, closing, record, venue } = state;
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
      content_hash_version: state.settings.hashVersion,
    },
    summary: content.summary,
    related: state.related,
    owner: state.owner.login,
    opened_by: state.openedBy.login,
    opened_at: state.openedAt,
    closed_at: closed?.at,
    deadline: state.period.deadline,
    time_zone: state.settings.timeZone,
    issue: venue && { number: venue.number, url: venue.url },
    rule: state.rule,
    signoff_reason: state.signoff?.reason,
    verdict: verdictOf(state),
    stakeholders,
    agents: state.settings.agents,
    items: [...state.items],
    reminders_sent: state.remindersSent,
    next_reminder: state.period.reminders[0] ?? null,
    proposals: [...state.proposals],
    record,
    warnings: Object.values(state.warnings),
  };
}

export function rowOf(round: RoundOutline): RoundRow {
  const { id, permanent_id, number, stage, outcome, document, owner, opened_at, closed_at } = round;
  const { deadline, time_zone, issue, verdict, record, stakeholders, items } = round;
  const silent = loginsOf(stakeholders.filter(({ responded }) => !responded));
  const voters = stage === 'signoff' ? votersOf(round) : [];
  return {
    ...{ id, permanent_id, number, stage, outcome, document, owner, opened_at, closed_at },
    ...{ deadline, time_zone, issue, verdict, record },
    stakeholders: stakeholders.map(({ login, responded, decision, stale }) => ({
      login,
      responded,
      decision,
      stale,
    })),
    item_count: items.length,
    open_items: items.filter(({ status }) => status === 'open').length,
    owes_feedback: stage === 'feedback' ? silent : [],
    owes_signoff: loginsOf(voters.filter(({ decision }) => !decision)),
    stale_approvals: loginsOf(voters.filter(({ stale }) => stale)),
    waits_on_owner: stage === 'closed' ? [] : ownerTasks(round),
  };
}

/** "Approved" is said only of a round that has closed so. */
function verdictOf(state: RoundState): Verdict | undefined {
  if (!state.signoff) return undefined;
  const verdict = tally(standingsOf(state));
  if (verdict.state !== 'approved') return verdict;
  if (state.closing?.outcome === 'approved' && state.record !== undefined) return verdict;
  const reason = `${verdict.reason} The rule is met, but the approval is not confirmed and recorded.`;
  return { ...verdict, state: 'pending', reason };
}

function ownerTasks(round: RoundOutline): RoundRow['waits_on_owner'] {
  const { stage, stakeholders, items, proposals, verdict } = round;
  const openItems = items.filter(({ status }) => status === 'open').length;
  const openProposals = proposals.filter(({ status }) => status === 'open').length;
  const tasks: RoundRow['waits_on_owner'] = [];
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
