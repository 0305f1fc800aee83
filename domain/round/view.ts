import { counted, listed } from '../words.js';
import { awaitedReplies } from './awaited-replies.js';
import { checkOf } from './check.js';
import { digestOf } from './digest.js';
import { describeFact } from './history.js';
import { documentId, permanentId } from './ids.js';
import type { HistoryEntry } from './record-schema.js';
import { standingsOf } from './rules/seats.js';
import { nextReminder } from './rules/timing.js';
import type { Round, RoundRow, Stakeholder, Verdict } from './schemas.js';
import { isSettled } from './shown.js';
import { decidingSince, isOnPull, loginsOf, type RoundState } from './state.js';
import { holdsVerdict, isSilent, type Standings, tally, votersOf } from './tally.js';
import { shownVersions, versionsOf } from './versions.js';
import { isBlock } from './vocabulary.js';

/** The round as users see it. */
export function viewOf(state: RoundState): Round {
  const versions = shownVersions(versionsOf(state));
  const round = { ...outlineOf(state), versions, history: state.history.map(viewOfEntry) };
  if (state.feedbackClosedAt === undefined) return round;
  return { ...round, digest: digestOf(round.stakeholders, round.items) };
}

export function viewOfEntry(entry: HistoryEntry): Round['history'][number] {
  return { at: entry.at, by: entry.by, kind: entry.kind, event: describeFact(entry) };
}

export type RoundOutline = Omit<Round, 'history' | 'digest' | 'versions'>;

/** Cheap enough to make after every change. */
export function outlineOf(state: RoundState): RoundOutline {
  const { document, content, closing, record, venue, settings, finalPeriod } = state;
  const closed = record === undefined ? undefined : closing;
  const standings = standingsOf(state);
  const { stakeholders } = standings;
  return {
    id: documentId(document),
    permanent_id: permanentId(document, state.number),
    number: state.number,
    stage: closed ? 'closed' : state.stage,
    outcome: closed?.outcome,
    document: {
      ...document,
      path: content.pull?.documents[0]?.path ?? document.path,
      title: content.title,
      version: content.version,
      version_assumed: content.versionAssumed,
      content_hash: content.hash,
      content_hash_version: state.settings.hashVersion,
    },
    summary: content.summary,
    related: state.related,
    owner: state.owner.login,
    earlier_owners: ifAny(state.earlierOwners),
    opened_by: state.openedBy.login,
    opened_at: state.openedAt,
    closed_at: closed?.at,
    closed_by: closed?.by,
    reason: closed?.reason,
    postponed_until: closed?.until?.at,
    deadline: state.period.deadline,
    time_zone: state.settings.timeZone,
    issue: venue?.kind === 'issue' ? { number: venue.number, url: venue.url } : null,
    pull_request: pullRequestOf(state),
    check: record === undefined ? checkOf(state) : undefined,
    rule: state.rule,
    rule_source: state.ruleSource,
    added_rule: state.addedRule,
    policy: state.policy,
    further_policies: state.furtherPolicies,
    final_comment_period: settings.finalPeriod && {
      duration: settings.finalPeriod.duration,
      started_at: finalPeriod?.since,
      ends_at: finalPeriod?.end.at,
    },
    signoff_reason: state.signoff?.reason,
    verdict: verdictOf(state, standings),
    stakeholders,
    lifted_blocks: ifAny(state.liftedBlocks),
    unclear_blocks: ifAny(standings.unclear_blocks),
    changes: ifAny(changesSinceSigning(state, stakeholders)),
    agents: state.settings.agents,
    items: [...state.items],
    comments: ifAny(state.comments),
    reminders_sent: state.remindersSent,
    next_reminder: nextReminder(state) ?? null,
    proposals: [...state.proposals],
    record,
    warnings: Object.values(state.warnings),
  };
}

export function rowOf(round: RoundOutline): RoundRow {
  const { id, permanent_id, number, stage, outcome, document, owner, opened_at, closed_at } = round;
  const { deadline, time_zone, issue, verdict, record, stakeholders, items } = round;
  const silent = loginsOf(stakeholders.filter(({ responded }) => !responded));
  // On a pull request an approval can go stale before sign-off.
  const voters = stage !== 'closed' && verdict && !isSettled(verdict) ? votersOf(round) : [];
  const signers = stage === 'signoff' ? voters : [];
  const pull = round.pull_request;
  return {
    ...{ id, permanent_id, number, stage, outcome, document, owner, opened_at, closed_at },
    ...{ deadline, time_zone, issue, verdict, record, postponed_until: round.postponed_until },
    stakeholders: stakeholders.map(
      ({ login, responded, decision, stale, delegate, decided_by }) => ({
        ...{ login, responded, decision, stale },
        ...{ delegate, decided_by },
      }),
    ),
    pull_request: pull && {
      number: pull.number,
      url: pull.url,
      paths: pull.documents.map(({ path }) => path),
      content_hashes: pull.documents.flatMap(({ content_hash }) => content_hash ?? []),
    },
    item_count: items.length,
    open_items: items.filter(({ status }) => status === 'open').length,
    owes_feedback: stage === 'feedback' ? silent : [],
    owes_signoff: loginsOf(signers.filter((seat) => isSilent(seat, stakeholders))),
    stale_approvals: loginsOf(voters.filter(({ stale }) => stale)),
    owes_reply: stage === 'closed' ? undefined : ifAny(awaitedReplies(round)),
    waits_on_owner: stage === 'closed' ? [] : ownerTasks(round),
  };
}

function pullRequestOf({ venue, content: { pull } }: RoundState): Round['pull_request'] {
  if (!venue || !pull) return undefined;
  const { state, head, documents, mergeCommit: merge_commit, mergedBy: merged_by } = pull;
  return { number: venue.number, url: venue.url, state, head, merge_commit, merged_by, documents };
}

/** "Approved" and "rejected" are said only once they are confirmed. */
function verdictOf(state: RoundState, standings: Standings): Verdict | undefined {
  const { closing, record, finalPeriod, decided } = state;
  if (!decidingSince(state)) return undefined;
  const verdict = tally(standings);
  if (verdict.state === closing?.outcome && (record !== undefined || decided)) return verdict;
  if (decided && !closing) return verdict;
  if (verdict.state === 'rejected') return { ...verdict, state: 'blocked' };
  if (finalPeriod && !finalPeriod.isOver && !closing) {
    const reason = `The final comment period ends ${finalPeriod.end.shown}. ${verdict.reason}`;
    return { ...verdict, state: 'final_comment_period', reason, final_at: finalPeriod.end.at };
  }
  if (verdict.state !== 'approved') return verdict;
  const unread = isOnPull(state)
    ? 'the pull request cannot be approved as it is'
    : 'the document cannot be read as it was';
  const why = state.documentMissing ? unread : 'the approval is not confirmed and recorded';
  return { ...verdict, state: 'pending', reason: `${verdict.reason} The rule is met, but ${why}.` };
}

function changesSinceSigning(state: RoundState, signers: Stakeholder[]): Round['changes'] {
  const signed = new Set(signers.filter(({ stale }) => stale).map((one) => one.content_hash));
  return [...signed].flatMap((content_hash) => {
    const diff = state.earlierContents.findLast(({ hash }) => hash === content_hash)?.diff;
    return content_hash && diff ? [{ content_hash, diff }] : [];
  });
}

function ifAny<One>(list: readonly One[] = []): One[] | undefined {
  return list.length > 0 ? [...list] : undefined;
}

function ownerTasks(round: RoundOutline): RoundRow['waits_on_owner'] {
  const { stage, stakeholders, items, proposals, verdict } = round;
  const openItems = items.filter(({ status }) => status === 'open').length;
  const openProposals = proposals.filter(({ status }) => status === 'open').length;
  const tasks: RoundRow['waits_on_owner'] = [];
  if (
    stage === 'feedback' &&
    !round.pull_request &&
    stakeholders.every(({ responded }) => responded)
  ) {
    tasks.push({ kind: 'close_feedback', detail: 'Everyone has responded. Close feedback.' });
  }
  if (stage === 'synthesis') {
    const resolve = openItems > 0 ? `Resolve ${counted(openItems, 'open item')}. ` : '';
    tasks.push({ kind: 'synthesis', detail: `${resolve}Request sign-off.` });
  }
  if (stage === 'synthesis' && openProposals > 0) {
    tasks.push({ kind: 'proposals', detail: `Consider ${counted(openProposals, 'proposal')}.` });
  }
  const blockers = loginsOf(stakeholders.filter(({ decision }) => isBlock(decision)));
  if (blockers.length > 0) {
    tasks.push({ kind: 'blocked', detail: `Answer the block by ${listed(blockers)}.` });
  }
  const concerns = verdict ? items.filter(holdsVerdict).map(({ id }) => id) : [];
  if (concerns.length > 0) {
    tasks.push({
      kind: 'held',
      detail: `Resolve ${listed(concerns)}: the verdict waits for that.`,
    });
  }
  if (verdict?.state === 'approved')
    tasks.push({ kind: 'merge', detail: 'It is approved. Merge the pull request.' });
  if (verdict?.state === 'no_quorum') {
    tasks.push({ kind: 'no_quorum', detail: 'Sign-off has no quorum. Extend it, or cancel.' });
  }
  return tasks;
}
