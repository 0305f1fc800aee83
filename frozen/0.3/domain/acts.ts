import { conflict, forbidden, type PlenumError, unprocessable } from '../../../domain/errors.js';
import { assertWithinBytes, byteLength, LIMITS } from './limits.js';
import { pollOf, standingBallot, type Vote } from './ballots.js';
import { documentId, permanentId } from './shapes.js';
import { assertRoomFor, type Feedback, itemNamed, openConcerns } from './items.js';
import { openProposal } from './proposals.js';
import type { Rule } from './shapes.js';
import { assertRosterSize } from './roster.js';
import { listed } from './shorten.js';
import {
  compareOrder,
  type Member,
  memberNamed,
  type Origin,
  type Period,
  type RoundState,
} from './state.js';
import { assertRuleCanBeMet } from './tally.js';
import { hasLogin, type Resolution, sameLogin } from './vocabulary.js';

/** Empty for the stage's usual length. */
export interface When {
  days?: number;
  deadline?: string;
}

/** Everything that a person can do in a round, whether by comment, API or command line. */
export type Act =
  | ({ kind: 'feedback' } & Feedback)
  | ({ kind: 'vote'; contentHash?: string } & Vote)
  | { kind: 'resolve'; item: string; status: Resolution; reason?: string }
  | { kind: 'close-feedback' }
  | { kind: 'request-signoff'; when: When; reason?: string; rule?: Rule }
  | { kind: 'reopen-feedback'; when: When }
  | { kind: 'extend'; when: When }
  | { kind: 'accept'; proposal: number }
  | { kind: 'stakeholders'; add: string[]; remove: string[] }
  | { kind: 'cancel'; reason?: string }
  | { kind: 'reuse'; period: Period; roster: string[]; ifUndecided?: boolean }
  | { kind: 'replace'; ifUndecided?: boolean };

export type ActOf<Kind extends Act['kind']> = Extract<Act, { kind: Kind }>;

const STAGES_FOR: Partial<Record<Act['kind'], RoundState['stage'][]>> = {
  'close-feedback': ['feedback'],
  'request-signoff': ['feedback', 'synthesis'],
  'reopen-feedback': ['synthesis', 'signoff'],
  extend: ['feedback', 'signoff'],
};

export function roundClosed(id: string, outcome?: string): PlenumError {
  return conflict(
    'round_closed',
    `Round ${id} has closed${outcome ? ` as ${outcome}` : ''}, so nothing in it changes any more. Open a new round.`,
    { round: id },
  );
}

/** A new roster could lift a block, or drop those who have yet to sign. */
export function beingDecided(what: string): PlenumError {
  return conflict(
    'round_being_decided',
    `${what} is in sign-off or has a block, so a new roster could decide it. Its owner can change it in the dashboard or with \`plenum round\`.`,
  );
}

export function needsUndecided(act: Act): boolean {
  return 'ifUndecided' in act && act.ifUndecided === true;
}

/** Throws the refusal that an act meets, if any. It changes nothing. */
export function checkAct(state: RoundState, act: Act, origin: Origin): void {
  if (state.closing) {
    throw roundClosed(permanentId(state.document, state.number), state.closing.outcome);
  }
  if (state.stage === 'opening') {
    throw conflict('round_opening', 'The round is still opening. Try again in a moment.');
  }
  checkLengths(act);
  if (act.kind === 'feedback') return checkFeedback(state, act);
  if (act.kind === 'vote') return checkVote(state, act, origin);
  if (act.kind === 'resolve') return checkResolve(state, act, origin);

  if (!mayLead(state, origin) && !mayRedoOpening(state, act, origin)) {
    throw forbidden('not_owner', `Only the owner, ${state.owner}, or an admin can do that.`);
  }
  const stages = STAGES_FOR[act.kind];
  if (stages && !stages.includes(state.stage)) {
    throw conflict(
      'wrong_stage',
      `${act.kind} works in ${stages.join(' or ')}, but the round is in ${state.stage}.`,
    );
  }
  if (act.kind === 'request-signoff') checkSignoffRequest(state, act);
  if (needsUndecided(act)) checkUndecided(state);
  if (act.kind === 'accept') openProposal(state, act.proposal);
  if (act.kind === 'extend' && act.when.days === undefined && act.when.deadline === undefined) {
    throw unprocessable('invalid_deadline', 'Give either days or a deadline.');
  }
  if (act.kind === 'stakeholders') {
    assertRosterSize(act.add.length);
    if (act.add.length + act.remove.length > 0) return;
    throw unprocessable('nobody_named', 'Name someone to add or to remove.');
  }
}

export function checkLengths(act: Act): void {
  const texts = Object.values(act).filter((value) => typeof value === 'string');
  for (const text of texts) assertWithinBytes('The text', byteLength(text), LIMITS.commentBytes);
}

/** The stakeholder whose decision this is. */
export function voterOf(state: RoundState, { author, agent, order }: Origin): Member {
  const member = memberNamed(state, author);
  if (member && !agent && (!member.joined || compareOrder(order, member.joined) > 0)) return member;
  throw forbidden(
    'not_a_stakeholder',
    `Only a stakeholder can sign off, and ${author} is not on this round's roster. The owner can add people.`,
  );
}

function checkFeedback(state: RoundState, feedback: Feedback): void {
  if (feedback.type !== 'none' && feedback.text.trim() === '') {
    throw unprocessable('text_required', `Say what the ${feedback.type} is: its text is missing.`);
  }
  assertRoomFor(state, feedback);
}

function checkVote(state: RoundState, vote: ActOf<'vote'>, origin: Origin): void {
  const { decision, note } = vote;
  const standing = standingBallot(voterOf(state, origin));
  const inSignoff = state.signoff && compareOrder(origin.order, state.signoff.order) >= 0;
  const liftsOwnBlock = decision === 'withdraw' && standing?.decision === 'block';
  const blockedInTime = decision === 'block' && inEndedSignoff(state, origin);
  if (!inSignoff && !liftsOwnBlock && !blockedInTime) {
    throw conflict(
      'wrong_stage',
      'Sign-off had not started, so this decision does not count. Give it once the owner has requested sign-off.',
    );
  }
  if ((decision === 'block' || decision === 'approve-note') && !note?.trim()) {
    const missing = decision === 'block' ? 'a reason' : 'a note';
    throw unprocessable('note_required', `${decision} needs ${missing}, so nothing was recorded.`);
  }
}

function inEndedSignoff({ endedSignoff }: RoundState, { order }: Origin): boolean {
  if (!endedSignoff) return false;
  return compareOrder(order, endedSignoff.from) >= 0 && compareOrder(order, endedSignoff.until) < 0;
}

function checkResolve(state: RoundState, act: ActOf<'resolve'>, origin: Origin): void {
  const item = itemNamed(state, act.item);
  const isOwnItem = !item.agent && !origin.agent && sameLogin(item.author, origin.author);
  if (!mayLead(state, origin)) {
    if (!isOwnItem) {
      throw forbidden('not_owner', `Only the owner or its author can resolve ${item.id}.`);
    }
    if (item.status !== 'open') {
      throw conflict('item_resolved', `${item.id} is ${item.status}. The owner can change that.`);
    }
  }
  if (act.status === 'declined' && !act.reason?.trim()) {
    throw unprocessable('reason_required', `Declining ${item.id} needs a reason.`);
  }
}

function checkSignoffRequest(state: RoundState, { rule, reason }: ActOf<'request-signoff'>): void {
  const concerns = openConcerns(state.items).map(({ id }) => id);
  if (concerns.length > 0 && !reason?.trim()) {
    throw conflict(
      'open_concerns',
      `Concerns are still open: ${listed(concerns)}. Resolve them, or give a reason to go on; it is recorded.`,
    );
  }
  assertRuleCanBeMet({ ...pollOf(state), rule: rule ?? state.rule });
}

function checkUndecided({ stage, members, document }: RoundState): void {
  const isBlocked = members.some((member) => standingBallot(member)?.decision === 'block');
  if (stage === 'signoff' || isBlocked) throw beingDecided(`Round ${documentId(document)}`);
}

function mayLead({ owner, settings }: RoundState, { author, agent }: Origin): boolean {
  return !agent && hasLogin([owner, ...settings.admins], author);
}

/** Whoever opened a round may correct the opening, but cannot undo a decision that way. */
function mayRedoOpening(state: RoundState, { kind }: Act, { author }: Origin): boolean {
  const undecided = !state.signoff && state.members.every(({ ballots }) => ballots.length === 0);
  return (kind === 'reuse' || kind === 'replace') && undecided && sameLogin(author, state.openedBy);
}
