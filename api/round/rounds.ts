import { WorkflowNotFoundError } from '@temporalio/common';
import { RoundRecords } from '../../adapters/store/round-records.js';
import { temporalUrl } from '../../config/temporal.js';
import { checkLengths, roundClosed } from '../../domain/round/acts.js';
import { parseRoundId, type RoundName, roundNotFound } from '../../domain/round/ids.js';
import { recordedRound } from '../../domain/round/record.js';
import type { Round } from '../../domain/round/schemas.js';
import {
  type ActRequest,
  readDocumentUpdate,
  type RoundMemo,
  roundQuery,
  roundWorkflowId,
  runningRound,
  sendAct,
  tookRequestQuery,
} from '../../workflows/contracts/round.js';
import type { ApiContext } from '../context.js';
import { promptly } from '../deadlines.js';
import { roundListing } from './listing.js';

export function roundNamed(id: string): RoundName {
  const name = parseRoundId(id);
  if (!name) throw roundNotFound(id);
  return name;
}

/** An open round from its workflow, and a closed one from its record. */
export async function findRound(context: ApiContext, name: RoundName): Promise<Round | undefined> {
  const memo = await promptly(context.temporal, () => runningRound(context.temporal, name));
  const running = memo?.row;
  if (running && running.stage !== 'closed' && isAbout(name, running)) {
    await noticeEdit(context, name, memo);
    const round = await queryRound(context, name);
    if (round?.number === running.number && round.stage !== 'closed') {
      roundListing(context).note(round);
      return {
        ...round,
        temporal_url: temporalUrl(context.temporalSettings, roundWorkflowId(name)),
      };
    }
  }
  const records = new RoundRecords(context.store, context.config.docs_dir);
  const [last] = await records.numbers(name);
  const number = name.number ?? last;
  const stored = number === undefined ? undefined : await records.read(name, number);
  if (!stored) return undefined;
  const round = recordedRound(stored.record, stored.path);
  const isLatest = number === last && (!running || running.number === number);
  return isLatest ? round : { ...round, id: round.permanent_id };
}

export async function readRound(context: ApiContext, id: string): Promise<Round> {
  const round = await findRound(context, roundNamed(id));
  if (!round) throw roundNotFound(id);
  return round;
}

/** Gives the round as the act left it. */
export async function actOnRound(
  context: ApiContext,
  id: string,
  request: ActRequest,
): Promise<Round> {
  const { temporal } = context;
  const name = roundNamed(id);
  checkLengths(request.act);
  const running = (await promptly(temporal, () => runningRound(temporal, name)))?.row;
  if (running && isAbout(name, running)) {
    if (await sendAct(temporal, name, request)) {
      return readRound(context, running.permanent_id);
    }
  }
  const round = await readRound(context, id);
  // The act that closed the round may be sent again by a caller who never saw the answer.
  if (await tookRequest(context, name, request.requestId)) return round;
  throw roundClosed(round.permanent_id, round.outcome);
}

function isAbout(name: RoundName, { number }: { number: number }): boolean {
  return name.number === undefined || name.number === number;
}

/** An edit announces itself to nobody, and the answer must not show a stale approval as current. */
async function noticeEdit(context: ApiContext, name: RoundName, memo: RoundMemo): Promise<void> {
  const { store, temporal } = context;
  if (!memo.row || memo.revision === undefined) return;
  try {
    const file = await store.read(memo.row.document.path);
    if ((file?.revision ?? null) === memo.revision) return;
    const round = temporal.workflow.getHandle(roundWorkflowId(name));
    await promptly(temporal, () => round.executeUpdate(readDocumentUpdate));
  } catch {
    // The round can still be shown. It reads the document itself before any verdict.
  }
}

async function queryRound({ temporal }: ApiContext, name: RoundName): Promise<Round | undefined> {
  try {
    return await temporal.workflow.getHandle(roundWorkflowId(name)).query(roundQuery);
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

async function tookRequest(
  { temporal }: ApiContext,
  name: RoundName,
  requestId: string | undefined,
): Promise<boolean> {
  if (requestId === undefined) return false;
  try {
    return await temporal.workflow
      .getHandle(roundWorkflowId(name))
      .query(tookRequestQuery, requestId);
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}
