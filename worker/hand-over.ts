import type { Client } from '@temporalio/client';
import { unlessGone } from '../workflows/contracts/round.js';

/** The types in `frozen/` that hand their work over to today's workflows at their next event. */
const RETIRED_TYPES = ['feedbackRound', 'openRound', 'wrapUpRound'];
const PATIENCE_MS = 10_000;

/**
 * Gives each such workflow that event, since a round may otherwise sleep for days. They go one by
 * one: many replays at once would all run past the time-out of a workflow task.
 */
export async function wakeRetiredWorkflows(client: Client): Promise<void> {
  const types = RETIRED_TYPES.map((type) => `'${type}'`).join(', ');
  const query = `WorkflowType IN (${types}) AND ExecutionStatus = 'Running'`;
  for await (const { workflowId, runId } of client.workflow.list({ query })) {
    const run = client.workflow.getHandle(workflowId, runId, { followRuns: false });
    await unlessGone(run.signal('wake'));
    // This only paces the loop. A run that continues as new gives an error in place of a result.
    await client.withDeadline(Date.now() + PATIENCE_MS, () => run.result()).catch(() => undefined);
  }
}
