import { durationMs } from '../duration.js';
import { includesPerson } from '../people.js';
import { listed } from '../words.js';
import { permanentId } from './ids.js';
import type { RoundRecord } from './record-schema.js';
import type { Verdict } from './schemas.js';
import { describeTerms, tally } from './tally.js';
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
  document: string;
  document_matches: boolean;
  /** What else there is to know about the document's match. */
  remark?: string;
  /** One about the document comes last. */
  problems: string[];
}

/** `contentHash` is the document's as it is now, or undefined if it is gone. */
export function verifyRecord(record: RoundRecord, contentHash: string | undefined): Verification {
  const { document, outcome } = record;
  const verdict = record.verdict || isByRule(record) ? recompute(record) : null;
  const verdictProblems = [
    ...seatProblems(record),
    ...liftingProblems(record),
    ...closingProblems(record),
    ...differences(record, verdict),
  ].flatMap((problem) => problem || []);
  const matches = contentHash === document.content_hash;
  const documentProblem =
    contentHash === undefined
      ? `The document ${document.path} is missing.`
      : `The document ${document.path} has changed since the round closed: its content hash is ${contentHash}, and the record has ${document.content_hash}.`;
  return {
    ok: verdictProblems.length === 0 && matches,
    round: permanentId(document, record.number),
    outcome,
    rule: describeTerms(record),
    rule_source: record.rule_source ?? null,
    verdict,
    verdict_follows: verdictProblems.length === 0,
    document: document.path,
    document_matches: matches,
    problems: [...verdictProblems, ...(matches ? [] : [documentProblem])],
  };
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
    const isAllowed = policy
      ? how === 'overruled' && reason && !includesPerson([owner, ...earlier_owners], by)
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
  if (recorded?.state !== expected) return doesNotFollow(`verdict (${recorded?.state ?? 'none'})`);
  if (recorded.approvals === found.approvals && recorded.needed === found.needed) return [];
  return doesNotFollow(`count (${recorded.approvals} approvals, ${recorded.needed} needed)`);
}
