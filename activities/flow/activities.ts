import { pinned, type Store } from '../../adapters/store/store.js';
import { tooLarge } from '../../domain/errors.js';
import type { EntriesRequest, FlowRequest } from '../../domain/flow/request.js';
import type { FlowEntries, FlowResult } from '../../domain/flow/result.js';
import { byteLength, formatBytes } from '../../domain/limits.js';
import { drawFlow } from './draw-flow.js';
import { listEntries } from './list-entries.js';

/** Compressed, a result of this size stays well under Temporal's limit for one payload. */
const MAX_RESULT_BYTES = 8 * 1024 * 1024;

export interface FlowActivities {
  drawFlow(request: FlowRequest): Promise<FlowResult>;
  listFlowEntries(request: EntriesRequest): Promise<FlowEntries>;
}

export interface FlowDependencies {
  store: Store;
  workspace: string;
  /** The running activity's cancellation. */
  signal(): AbortSignal;
}

export function flowActivities({ store, workspace, signal }: FlowDependencies): FlowActivities {
  return {
    listFlowEntries: async (request) =>
      listEntries(request, { store: await pinned(store), workspace, signal: signal() }),
    async drawFlow(request) {
      const result = await drawFlow(request, {
        store: await pinned(store),
        workspace,
        signal: signal(),
      });
      if (byteLength(JSON.stringify(result)) <= MAX_RESULT_BYTES) return result;
      throw tooLarge(
        'limit_exceeded',
        `The result is over the limit of ${formatBytes(MAX_RESULT_BYTES)}. Lower max_depth, ask for fewer scenarios, or use \`plenum flow\`.`,
        { limit: MAX_RESULT_BYTES },
      );
    },
  };
}
