export const FIELD_NAMES = [
  'title',
  'status',
  'version',
  'date',
  'owner',
  'authors',
  'stakeholders',
  'teams',
  'deadline',
  'supersedes',
  'superseded_by',
] as const;

export const STATES = [
  'open',
  'approved',
  'rejected',
  'postponed',
  'superseded',
  'unknown',
] as const;

/** A round's stages have a word only in kinds whose Status shows them. */
export const STATUS_KEYS = [
  'open',
  'feedback',
  'synthesis',
  'signoff',
  'approved',
  'rejected',
  'postponed',
  'superseded',
] as const;

export type FieldName = (typeof FIELD_NAMES)[number];
export type State = (typeof STATES)[number];
export type StatusKey = (typeof STATUS_KEYS)[number];

/** How the documents of a kind are written. A round keeps the one that it opened with. */
export interface Convention {
  /** A `product` document may keep its details anywhere, and is a draft until it says otherwise. */
  family: 'product' | 'decision';
  /** Labels besides the common ones. */
  fields: Partial<Record<FieldName, string[]>>;
  /** Of each list, the first word is written, and all are read besides the common ones. */
  statuses: Partial<Record<StatusKey, string[]>>;
  /** The name of a YAML file beside the document that holds its fields. */
  details?: string;
  /** The state of a document that has no Status. */
  unstated?: State;
}

/** What a document is read with, besides its own text. */
export interface Setting {
  convention?: Convention;
  /** The text of the convention's details file, if the document has one. */
  details?: string;
  path?: string;
  /** The login of a person who is named without a handle, if that is known. */
  loginOf?: (name: string) => string | undefined;
}

/** Also for a file of no kind, and for the rounds and records that name no convention. */
export const PRODUCT: Convention = {
  family: 'product',
  fields: {},
  statuses: {
    open: ['Draft'],
    feedback: ['Feedback'],
    synthesis: ['Synthesis'],
    signoff: ['Sign-off'],
    approved: ['Approved'],
    rejected: ['Rejected'],
    postponed: ['Postponed'],
    superseded: ['Superseded'],
  },
};

export const DECISION: Convention = {
  family: 'decision',
  fields: {
    stakeholders: ['decision makers', 'deciders', 'consulted', 'reviewers', 'approvers'],
  },
  statuses: {
    open: ['Proposed'],
    approved: ['Accepted'],
    rejected: ['Rejected'],
    postponed: ['Postponed'],
    superseded: ['Superseded'],
  },
};
