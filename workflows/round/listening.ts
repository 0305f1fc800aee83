import { condition } from '@temporalio/workflow';
import { UNREAD } from '../../domain/round/check.js';
import { nextIn } from '../../domain/round/outbox.js';
import { seenBy } from '../../domain/round/pull-state.js';
import { watchedComments } from '../../domain/round/rules/ballots.js';
import { nextAlarm } from '../../domain/round/rules/timing.js';
import { triedOnce } from './activities.js';
import type { Job } from './jobs.js';
import { type LiveRound, now } from './live-round.js';

/** Sleeps until the next reminder or end, on one durable timer, and then asks for a reading. */
export function keepTime(round: LiveRound): Job {
  return {
    trouble: 'The timer failed',
    isDue: () => nextAlarm(round.state) !== undefined,
    async step() {
      const alarm = nextAlarm(round.state);
      const hasMoved = (): boolean => nextAlarm(round.state) !== alarm;
      const wait = Date.parse(alarm ?? now()) - Date.now();
      if (wait > 0) return void (await condition(hasMoved, wait));
      round.note({ kind: 'news' });
      await condition(hasMoved);
    },
  };
}

/** Reads what has been said, and only then lets a reminder, a deadline or a verdict take effect. */
export function listenToVenue(round: LiveRound): Job {
  return {
    trouble: UNREAD,
    isDue: () => round.state.readings.asked > round.state.readings.answered && !round.state.closing,
    urgency: () => round.state.readings.asked,
    async step() {
      const [startedAt, { asked }] = [now(), round.state.readings];
      try {
        while (!(await readOn(round)) && !round.state.closing);
        await round.takeInTurn({ kind: 'caught_up', startedAt, asked });
      } finally {
        round.readingsTried = asked;
        round.note({ kind: 'time_passed' });
      }
    },
  };
}

/** Takes in as much as one reading carries. True if that was all. */
async function readOn(round: LiveRound): Promise<boolean> {
  const { document, venue } = round.state;
  if (!venue) return true;
  // Texts that wait for the store would otherwise pile up without bound.
  await condition(() => !nextIn(round.saved.outbox, 'keep_text'));
  const { saved, state } = round;
  const isReopening = nextIn(saved.outbox, 'reopen_venue') !== undefined;
  const { cursor, carried } = saved;
  const request = {
    cursor,
    carried,
    watched: watchedComments(state),
    isReopening,
    pull: seenBy(state),
  };
  const reading = await triedOnce.readVenue({ document, venue }, request);
  await round.inTurn(async () => {
    for (const event of reading.events) await round.take(event);
    saved.cursor = reading.cursor;
    if (reading.isWhole) saved.carried = saved.carried.slice(carried.length);
  });
  return reading.isWhole;
}
