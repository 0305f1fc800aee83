import { CancellationScope } from '@temporalio/workflow';
import { addContributions } from '../domain/issue-reading.js';
import { itemsToAnswer, settleSection, type Wording } from '../domain/proposals.js';
import { addWarnings, type RoundState } from '../domain/state.js';
import { reasonOf } from '../../../workflows/contracts/failures.js';
import { past } from './activities.js';
import { failureOf, type Job } from './jobs.js';

export function reviewByAgent(state: RoundState, agent: string): Job {
  const trouble = `The agent ${agent} gave no review`;
  const { pending } = state;
  return {
    trouble,
    isDue: () => pending.agents.includes(agent) && !state.closing,
    async step() {
      await optional(state, trouble, async () => {
        addContributions(state, await past.reviewAsAgent());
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
        wording = await past.proposeWording();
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
