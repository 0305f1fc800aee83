import { PRODUCT } from '../../document/convention.js';
import type { FieldsWritten } from '../events.js';
import type { Stakeholder } from '../schemas.js';
import { type Content, loginsOf, type RoundState, votersIn } from '../state.js';
import { isDecided } from '../vocabulary.js';
import { addToHistory, type Draft, setWarning } from './draft.js';
import { notify } from './notices.js';
import { stakeholdersOf, standingBallot } from './seats.js';

/** Beside those that a standing approval is for. */
const RECENT_CONTENTS = 5;

/** What the round wants the document's own fields to say. */
export interface DocumentFields {
  status?: string;
  deadline?: string;
}

export function wantedFields(round: RoundState): DocumentFields {
  const { stage, closing, period, earlierStatus } = round;
  const { statuses } = round.settings.convention ?? PRODUCT;
  const word = isDecided(closing?.outcome) ? statuses[closing.outcome]?.[0] : undefined;
  if (word) return { status: word };
  // Only a Status that showed the round's stages needs to be put back.
  const showsStages = statuses.feedback ?? statuses.synthesis ?? statuses.signoff;
  if (closing) return { status: showsStages && (earlierStatus ?? undefined) };
  if (stage === 'opening') return {};
  return { status: statuses[stage]?.[0], ...(stage === 'feedback' && { deadline: period.shown }) };
}

export function noteFieldsWritten(round: Draft, { warning, revisions }: FieldsWritten): void {
  setWarning(round, 'fields', warning);
  if (revisions?.before !== round.content.revision) return;
  round.content = { ...round.content, revision: revisions.after };
}

/** Brings the content up to date, in any stage. A verdict and a record are for theirs for ever. */
export function lookAtDocument(round: Draft): void {
  const { closing, record } = round;
  if ((isDecided(closing?.outcome) && closing.by === undefined) || record !== undefined) return;
  const before = round.content;
  const earlier = [...round.earlierContents, before].map(identityOf);
  const reading = round.ask({ kind: 'document', compareWith: earlier, branch: before.branch });
  const known = round.warnings.document;
  round.documentMissing = 'problem' in reading;
  setWarning(round, 'document', 'problem' in reading ? reading.problem : undefined);
  if ('problem' in reading) {
    if (round.warnings.document === known || closing) return;
    return notify(round, { kind: 'document_problem', why: reading.problem }, [round.owner.login]);
  }

  const { content, changed, diffs } = reading;
  const isSame = content.hash === before.hash;
  // A file's own time can be anything, but the change came after the last look.
  const since = content.since > before.checkedAt ? content.since : before.checkedAt;
  round.content = { ...content, since: isSame ? before.since : since };
  if (isSame) return;
  const version = content.versionAssumed ? undefined : content.version;
  addToHistory(round, { at: since }, { kind: 'document_changed', version });
  if (round.stage !== 'signoff') return;

  const signed = votersIn(round).map((voter) => standingBallot(voter)?.hash);
  const isStillNeeded = ({ hash }: Content, index: number): boolean =>
    index >= earlier.length - RECENT_CONTENTS ||
    (signed.includes(hash) && index === earlier.findLastIndex((other) => other.hash === hash));
  round.earlierContents = earlier
    .filter(isStillNeeded)
    .map((kept) => ({ ...kept, changed: changed[kept.hash] ?? [], diff: diffs?.[kept.hash] }));
  if (!closing) tellStaleSigners(round, ({ content_hash }) => content_hash === before.hash);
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
