import type { Issue, IssueChange, IssueComment, PollCursor } from '../../domain/tracker/issue.js';

export interface IssueContent {
  title: string;
  /** Markdown. One that is too long loses its middle, so its head and its end survive. */
  body: string;
  labels: string[];
}

export interface IssueUpdate {
  title?: string;
  body?: string;
  state?: Issue['state'];
  /** Added; they replace every label that starts with one of `replacePrefixes`. Others stay. */
  labels?: string[];
  replacePrefixes?: string[];
}

export interface Written {
  issue: Issue;
  /** What the tracker dropped or refused, in words for the round's owner. */
  warnings: string[];
}

export interface Roster {
  /** In the tracker's own spelling, without duplicates, teams expanded. */
  logins: string[];
  /** Logins and teams that do not exist, or that the credentials cannot see. */
  unknown: string[];
}

export interface Access {
  repo: string;
  /** Whom Plenum writes as; absent for an installation token, which cannot ask. */
  login?: string;
  warnings: string[];
}

/**
 * Where review issues live. Every method is safe to call twice. A passing fault is a
 * `TransientError`; a final one is a `PlenumError` with the code `github_unauthorized`,
 * `github_forbidden`, `github_not_found`, `github_refused` or `issue_gone`.
 *
 * A `key` names one issue or one comment for ever. It is hidden in the text, where a retry finds it.
 */
export interface Tracker {
  /** Refuses bad credentials, and a repository that is missing, archived or without issues. */
  check(): Promise<Access>;
  /** `handles` are logins and `org/team` names, without the `@`. */
  resolveRoster(handles: string[]): Promise<Roster>;
  /** Where a person reads a file of the repository. */
  fileUrl(path: string, branch?: string): string;

  /** Undefined once the issue is deleted or transferred. */
  issue(number: number): Promise<Issue | undefined>;
  /** Issues that carry all these labels, oldest first. */
  findIssues(labels: string[], state: 'open' | 'all'): Promise<Issue[]>;
  /** All of them, oldest first. */
  comments(number: number): Promise<IssueComment[]>;
  /** One request for the whole repository. An issue may be reported again without a change. */
  poll(cursor: PollCursor): Promise<{ changes: IssueChange[]; cursor: PollCursor }>;

  /** `notBefore` is an instant before the first attempt: it bounds the search for a lost reply. */
  createIssue(key: string, content: IssueContent, notBefore: string): Promise<Written>;
  /** One edit, or none if the issue already is as asked. */
  updateIssue(number: number, update: IssueUpdate): Promise<Written>;
  /** Assigns as many as the tracker allows; the warnings name the rest. */
  assign(number: number, logins: string[]): Promise<Written>;
  comment(number: number, key: string, body: string): Promise<IssueComment>;
}

/** GitHub notifies about this many people per comment: spread more over several comments. */
export const MENTIONS_PER_COMMENT = 50;
