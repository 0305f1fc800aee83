import { condition } from '@temporalio/workflow';
import { compareComments, receiveComment } from '../domain/comments.js';
import { hasUnlistedDecision, type IssueReading, noteIssue } from '../domain/issue-reading.js';
import { close, nextAlarm, passDeadlineIfDue, remindIfDue, ruleIsMet } from '../domain/stages.js';
import { past } from './activities.js';
import { failureOf, type Job } from './jobs.js';
import { type LiveRound, now } from './live-round.js';

/** Sleeps until the next reminder or deadline, on one durable timer, and then asks for a reading. */
export function keepTime(round: LiveRound): Job {
  const { state } = round;
  return {
    trouble: 'The timer failed',
    isDue: () => nextAlarm(state) !== undefined,
    async step() {
      const alarm = nextAlarm(state) ?? now();
      const hasMoved = (): boolean => nextAlarm(state) !== alarm;
      const wait = Date.parse(alarm) - Date.now();
      if (wait > 0) {
        await condition(hasMoved, wait);
        return;
      }
      round.askForReading();
      await condition(hasMoved);
    },
  };
}

/** Reads what has happened, and only then lets a reminder, a deadline or a verdict take effect. */
export function follow(round: LiveRound): Job {
  const { state } = round;
  return {
    trouble: 'The round cannot read its issue or document, so no deadline or verdict takes effect',
    isDue: () => state.pending.read && !state.closing,
    urgency: () => round.readsAsked,
    async step() {
      const asked = round.readsAsked;
      try {
        await readAndAdvance(round, asked);
      } catch (error) {
        state.pending.read = true;
        throw error;
      } finally {
        round.readsAnswered = asked;
        remindIfDue(state, Date.now());
      }
    },
  };
}

async function readAndAdvance(round: LiveRound, asked: number): Promise<void> {
  const { state } = round;
  const { pending, issue } = state;
  const startedAt = Date.now();
  const carried = [...pending.comments];
  const wasReopening = pending.reopenIssue;
  pending.read = false;
  let reading: IssueReading | undefined;
  const failure = await failureOf(async () => {
    if (issue) reading = await past.readReviewIssue();
  });

  await round.exclusively(async () => {
    if (state.stage === 'signoff' || pending.readDocument) await round.readDocument();
    pending.readDocument = false;
    // Without the whole thread, a command could be taken before the one that it depends on.
    if (failure) throw failure;
    const isPartial = reading !== undefined && reading.completeUpTo === undefined;
    const comments = [...(isPartial ? [] : carried), ...(reading?.comments ?? [])];
    for (const comment of comments.sort(compareComments)) {
      await receiveComment(
        state,
        comment,
        now(),
        (act, origin) => round.perform(act, origin),
        round.unfinished,
      );
    }
    if (reading) noteIssue(state, reading, { now: now(), wasReopening });
    if (isPartial) return round.askForReading();
    round.readsCompleted = asked;
    pending.comments = pending.comments.filter((comment) => !carried.includes(comment));

    passDeadlineIfDue(state, startedAt);
    if (reading && ruleIsMet(state) && hasUnlistedDecision(state, reading)) round.askForReading();
    // News that came during the reading may be a block, so it is read first.
    if (ruleIsMet(state) && !pending.read && !state.documentMissing) {
      close(state, 'approved', { at: now() });
    }
  });
}
