import {
  allHandlersFinished,
  CancellationScope,
  condition,
  TemporalFailure,
  upsertMemo,
} from '@temporalio/workflow';
import { PlenumError, unavailable } from '../../../domain/errors.js';
import type { Unfinished } from '../convert.js';
import type { Act } from '../domain/acts.js';
import { noteReading } from '../domain/content.js';
import { type Outside, performAct } from '../domain/perform.js';
import type { Origin, RoundState } from '../domain/state.js';
import { rowOf, viewWithoutDigest } from '../domain/view.js';
import { problemOf, reasonOf } from '../../../workflows/contracts/failures.js';
import type { RoundMemo } from './contracts.js';
import { past } from './activities.js';
import { halt, isPastHistory } from './replay.js';

export function now(): string {
  return new Date().toISOString();
}

export function memoOf(state: RoundState): RoundMemo {
  const row = rowOf(viewWithoutDigest(state));
  if (row.stage !== 'synthesis' && row.stage !== 'signoff') return { row };
  return { row, revision: state.documentMissing ? null : state.content.revision };
}

/** Owns a round's state for one run of its workflow. Handlers and jobs change it through here. */
export class LiveRound {
  /** Readings of the issue that were asked for, and the last request that one has answered. */
  readsAsked = 0;
  readsAnswered = 0;
  /** The last request after which the whole thread was taken in. */
  readsCompleted = 0;
  readonly unfinished: Unfinished = { requests: [] };
  isEnding = false;
  private jobsStopped = false;
  private ticketsTaken = 0;
  private ticketsServed = 0;
  private memo: string;

  constructor(readonly state: RoundState) {
    this.memo = JSON.stringify(memoOf(state));
  }

  /** Keeps the row that lists and the inbox read up to date. */
  publish(): void {
    const round = memoOf(this.state);
    const memo = JSON.stringify(round);
    if (memo !== this.memo) upsertMemo({ round });
    this.memo = memo;
  }

  askForReading(): void {
    this.state.pending.read = true;
    this.readsAsked += 1;
  }

  /** Takes in the comments made so far, if GitHub answers soon enough. False if it did not. */
  async catchUp(): Promise<boolean> {
    if (!this.state.issue) return true;
    this.askForReading();
    const asked = this.readsAsked;
    await this.waitBriefly(() => this.readsAnswered >= asked || this.state.closing !== undefined);
    return this.readsCompleted >= asked;
  }

  /** Lets a handler wait for the jobs, but not for long, and not once they have stopped. */
  async waitBriefly(isDone: () => boolean): Promise<void> {
    const isOver = (): boolean => this.jobsStopped || isDone();
    if (!isOver()) await condition(isOver, '5s');
  }

  /** For when the jobs have stopped: waits until no act is half done. */
  async windDown(): Promise<void> {
    this.jobsStopped = true;
    await condition(() => allHandlersFinished() && this.ticketsServed === this.ticketsTaken);
  }

  /** For work that waits on activities between its checks and its changes. It is never cut short. */
  exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return CancellationScope.nonCancellable(async () => {
      const ticket = this.ticketsTaken;
      this.ticketsTaken += 1;
      if (this.ticketsServed < ticket) await condition(() => this.ticketsServed === ticket);
      try {
        return await work();
      } finally {
        this.ticketsServed += 1;
      }
    });
  }

  async perform(act: Act, origin: Origin): Promise<void> {
    try {
      await performAct(this.state, act, origin, this.outside);
    } catch (error) {
      if (!(error instanceof TemporalFailure)) throw error;
      if (isPastHistory()) return halt();
      const problem = problemOf(error);
      if (problem) throw new PlenumError(problem);
      throw unavailable('act_failed', `That could not be done: ${reasonOf(error)} Try it again.`);
    }
  }

  async readDocument(): Promise<void> {
    const { state } = this;
    noteReading(state, await past.readRoundDocument());
  }

  private readonly outside: Outside = {
    planPeriod: () => past.planPeriod(),
    resolveRoster: () => past.resolveRoster(),
    readDocument: () => this.readDocument(),
    applyProposal: async () => {
      const applied = await past.applyProposal();
      await this.readDocument();
      return applied;
    },
  };
}
