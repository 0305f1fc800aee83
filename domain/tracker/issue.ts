/** Instants are ISO 8601 in UTC, as the tracker stamped them. */
export interface Issue {
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  state: 'open' | 'completed' | 'not_planned';
  /** Known only when a single issue is read. */
  closedBy?: string;
  labels: string[];
  assignees: string[];
  commentCount: number;
  createdAt: string;
  updatedAt: string;
  /** The key that Plenum created it under; absent on anyone else's issue. */
  ownKey?: string;
}

export interface IssueComment {
  id: number;
  url: string;
  author: string;
  /** Written by an App or another automated account. */
  bot: boolean;
  body: string;
  createdAt: string;
  /** Later than `createdAt` once anyone has edited it. */
  updatedAt: string;
  /** The key that Plenum posted it under, known by marker and author together. */
  ownKey?: string;
}

/** Where a poll stopped. Plain JSON, to be handed to the next poll. */
export interface PollCursor {
  since: string;
}

/** An issue that the poll saw change. It holds no text, so that many fit in one payload. */
export type IssueChange = Pick<Issue, 'number' | 'state' | 'labels' | 'updatedAt'>;

/** What a webhook delivery says. It is a hint to read the issue, and may be stale or repeated. */
export interface IssueEvent {
  /** `owner/name`. */
  repo: string;
  issue: number;
  labels: string[];
  action: string;
  sender: string;
  /** For a comment event. `marked` is not proof that the comment is Plenum's. */
  comment?: Omit<IssueComment, 'ownKey'> & { marked: boolean };
}
