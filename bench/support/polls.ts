import { setTimeout as sleep } from 'node:timers/promises';
import type { FaultProxy } from '../../test/support/fault-proxy.js';
import type { TestService } from '../../test/support/service.js';
import { POLL_SCHEDULE } from '../../workflows/contracts/round.js';
import { figure, target } from './report.js';

const IDLE_POLLS = 5;
/** Longer than a poll's overlap, and than the pause between two edits. */
const QUIET_MS = 7000;

interface Counter {
  poll(): Promise<void>;
  settle(): Promise<FaultProxy['requests']>;
  measureIdlePolls(rounds: string): Promise<void>;
}

/** For a service whose polls the benchmark starts itself, behind a proxy before its forge. */
export function countRequests(service: TestService, proxy: FaultProxy): Counter {
  const schedule = service.temporal.schedule.getHandle(POLL_SCHEDULE);

  async function isAnyRoundBusy(): Promise<boolean> {
    const query = 'ExecutionStatus = "Running"';
    for await (const { workflowId } of service.temporal.workflow.list({ query })) {
      const { raw } = await service.temporal.workflow.getHandle(workflowId).describe();
      if (raw.pendingWorkflowTask || raw.pendingActivities?.length) return true;
    }
    return false;
  }

  /** Waits until the rounds have nothing left to do, and gives what they asked of the forge. */
  async function settle(): Promise<typeof proxy.requests> {
    let seen;
    do {
      seen = proxy.requests.length;
      await sleep(QUIET_MS);
    } while (seen < proxy.requests.length || (await isAnyRoundBusy()));
    return proxy.requests.splice(0);
  }

  async function poll(): Promise<void> {
    const seen = proxy.requests.length;
    await schedule.trigger('BUFFER_ALL');
    while (proxy.requests.length === seen) await sleep(100);
    // The Schedule takes one action a second.
    await sleep(1500);
  }

  async function measureIdlePolls(rounds: string): Promise<void> {
    // This poll still reports what has just happened.
    await poll();
    await settle();
    for (let count = 0; count < IDLE_POLLS; count += 1) await poll();
    const asked = await settle();
    const charged = asked.filter(({ status }) => status !== 304);
    target(`an idle poll with ${rounds} open`, asked.length / IDLE_POLLS, 'requests', {
      atMost: 2,
    });
    figure(`requests of those ${IDLE_POLLS} polls that were not answered with 304`, charged.length);
  }

  return { poll, settle, measureIdlePolls };
}
