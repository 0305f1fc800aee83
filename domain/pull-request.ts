import type { Person } from './people.js';

/** Instants are ISO 8601 in UTC, as the forge stamped them. Commits are given by their full ids. */
export interface PullRequest {
  number: number;
  url: string;
  title: string;
  author: Person;
  /** Plenum's own account opened it. */
  isOwn: boolean;
  isDraft: boolean;
  state: 'open' | 'closed' | 'merged';
  head: string;
  /** The branch that it would be merged into. */
  base: string;
  /** Once it is closed or merged. The forge may not say who did it. */
  ended?: { at: string; by?: Person };
  /** `commit` is the base branch just after the merge, and `from` is where `head` had left it. */
  merge?: { commit: string; from: string };
}

/** One that was submitted. A request for a review, and an unsent one, are none. */
export interface PullReview {
  id: number;
  author: Person;
  /** What it said when it was given, also after it has been dismissed. */
  says: 'approve' | 'request_changes' | 'comment';
  /** The commit that its author looked at. */
  commit: string;
  body: string;
  at: string;
  /** Without `by`, the forge did it by itself, or does not say who did. */
  dismissed?: { by?: Person; at?: string; reason?: string };
  ownKey?: string;
}

export interface LineComment {
  id: number;
  /** The id of the first comment of its conversation, which may be its own. */
  thread: number;
  author: Person;
  body: string;
  at: string;
  path: string;
  commit: string;
  /** In the file at `commit`. Absent for a whole file, and for a line that was deleted. */
  line?: number;
  /** The lines that it is about, without the marks of a diff. */
  passage?: string;
  ownKey?: string;
}

/** What Plenum says about a commit, in the status `plenum`. */
export interface Check {
  state: 'pending' | 'failure' | 'success';
  /** Plain text. A forge shortens it to its own limit. */
  description: string;
  url?: string;
}

export const CHECK_NAME = 'plenum';
