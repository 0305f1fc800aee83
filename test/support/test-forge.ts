import type { FaultProxy } from './fault-proxy.js';

/** A file's new text. Null deletes it. */
export type Changes = Record<string, string | null>;

export interface NewPull {
  files: Changes;
  title?: string;
  /** By default `main`. */
  base?: string;
  draft?: boolean;
  /** From the author's own fork. */
  fork?: boolean;
}

export interface ReviewOptions {
  body?: string;
  /** By default the head. */
  commit?: string;
  lines?: { path: string; line: number; body: string }[];
}

export interface TestStatus {
  state: string;
  description: string;
  url?: string;
}

/** What one person does on a forge. Each call returns once the forge shows its result. */
export interface Actor {
  comment(number: number, body: string): Promise<{ id: number }>;
  openPull(pull: NewPull): Promise<number>;
  /** Another pull request, from a new branch on the head commit of this one. */
  openTwin(number: number, base?: string): Promise<number>;
  /** These give the new head. */
  push(number: number, files: Changes): Promise<string>;
  rebase(number: number): Promise<string>;
  mergeBaseInto(number: number): Promise<string>;
  retarget(number: number, base: string): Promise<void>;
  markReady(number: number): Promise<void>;
  /** Gives the review's id. */
  review(
    number: number,
    says: 'approve' | 'request_changes' | 'comment',
    options?: ReviewOptions,
  ): Promise<number>;
  /** Answers the first comment on that line. */
  replyOnLine(number: number, path: string, line: number, body: string): Promise<void>;
  dismiss(number: number, review: number): Promise<void>;
  /** False if the branch's protection refuses it. `force` is an admin's way past that. */
  merge(number: number, options?: { how?: 'merge' | 'squash'; force?: boolean }): Promise<boolean>;
  close(number: number): Promise<void>;
  reopen(number: number): Promise<void>;
}

/** One repository on a forge, as the tests of pull requests use it. `admin-of-acme` is its admin. */
export interface TestForge {
  /** Its key in plenum.yaml, and the value of `store`. */
  key: 'github' | 'gitea';
  config: { repo: string; base_url: string; poll_every: string; writes_per_minute: number };
  env: Record<string, string>;
  /** Plenum reaches the forge through it. */
  proxy: FaultProxy;
  as(login: string): Actor;
  /** Commits to `main`, whatever protects it. */
  writeFile(path: string, content: string): Promise<void>;
  readFile(path: string, branch?: string): Promise<string | undefined>;
  /** Starts a branch from `main`, with these changes. */
  startBranch(name: string, files?: Changes): Promise<void>;
  /** Makes `plenum` a required check on `main`. Without `allowPushes`, Plenum cannot commit there. */
  requireCheck(options?: { allowPushes?: boolean }): Promise<void>;
  pulls(): Promise<{ number: number; author: string; state: 'open' | 'closed' | 'merged' }[]>;
  headOf(number: number): Promise<string>;
  /** Every status `plenum` that the commit has had, oldest first. */
  statuses(commit: string): Promise<TestStatus[]>;
  requestedReviewers(number: number): Promise<string[]>;
  /** The texts of Plenum's comments, and its reviews. */
  botComments(number: number): Promise<string[]>;
  botReviews(
    number: number,
  ): Promise<
    { state: string; body: string; lines: { path: string; line: number; body: string }[] }[]
  >;
  /** Turns signed webhooks on, and gives the function that turns them off. */
  sendWebhooksTo(serviceUrl: string): Promise<() => Promise<unknown>>;
  close(): Promise<void>;
}
