// Counts the requests that rounds make of GitHub, at a proxy before the emulator.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { prd, prds } from '../test/fixtures/round/documents.js';
import { startGithub } from '../test/support/github-emulator.js';
import { startService } from '../test/support/service.js';
import { POLL_SCHEDULE } from '../workflows/contracts/round.js';
import { figure, heading, target } from './support/report.js';

const ROUNDS = 200;
const RESPONSES = 30;
const RESPONSE_WINDOW_MS = 10_000;
const IDLE_POLLS = 5;
/** Longer than a poll's overlap, and than the pause between two edits. */
const QUIET_MS = 7000;

const reviewers = Array.from({ length: RESPONSES }, (_, index) => `user${index}`);
const keys = Array.from({ length: ROUNDS - 1 }, (_, index) => `quiet-${index}`);
const github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy', ...reviewers] });
const busy = prd({ stakeholders: reviewers.map((login) => `@${login}`).join(', ') });
const service = await startService({
  files: { ...prds(...keys), 'docs/prd/busy.md': busy },
  config: { github: github.config },
  env: github.env,
});
const { proxy } = github;
const schedule = service.temporal.schedule.getHandle(POLL_SCHEDULE);

async function open(key: string): Promise<void> {
  const { status, body } = await service.post('/v1/rounds', { document_key: key });
  if (status >= 300) throw new Error(`${key} did not open: ${body.detail}`);
}

/** Waits until nothing but the poll has been asked for a while, and gives what was asked. */
async function settle(): Promise<typeof proxy.requests> {
  const started = Date.now();
  const work = () => proxy.requests.filter(({ query }) => query.get('sort') !== 'updated');
  while (Date.now() - Math.max(started, work().at(-1)?.at ?? 0) < QUIET_MS) await sleep(200);
  const asked = work();
  proxy.reset();
  return asked;
}

/** With the Schedule paused, so that the polls are counted by Temporal and not by their requests. */
async function measureIdlePolls(rounds: string): Promise<void> {
  const isRunning = async () => (await schedule.describe()).info.runningActions.length > 0;
  const pollsSoFar = async () => (await schedule.describe()).info.numActionsTaken;
  await schedule.pause();
  while (await isRunning()) await sleep(100);
  proxy.reset();
  const before = await pollsSoFar();
  for (let poll = 1; poll <= IDLE_POLLS; poll += 1) {
    await sleep(1000);
    await schedule.trigger();
    while ((await pollsSoFar()) < before + poll || (await isRunning())) await sleep(100);
  }
  await sleep(1000);
  const charged = proxy.requests.filter(({ status }) => status !== 304);
  const perPoll = proxy.requests.length / IDLE_POLLS;
  target(`an idle poll with ${rounds} open`, perPoll, 'requests', { atMost: 2 });
  figure('of which count against the hourly budget', charged.length / IDLE_POLLS, 'requests');
  await schedule.unpause();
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
