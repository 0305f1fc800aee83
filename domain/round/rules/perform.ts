import { conflict, unprocessable } from '../../errors.js';
import { type Act, type ActOf, orDays } from '../acts.js';
import type { Origin } from '../order.js';
import { isApproval } from '../vocabulary.js';
import { castBallot } from './ballots.js';
import { checkAct, voterOf } from './checks.js';
import { lookAtDocument, tellStaleSigners } from './content.js';
import type { Draft } from './draft.js';
import { addFeedback, resolveItem } from './items.js';
import { acceptProposal } from './proposals.js';
import { amendedRoster, setRoster } from './roster.js';
import { close, closeFeedback, extend, reopenFeedback, startSignoff } from './stages.js';

/** Carries out an act, or refuses it with a `PlenumError`. */
export function perform(round: Draft, act: Act, origin: Origin): void {
  checkAct(round, act, origin);
  const { settings } = round;
  switch (act.kind) {
    case 'feedback':
      return addFeedback(round, act, origin);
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
    case 'stakeholders': {
      const added = act.add.length > 0 ? round.ask({ kind: 'roster', names: act.add }) : undefined;
      if (added?.warnings.length) throw unprocessable('unknown_login', added.warnings.join(' '));
      return setRoster(round, amendedRoster(round, added?.people ?? [], act.remove), origin);
    }
    case 'cancel':
      return close(round, 'cancelled', origin, act.reason);
    case 'reuse':
      setRoster(round, act.roster, origin);
      return round.stage === 'synthesis' ? undefined : extend(round, act.period, origin);
    case 'replace':
      return close(round, 'superseded', origin);
  }
}

function vote(round: Draft, act: ActOf<'vote'>, origin: Origin): void {
  if (isApproval(act.decision) && origin.comment === undefined) {
    requireDocument(round);
    if (act.contentHash !== undefined && act.contentHash !== round.content.hash) {
      throw conflict('content_changed', 'The document has changed. Read it again, then decide.');
    }
  } else if (isApproval(act.decision) && round.content.checkedAt <= origin.at) {
    // A comment is about the content of its own time, which the last look may not have seen.
    lookAtDocument(round);
  }
  const member = voterOf(round, origin);
  castBallot(round, member, act, origin);
  tellStaleSigners(round, ({ login }) => login === member.login);
}

function requireDocument(round: Draft): void {
  lookAtDocument(round);
  if (!round.documentMissing) return;
  throw conflict(
    'document_unreadable',
    `${round.document.path} is gone or unreadable. Restore it, or cancel the round.`,
  );
}
