import { proposeWording } from './advice.js';
import { leave, record } from './closing.js';
import { keepTime } from './listening.js';
import type { Start } from './live-round.js';
import { open } from './opening.js';
import { serve, stage } from './serving.js';

/**
 * A round, from its opening to its record. This is the order of things. What ends a stage, and all
 * other rules, are in `decide` in `domain/round`.
 */
export async function decisionRound(start: Start): Promise<void> {
  // Checks the request, locks the document, makes the review issue and asks the stakeholders.
  const round = await open(start);

  // All the while, the round takes requests, reads its venue and delivers its outbox.
  await serve(round, async () => {
    // Reopening feedback, from synthesis or sign-off, leads back to the top.
    while (!round.state.closing) {
      // People respond and are reminded, until the deadline or until the owner moves on.
      await stage(round, 'feedback', keepTime);

      // A model proposes wording. The owner resolves the items, and then requests sign-off.
      await stage(round, 'synthesis', proposeWording);

      // People decide and are reminded, until the rule is met on the current text with no block,
      // and has stayed so through any final comment period.
      await stage(round, 'signoff', keepTime);
    }

    // Whatever its outcome, a round is closed only once its record is stored.
    await record(round);
  });

  // The document is free for its next round, while the last messages go out.
  await leave(round);
}
