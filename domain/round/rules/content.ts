import { PRODUCT } from '../../document/convention.js';
import type { Person } from '../../people.js';
import type { FieldsWritten } from '../events.js';
import type { Stakeholder } from '../schemas.js';
import {
  type Content,
  decidingSince,
  isOnPull,
  loginsOf,
  type RoundState,
  votersIn,
} from '../state.js';
import { isRewritten, wasEditedThroughPlenum, withVersion } from '../versions.js';
import { isDecided } from '../vocabulary.js';
import { addToHistory, type Draft, setWarning } from './draft.js';
import { notify } from './notices.js';
import { close } from './outcome.js';
import { takePolicies } from './pull-roster.js';
import { stakeholdersOf, standingBallot } from './seats.js';
import { setPeriod } from './timing.js';

/** Beside those that a standing approval is for. */
const RECENT_CONTENTS = 5;

/** What the round wants the document's own fields to say. */
export interface DocumentFields {
  status?: string;
  deadline?: string;
}

export function wantedFields(round: RoundState): DocumentFields {
  const { stage, closing, period, earlierStatus, stoodApproved, versions } = round;
  // Its documents get their Status with the record, after the merge.
  if (isOnPull(round)) return {};
  const { statuses } = round.settings.convention ?? PRODUCT;
  const word = isDecided(closing?.outcome) ? statuses[closing.outcome]?.[0] : undefined;
  if (word) return { status: word };
  // Or else opening a round and editing would make any words read as approved.
  const reopened =
    stoodApproved && wasEditedThroughPlenum(versions) ? statuses.open?.[0] : undefined;
  if (closing && stoodApproved && isRewritten(versions)) return { status: reopened };
  // Only a Status that the round has changed needs to be put back.
  const changed = statuses.feedback ?? statuses.synthesis ?? statuses.signoff ?? reopened;
  if (closing) return { status: changed && (earlierStatus ?? undefined) };
  if (stage === 'opening') return {};
  const status = statuses[stage]?.[0] ?? reopened;
  return { status, ...(stage === 'feedback' && { deadline: period.shown }) };
}

export function noteFieldsWritten(round: Draft, { warning, revisions }: FieldsWritten): void {
  setWarning(round, 'fields', warning);
  if (revisions?.before !== round.content.revision) return;
  round.content = { ...round.content, revision: revisions.after };
}

/**
 * Brings the content up to date, in any stage. A verdict and a record are for theirs for ever.
 * `written` is what someone has just saved through Plenum, which another edit may have overtaken.
 */
export function lookAtDocument(round: Draft, written?: { hash?: string; by: Person }): void {
  const { closing, record } = round;
  const isByRule = isDecided(closing?.outcome) && closing.by === undefined;
  if (isByRule || record !== undefined || (closing && isOnPull(round))) return;
  const { named, invited, readings } = round;
  const { pull, branch } = round.content;
  const earlier = [...round.earlierContents, round.content].map(identityOf);
  const paths = pull?.documents.map(({ path }) => path);
  // The first look brings blocks from other rounds, even if the pull request has ended by then.
  const known = paths && { paths: readings.answered > 0 ? paths : [], named, invited };
  const reading = round.ask({ kind: 'document', compareWith: earlier, branch, known });
  if ('isFinal' in reading) close(round, 'cancelled', { at: round.now }, reading.problem);
  const hasEnded = 'content' in reading && (reading.content.pull?.state ?? 'open') !== 'open';
  const isOver = hasEnded || round.closing !== undefined;
  noteProblem(round, reading.problem, isOver);
  if (!('content' in reading)) return;

  const { content, changed, diffs, policies, sameAs } = reading;
  if (sameAs?.length) rehash(round, sameAs, content.hash);
  if (policies) takePolicies(round, policies, content.hash);
  const before = round.content;
  const isSame = content.hash === before.hash;
  // A file's own time can be anything, but the change came after the last look.
  const since = content.since > before.checkedAt ? content.since : before.checkedAt;
  const by = written?.hash === content.hash ? written.by : undefined;
  if (!isSame) round.versions = withVersion(round, { ...content, since }, by?.login);
  round.content = { ...content, since: isSame ? before.since : since };
  if (isSame) return;
  const version = content.versionAssumed ? undefined : content.version;
  addToHistory(round, { at: since, by }, { kind: 'document_changed', version });
  if (!decidingSince(round)) return;
  if (round.decided) signOffAfresh(round);

  const signed = votersIn(round).map((voter) => standingBallot(voter)?.hash);
  const isStillNeeded = ({ hash }: Content, index: number): boolean =>
    index >= earlier.length - RECENT_CONTENTS ||
    (signed.includes(hash) && index === earlier.findLastIndex((other) => other.hash === hash));
  round.earlierContents = earlier
    .filter(isStillNeeded)
    .map((kept) => ({ ...kept, changed: changed[kept.hash] ?? [], diff: diffs?.[kept.hash] }));
  if (!isOver) tellStaleSigners(round, ({ content_hash }) => content_hash === before.hash);
}

/** Whatever was said of these contents is said of the one with this hash. */
function rehash(round: Draft, hashes: string[], hash: string): void {
  const renamed = <One extends { hash: string }>(one: One): One =>
    hashes.includes(one.hash) ? { ...one, hash } : one;
  for (const voter of votersIn(round)) voter.ballots = voter.ballots.map(renamed);
  round.content = renamed(round.content);
  round.finalPeriod &&= renamed(round.finalPeriod);
}

function noteProblem(round: Draft, why: string | undefined, isOver = false): void {
  const known = round.warnings.document;
  round.documentMissing = why !== undefined;
  setWarning(round, 'document', why);
  if (why !== undefined && round.warnings.document !== known && !isOver)
    notify(round, { kind: 'document_problem', why }, [round.owner.login]);
}

/** A change after the verdict may come long after the deadline, so its signers get a new one. */
function signOffAfresh(round: Draft): void {
  round.decided = undefined;
  setPeriod(round, round.ask({ kind: 'period', when: { days: round.settings.signoffDays } }));
  round.signoff &&= { ...round.signoff, expired: false };
}

/** Tells those whose approval is stale, and whom `isNews` picks, what changed since they signed. */
export function tellStaleSigners(round: Draft, isNews: (signer: Stakeholder) => boolean): void {
  const signers = stakeholdersOf(round)
    .filter((signer) => signer.stale && isNews(signer))
    .map(({ login, decided_by = login, changed_sections = [], content_hash }) => ({
      login: decided_by,
      changed: changed_sections,
      hash: content_hash,
    }));
  if (signers.length > 0) notify(round, { kind: 'stale', signers }, loginsOf(signers));
}

function identityOf({ hash, revision, since }: Content): Content {
  return { hash, revision, since };
}
