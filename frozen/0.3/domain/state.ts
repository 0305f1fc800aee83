import type { RoundComment } from './comments.js';
import type { DocumentName } from './shapes.js';
import type { Channel, Notice } from './notices.js';
import type { Rule } from './shapes.js';
import type { HistoryEntry, Item, Proposal } from './shapes.js';
import { shorten } from './shorten.js';
import { type Decision, type Outcome, sameLogin, type Stage } from './vocabulary.js';

/** When a stage ends. */
export interface Period {
  deadline: string;
  /** The deadline as people read it, with its zone. */
  shown: string;
  /** Those still to come, earliest first. */
  reminders: string[];
}

/** What the document said at one time. */
export interface Content {
  hash: string;
  /** The store's revision, which also changes with Plenum's own writes. */
  revision: string;
  /** When the document came to say this. */
  since: string;
}

export interface CurrentContent extends Content {
  title: string;
  version: string;
  summary: string;
  checkedAt: string;
}

export interface EarlierContent extends Content {
  /** The sections in which the current content differs from this one. */
  changed: string[];
}

/** Where an act stands among the others: second, comment id, place among acts from the API. */
export type Order = [number, number, number];

export interface Origin {
  author: string;
  at: string;
  order: Order;
  agent?: boolean;
  /** The id of the GitHub comment that carried the act. */
  comment?: number;
}

export interface Ballot {
  decision: Decision;
  note?: string;
  at: string;
  order: Order;
  comment?: number;
  /** The content at that time. */
  hash: string;
  /** Its comment was edited or deleted. A block never lapses. */
  lapsed?: boolean;
}

export interface Member {
  login: string;
  responded: boolean;
  /** Oldest first, and only those that can still matter. */
  ballots: Ballot[];
  /** Absent for those who were on the roster from the start. */
  joined?: Order;
}

/** The configuration at the time of opening. */
export interface RoundSettings {
  timeZone: string;
  workingDays: boolean;
  reminders: string[];
  days: number;
  signoffDays: number;
  admins: string[];
  agents: string[];
  channels: Channel[];
  proposeWording: boolean;
  generateWorkflowDocs: boolean;
}

export interface RoundPlan {
  /** Unique to this round. It names what the round leaves on GitHub and in the store. */
  uid: string;
  number: number;
  document: DocumentName & { path: string };
  settings: RoundSettings;
  owner: string;
  openedBy: string;
  openedAt: string;
  /** The document's Status as it was written before the round. */
  earlierStatus: string | null;
  content: CurrentContent;
  period: Period;
  rule: Rule;
  issue: { number: number; url: string } | null;
  /** The review issue that this round's issue replaces. */
  replaces?: number;
}

/** All that a round knows. It is plain JSON, since it passes from one workflow run to the next. */
export interface RoundState extends RoundPlan {
  stage: Exclude<Stage, 'closed'>;
  /** Set once the outcome is final. The round shows as closed when `record` is set too. */
  closing?: { outcome: Outcome; at: string };
  record?: string;
  feedbackClosedAt?: string;
  /** `askedRule` is the rule before its defaults were frozen for this sign-off's roster. */
  signoff?: { order: Order; reason?: string; expired: boolean; askedRule?: Rule };
  /** The last sign-off that reopening ended. A block made during it may be read only afterwards. */
  endedSignoff?: { from: Order; until: Order };
  members: Member[];
  items: Item[];
  proposals: Proposal[];
  proposalsMade: number;
  /** Since sign-off began, oldest first. */
  earlierContents: EarlierContent[];
  documentMissing: boolean;
  remindersSent: number;
  history: HistoryEntry[];
  /** By topic, so that a fault's warning can go when the fault does. */
  warnings: Record<string, string>;
  itemBytes: number;
  remarkBytes: number;
  /** Every comment up to `floor` has been handled, and so have those in `ids`. */
  comments: { floor: number; ids: number[] };
  /** The latest stamp on a handled comment, by GitHub's clock. */
  lastCommentSecond?: number;
  /** The ids of the requests taken, each with the second until which it is remembered. */
  requests: [string, number][];
  actCount: number;
  noticeCount: number;
  pending: {
    notices: Record<Channel, Notice[]>;
    /** The issue, and in sign-off the document, must be read again. */
    read: boolean;
    readDocument: boolean;
    /** As webhooks carried them, since a comment may be gone by the time the issue is read. */
    comments: RoundComment[];
    issueEdit: boolean;
    reopenIssue: boolean;
    assignees: string[];
    agents: string[];
    /** Sections that still want a proposal. */
    sections: string[];
  };
  /** The fields last written to the document, as JSON. */
  writtenFields?: string;
}

const MAX_WARNINGS = 50;
const MAX_WARNING_BYTES = 600;
const MAX_HISTORY = 1000;
const MAX_EVENT_BYTES = 200;

export function memberNamed(state: RoundState, login: string): Member | undefined {
  return state.members.find((member) => sameLogin(member.login, login));
}

export function rosterOf(state: RoundState): string[] {
  return state.members.map(({ login }) => login);
}

export function compareOrder(a: Order, b: Order): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

/** GitHub stamps whole seconds, so finer times would put the API's acts out of line. */
export function secondOf(instant: string): number {
  return Math.floor(Date.parse(instant) / 1000);
}

export function lastCommentId({ comments }: RoundState): number {
  return comments.ids.reduce((most, id) => Math.max(most, id), comments.floor);
}

/** An act that came without a comment follows every comment handled so far, whatever the clocks say. */
export function directOrigin(state: RoundState, author: string, at: string): Origin {
  state.actCount += 1;
  const second = Math.max(secondOf(at), state.lastCommentSecond ?? 0);
  return { author, at, order: [second, lastCommentId(state), state.actCount] };
}

export function setWarning(state: RoundState, topic: string, text: string | undefined): void {
  if (text === undefined) {
    delete state.warnings[topic];
    return;
  }
  state.warnings[topic] = shorten(text, MAX_WARNING_BYTES);
  const [oldest, ...rest] = Object.keys(state.warnings);
  if (oldest !== undefined && rest.length >= MAX_WARNINGS) delete state.warnings[oldest];
}

/** For warnings that stay. */
export function addWarnings(state: RoundState, warnings: readonly string[]): void {
  for (const text of warnings) setWarning(state, `note:${shorten(text, MAX_EVENT_BYTES)}`, text);
}

/** Adds to the round's history. When that is full, the oldest vote makes room, else the oldest entry. */
export function recordEvent(
  state: RoundState,
  { at, author }: { at: string; author?: string },
  event: string,
): void {
  state.history.push({ at, by: author, event: shorten(event, MAX_EVENT_BYTES) });
  state.pending.issueEdit = true;
  if (state.history.length <= MAX_HISTORY) return;
  const oldestVote = state.history.findIndex((entry) => entry.event.startsWith('Decided'));
  state.history.splice(Math.max(oldestVote, 0), 1);
  addWarnings(state, [`The history holds ${MAX_HISTORY} entries, so some older ones are gone.`]);
}
