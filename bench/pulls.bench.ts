// Times the check, and counts the requests of an idle poll, on a real Gitea.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { rfc, RFC_KIND } from '../test/fixtures/round/pulls.js';
import { startGitea } from '../test/support/gitea.js';
import { startService } from '../test/support/service.js';
import { countRequests } from './support/polls.js';
import { figure, heading, median, target, timed } from './support/report.js';

/** An argument gives another number, for a quick run. */
const PULLS = Number(process.argv[2] ?? 200);
const SAMPLES = 10;
/** Longer than the pause between two edits of the status comment. */
const THINKING_MS = 5000;

const gitea = await startGitea();
const { repo, base_url } = gitea.config;
const service = await startService({
  config: {
    store: 'gitea',
    // Writes are paced as they are by default. The benchmark starts each poll itself.
    gitea: { repo, base_url, poll_every: 'P365D' },
    kinds: { rfc: RFC_KIND },
  },
  env: gitea.env,
});
const { measureIdlePolls, poll, settle } = countRequests(service, gitea.proxy);

const propose = (index: number): Promise<number> =>
  gitea.as('ann').openPull({ files: { [`text/${index}-kites.md`]: rfc(`Kites ${index}`) } });

async function untilCheck(commit: string, words: string): Promise<void> {
  while (!(await gitea.statuses(commit)).at(-1)?.description.includes(words)) await sleep(50);
}

async function measureCheck(): Promise<void> {
  const stopWebhooks = await gitea.sendWebhooksTo(service.url);
  const [reviews, checks]: [number[], number[]] = [[], []];
  for (let index = 0; index < SAMPLES; index += 1) {
    const number = await propose(index);
    const head = await gitea.headOf(number);
    await gitea.as('bo').review(number, 'approve');
    await untilCheck(head, 'It needs 1 more');
    await sleep(THINKING_MS);
    reviews.push(await timed(() => gitea.as('cy').review(number, 'approve')));
    checks.push(await timed(() => untilCheck(head, 'Approved by')));
  }
  await stopWebhooks();
  target('from the deciding review to the check, median', median(checks) / 1000, 's', {
    atMost: 2,
  });
  figure(`the slowest of ${SAMPLES}`, Math.max(...checks) / 1000, 's');
  figure(
    'the median over the time that Gitea takes for the review',
    median(checks) / median(reviews),
    '×',
  );
}

try {
  heading('Pull requests on Gitea');
  await measureCheck();

  const rest = Array.from({ length: PULLS - SAMPLES }, (_, index) => SAMPLES + index);
  const numbers = await pLimit(2).map(rest, propose);
  await poll();
  await settle();
  for (const number of numbers) await untilCheck(await gitea.headOf(number), 'It needs 2 more');
  await measureIdlePolls(`${PULLS} pull requests`);
} finally {
  await service.stop();
  await gitea.close();
}
