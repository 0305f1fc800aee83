import type { Item, PullDocument, RoundRow, Stakeholder } from '../../domain/round/schemas.js';
import type { ItemType, Outcome, Stage } from '../../domain/round/vocabulary.js';
import type { Look } from '../ui/badge.js';

export const ITEM_TYPES: Record<ItemType, Look> = {
  suggestion: { label: 'Suggestion', tone: 'accent' },
  concern: { label: 'Concern', tone: 'warn' },
  clarification: { label: 'Clarification', tone: 'neutral' },
  addition: { label: 'Addition', tone: 'accent' },
  priority: { label: 'Priority', tone: 'neutral' },
  scope: { label: 'Scope', tone: 'neutral' },
  dependency: { label: 'Dependency', tone: 'neutral' },
  'technical-risk': { label: 'Technical risk', tone: 'warn' },
  'story-split': { label: 'Story split', tone: 'neutral' },
  comment: { label: 'Comment', tone: 'neutral' },
};

export const RESOLUTIONS: Record<Exclude<Item['status'], 'open'>, Look> = {
  incorporated: { label: 'Incorporated', tone: 'good' },
  deferred: { label: 'Deferred', tone: 'neutral' },
  declined: { label: 'Declined', tone: 'bad' },
};

export const CHANGES: Record<PullDocument['change'], Look> = {
  added: { label: 'Added', tone: 'accent' },
  changed: { label: 'Changed', tone: 'neutral' },
  deleted: { label: 'Deleted', tone: 'warn' },
};

const DECISIONS: Record<NonNullable<Stakeholder['decision']>, Look> = {
  approve: { label: 'Approves', tone: 'good' },
  'approve-note': { label: 'Approves', tone: 'good' },
  block: { label: 'Blocks', tone: 'bad' },
  reject: { label: 'Rejects', tone: 'bad' },
  abstain: { label: 'Abstains', tone: 'neutral' },
};

const STAGES: Record<Stage | Outcome, Look> = {
  opening: { label: 'Opening', tone: 'neutral' },
  feedback: { label: 'Feedback', tone: 'accent' },
  synthesis: { label: 'Synthesis', tone: 'neutral' },
  signoff: { label: 'Sign-off', tone: 'accent' },
  closed: { label: 'Closed', tone: 'neutral' },
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'bad' },
  postponed: { label: 'Postponed', tone: 'warn' },
  bypassed: { label: 'Merged without approval', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
  superseded: { label: 'Superseded', tone: 'neutral' },
};

export function roundLook(round: Pick<RoundRow, 'stage' | 'outcome' | 'verdict'>): Look {
  const { stage, outcome, verdict } = round;
  if (outcome) return STAGES[outcome];
  if (verdict?.state === 'approved' || verdict?.state === 'rejected') return STAGES[verdict.state];
  if (verdict?.state === 'blocked') return { label: 'Blocked', tone: 'bad' };
  if (verdict?.state === 'no_quorum') return { label: 'No quorum', tone: 'warn' };
  if (verdict?.held_by) return { label: 'Held', tone: 'warn' };
  if (verdict?.final_at) return { label: 'Final comment period', tone: 'accent' };
  return STAGES[stage];
}

export function decisionLook({ decision, stale }: Stakeholder): Look | undefined {
  if (stale) return { label: 'Stale approval', tone: 'warn' };
  return decision && DECISIONS[decision];
}
