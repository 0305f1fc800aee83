import { conflict, unprocessable } from '../../../domain/errors.js';
import { type Act, type ActOf, checkAct, voterOf, type When } from './acts.js';
import { castBallot } from './ballots.js';
import { tellStaleSigners } from './content.js';
import { addFeedback, resolveItem } from './items.js';
import { markAccepted, openProposal } from './proposals.js';
import { amendedRoster, setRoster } from './roster.js';
import type { Proposal } from './shapes.js';
import { close, closeFeedback, extend, reopenFeedback, startSignoff } from './stages.js';
import { addWarnings, type Origin, type Period, type RoundState } from './state.js';
import { isApproval } from './vocabulary.js';

/** What some acts need from outside the round. */
export interface Outside {
  /** Days and durations count from `from` while that lies ahead. */
  planPeriod(when: When, from?: string): Promise<Period>;
  resolveRoster(names: string[]): Promise<{ logins: string[]; warnings: string[] }>;
  /** Brings the state's content up to date. */
  readDocument(): Promise<void>;
  applyProposal(
    proposal: Proposal,
    origin: Origin,
  ): Promise<{ version: string; warnings: string[] }>;
}

/** Acts that need nothing from outside, and so wait for no other act. */
export function isImmediate(act: Act): boolean {
  if (act.kind === 'vote') return !isApproval(act.decision);
  return act.kind === 'feedback' || act.kind === 'resolve';
}

/** Carries out an act, or refuses it with a `PlenumError` and changes nothing. */
export async function performAct(
  state: RoundState,
  act: Act,
  origin: Origin,
  outside: Outside,
): Promise<void> {
  checkAct(state, act, origin);
  switch (act.kind) {
    case 'feedback':
      return addFeedback(state, act, origin);
    case 'resolve':
      return resolveItem(state, act, origin);
    case 'vote':
      return vote(state, act, origin, outside);
    case 'close-feedback':
      return closeFeedback(state, origin);
    case 'request-signoff':
      return requestSignoff(state, act, origin, outside);
    case 'reopen-feedback': {
      const period = await outside.planPeriod(orDays(act.when, state.settings.days));
      return reopenFeedback(state, period, origin);
    }
    case 'extend':
      return extend(state, await outside.planPeriod(act.when, state.period.deadline), origin);
    case 'accept':
      return accept(state, act, origin, outside);
    case 'stakeholders':
      return amendRoster(state, act, origin, outside);
    case 'cancel':
      return close(state, 'cancelled', origin, act.reason);
    case 'reuse':
      setRoster(state, act.roster, origin);
      return state.stage === 'synthesis' ? undefined : extend(state, act.period, origin);
    case 'replace':
      return close(state, 'superseded', origin);
  }
}

async function vote(
  state: RoundState,
  act: ActOf<'vote'>,
  origin: Origin,
  outside: Outside,
): Promise<void> {
  // The document is read once for each batch of comments, before any of them is taken.
  if (isApproval(act.decision) && origin.comment === undefined) {
    await readExistingDocument(state, outside);
    if (act.contentHash !== undefined && act.contentHash !== state.content.hash) {
      throw conflict('content_changed', 'The document has changed. Read it again, then decide.');
    }
  }
  const member = voterOf(state, origin);
  castBallot(state, member, act, origin);
  tellStaleSigners(state, (_hash, login) => login === member.login);
}

async function requestSignoff(
  state: RoundState,
  act: ActOf<'request-signoff'>,
  origin: Origin,
  outside: Outside,
): Promise<void> {
  const period = await outside.planPeriod(orDays(act.when, state.settings.signoffDays));
  await readExistingDocument(state, outside);
  // A concern may have come in meanwhile.
  checkAct(state, act, origin);
  startSignoff(state, { ...act, period }, origin);
}

async function accept(
  state: RoundState,
  act: ActOf<'accept'>,
  origin: Origin,
  outside: Outside,
): Promise<void> {
  const proposal = openProposal(state, act.proposal);
  const { version, warnings } = await outside.applyProposal(proposal, origin);
  addWarnings(state, warnings);
  markAccepted(state, proposal, version, origin);
}

async function amendRoster(
  state: RoundState,
  { add, remove }: ActOf<'stakeholders'>,
  origin: Origin,
  outside: Outside,
): Promise<void> {
  const added = add.length > 0 ? await outside.resolveRoster(add) : { logins: [], warnings: [] };
  if (added.warnings.length > 0) throw unprocessable('unknown_login', added.warnings.join(' '));
  setRoster(state, amendedRoster(state, added.logins, remove), origin);
}

async function readExistingDocument(state: RoundState, outside: Outside): Promise<void> {
  await outside.readDocument();
  if (!state.documentMissing) return;
  throw conflict(
    'document_unreadable',
    `${state.document.path} is gone or unreadable. Restore it, or cancel the round.`,
  );
}

function orDays(when: When, days: number): When {
  return when.days === undefined && when.deadline === undefined ? { days } : when;
}
