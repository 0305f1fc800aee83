export const STAGES = ['opening', 'feedback', 'synthesis', 'signoff', 'closed'] as const;
export const OUTCOMES = [
  'approved',
  'rejected',
  'postponed',
  'cancelled',
  'superseded',
  'bypassed',
] as const;
export const VERDICT_STATES = [
  'pending',
  'blocked',
  'no_quorum',
  'final_comment_period',
  'approved',
  'rejected',
] as const;
export const DECISIONS = [
  'approve',
  'approve-note',
  'block',
  'reject',
  'abstain',
  'withdraw',
] as const;
/** `policy` is a kind's binding rule, and `configuration` a default that a request may replace. */
export const RULE_SOURCES = ['policy', 'configuration', 'request'] as const;
export const PRIORITIES = ['high', 'medium', 'low'] as const;
export const RESOLUTIONS = ['incorporated', 'declined', 'deferred'] as const;

/** What `/feedback` takes. `comment` is also the type of a stakeholder's plain comment. */
export const ITEM_TYPES = [
  'clarification',
  'concern',
  'suggestion',
  'addition',
  'priority',
  'scope',
  'dependency',
  'technical-risk',
  'story-split',
  'comment',
] as const;

export type Stage = (typeof STAGES)[number];
export type Outcome = (typeof OUTCOMES)[number];
export type Decision = (typeof DECISIONS)[number];
export type RuleSource = (typeof RULE_SOURCES)[number];
export type Priority = (typeof PRIORITIES)[number];
export type Resolution = (typeof RESOLUTIONS)[number];
export type ItemType = (typeof ITEM_TYPES)[number];
/** Where a round's messages go. */
export type Channel = 'venue' | 'slack' | 'email';

/** The outcomes that say something of the document, and so have a word for its Status. */
export function isDecided(outcome?: Outcome): outcome is 'approved' | 'rejected' | 'postponed' {
  return outcome === 'approved' || outcome === 'rejected' || outcome === 'postponed';
}

/** A rejection holds the round as a block does. */
export function isBlock(decision: Decision | undefined): boolean {
  return decision === 'block' || decision === 'reject';
}

export function isApproval(decision: Decision | undefined): boolean {
  return decision === 'approve' || decision === 'approve-note';
}
