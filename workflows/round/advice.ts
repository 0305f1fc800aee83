import { CancellationScope } from '@temporalio/workflow';
import { addContributions } from '../../domain/round/issue-reading.js';
import { itemsToAnswer, settleSection, type Wording } from '../../domain/round/proposals.js';
import { addWarnings, type RoundState } from '../../domain/round/state.js';
import { reasonOf } from '../contracts/failures.js';
import { advisers } from './activities.js';
import { failureOf, type Job } from './jobs.js';

export function reviewByAgent(state: RoundState, agent: string): Job {
  const trouble = `The agent ${agent} gave no review`;
  const { pending } = state;
  return {
    trouble,
    isDue: () => pending.agents.includes(agent) && !state.closing,
    async step() {
      await optional(state, trouble, async () => {
        addContributions(state, await advisers.reviewAsAgent(agent, state.document.path));
      });
      pending.agents = pending.agents.filter((waiting) => waiting !== agent);
    },
  };
}

export function proposeWording(state: RoundState): Job {
  return {
    trouble: 'No wording could be proposed',
    isDue: () => state.pending.sections.length > 0 && !state.closing,
    async step() {
      const [section = ''] = state.pending.sections;
      const items = itemsToAnswer(state, section);
      let wording: Wording | undefined;
      await optional(state, `No wording was proposed for "${section}"`, async () => {
        if (items.length === 0) return;
        wording = await advisers.proposeWording(state.document.path, section, items);
      });
      settleSection(state, section, wording);
    },
  };
}

/** The round goes on without advice that fails. Advice that was only interrupted is asked again. */
async function optional(
  state: RoundState,
  trouble: string,
  work: () => Promise<void>,
): Promise<void> {
  const failure = await failureOf(work);
  if (!failure) return;
  if (CancellationScope.current().consideredCancelled) throw failure;
  addWarnings(state, [`${trouble}: ${reasonOf(failure)}`]);
}
