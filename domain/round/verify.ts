import { includesPerson } from '../people.js';
import { permanentId } from './ids.js';
import type { RoundRecord } from './record-schema.js';
import type { Verdict } from './schemas.js';
import { listed } from '../words.js';
import { tally } from './tally.js';
import { isApproval, type Outcome } from './vocabulary.js';

export interface Verification {
  ok: boolean;
  round: string;
  outcome: Outcome;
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
  const verdict = record.verdict || outcome === 'approved' ? recompute(record) : null;
  const verdictProblems = [...rosterProblems(record), ...differences(record, verdict)];
  const matches = contentHash === document.content_hash;
  const documentProblem =
    contentHash === undefined
      ? `The document ${document.path} is missing.`
      : `The document ${document.path} has changed since the round closed: its content hash is ${contentHash}, and the record has ${document.content_hash}.`;
  return {
    ok: verdictProblems.length === 0 && matches,
    round: permanentId(document, record.number),
    outcome,
    verdict,
    verdict_follows: verdictProblems.length === 0,
    document: document.path,
    document_matches: matches,
    problems: [...verdictProblems, ...(matches ? [] : [documentProblem])],
  };
}

/** Whether an approval is stale is worked out from its hash, not taken from the record. */
function recompute({ rule, owner, stakeholders, document, verdict }: RoundRecord): Verdict {
  return tally({
    rule,
    owner,
    expired: verdict?.state === 'no_quorum',
    stakeholders: stakeholders.map(({ login, decision, content_hash }) => ({
      login,
      decision,
      stale: isApproval(decision) && content_hash !== document.content_hash,
    })),
  });
}

function rosterProblems({ stakeholders }: RoundRecord): string[] {
  const logins = stakeholders.map(({ login }) => login);
  const repeated = logins.filter((login, index) => includesPerson(logins.slice(0, index), login));
  return repeated.length > 0 ? [`The roster names ${listed(repeated)} more than once.`] : [];
}

function differences({ outcome, verdict: recorded }: RoundRecord, found: Verdict | null): string[] {
  if (!found) return [];
  const doesNotFollow = (claim: string): string[] => [
    `The recorded ${claim} does not follow from the recorded decisions, which give ${found.state}: ${found.reason}`,
  ];
  if (outcome === 'approved' && found.state !== 'approved') {
    return doesNotFollow('verdict (approved)');
  }
  // A round can be cancelled between meeting its rule and confirming that.
  const expected = outcome !== 'approved' && found.state === 'approved' ? 'pending' : found.state;
  if (recorded?.state !== expected) return doesNotFollow(`verdict (${recorded?.state ?? 'none'})`);
  if (recorded.approvals === found.approvals && recorded.needed === found.needed) return [];
  return doesNotFollow(`count (${recorded.approvals} approvals, ${recorded.needed} needed)`);
}
