import { sleep } from '@temporalio/workflow';

/** Sleeps until `due`, and gives how many milliseconds late a worker took it up again. */
export async function bareTimer(due: number): Promise<number> {
  await sleep(due - Date.now());
  return Date.now() - due;
}
