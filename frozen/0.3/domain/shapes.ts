import type { DECISIONS, DocumentType, ItemType, Priority, Resolution } from './vocabulary.js';

export interface DocumentName {
  type: DocumentType;
  key: string;
}

export const documentId = ({ type, key }: DocumentName): string => `${type}:${key}`;
export const permanentId = (name: DocumentName, n: number): string => `${documentId(name)}:${n}`;

export type Rule = { owner_counts?: boolean } & (
  | { type: 'count'; minimum_approvals?: number }
  | { type: 'percentage'; percentage?: number | string }
  | { type: 'required_approvers'; required_approvers: string[]; minimum_optional?: number }
);

export interface Item {
  id: string;
  author: string;
  agent: boolean;
  type: ItemType;
  text: string;
  status: 'open' | Resolution;
  section?: string;
  priority?: Priority;
  at: string;
  late: boolean;
  linked_issue?: number;
  resolved_by?: string;
  reason?: string;
}

export interface Stakeholder {
  login: string;
  responded: boolean;
  decision?: Exclude<(typeof DECISIONS)[number], 'withdraw'>;
  note?: string;
  decided_at?: string;
  content_hash?: string;
  stale?: boolean;
  changed_sections?: string[];
}

export interface Proposal {
  number: number;
  section: string;
  old_text: string;
  new_text: string;
  rationale: string;
  items: string[];
  status: 'open' | 'accepted';
}

export interface Verdict {
  state: 'pending' | 'blocked' | 'no_quorum' | 'approved';
  reason: string;
  approvals: number;
  needed: number;
  missing: string[];
  blocked_by: string[];
}

export interface HistoryEntry {
  at: string;
  by?: string;
  event: string;
}
