import {
  capReached,
  type FinishedTurn,
  stepAfter,
  tokensOf,
} from '../../domain/discussion/deliberation.js';
import type { Count, DeliberationResult, StopReason } from '../../domain/discussion/requests.js';
import type { DeliberationInput } from '../contracts/discussion.js';
import { trackProgress } from '../progress.js';
import { files } from './activities.js';
import { runTurn, turnId } from './turn.js';

/** The turns so far are this workflow's own state, so its caps hold across any restart. */
export async function deliberation({
  path,
  ...caps
}: DeliberationInput): Promise<DeliberationResult> {
  const report = trackProgress();
  const turns: FinishedTurn[] = [];
  const silent = new Set<string>();
  let followUp: string[] | undefined;

  for (let number = 1; ; number += 1) {
    report({
      turn: turns.length + 1,
      message: `Turn ${turns.length + 1} of at most ${caps.max_turns}`,
    });
    const finished = await runTurn(
      path,
      { participants: followUp, includeUnheard: true },
      {
        number,
        report: (step) => report({ ...step, turn: turns.length + 1 }),
        unlessDecided: true,
        optional: followUp !== undefined,
      },
    );
    if (finished.responses.length > 0) turns.push(finished);
    if (!followUp) silent.clear();
    for (const { participant, status } of finished.responses) {
      if (status !== 'replied') silent.add(participant);
    }

    const step = stepAfter(finished, silent);
    let { count } = finished.standing;
    if (step.kind === 'stop') return resultOf(step.reason, turns, count);
    if (step.kind === 'advance') {
      const id = `${turnId(number)}:advance`;
      count = await files.advancePhase({ id, path, from: finished.phase, to: step.to });
    }
    if (step.kind !== 'follow_up')
      report({ turn: turns.length, message: `The phase is now ${count.phase}` });

    const cap = capReached(turns, caps);
    if (cap) return resultOf(cap, turns, count);
    followUp = step.kind === 'follow_up' ? step.participants : undefined;
  }
}

function resultOf(reason: StopReason, turns: FinishedTurn[], count: Count): DeliberationResult {
  const promotion = turns.findLast(({ standing }) => standing.count.status_promoted)?.standing
    .count;
  return {
    stop_reason: reason,
    turns: turns.length,
    tokens: tokensOf(turns),
    ...(promotion && !count.status_promoted
      ? { ...count, status_promoted: true, new_status: promotion.new_status }
      : count),
    history: turns.map(({ phase, responses }) => ({
      phase,
      responses: responses.map(({ comment, ...response }) => response),
    })),
  };
}
