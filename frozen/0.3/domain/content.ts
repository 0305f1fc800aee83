import { stakeholdersOf, standingBallot } from './ballots.js';
import { notify } from './notices.js';
import { type CurrentContent, recordEvent, type RoundState, setWarning } from './state.js';
import type { Outcome, Stage } from './vocabulary.js';

/** Beside those that a standing approval is for. */
const RECENT_CONTENTS = 5;

export interface DocumentReading {
  /** Absent if the document is gone or unreadable; `problem` then says why. */
  content?: CurrentContent;
  problem?: string;
  /** For each earlier content's hash, the sections that differ now. */
  changed: Record<string, string[]>;
}

/** What the round wants the document's own fields to say. */
export interface DocumentFields {
  status?: string;
  deadline?: string;
}

const STATUS: Partial<Record<Stage | Outcome, string>> = {
  feedback: 'Feedback',
  synthesis: 'Synthesis',
  signoff: 'Sign-off',
  approved: 'Approved',
};

export function wantedFields({
  stage,
  closing,
  period,
  earlierStatus,
}: RoundState): DocumentFields {
  if (closing) return { status: STATUS[closing.outcome] ?? earlierStatus ?? undefined };
  return { status: STATUS[stage], ...(stage === 'feedback' && { deadline: period.shown }) };
}

export function fieldsAreBehind(state: RoundState): boolean {
  return JSON.stringify(wantedFields(state)) !== state.writtenFields;
}

export function noteReading(state: RoundState, reading: DocumentReading): void {
  const { content, problem, changed } = reading;
  if (state.closing) return;
  state.documentMissing = !content;
  setWarning(state, 'document', problem);
  if (!content) return;
  const before = state.content;
  if (content.hash === before.hash) {
    state.content = { ...content, since: before.since };
    return;
  }
  // A file's own time can be anything, but the change came after the last look.
  const since = [content.since, before.checkedAt].sort().at(-1) ?? content.since;
  state.content = { ...content, since };
  recordEvent(state, { at: since }, `The document changed; it is at version ${content.version}`);
  if (state.stage !== 'signoff') return;

  const signed = state.members.map((member) => standingBallot(member)?.hash);
  const earlier = [...state.earlierContents, before];
  state.earlierContents = earlier
    .filter(({ hash }, index) => signed.includes(hash) || index >= earlier.length - RECENT_CONTENTS)
    .filter(
      ({ hash }, index, kept) =>
        index >= kept.length - RECENT_CONTENTS ||
        !kept.slice(index + 1).some((later) => later.hash === hash),
    )
    .map(({ hash, revision, since }) => ({ hash, revision, since, changed: changed[hash] ?? [] }));
  tellStaleSigners(state, (hash) => hash === before.hash);
}

/** Tells those whose approval is stale, and whom `isNews` picks, what changed since they signed. */
export function tellStaleSigners(
  state: RoundState,
  isNews: (hash: string | undefined, login: string) => boolean,
): void {
  const signers = stakeholdersOf(state)
    .filter(({ stale, content_hash, login }) => stale && isNews(content_hash, login))
    .map(({ login, changed_sections = [] }) => ({ login, changed: changed_sections }));
  if (signers.length === 0) return;
  const logins = signers.map(({ login }) => login);
  notify(state, { kind: 'stale', signers }, logins);
}
