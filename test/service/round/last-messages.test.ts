import { expect, it, onTestFinished } from 'vitest';
import { prds } from '../../fixtures/round/documents.js';
import { spawnPlenum } from '../../support/cli.js';
import { startService } from '../../support/service.js';
import { startSmtpServer } from '../../support/smtp-server.js';
import { roundAt } from './support.js';

it('logs whom the last message of a round did not reach', async () => {
  const smtp = await startSmtpServer();
  onTestFinished(smtp.close);
  const people = Object.fromEntries(
    ['ann', 'bo', 'cy'].map((login) => [login, { email: `${login}@example.com` }]),
  );
  const service = await startService({
    worker: false,
    env: smtp.env,
    config: { people },
    files: prds('ending'),
  });
  onTestFinished(service.stop);
  const env = { ...service.processEnv, PLENUM_LOG_LEVEL: 'warn' };
  const worker = await spawnPlenum(['worker', '--workspace', service.folder.root], { env });
  onTestFinished(async () => void (await worker.stop()));

  // Only the last message goes to the owner, who has no address.
  const round = roundAt(service, 'ending');
  await round.open();
  expect((await round.act('cancel', 'mara')).warnings).toEqual([]);
  const ended = "WorkflowType = 'finishRound' AND ExecutionStatus = 'Completed'";
  await expect.poll(async () => (await service.temporal.workflow.count(ended)).count).toBe(1);
  expect((await worker.stop()).stderr).toContain('No e-mail address for mara');
});
