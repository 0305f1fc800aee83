import { proxyActivities } from '@temporalio/workflow';

const { doNothing } = proxyActivities<{ doNothing(): Promise<void> }>({
  startToCloseTimeout: '1 minute',
});

/** The least that a durable call costs on this server. */
export async function floor(): Promise<void> {
  await doNothing();
}
