import {
  allHandlersFinished,
  CancellationScope,
  condition,
  type ContinueAsNewOptions,
  makeContinueAsNewFunc,
  TemporalFailure,
  upsertMemo,
} from '@temporalio/workflow';
import type { RoundHead } from '../../activities/round/document.js';
import { PlenumError, unavailable } from '../../domain/errors.js';
import { pullMemoOf } from '../../domain/round/check.js';
import { decide, type Decided } from '../../domain/round/decide.js';
import type { Effect } from '../../domain/round/effects.js';
import type { Answer, Question, RoundComment, RoundEvent } from '../../domain/round/events.js';
import type { Cursor } from '../../domain/round/issue-venue.js';
import type { Opening } from '../../domain/round/opening.js';
import { type Outbox, post } from '../../domain/round/outbox.js';
import type { Receipt, RoundState } from '../../domain/round/state.js';
import { outlineOf, rowOf } from '../../domain/round/view.js';
import { problemOf, reasonOf } from '../contracts/failures.js';
import { WORKFLOW_TASK_TIMEOUT } from '../contracts/queues.js';
import { ROUND_WORKFLOW, type RoundMemo } from '../contracts/round.js';
import { triedEightTimes } from './activities.js';

/** All that passes from one run of a round's workflow to the next. */
export interface Saved {
  round: RoundState;
  outbox: Outbox;
  cursor?: Cursor;
  /** Comments that webhooks brought, and that no reading has taken yet. */
  carried: RoundComment[];
  /** The workflow that holds a document outside its key's usual place. */
  holdId?: string;
  /** The request that replaces this round once it is recorded. */
  successor?: Opening;
}

/** A new round has the `receipts` of the one that it replaces. */
export type Start = { saved: Saved } | { opening: Opening; receipts?: readonly Receipt[] };

/** The rules ask these in the middle of a change, which a refusal would leave half made. */
const NEVER_REFUSED: Question['kind'][] = ['document', 'passage', 'reminders', 'final_period'];

export function now(): string {
  return new Date().toISOString();
}

function memoOf(round: RoundState): RoundMemo {
  const [row, pull] = [rowOf(outlineOf(round)), pullMemoOf(round)];
  if (pull) return { row, pull, lackingSince: round.warnings.policies && round.content.checkedAt };
  const revision = round.documentMissing ? null : round.content.revision;
  return { row, revision, branch: round.content.branch };
}

/** Temporal would give the next run the memo that this one started with, so it is named here. */
export function runOptions(
  start: Start,
): Pick<ContinueAsNewOptions, 'workflowTaskTimeout' | 'memo'> {
  return {
    workflowTaskTimeout: WORKFLOW_TASK_TIMEOUT,
    memo: { round: 'saved' in start ? memoOf(start.saved.round) : {} },
  };
}

export function continueWith(start: Start): Promise<never> {
  return makeContinueAsNewFunc({ workflowType: ROUND_WORKFLOW, ...runOptions(start) })(start);
}

/** A round during one run of its workflow. It feeds events to `decide`, and keeps what comes out. */
export class LiveRound {
  /** The last request for a reading that was tried, whether or not that worked. */
  readingsTried = 0;
  private hasStopped = false;
  private turnsTaken = 0;
  private turnsServed = 0;

  constructor(readonly saved: Saved) {}

  get state(): RoundState {
    return this.saved.round;
  }

  get head(): RoundHead {
    const { uid, document, settings, content } = this.state;
    return { uid, document, settings, branch: content.branch };
  }

  /**
   * Keeps the row that lists, the inbox and the poll read up to date. A condition is checked only
   * when all code is at rest, so a backlog of comments makes one update and not hundreds.
   */
  async keepListed(): Promise<never> {
    for (let listed = ''; ;) {
      const { state } = this;
      const round = memoOf(state);
      if (JSON.stringify(round) !== listed) upsertMemo({ round });
      listed = JSON.stringify(round);
      await CancellationScope.nonCancellable(() => condition(() => this.state !== state));
    }
  }

  /** Takes an event, and finds out first whatever the rules ask. A refusal is thrown. */
  async take(event: RoundEvent): Promise<void> {
    const answers: Record<string, Answer> = {};
    for (;;) {
      // The round may change while an answer is awaited, so each try starts from the current one.
      const decided = decide(this.state, event, now(), answers);
      if (!decided.question) return this.keep(decided);
      const { key, ...question } = decided.question;
      answers[key] = await this.answer(question);
    }
  }

  takeInTurn(event: RoundEvent): Promise<void> {
    return this.inTurn(() => this.take(event));
  }

  /** For an event about which the rules ask nothing. */
  note(event: RoundEvent): void {
    this.keep(decide(this.state, event, now()));
  }

  setTrouble(topic: string, warning: string | undefined): void {
    if (warning !== this.state.warnings[topic]) this.note({ kind: 'troubled', topic, warning });
  }

  post(effects: Effect[]): void {
    const { outbox, warnings } = post(this.saved.outbox, effects);
    this.saved.outbox = outbox;
    if (warnings.length > 0) this.note({ kind: 'warned', warnings });
  }

  /** Work that awaits answers goes one at a time, and is never cut short. */
  inTurn(work: () => Promise<void>): Promise<void> {
    return CancellationScope.nonCancellable(async () => {
      const turn = this.turnsTaken++;
      if (this.turnsServed < turn) await condition(() => this.turnsServed === turn);
      try {
        await work();
      } finally {
        this.turnsServed += 1;
      }
    });
  }

  /** Lets a request wait for the jobs, but not for long, and not once they have stopped. */
  async waitBriefly(isDone: () => boolean, seconds = 5): Promise<void> {
    const isOver = (): boolean => this.hasStopped || isDone();
    if (!isOver()) await CancellationScope.nonCancellable(() => condition(isOver, seconds * 1000));
  }

  /** For when the jobs have stopped: waits until no request is half done. */
  async windDown(): Promise<void> {
    this.hasStopped = true;
    await condition(() => allHandlersFinished() && this.turnsServed === this.turnsTaken);
  }

  private keep({ round, effects, refusal }: Decided): void {
    this.saved.round = round;
    this.post(effects);
    if (refusal) throw new PlenumError(refusal);
  }

  private async answer(question: Question): Promise<Answer> {
    try {
      return { value: await triedEightTimes.answerQuestion(this.head, question) };
    } catch (error) {
      // A store that does not answer is no fault of the act, so its event is tried again later.
      if (!(error instanceof TemporalFailure) || NEVER_REFUSED.includes(question.kind)) throw error;
      return { refusal: refusalFor(error).problem };
    }
  }
}

export function refusalFor(failure: Error): PlenumError {
  const problem = problemOf(failure);
  if (problem) return new PlenumError(problem);
  return unavailable('act_failed', `That could not be done: ${reasonOf(failure)} Try it again.`);
}
