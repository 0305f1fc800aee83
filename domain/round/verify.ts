import { durationMs } from '../duration.js';
import { includesPerson } from '../people.js';
import { listed } from '../words.js';
import { permanentId } from './ids.js';
import { pullHash } from './pull-content.js';
import { isUnmerged, type RecordedDocument } from './record-documents.js';
import type { RoundRecord } from './record-schema.js';
import type { Verdict } from './schemas.js';
import { approves, describeTerms, tally, votersOf } from './tally.js';
import { isApproval, isBlock, type Outcome, type RuleSource } from './vocabulary.js';

export interface Verification {
  ok: boolean;
  round: string;
  outcome: Outcome;
  /** In words. */
  rule: string;
  /** Null for a round from before 0.4.0. */
  rule_source: RuleSource | null;
  /** Recomputed from the recorded rule and decisions; null if the round closed outside sign-off. */
  verdict: Verdict | null;
  verdict_follows: boolean;
  /** For a pull request, the first of `documents`. */
  document: string;
  /** Whether all of them match. Null for a pull request that approved nothing: none is compared. */
  document_matches: boolean | null;
  /** What else there is to know about the document's match, or about a pull request's end. */
  remark?: string;
  /** Those of a merged pull request. */
  documents?: Omit<Finding, 'problems'>[];
  /** Those about documents come last. */
  problems: string[];
}

/** How one document stands to its record. One that was deleted matches while it is absent. */
export interface Finding {
  path: string;
  matches: boolean | null;
  remark?: string;
  problems: string[];
}

/** `contentHash` is the document's as it is now, or undefined if it is gone. */
export function verifyRecord(record: RoundRecord, contentHash: string | undefined): Verification {
  return verifyWith(record, [compared(record.document, contentHash)]);
}

export function compared(
  { path, change, content_hash }: RecordedDocument,
  hash: string | undefined,
): Finding {
  const failed = (why: string): Finding => ({
    ...{ path, matches: false },
    problems: [`The document ${path} ${why}.`],
  });
  if (change === 'deleted') {
    if (hash !== undefined) return failed('was deleted, and is there again');
    return { path, matches: true, remark: 'It was deleted or renamed.', problems: [] };
  }
  if (hash === undefined) return failed('is missing');
  if (hash === content_hash) return { path, matches: true, problems: [] };
  return failed(
    `has changed since the round closed: its content hash is ${hash}, and the record has ${content_hash ?? 'none'}`,
  );
}

/** Checks the record itself, and adds what was found about its documents. */
export function verifyWith(record: RoundRecord, findings: Finding[]): Verification {
  const { document, outcome, pull_request } = record;
  const verdict = record.verdict || isByRule(record) ? recompute(record) : null;
  const verdictProblems = [
    ...seatProblems(record),
    ...liftingProblems(record),
    ...closingProblems(record),
    ...pullProblems(record),
    ...differences(record, verdict),
  ].flatMap((problem) => problem || []);
  const problems = [...verdictProblems, ...findings.flatMap((each) => each.problems)];
  const isCompared = findings.some(({ matches }) => matches !== null);
  return {
    ok: problems.length === 0,
    round: permanentId(document, record.number),
    outcome,
    rule: describeTerms(record),
    rule_source: record.rule_source ?? null,
    verdict: verdict && outcome === 'bypassed' ? asBypassed(verdict) : verdict,
    verdict_follows: verdictProblems.length === 0,
    document: document.path,
    document_matches: isCompared ? findings.every(({ matches }) => matches) : null,
    remark: pull_request ? endOfPull(record) : findings[0]?.remark,
    documents: pull_request && findings.map(({ problems, ...finding }) => finding),
    problems,
  };
}

function asBypassed(verdict: Verdict): Verdict {
  if (verdict.state !== 'approved') return verdict;
  const reason = `${verdict.reason} The rule was met, but the merge came before the verdict.`;
  return { ...verdict, state: 'pending', reason };
}

function endOfPull(record: RoundRecord): string | undefined {
  const { outcome, document, closed_by } = record;
  if (isUnmerged(record))
    return `The round ended with no merge of pull request #${document.key}, so no document is compared.`;
  if (outcome !== 'bypassed') return undefined;
  return `Pull request #${document.key} was merged without approval${closed_by ? `, by ${closed_by}` : ''}.`;
}

type Problems = (string | false | undefined)[];

function isByRule({ outcome, closed_by }: RoundRecord): boolean {
  return outcome === 'approved' || (outcome === 'rejected' && closed_by === undefined);
}

/** Whether an approval is stale is worked out from its hash, not taken from the record. */
function recompute(record: RoundRecord): Verdict {
  return tally({
    ...record,
    expired: record.verdict?.state === 'no_quorum',
    stakeholders: record.stakeholders.map((seat) => ({
      ...seat,
      stale: isApproval(seat.decision) && seat.content_hash !== record.document.content_hash,
    })),
  });
}

function seatProblems({ stakeholders, owner }: RoundRecord): Problems {
  const repeated = (logins: string[]): string[] =>
    logins.filter((login, index) => includesPerson(logins.slice(0, index), login));
  const twice = repeated(stakeholders.map(({ login }) => login));
  const deciding = stakeholders.filter(({ decision }) => decision);
  const inTwoSeats = repeated(deciding.map(({ login, decided_by = login }) => decided_by));
  return [
    twice.length > 0
      ? `The roster names ${listed(twice)} more than once.`
      : inTwoSeats.length > 0 && `More than one seat is filled by ${listed(inTwoSeats)}.`,
    deciding.some(({ decision, decided_by }) => !isBlock(decision) && decided_by === owner) &&
      `The owner, ${owner}, decided as a delegate.`,
  ];
}

function liftingProblems(record: RoundRecord): Problems {
  const { policy, lifted_blocks = [], owner, earlier_owners = [] } = record;
  return lifted_blocks.map(({ login, how, by, reason }) => {
    const hasGrounds = how === 'dismissed' ? record.pull_request : how === 'overruled' && reason;
    const isAllowed = policy
      ? hasGrounds && !includesPerson([owner, ...earlier_owners], by)
      : how === 'removed';
    return !isAllowed && `The block by ${login} was lifted by ${by} in a way that is not allowed.`;
  });
}

function closingProblems(record: RoundRecord): Problems {
  const { outcome, reason, closed_at, postponed_until, final_comment_period: period } = record;
  const [start = NaN, end = NaN] = [period?.started_at, period?.ends_at].map((at) =>
    Date.parse(at ?? ''),
  );
  const ranWhole =
    end - start >= (durationMs(period?.duration ?? '') ?? NaN) && Date.parse(closed_at) >= end;
  const isByHand = outcome === 'postponed' || (outcome === 'rejected' && !isByRule(record));
  return [
    outcome === 'approved' &&
      period &&
      !ranWhole &&
      `The final comment period of ${period.duration} had not run to its end.`,
    isByHand && !reason && `It was ${outcome} with no reason.`,
    outcome === 'postponed' && !postponed_until && 'It was postponed with no date.',
  ];
}

function pullProblems(record: RoundRecord): Problems {
  const { pull_request: pull, document, outcome } = record;
  if (!pull) return [outcome === 'bypassed' && 'It is recorded as bypassed, with no pull request.'];
  return [
    pullHash(pull.documents) !== document.content_hash &&
      "The round's content hash does not follow from the documents that the record lists.",
    !isUnmerged(record) &&
      pull.state !== 'merged' &&
      `It is recorded as ${outcome}, but its pull request as ${pull.state}.`,
  ];
}

function differences(record: RoundRecord, found: Verdict | null): Problems {
  const { outcome, verdict: recorded } = record;
  if (!found) return [];
  const doesNotFollow = (claim: string): string[] => [
    `The recorded ${claim} does not follow from the recorded decisions, which give ${found.state}: ${found.reason}`,
  ];
  if (isByRule(record) && found.state !== outcome) return doesNotFollow(`verdict (${outcome})`);
  // A round can be cancelled between meeting its rule and confirming that.
  const unconfirmed = { approved: 'pending', rejected: 'blocked' }[found.state as string];
  const expected = found.state === outcome ? outcome : (unconfirmed ?? found.state);
  // A pull request has its verdict while it is open, and may be closed or merged in spite of it.
  const stood = record.pull_request && (outcome === 'bypassed' ? asBypassed(found) : found).state;
  if (!recorded || (recorded.state !== expected && recorded.state !== stood))
    return doesNotFollow(`verdict (${recorded?.state ?? 'none'})`);
  // Up to 0.3.0, the count also held the approvals that an unmet rule had no use for.
  const counts = [found.approvals];
  if (record.rule.type === 'required_approvers')
    counts.push(votersOf(record).filter(approves).length);
  if (counts.includes(recorded.approvals) && recorded.needed === found.needed) return [];
  return doesNotFollow(`count (${recorded.approvals} approvals, ${recorded.needed} needed)`);
}
