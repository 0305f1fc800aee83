import { RFC_KIND } from '../fixtures/round/pulls.js';
import { type Cluster, startCluster } from '../support/cluster.js';
import { startGitea, type TestGitea } from '../support/gitea.js';
import { BOT } from '../support/github-emulator.js';
import { auditHistories, lastMessages } from './audit.js';
import { wreakHavoc } from './chaos.js';
import type { CrashPlan } from './crash-run.js';
import { LINE_COMMENT, type PullStory, runPulls } from './pull-workload.js';

/** Kills Plenum's processes while pull requests are decided on a real Gitea. */
export async function pullCrashRun({ seed, kills, log = () => {} }: Omit<CrashPlan, 'store'>) {
  const gitea = await startGitea();
  await gitea.requireCheck({ allowPushes: true });
  const kinds = { rfc: { ...RFC_KIND, agents: ['architect', 'pragmatist'] } };
  const config = { store: 'gitea', gitea: gitea.config, kinds };
  const cluster = await startCluster({ config, env: gitea.env });
  await gitea.sendWebhooksTo(cluster.api.url);
  let isOver = false;
  const harm = (seed: number, kills: number) =>
    wreakHavoc({ cluster, forge: gitea, store: 'gitea', seed, kills, log, isOver: () => isOver });
  const ended = (async () => {
    const whileOpen = await harm(seed, Math.ceil(kills / 2));
    // From here on, records take the way of the follow-up.
    await gitea.requireCheck();
    return { whileOpen, whileProtected: await harm(seed + 1, Math.floor(kills / 2)) };
  })().finally(() => (isOver = true));
  try {
    const work = runPulls({ api: cluster.api, gitea, isOver: () => isOver });
    const [stories, done] = await Promise.all([work, ended]);
    await lastMessages(cluster);
    const findings: string[] = [];
    for (const story of stories) findings.push(...(await auditPull(cluster, gitea, story)));
    findings.push(...(await auditHistories(cluster)));
    const acknowledged = {
      pullRequests: stories.length,
      reviews: stories.flatMap(({ reviews }) => reviews).length,
    };
    return { ...done, acknowledged, followUps: (await followUps(gitea)).length, findings };
  } finally {
    isOver = true;
    await ended.catch(() => undefined);
    await cluster.stop();
    await gitea.close();
  }
}

async function followUps(gitea: TestGitea): Promise<string[]> {
  const own = (await gitea.pulls()).filter(({ author }) => author === BOT);
  return Promise.all(own.map(async ({ number }) => (await gitea.issue(number)).title));
}

async function auditPull({ api }: Cluster, gitea: TestGitea, story: PullStory) {
  const { number, outcome, reviews, comments } = story;
  const round = (await api.get(`/v1/rounds/pr:${number}`)).body;
  const decided = round.history
    .map(({ by, event }) => `${by} ${/approve|block/i.exec(event)?.[0].toLowerCase()}`)
    .filter((entry) => /^(bo|cy|dee) (approve|block)/.test(entry));
  const said = await gitea.botComments(number);
  const isOnMain = (await gitea.readFile(round.record)) !== undefined;
  const proposed = (await followUps(gitea)).filter((title) => title.includes(`pr:${number}:`));
  const states = await Promise.all(story.unapproved.map((commit) => gitea.statuses(commit)));
  const isAccepted = (await gitea.readFile(story.path))?.includes('Status: Accepted');
  const facts = {
    [`is ${outcome}, as its first round`]: round.outcome === outcome && round.number === 1,
    [`has each review once (${decided})`]: String(decided) === String(reviews),
    'has the comment on a line once':
      round.items.filter(({ text }) => text === LINE_COMMENT).length === 1,
    'has one review by the agents': (await gitea.botReviews(number)).length === 1,
    'has no comment twice': new Set(said).size === said.length,
    ...Object.fromEntries(
      Object.entries(comments).map(([words, count]) => [
        `has ${count} comments with "${words}"`,
        said.filter((body) => body.includes(words)).length === count,
      ]),
    ),
    'never passed for unapproved text':
      story.passedEarly.length === 0 && !states.flat().some(({ state }) => state === 'success'),
    'has its record on main, or else one follow-up': proposed.length === (isOnMain ? 0 : 1),
    'has its Status with its record': isAccepted === (isOnMain && outcome === 'approved'),
  };
  return Object.entries(facts).flatMap(([fact, holds]) =>
    holds ? [] : `not so: #${number} ${fact}`,
  );
}
