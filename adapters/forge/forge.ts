import type { IncomingHttpHeaders } from 'node:http';
import type { Issue, IssueChange, IssueComment, Markup, PollCursor } from '../../domain/forge.js';
import type { Person } from '../../domain/people.js';
import type { PullRequests } from './pulls.js';
import type { SetupFinding, SetupWanted } from './setup.js';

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
  /** What the forge dropped or refused, in words for the round's owner. */
  warnings: string[];
}

export interface Roster {
  /** In the forge's own spelling, without duplicates, teams expanded. */
  people: Person[];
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
 * One repository on a forge. Every method is safe to call twice. A passing fault is a
 * `TransientError`. A final one is a `PlenumError`, with `issue_gone` or a code of the forge's own.
 *
 * A `key` names one issue or one comment for ever. It is hidden in the text, where a retry finds it.
 */
export interface Forge {
  /** As people call it. */
  readonly name: string;
  readonly markup: Markup;
  readonly pulls: PullRequests;
  /** How many people one comment can notify. */
  readonly mentionsPerComment: number;
  /** Whether the forge refused what was sent, so that sending it again can never help. */
  refusesContent(error: unknown): boolean;

  /** Refuses bad credentials, and a repository that is missing, archived or without issues. */
  check(): Promise<Access>;
  /** What `plenum doctor` reports. */
  setup(wanted: SetupWanted): Promise<SetupFinding[]>;
  /** `handles` are logins and `org/team` names, without the `@`. */
  resolveRoster(handles: string[]): Promise<Roster>;

  /** Undefined once the issue is deleted or transferred. */
  issue(number: number): Promise<Issue | undefined>;
  /** Issues that carry all these labels, oldest first. */
  findIssues(labels: string[], state: 'open' | 'all'): Promise<Issue[]>;
  /** All of them, oldest first. A listing that a deletion may have shifted is a passing fault. */
  comments(number: number): Promise<IssueComment[]>;
  /** One request for all issues and pull requests. One may be reported again without a change. */
  poll(cursor: PollCursor): Promise<{ changes: IssueChange[]; cursor: PollCursor }>;
  /** The commits that wait in a merge queue, on a forge that has one. */
  queuedCommits?(): Promise<string[]>;

  /** `notBefore` is an instant before the first attempt: it bounds the search for a lost reply. */
  createIssue(key: string, content: IssueContent, notBefore: string): Promise<Written>;
  /** One edit, or none if the issue already is as asked. */
  updateIssue(number: number, update: IssueUpdate): Promise<Written>;
  /** Assigns as many as the forge allows; the warnings name the rest. */
  assign(number: number, logins: string[]): Promise<Written>;
  unassign(number: number, logins: string[]): Promise<void>;
  comment(number: number, key: string, body: string): Promise<IssueComment>;
  /** As `comment`, but one that exists is edited to say this. */
  keepComment(number: number, key: string, body: string): Promise<void>;
}

/** What a webhook delivery says. It is a hint to read the issue, and may be stale or repeated. */
export interface IssueEvent extends IssueChange {
  /** The comment that the event is about, unless it bears Plenum's marker. */
  comment?: IssueComment & { altered: boolean };
}

export interface Delivery {
  headers: IncomingHttpHeaders;
  /** As it arrived: the signature is over these bytes. */
  body: Buffer | string;
}

/** Refuses a bad signature. Gives nothing for a genuine delivery that no round would act on. */
export type WebhookReader = (delivery: Delivery) => IssueEvent | { queued: string } | undefined;
