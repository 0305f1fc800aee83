import { isCancellation } from '@temporalio/workflow';
import { itemsToAnswer } from '../../domain/round/rules/proposals.js';
import { reasonOf } from '../contracts/failures.js';
import { advisers } from './activities.js';
import type { Job } from './jobs.js';
import type { LiveRound } from './live-round.js';

export function askAgents(round: LiveRound): Job[] {
  return round.state.awaitedAgents.map((agent) => {
    const trouble = `The agent ${agent} gave no review`;
    return {
      trouble,
      isDue: () => round.state.awaitedAgents.includes(agent) && !round.state.closing,
      async step() {
        const { document, related, content } = round.state;
        const review = advisers.askAgent(document, agent, related, content.pull);
        const findings = (await review.catch(goOnWithout(round, trouble))) ?? [];
        round.note({ kind: 'reviewed', agent, findings });
      },
    };
  });
}

export function proposeWording(round: LiveRound): Job {
  return {
    trouble: 'No wording could be proposed',
    isDue: () => round.state.awaitedSections.length > 0,
    async step() {
      const [section = ''] = round.state.awaitedSections;
      const items = itemsToAnswer(round.state, section);
      if (items.length === 0) return round.note({ kind: 'worded', section });
      const wording = await advisers
        .askForWording(round.state.document, section, items)
        .catch(goOnWithout(round, `No wording was proposed for "${section}"`));
      round.note({ kind: 'worded', section, wording });
    },
  };
}

/** The round goes on without advice that fails. Advice that was only interrupted is asked again. */
function goOnWithout(round: LiveRound, trouble: string): (failure: unknown) => undefined {
  return (failure) => {
    if (isCancellation(failure)) throw failure;
    round.note({ kind: 'warned', warnings: [`${trouble}: ${reasonOf(failure)}`] });
  };
}
