import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { newsSignal, ROUNDS_QUEUE } from '../../../workflows/contracts/round.js';
import { prds } from '../../fixtures/round/documents.js';
import { startService, type TestService } from '../../support/service.js';
import { decisionsOf, roundAt } from '../round/support.js';

const namespace = 'default';
const COMPLETE_WORKFLOW = { commandType: 4, completeWorkflowExecutionCommandAttributes: {} };

let service: TestService;
beforeAll(async () => {
  service = await startService({ files: prds('replaced', 'voted', 'retried') });
});
afterAll(() => service.stop());

const nudge = (key: string) =>
  service.temporal.workflow.getHandle(`round:prd:${key}`).signal(newsSignal, {});

/** Takes a round's next workflow task in the place of a worker. */
async function takeTask(key: string) {
  const { temporal } = service;
  for (;;) {
    const task = await temporal.withDeadline(Date.now() + 60_000, () =>
      temporal.workflowService.pollWorkflowTaskQueue({
        namespace,
        taskQueue: { name: ROUNDS_QUEUE },
      }),
    );
    if (task.workflowExecution?.workflowId === `round:prd:${key}`) return task;
  }
}

/** The task that carries the request tries to end its run, just after an event has come. */
async function meetingRefusedEnd<Answer>(key: string, request: () => Promise<Answer>) {
  await service.stopWorker();
  const answer = request();
  answer.catch(() => {});
  for (let carried = 0; carried === 0;) {
    const { taskToken, messages } = await takeTask(key);
    carried = messages.length;
    await nudge(key);
    const commands = [COMPLETE_WORKFLOW];
    await expect(
      service.temporal.workflowService.respondWorkflowTaskCompleted({
        namespace,
        taskToken,
        commands,
      }),
    ).rejects.toThrow('UnhandledCommand');
  }
  await service.startWorker();
  return answer;
}

it('sends an opening again when Temporal drops it with its workflow task', async () => {
  const round = roundAt(service, 'replaced');
  await round.open();
  const next = await meetingRefusedEnd('replaced', () => round.open({ on_existing: 'replace' }));
  expect(next.number).toBe(2);
});

it('sends an act again when Temporal drops it with its workflow task', async () => {
  const round = roundAt(service, 'voted');
  await round.open();
  await round.act('request-signoff', 'mara');
  const voted = await meetingRefusedEnd('voted', () => round.vote('ann', 'approve'));
  expect(decisionsOf(voted).ann).toBe('approve');
});

it('holds an act back while a workflow task is on its third attempt', async () => {
  const round = roundAt(service, 'retried');
  await round.open();
  await service.stopWorker();
  await nudge('retried');
  for (let failed = 0; failed < 2;) {
    const { taskToken, attempt } = await takeTask('retried');
    await service.temporal.workflowService.respondWorkflowTaskFailed({ namespace, taskToken });
    failed = attempt;
  }
  const answer = round.attempt('cancel', 'mara');
  await sleep(1000);
  await service.startWorker();
  expect((await answer).body).toMatchObject({ outcome: 'cancelled' });
});
