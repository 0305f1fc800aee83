import { randomUUID } from 'node:crypto';
import { CURRENT_HASH_VERSION } from '../../../domain/document/hash-version.js';
import { watchesPulls } from '../../../domain/document/kinds.js';
import { PlenumError } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import type { PullRequest } from '../../../domain/pull-request.js';
import { pullName } from '../../../domain/round/ids.js';
import { isMergeRecord } from '../../../domain/round/pull-content.js';
import type { RoundRecord } from '../../../domain/round/record-schema.js';
import type { RoundContext } from '../context.js';
import type { Planned } from '../opening.js';
import { changesOf, digestOf } from './changes.js';
import { lookAtPull, type PullLook, unlessCommitGone } from './content.js';
import { readProposed } from './documents.js';
import { lastRecordOf, planPullRound } from './opening.js';

/** Since when the poll has watched pull requests, and for which documents. */
export interface Watch {
  since: string;
  scope: string;
}

export interface FollowedPull {
  number: number;
  repository?: string;
  /** One that was merged before this is none of Plenum's business. */
  watchedSince?: string;
}

export interface PullRoute {
  /** The commit whose check may be out of date. */
  head?: string;
  planned?: Planned;
  /** Why the round that it needs cannot open. */
  refusal?: string;
}

/** With a new scope, every open pull request needs a look, though none has changed. */
export async function watchPulls(
  context: RoundContext,
  last: Watch | undefined,
): Promise<{ watch?: Watch; numbers: number[] }> {
  if (!watchesPulls(context.kinds)) return { numbers: [] };
  const kinds = context.kinds.map(({ paths, onPullRequests }) => [paths, onPullRequests]);
  const scope = sha256(JSON.stringify(kinds));
  if (scope === last?.scope) return { watch: last, numbers: [] };
  const watch = { since: new Date().toISOString(), scope };
  return { watch, numbers: await context.requireForge().pulls.openNumbers() };
}

/** Finds out what a pull request needs: a check, and perhaps a round. */
export async function routePull(context: RoundContext, followed: FollowedPull): Promise<PullRoute> {
  const look = watchesPulls(context.kinds) ? await lookAtPull(context, followed.number) : undefined;
  if (!look) return {};
  const { pull } = look;
  const head = pull.state === 'merged' ? undefined : pull.head;
  const document = pullName(pull.number, followed.repository);
  if (pull.state === 'closed' || (await context.rounds.find(document))) return { head };
  if (!(await needsRound(context, look, followed))) return { head };
  const opening = { id: randomUUID(), document, request: { force: true } };
  try {
    return { head, planned: await planPullRound(context, opening) };
  } catch (error) {
    if (!(error instanceof PlenumError)) throw error;
    return { head, refusal: context.redact(error.message) };
  }
}

async function needsRound(
  context: RoundContext,
  { pull, branch, tip, span }: PullLook,
  { watchedSince }: FollowedPull,
): Promise<boolean> {
  if (pull.base !== branch || (pull.isDraft && !pull.merge)) return false;
  const changes = await changesOf(context, span.base, span.head).catch(unlessCommitGone);
  if (pull.isOwn && changes?.writesRecord) {
    if (pull.merge) await context.followUps.release(digestOf(changes.files));
    return false;
  }
  if (!changes?.documents.length) return false;
  if (!pull.ended) return !(await standingRecordOf(context, pull, tip));
  const { number, record } = await lastRecordOf(context, pullName(pull.number));
  if (number > 0) return record !== undefined && !isMergeRecord(record);
  return watchedSince !== undefined && pull.ended.at >= watchedSince;
}

/** The record of a round that someone ended by hand, while nothing has happened to undo that. */
export async function standingRecordOf(
  context: RoundContext,
  pull: PullRequest,
  tip: string,
): Promise<RoundRecord | undefined> {
  const { record } = await lastRecordOf(context, pullName(pull.number));
  if (!record?.closed_by || record.pull_request?.state !== 'open') return undefined;
  const reader = { hashVersion: CURRENT_HASH_VERSION, conventions: record.conventions };
  const { hash } = await readProposed(context, reader, { base: tip, head: pull.head });
  if (hash !== record.document.content_hash) return undefined;
  const { reopenedAt = '' } = await context.requireForge().pulls.history(pull.number);
  return reopenedAt >= record.closed_at ? undefined : record;
}
