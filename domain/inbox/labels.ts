import type { InboxKind } from './schemas.js';

export const KIND_LABELS: Record<InboxKind, string> = {
  decision: 'Your decision',
  stale_approval: 'Stale approval',
  signoff: 'Sign-off',
  feedback: 'Feedback',
  vote: 'Vote',
  mention: 'Mention',
  action: 'Action',
};
