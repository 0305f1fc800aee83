import type { Fact } from './record-schema.js';

/** An entry of a round's history, in words. */
export function describeFact(fact: Fact): string {
  const reason = 'reason' in fact && fact.reason ? `: ${fact.reason}` : '';
  switch (fact.kind) {
    case 'opened':
      return `Opened, with feedback due ${fact.due}`;
    case 'feedback_closed':
      return 'Closed feedback';
    case 'feedback_reopened':
      return `Reopened feedback until ${fact.due}`;
    case 'deadline_moved':
      return `Moved the deadline to ${fact.due}`;
    case 'resolved':
      return `Marked ${fact.item} ${fact.status}${reason}`;
    case 'proposal_accepted':
      return `Accepted proposal ${fact.proposal}, which made version ${fact.version}`;
    case 'document_changed':
      return `The document changed${fact.version ? `; it is at version ${fact.version}` : ''}`;
    case 'added':
      return `Added ${fact.login}`;
    case 'removed':
      return `Removed ${fact.login}${reason && `, which lifts their block${reason}`}`;
    case 'signoff_requested':
      return `Requested sign-off${reason}`;
    case 'decided':
      return `Decided: ${fact.decision}${reason}`;
    case 'lapsed':
      return `Decided by ${fact.login}, but lapsed: ${fact.decision}`;
    case 'signoff_expired':
      return 'The sign-off deadline passed without approval';
    case 'closed':
      return `Closed as ${fact.outcome}${reason}`;
    case 'text':
      return fact.event;
  }
}
