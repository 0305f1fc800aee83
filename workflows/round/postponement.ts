import { sleep, startChild } from '@temporalio/workflow';
import { workflowIdFor } from '../contracts/ids.js';
import { scopedId } from '../contracts/round.js';
import { triedUntilDone } from './activities.js';
import { deliverRest } from './delivery.js';
import { LiveRound, type Saved } from './live-round.js';

/** Leaves a small workflow behind, which sleeps until a postponed round's date. */
export async function remindLater({ round }: Saved): Promise<void> {
  if (!round.closing?.until) return;
  const slim = { ...round, items: [], comments: [], proposals: [], history: [], receipts: [] };
  await startChild(remindOfPostponed, {
    workflowId: workflowIdFor('round-postponed', scopedId(round.document), round.uid),
    args: [{ round: { ...slim, warnings: {} }, outbox: [], carried: [] }],
    parentClosePolicy: 'ABANDON',
  });
}

export async function remindOfPostponed(saved: Saved): Promise<void> {
  const { closing, document, number } = saved.round;
  await sleep(Math.max(1, Date.parse(closing?.until?.at ?? '') - Date.now()));
  if (await triedUntilDone.hasLaterRound(document, number)) return;
  const round = new LiveRound(saved);
  round.note({ kind: 'postponement_ended' });
  await deliverRest(round);
}
