import { setTimeout as sleep } from 'node:timers/promises';
import {
  QueryNotRegisteredError,
  WithStartWorkflowOperation,
  type WorkflowHandle,
} from '@temporalio/client';
import type { FastifyInstance } from 'fastify';
import { jointRevision } from '../../adapters/store/documents.js';
import {
  listMarks,
  readActions,
  type RecordedActions,
} from '../../adapters/store/round-actions.js';
import { RoundRecords } from '../../adapters/store/round-records.js';
import { temporalUrl } from '../../config/temporal.js';
import type { Act } from '../../domain/round/acts.js';
import {
  documentId,
  type DocumentName,
  parseRoundId,
  permanentId,
  type RoundName,
  roundNotFound,
  usualPath,
} from '../../domain/round/ids.js';
import { heldElsewhere, NOT_READY, notReady, type Opening } from '../../domain/round/opening.js';
import { recordedRound } from '../../domain/round/record.js';
import { checkLengths, roundClosed } from '../../domain/round/rules/checks.js';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
import type { KeptTexts } from '../../domain/round/versions.js';
import { problemOf } from '../../workflows/contracts/failures.js';
import { WORKFLOW_TASK_TIMEOUT } from '../../workflows/contracts/queues.js';
import {
  type ActRequest,
  holderOf,
  openUpdate,
  readDocumentUpdate,
  receiptQuery,
  ROUND_WORKFLOW,
  type RoundMemo,
  roundQuery,
  ROUNDS_QUEUE,
  roundWorkflowId,
  runningRound,
  scopedId,
  sendAct,
  unlessGone,
} from '../../workflows/contracts/round.js';
import type { ApiContext } from '../context.js';
import { promptly } from '../deadlines.js';
import { metFailedTask } from '../problems.js';
import { RoundTraffic } from './traffic.js';

/** How long a request is sent again to a round that is between two runs, or repeats a task. */
const PATIENCE_MS = 20_000;
const PAUSE_MS = 200;

/** A round, with where its texts are kept, and what only the files of a closed one have. */
interface FoundRound extends Partial<Pick<RecordedActions, 'problems'>> {
  round: Round;
  kept?: KeptTexts;
}

/** The API's way to single rounds: an open one in its workflow, and a closed one in its record. */
export class Rounds {
  private readonly records: RoundRecords;
  private readonly traffic = new RoundTraffic<FoundRound | undefined>();

  constructor(
    private readonly context: ApiContext,
    private readonly listing: FastifyInstance['roundListing'],
  ) {
    this.records = new RoundRecords(context.store, context.config.docs_dir);
  }

  async read(id: string): Promise<Round> {
    return (await this.lookUp(id)).round;
  }

  /** The round that `id` named when a request was first sent. */
  async find(id: string, firstSentAt?: Date): Promise<FoundRound> {
    const found = await this.lookUp(id);
    const { document, number } = found.round;
    const meant = roundNamed(id).number ?? numberMeant(found.round, firstSentAt);
    return meant === number ? found : this.lookUp(permanentId(document, meant));
  }

  private async lookUp(id: string): Promise<FoundRound> {
    const name = roundNamed(id);
    const memo = await this.memoOf(name);
    const running = memo?.row;
    if (running && running.stage !== 'closed' && isAbout(name, running)) {
      await this.noticeEdit(name, memo);
      const found = await this.queryOpen(name);
      if (found && isAbout(name, found.round)) return found;
    }
    const [last] = await this.records.numbers(name);
    const number = name.number ?? last;
    const stored = number === undefined ? undefined : await this.records.read(name, number);
    if (!stored) throw roundNotFound(id);
    const marks = await listMarks(this.records.stores, stored.path);
    const { actions, problems } = await readActions(stored, this.context.config.people, marks);
    const round = { ...recordedRound(stored.record, stored.path), actions };
    round.warnings = [...round.warnings, ...problems.values()];
    const isLatest = number === last && (!running || running.number === number);
    if (!isLatest) round.id = round.permanent_id;
    const { uid, convention, versions } = stored.record;
    return { round, kept: { uid, convention, versions }, problems };
  }

  /** Gives the round once it is open, or while it is still opening if the forge is slow. */
  async open(opening: Opening, firstSentAt?: Date): Promise<Round> {
    const { temporal, config } = this.context;
    const { id, document } = opening;
    const earlier = firstSentAt && (await this.takerOf(document, id, firstSentAt));
    if (earlier) return this.read(permanentId(document, earlier));
    const number = await this.update(document, async () => {
      const holder = await promptly(temporal, () => holderOf(temporal, document));
      if (holder && holder !== documentId(document))
        throw heldElsewhere(holder, usualPath(config.docs_dir, document) ?? 'the document');
      const startWorkflowOperation = new WithStartWorkflowOperation(ROUND_WORKFLOW, {
        workflowId: roundWorkflowId(document),
        workflowIdConflictPolicy: 'USE_EXISTING',
        workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
        taskQueue: ROUNDS_QUEUE,
        args: [{ opening }],
      });
      const sent = temporal.workflow.executeUpdateWithStart(openUpdate, {
        args: [opening],
        startWorkflowOperation,
      });
      return (await unlessGone(sent)) ?? Promise.reject(notReady());
    });
    return this.read(permanentId(document, number));
  }

  /** Gives the round as the act left it. */
  async act(id: string, request: ActRequest, firstSentAt?: Date): Promise<Round> {
    const name = roundNamed(id);
    checkLengths(request.act);
    const memo = await this.memoOf(name);
    if (memo && isAboutText(request.act)) await this.noticeEdit(name, memo);
    const running = memo?.row;
    const meant = name.number ?? (running && numberMeant(running, firstSentAt));
    const send = (): Promise<boolean> =>
      sendAct(this.context.temporal, name, { ...request, round: meant });
    if (running && meant === running.number && (await this.update(name, send)))
      return this.read(running.permanent_id);
    // The act that closed the round may be sent again by a caller who never saw the answer.
    const taker = await this.takerOf(name, request.requestId, firstSentAt);
    const number = taker ?? meant;
    const round = await this.read(number ? permanentId(name, number) : id);
    if (taker) return round;
    throw roundClosed(round.permanent_id, round.outcome);
  }

  private async update<Result>(name: DocumentName, send: () => Promise<Result>): Promise<Result> {
    const giveUpAt = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await this.traffic.update(scopedId(name), send);
      } catch (error) {
        const mayPass = problemOf(error)?.code === NOT_READY || metFailedTask(error);
        if (!mayPass || Date.now() > giveUpAt) throw error;
        await sleep(PAUSE_MS);
      }
    }
  }

  /** The number of the round that has a request's receipt: the latest, or one that closed since. */
  private async takerOf(name: DocumentName, id: string, since?: Date): Promise<number | undefined> {
    const ask = (runId?: string): Promise<number | undefined> =>
      unlessGone(this.workflowOf(name, runId).query(receiptQuery, id)).catch((error: unknown) => {
        // A workflow that only holds the document's file has no receipts.
        if (!(error instanceof QueryNotRegisteredError)) throw error;
        return undefined;
      });
    const latest = await ask();
    if (latest || !since) return latest;
    const query = `WorkflowId = '${roundWorkflowId(name)}' AND ExecutionStatus = 'Completed' AND CloseTime >= '${since.toISOString()}'`;
    for await (const { runId } of this.context.temporal.workflow.list({ query })) {
      const taker = await ask(runId);
      if (taker) return taker;
    }
    return undefined;
  }

  private memoOf(name: RoundName): Promise<RoundMemo | undefined> {
    const { temporal } = this.context;
    return promptly(temporal, () => runningRound(temporal, name));
  }

  private workflowOf(name: DocumentName, runId?: string): WorkflowHandle {
    return this.context.temporal.workflow.getHandle(roundWorkflowId(name), runId);
  }

  private queryOpen(name: RoundName): Promise<FoundRound | undefined> {
    return this.traffic.query(scopedId(name), async () => {
      const workflow = this.workflowOf(name);
      const answer = await unlessGone(workflow.query(roundQuery));
      if (!answer || answer.stage === 'closed') return undefined;
      const { kept, ...round } = answer;
      this.listing.note(round);
      const temporal_url = temporalUrl(this.context.temporalSettings, workflow.workflowId);
      return { round: { ...round, temporal_url }, kept };
    });
  }

  /** An edit announces itself to nobody, and the answer must not show an old text as current. */
  private async noticeEdit(name: RoundName, { row, revision }: RoundMemo): Promise<void> {
    const { store, temporal } = this.context;
    // A pull request's documents are not in the store, and a push does announce itself.
    if (!row || row.pull_request) return;
    try {
      const { path, details } = row.document;
      const [file, beside] = await Promise.all([
        store.read(path),
        details ? store.read(details) : undefined,
      ]);
      if (jointRevision(file?.revision, beside?.revision) === revision) return;
      await this.update(name, () =>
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

function isAboutText(act: Act): boolean {
  return act.kind === 'edit' || (act.kind === 'feedback' && Boolean(act.section || act.quote));
}

function isAbout(name: RoundName, { number }: { number: number }): boolean {
  return name.number === undefined || name.number === number;
}

/** `<kind>:<key>` moves on to the next round, and a repeated request must not move with it. */
function numberMeant({ number, opened_at }: Round | RoundRow, firstSentAt?: Date): number {
  return number > 1 && firstSentAt && firstSentAt < new Date(opened_at) ? number - 1 : number;
}
