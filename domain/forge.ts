import type { Person } from './people.js';

/** Instants are ISO 8601 in UTC, as the forge stamped them. */
export interface Issue {
  number: number;
  url: string;
  title: string;
  body: string;
  author: Person;
  state: 'open' | 'completed' | 'abandoned';
  /** Known only when a single issue is read. */
  closedBy?: string;
  labels: string[];
  assignees: string[];
  createdAt: string;
  /** The key that Plenum created it under; absent on anyone else's issue. */
  ownKey?: string;
}

export interface IssueComment {
  id: number;
  author: Person;
  body: string;
  createdAt: string;
  /** Later than `createdAt` only once anyone has edited its words. */
  updatedAt: string;
  /** The key that Plenum posted it under, known by marker and author together. */
  ownKey?: string;
}

/** Where a poll stopped. Plain JSON, to be handed to the next poll. */
export interface PollCursor {
  since: string;
}

/** An issue that has changed. It holds no text, so that many fit in one payload. */
export interface IssueChange extends Pick<Issue, 'number' | 'labels'> {
  /** It is a pull request. */
  isPull?: true;
  /** As in `RoundDocument`. */
  repository?: string;
}

/** How Markdown is written for one forge. */
export interface Markup {
  /** Users' text, so that it formats nothing, mentions nobody and refers to no issue. */
  text(text: string): string;
  /** Notifies a login. A name that cannot be one stays text. */
  mention(login: string): string;
  /** Where a person reads a file of the repository, by default on the store's branch. */
  fileUrl(path: string, commit?: string): string;
  /** Where a person writes a new file, to propose it for a branch. */
  newFileUrl(path: string, branch: string): string;
  /** Where a person reads one comment of an issue. */
  commentUrl(issueUrl: string, commentId: string | number): string;
  maxTitleLength: number;
  maxBodyLength: number;
}
