import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { FlowActivities } from '../../activities/flow/activities.js';
import type { EntriesRequest, FlowRequest } from '../../domain/flow/request.js';
import type { FlowEntries, FlowResult } from '../../domain/flow/result.js';
import { FLOW_ACTIVITY_QUEUE } from '../contracts/flow.js';
import { trackProgress } from '../progress.js';

const { drawFlow, listFlowEntries } = proxyActivities<FlowActivities>({
  taskQueue: FLOW_ACTIVITY_QUEUE,
  startToCloseTimeout: '30m',
  heartbeatTimeout: '10s',
  // A run counts as cancelled only when its type checker has ended.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry: { maximumAttempts: 8, maximumInterval: '30s' },
});

/**
 * Draws a flow or, without an entry point, lists the possible ones. One activity does it all, so
 * that no source code enters the history.
 */
export async function flow(
  request: FlowRequest | EntriesRequest,
): Promise<FlowResult | FlowEntries> {
  const report = trackProgress();
  if (!('entry_point' in request)) return listFlowEntries(request);
  const { file, symbol } = request.entry_point;
  report({ message: `Following the calls from ${symbol} in ${file}` });
  return drawFlow(request);
}
