import { conflict } from '../../errors.js';
import { type Act, type ActOf, orDays } from '../acts.js';
import type { Origin } from '../order.js';
import { isOnPull } from '../state.js';
import { isApproval } from '../vocabulary.js';
import { castBallot, voterOf } from './ballots.js';
import { overrule, releaseUnclearBlock } from './blocks.js';
import { checkAct } from './checks.js';
import { lookAtDocument, tellStaleSigners } from './content.js';
import type { Draft } from './draft.js';
import { addFeedback, markResponded, reply, resolveItem } from './items.js';
import { close } from './outcome.js';
import { acceptProposal } from './proposals.js';
import { amendRoster, delegate, reuseRoster } from './roster.js';
import { closeFeedback, extend, reopenFeedback, startSignoff } from './stages.js';

/** Carries out an act, or refuses it with a `PlenumError`. It may give a caution for the actor. */
export function perform(round: Draft, act: Act, origin: Origin): string | void {
  checkAct(round, act, origin);
  const { settings } = round;
  switch (act.kind) {
    case 'feedback':
      return addFeedback(round, act, origin);
    case 'reply':
      return reply(round, act, origin);
    case 'edit': {
      const [{ textId, contentHash }, { by }] = [act, origin];
      const { hash } = round.ask({ kind: 'edit', textId, contentHash, author: by.login });
      return lookAtDocument(round, { hash, by });
    }
    case 'resolve':
      return resolveItem(round, act, origin);
    case 'vote':
      return vote(round, act, origin);
    case 'close-feedback':
      return closeFeedback(round, origin);
    case 'request-signoff': {
      const period = round.ask({ kind: 'period', when: orDays(act.when, settings.signoffDays) });
      requireDocument(round);
      return startSignoff(round, { ...act, period }, origin);
    }
    case 'reopen-feedback': {
      const when = orDays(act.when, settings.days);
      return reopenFeedback(round, round.ask({ kind: 'period', when }), origin);
    }
    case 'extend': {
      const from = round.period.deadline;
      return extend(round, round.ask({ kind: 'period', when: act.when, from }), origin);
    }
    case 'accept':
      return acceptProposal(round, act.proposal, origin);
    case 'stakeholders':
      return amendRoster(round, act, origin);
    case 'delegate':
      return delegate(round, act, origin);
    case 'overrule':
      return overrule(round, act, origin);
    case 'reject':
      return close(round, 'rejected', origin, act.reason);
    case 'postpone': {
      const until = round.ask({ kind: 'postponement', until: act.until, owner: round.owner.login });
      return close(round, 'postponed', origin, act.reason, until);
    }
    case 'cancel':
      return close(round, 'cancelled', origin, act.reason);
    case 'reuse':
      if (act.roster) reuseRoster(round, act.roster, origin);
      return round.stage === 'synthesis' ? undefined : extend(round, act.period, origin);
    case 'replace':
      return close(round, 'superseded', origin);
  }
}

function vote(round: Draft, act: ActOf<'vote'>, origin: Origin): void {
  const isForThisText = isApproval(act.decision) || act.decision === 'reject';
  if (isForThisText && origin.comment === undefined) {
    requireDocument(round);
    if (act.contentHash !== undefined && act.contentHash !== round.content.hash) {
      throw conflict('content_changed', 'The document has changed. Read it again, then decide.');
    }
  } else if (isForThisText && !origin.hash && round.content.checkedAt <= origin.at) {
    // A comment is about the content of its own time, which the last look may not have seen.
    lookAtDocument(round);
  }
  castBallot(round, act, origin);
  if (isOnPull(round)) markResponded(round, origin);
  if (origin.comment === undefined) releaseUnclearBlock(round, origin);
  const voter = voterOf(round, origin)?.login;
  tellStaleSigners(round, ({ login, decided_by = login }) => decided_by === voter);
}

function requireDocument(round: Draft): void {
  lookAtDocument(round);
  if (!round.documentMissing) return;
  throw conflict(
    'document_unreadable',
    round.warnings.document ?? `${round.document.path} cannot be read.`,
  );
}
