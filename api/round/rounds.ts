import type { WorkflowHandle } from '@temporalio/client';
import { WorkflowNotFoundError } from '@temporalio/common';
import { RoundRecords } from '../../adapters/store/round-records.js';
import { temporalUrl } from '../../config/temporal.js';
import { checkLengths, roundClosed } from '../../domain/round/acts.js';
import {
  documentId,
  parseRoundId,
  permanentId,
  type RoundName,
  roundNotFound,
} from '../../domain/round/ids.js';
import { recordedRound } from '../../domain/round/record.js';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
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
import { RoundTraffic } from './traffic.js';

/** The API's way to single rounds: an open one in its workflow, and a closed one in its record. */
export class Rounds {
  private readonly records: RoundRecords;
  private readonly traffic = new RoundTraffic<Round | undefined>();

  constructor(private readonly context: ApiContext) {
    this.records = new RoundRecords(context.store, context.config.docs_dir);
  }

  async read(id: string): Promise<Round> {
    const round = await this.find(roundNamed(id));
    if (!round) throw roundNotFound(id);
    return round;
  }

  async find(name: RoundName): Promise<Round | undefined> {
    const memo = await this.memoOf(name);
    const running = memo?.row;
    if (running && running.stage !== 'closed' && isAbout(name, running)) {
      await this.noticeEdit(name, memo);
      const round = await this.queryOpen(name);
      if (round && isAbout(name, round)) return round;
    }
    const [last] = await this.records.numbers(name);
    const number = name.number ?? last;
    const stored = number === undefined ? undefined : await this.records.read(name, number);
    if (!stored) return undefined;
    const round = recordedRound(stored.record, stored.path);
    const isLatest = number === last && (!running || running.number === number);
    return isLatest ? round : { ...round, id: round.permanent_id };
  }

  /** Gives the round as the act left it. */
  async act(id: string, request: ActRequest, firstSentAt?: Date): Promise<Round> {
    const name = roundNamed(id);
    checkLengths(request.act);
    const running = (await this.memoOf(name))?.row;
    const isTooOld = running !== undefined && wasForEarlierRound(running, firstSentAt);
    if (running && isAbout(name, running) && !isTooOld) {
      const send = (): Promise<boolean> =>
        sendAct(this.context.temporal, name, { ...request, round: running.number });
      if (await this.traffic.update(documentId(name), send)) return this.read(running.permanent_id);
    }
    const round = await this.read(id);
    // The act that closed the round may be sent again by a caller who never saw the answer.
    const took = this.workflowOf(name).query(tookRequestQuery, request.requestId);
    if (await unlessGone(took)) return round;
    const taker = firstSentAt && (await this.closedRoundThatTook(name, request, firstSentAt));
    if (taker) return this.read(taker);
    if (round.stage === 'closed') throw roundClosed(round.permanent_id, round.outcome);
    throw roundClosed(permanentId(name, isTooOld ? round.number - 1 : round.number));
  }

  /** Gives the round's permanent id. */
  private async closedRoundThatTook(
    name: RoundName,
    { requestId }: ActRequest,
    firstSentAt: Date,
  ): Promise<string | undefined> {
    const { workflow } = this.context.temporal;
    const query = `WorkflowId = '${roundWorkflowId(name)}' AND ExecutionStatus = 'Completed' AND CloseTime >= '${firstSentAt.toISOString()}'`;
    for await (const { workflowId, runId } of workflow.list({ query })) {
      const closed = workflow.getHandle(workflowId, runId);
      if (await unlessGone(closed.query(tookRequestQuery, requestId))) {
        return (await closed.query(roundQuery)).permanent_id;
      }
    }
    return undefined;
  }

  private memoOf(name: RoundName): Promise<RoundMemo | undefined> {
    const { temporal } = this.context;
    return promptly(temporal, () => runningRound(temporal, name));
  }

  private workflowOf(name: RoundName): WorkflowHandle {
    return this.context.temporal.workflow.getHandle(roundWorkflowId(name));
  }

  private queryOpen(name: RoundName): Promise<Round | undefined> {
    return this.traffic.query(documentId(name), async () => {
      const workflow = this.workflowOf(name);
      const round = await unlessGone(workflow.query(roundQuery));
      if (!round || round.stage === 'closed') return undefined;
      roundListing(this.context).note(round);
      const temporal_url = temporalUrl(this.context.temporalSettings, workflow.workflowId);
      return { ...round, temporal_url };
    });
  }

  /** An edit announces itself to nobody, and the answer must not show a stale approval as current. */
  private async noticeEdit(name: RoundName, { row, revision }: RoundMemo): Promise<void> {
    const { store, temporal } = this.context;
    if (!row || revision === undefined) return;
    try {
      const file = await store.read(row.document.path);
      if ((file?.revision ?? null) === revision) return;
      await this.traffic.update(documentId(name), () =>
        promptly(temporal, () => this.workflowOf(name).executeUpdate(readDocumentUpdate)),
      );
    } catch {
      // The round can still be shown. It reads the document itself before any verdict.
    }
  }
}

function roundNamed(id: string): RoundName {
  const name = parseRoundId(id);
  if (!name) throw roundNotFound(id);
  return name;
}

function isAbout(name: RoundName, { number }: { number: number }): boolean {
  return name.number === undefined || name.number === number;
}

/** `prd:<key>` moves on to the next round, and a repeated request must not move with it. */
function wasForEarlierRound({ number, opened_at }: RoundRow, firstSentAt?: Date): boolean {
  return number > 1 && firstSentAt !== undefined && firstSentAt < new Date(opened_at);
}

async function unlessGone<Answer>(call: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}
