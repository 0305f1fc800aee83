import type { Client, WorkflowExecutionInfo } from '@temporalio/client';
import { WorkflowNotFoundError } from '@temporalio/common';
import { defineQuery, defineSignal, defineUpdate } from '@temporalio/workflow';
import type { IssueChange } from '../../domain/forge.js';
import type { Act } from '../../domain/round/acts.js';
import type { PullMemo } from '../../domain/round/check.js';
import type { RoundComment } from '../../domain/round/events.js';
import {
  documentId,
  type DocumentName,
  type DocumentPlace,
  parseRoundId,
} from '../../domain/round/ids.js';
import type { Opening } from '../../domain/round/opening.js';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
import type { KeptTexts } from '../../domain/round/versions.js';
import { workflowIdFor } from './ids.js';

/** Rounds have their own queue, so that a turn does not wait behind thousands of reminders. */
export const ROUNDS_QUEUE = 'plenum-rounds';
export const ROUND_AGENTS_QUEUE = 'plenum-round-agents';
/**
 * The server paces this queue, so all workers together stay within the forge's limit. It and the
 * permit serve any forge, under the names that running workflows know them by.
 */
export const FORGE_WRITES_QUEUE = 'plenum-github-writes';
export const WRITE_PERMIT_WORKFLOW = 'githubWritePermit';

export const ROUND_WORKFLOW = 'decisionRound';
export const ACTION_DONE_WORKFLOW = 'markActionDone';
export const HOLD_TEXT_WORKFLOW = 'holdText';
export const FOLLOW_ISSUE_WORKFLOW = 'followIssue';
export const FOLLOW_PULL_WORKFLOW = 'followPull';
export const CHECK_WORKFLOW = 'checkCommit';
export const POLL_WORKFLOW = 'pollRounds';
export const POLL_SCHEDULE = 'plenum-round-poll';

export interface ActRequest {
  act: Act;
  author: string;
  /** Those who are away, with the author as their delegate. */
  standsInFor?: string[];
  requestId: string;
  /** The caller gave an Idempotency-Key, and may send the request again much later. */
  keyed?: boolean;
  /** The number of the round that is meant, since the next may open while the request travels. */
  round?: number;
}

/** Says that the venue, or else the document, has changed. It only makes the round read it again. */
export interface News {
  comment?: RoundComment;
  document?: boolean;
}

export interface RoundMemo {
  row?: RoundRow;
  /** The document's revision as the round last saw it; null if it was gone. */
  revision?: string | null;
  /** What was checked out then. */
  branch?: string;
  /** In place of those two, for a pull request. */
  pull?: PullMemo;
  /** When it last looked, if its policies name people who could not be found then. */
  lackingSince?: string;
  /** In place of `row`, when a round under another key holds this document's file. */
  heldBy?: string;
}

/** Gives the number of the round that the request opened or reused. */
export const openUpdate = defineUpdate<number, [Opening]>('open');
export const actUpdate = defineUpdate<void, [ActRequest]>('act');
export const readDocumentUpdate = defineUpdate<void>('readDocument');
export const newsSignal = defineSignal<[News]>('news');
/** For `followPull`. A poll sends since when it has watched each kind. */
export const lookAgainSignal = defineSignal<[Record<string, string> | undefined]>('lookAgain');
export const releaseSignal = defineSignal('release');
export const roundQuery = defineQuery<(Round & { kept?: KeptTexts }) | undefined>('round');
/** The number of the round that took a request. */
export const receiptQuery = defineQuery<number | undefined, [string]>('receipt');

function inRepository(repository: string | undefined, name: string): string {
  return repository === undefined ? name : `${repository}//${name}`;
}

/** A document's name among those of all repositories. */
export function scopedId(name: DocumentName): string {
  return inRepository(name.repository, documentId(name));
}

/** The id is the lock: a document has at most one open round. */
export function roundWorkflowId(name: DocumentName | DocumentPlace): string {
  if ('key' in name) return workflowIdFor('round', scopedId(name));
  return workflowIdFor('round-file', inRepository(name.repository, name.path));
}

export function followIssueId({ repository, number }: IssueChange): string {
  return workflowIdFor('round-issue', inRepository(repository, String(number)));
}

export function followPullId({ repository, number }: Omit<IssueChange, 'labels'>): string {
  return workflowIdFor('round-pull', inRepository(repository, String(number)));
}

export function checkId(commit: string): string {
  return workflowIdFor('check', commit);
}

export function followUpId(digest: string): string {
  return workflowIdFor('follow-up', digest);
}

export async function unlessGone<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** The memo of a document's running round. It is up to date, and needs no worker. */
export async function runningRound(
  client: Client,
  name: DocumentName | DocumentPlace,
): Promise<(RoundMemo & { runId: string }) | undefined> {
  const found = await unlessGone(client.workflow.getHandle(roundWorkflowId(name)).describe());
  return found?.status.name === 'RUNNING' ? { ...memoOf(found), runId: found.runId } : undefined;
}

/** As `runningRound`, but not for one that is still being planned, or has closed. */
export async function openRound(
  client: Client,
  name: DocumentName,
): Promise<RoundMemo | undefined> {
  const memo = await runningRound(client, name);
  return memo && isOpen(memo) ? memo : undefined;
}

function isOpen({ row }: RoundMemo): boolean {
  return row !== undefined && row.stage !== 'closed';
}

/**
 * The id of the open round that has a document. A hold that has outlived its round is ended, and so
 * is one in the name of `asker`, who is only about to open a round.
 */
export async function holderOf(
  client: Client,
  name: DocumentName | DocumentPlace,
  asker?: DocumentName,
): Promise<string | undefined> {
  const { row, heldBy, runId } = (await runningRound(client, name)) ?? {};
  const holder = heldBy && parseRoundId(heldBy);
  if (!holder) return row?.stage === 'closed' ? undefined : row?.id;
  const isAsker = asker !== undefined && heldBy === documentId(asker);
  const holding =
    !isAsker && (await runningRound(client, { ...holder, repository: name.repository }));
  if (holding && holding.row?.stage !== 'closed') return heldBy;
  await unlessGone(
    client.workflow.getHandle(roundWorkflowId(name), runId).terminate('Its round has ended.'),
  );
  return undefined;
}

/** From Temporal's index, which may lag by a moment. */
export async function openRoundMemos(client: Client): Promise<RoundMemo[]> {
  const query = `TaskQueue = '${ROUNDS_QUEUE}' AND ExecutionStatus = 'Running'`;
  const memos = new Map<string, RoundMemo>();
  for await (const found of client.workflow.list({ query, pageSize: 500 })) {
    // Newest first, and a round that has just continued as new may be listed twice.
    if (!memos.has(found.workflowId)) memos.set(found.workflowId, memoOf(found));
  }
  return [...memos.values()].filter(isOpen);
}

export async function openRoundRows(client: Client): Promise<RoundRow[]> {
  return (await openRoundMemos(client)).flatMap(({ row }) => row ?? []);
}

/** False if the document has no open round. A refusal is thrown. */
export async function sendAct(
  client: Client,
  document: DocumentName,
  request: ActRequest,
): Promise<boolean> {
  const round = client.workflow.getHandle(roundWorkflowId(document));
  return arrives(round.executeUpdate(actUpdate, { args: [request] }));
}

/** False if the document has no open round, or if `issue` is not that round's. */
export async function nudgeRound(
  client: Client,
  document: DocumentName,
  { issue, ...news }: News & { issue?: number },
): Promise<boolean> {
  const row = (await openRound(client, document))?.row;
  if (!row) return false;
  if (issue !== undefined && row.issue?.number !== issue) return false;
  return arrives(client.workflow.getHandle(roundWorkflowId(document)).signal(newsSignal, news));
}

async function arrives(message: Promise<void>): Promise<boolean> {
  return (await unlessGone(message.then(() => true))) ?? false;
}

function memoOf({ memo }: Pick<WorkflowExecutionInfo, 'memo'>): RoundMemo {
  return (memo?.round ?? {}) as RoundMemo;
}
