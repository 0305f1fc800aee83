// Counts the requests that rounds make of GitHub, at a proxy before the emulator.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { prd, prds } from '../test/fixtures/round/documents.js';
import { startGithub } from '../test/support/github-emulator.js';
import { startService } from '../test/support/service.js';
import { countRequests } from './support/polls.js';
import { figure, heading, target } from './support/report.js';

/** An argument gives another number, for a quick run. */
const ROUNDS = Number(process.argv[2] ?? 200);
const RESPONSES = 30;
const RESPONSE_WINDOW_MS = 10_000;

const reviewers = Array.from({ length: RESPONSES }, (_, index) => `user${index}`);
const keys = Array.from({ length: ROUNDS - 1 }, (_, index) => `quiet-${index}`);
const github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy', ...reviewers] });
const busy = prd({ stakeholders: reviewers.map((login) => `@${login}`).join(', ') });
const service = await startService({
  files: { ...prds(...keys), 'docs/prd/busy.md': busy },
  // The benchmark starts each poll itself, so that it knows how many there were.
  config: { github: { ...github.config, poll_every: 'P365D' } },
  env: github.env,
});
const { proxy } = github;
const { measureIdlePolls, settle } = countRequests(service, proxy);

async function open(key: string): Promise<void> {
  const { status, body } = await service.post('/v1/rounds', { document_key: key });
  if (status >= 300) throw new Error(`${key} did not open: ${body.detail}`);
}

async function measureResponses(): Promise<void> {
  const stopWebhooks = await github.sendWebhooksTo(service.url);
  proxy.reset();
  await Promise.all(
    reviewers.map(async (login, index) => {
      await sleep((index * RESPONSE_WINDOW_MS) / RESPONSES);
      await github.as(login).comment(1, `/feedback suggestion From ${login}`);
    }),
  );
  const asked = await settle();
  await stopWebhooks();
  const ticked = (await github.issue(1)).body.match(/^- \[x\] \W*user\d+/gm)?.length;
  if (ticked !== RESPONSES) throw new Error(`The issue ticks off ${ticked} of ${RESPONSES}.`);
  const edits = asked.filter(({ method }) => method === 'PATCH');
  target(`${RESPONSES} responses within ten seconds`, edits.length, 'edits', { atMost: 5 });
}

try {
  heading('Requests to GitHub');
  await open('busy');
  await settle();
  await measureIdlePolls('1 round');
  await measureResponses();

  await pLimit(4).map(keys, open);
  const writes = (await settle()).filter(({ method }) => method !== 'GET');
  const issues = (await github.issues()).length;
  if (issues !== ROUNDS) throw new Error(`${ROUNDS} rounds have ${issues} issues.`);
  await measureIdlePolls(`${ROUNDS} rounds`);
  figure('opening a round', writes.length / keys.length, 'writes');
} finally {
  await service.stop();
  await github.close();
}
