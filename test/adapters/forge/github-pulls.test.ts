import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { GithubForge } from '../../../adapters/forge/github/forge.js';
import { createGithubStore } from '../../../adapters/forge/github/store.js';
import { githubWebhook } from '../../../adapters/forge/github/webhook.js';
import { TransientError } from '../../../domain/errors.js';
import { answer } from '../../support/fault-proxy.js';
import { BOT, REPO } from '../../support/github-emulator.js';
import { startGithubForge, type TestGithubForge } from '../../support/github-forge.js';
import type { Json } from '../../support/github-git.js';
import { pullContract } from './pull-contract.js';

const recorded = createRequire(import.meta.url)('@octokit/webhooks-examples');
const examplesOf = (event: string): Json[] => recorded.find(({ name }) => name === event).examples;

let github: TestGithubForge;
beforeAll(async () => void (github = await startGithubForge()));
beforeEach(() => github.proxy.reset());
afterAll(() => github.close());

const open = () => new GithubForge(github.config, github.env);
const openStore = () => createGithubStore(github.config, github.env);
const tip = async () => (await openStore().commits!.tip()).commit;

const rewrite = (route: RegExp, change: (body: Json) => Json) =>
  github.proxy.inject(
    route,
    async (_, forward) => ({ status: 200, body: change((await forward()).body) }),
    Infinity,
  );

async function propose() {
  const path = `text/${randomUUID()}.md`;
  const number = await github.as('ann').openPull({ files: { [path]: 'One\nTwo\n' } });
  return { path, number, head: await github.headOf(number) };
}

describe('reviews', () => {
  it('does not let a forced push move an approval to new words', async () => {
    const { number, head, path } = await propose();
    await github.as('bo').review(number, 'approve');
    const forced = await github.as('ann').rewrite(number, { [path]: 'Other words' });
    const shown = await fetch(`${github.proxy.url}/repos/${REPO}/pulls/${number}/reviews`, {
      headers: { authorization: `Bearer ${github.env.GITHUB_TOKEN}` },
    });
    expect(await shown.json()).toMatchObject([{ commit_id: forced }]);
    const { pulls } = open();
    github.proxy.inject(/graphql/, () => ({
      status: 200,
      body: { errors: [{ type: 'RATE_LIMITED' }] },
    }));
    await expect(pulls.feedback(number)).rejects.toBeInstanceOf(TransientError);
    expect((await pulls.feedback(number)).reviews).toMatchObject([{ commit: head }]);
    await pulls.feedback(number);
    expect(github.proxy.seen(/graphql/)).toHaveLength(2);
  });

  it('waits for the timeline to say what a dismissed one said, and blames no push on a person', async () => {
    const { number, head } = await propose();
    await github.as('ann').dismiss(number, await github.as('bo').review(number, 'approve'));
    const late = rewrite(/timeline$/, () => []);
    await expect(open().pulls.feedback(number)).rejects.toBeInstanceOf(TransientError);
    late.remove();
    rewrite(/timeline$/, ([entry]) => [
      { event: 'committed', sha: head },
      { ...entry, dismissed_review: { ...entry.dismissed_review, dismissal_commit_id: head } },
    ]);
    const [review] = (await open().pulls.feedback(number)).reviews;
    expect(review!.dismissed).toEqual({ at: expect.any(String) });
  });

  it('orders them by their sending, and leaves out an unsent one with its comments', async () => {
    const { number, path } = await propose();
    await github.as('bo').review(number, 'request_changes');
    await github.as('bo').review(number, 'approve');
    await github.as('cy').review(number, 'comment', { lines: [{ path, line: 1, body: 'Draft' }] });
    rewrite(/reviews$/, ([begunFirst, second, unsent]) => [
      { ...begunFirst, submitted_at: '2099-01-01T00:00:00Z' },
      { ...second, commit_id: null, user: null },
      { ...unsent, state: 'PENDING', submitted_at: undefined },
    ]);
    expect(await open().pulls.feedback(number)).toMatchObject({
      reviews: [
        { says: 'approve', commit: '', author: { login: 'ghost' } },
        { says: 'request_changes' },
      ],
      lineComments: [],
    });
  });

  it.each([
    ['a range', { original_start_line: 1, original_line: 2 }, 2, 'One\nNew'],
    [
      'a deleted line',
      { side: 'LEFT', original_line: 2, diff_hunk: '@@ -1,2 +1 @@\n One\n-Old' },
      undefined,
      'Old',
    ],
    ['a whole file', { subject_type: 'file', diff_hunk: '' }, undefined, undefined],
    ['an outdated line', { line: null, original_line: 2, commit_id: 'later' }, 2, 'New'],
  ])('reads a comment on %s', async (_, changes, line, passage) => {
    const { number, head, path } = await propose();
    await github.as('bo').review(number, 'comment', { lines: [{ path, line: 1, body: 'Hm' }] });
    const diff_hunk = '@@ -1,2 +1,2 @@\n One\n-Old\n\\ No newline at end of file\n+New';
    rewrite(/pulls.*comments$/, ([comment]) => [{ ...comment, diff_hunk, ...changes }]);
    const [comment] = (await open().pulls.feedback(number)).lineComments;
    expect([comment!.line, comment!.passage, comment!.commit]).toEqual([line, passage, head]);
  });

  it('keeps its findings when GitHub no longer takes their commit', async () => {
    const { number, head, path } = await propose();
    github.proxy.inject(
      /POST .*reviews$/,
      (request, forward) => (request.body.commit_id ? answer(422)(request, forward) : forward()),
      Infinity,
    );
    const lines = [{ key: 'one', path, line: 1, body: 'Unclear' }];
    await open().pulls.review(number, 'agents', { commit: head, body: 'Found', lines });
    expect(await github.botReviews(number)).toEqual([
      { state: 'COMMENT', body: expect.stringMatching(/line 1\*\*\n\nUnclear$/), lines: [] },
    ]);
  });
});

describe("GitHub's own examples", () => {
  it('reads each pull request, review and line comment', async () => {
    const { number } = await propose();
    const reviews = examplesOf('pull_request_review').map(({ review }) => ({
      ...review,
      state: 'COMMENTED',
    }));
    const comments = examplesOf('pull_request_review_comment').map(({ comment }) => ({
      ...comment,
      pull_request_review_id: reviews[0].id,
    }));
    const pulls = examplesOf('pull_request').map(({ pull_request }) => pull_request);
    rewrite(/reviews$/, () => reviews);
    rewrite(/pulls.*comments$/, () => comments);
    rewrite(/pulls$/, () => pulls);
    const feedback = await open().pulls.feedback(number);
    expect(feedback.reviews).toHaveLength(reviews.length);
    expect(feedback.lineComments).toHaveLength(comments.length);
    expect(await open().pulls.openNumbers()).toEqual(pulls.map((pull) => pull.number));
  });
});

describe('merges', () => {
  it('finds the commit in the timeline, where newer versions of the API have it', async () => {
    const [{ number }, from] = [await propose(), await tip()];
    await github.as('bo').merge(number, { how: 'squash' });
    rewrite(/pulls\/\d+$/, (pull) => ({ ...pull, merge_commit_sha: undefined }));
    expect((await open().pulls.get(number))!.merge).toEqual({ commit: await tip(), from });
  });

  it.each(['rebased', 'pushed as they are'])(
    'finds where commits that were %s had left the base',
    async (how) => {
      const [{ number }, from] = [await propose(), await tip()];
      const head = await github.as('ann').push(number, { 'second.md': randomUUID() });
      const { tree } = await github.admin('GET', `git/commits/${head}`);
      const copy = async (parent: string): Promise<string> =>
        (
          await github.admin('POST', 'git/commits', {
            message: 'Copy',
            tree: tree.sha,
            parents: [parent],
          })
        ).sha;
      const commit = how === 'rebased' ? await copy(await copy(from)) : head;
      const at = new Date().toISOString();
      rewrite(/pulls\/\d+$/, (pull) => ({
        ...pull,
        state: 'closed',
        merged_at: at,
        merge_commit_sha: commit,
      }));
      expect(await open().pulls.get(number)).toMatchObject({
        ended: { at, by: undefined },
        merge: { commit, from },
      });
    },
  );

  it("gives the merge queue's commits, and no branch that only looks like one", async () => {
    const { number } = await propose();
    await github.startBranch('gh-readonly-queue-notes');
    expect(await open().queuedCommits()).toEqual([]);
    const commit = await github.enqueue(number);
    expect(await open().queuedCommits()).toEqual([commit]);
  });
});

describe('the check', () => {
  const passed = { state: 'success', description: 'Approved' } as const;

  it("replaces someone else's status, though it says the same", async () => {
    const { head } = await propose();
    await open().pulls.setCheck(head, passed);
    rewrite(/GET .*statuses$/, (own) => [
      { ...own[0], context: 'Plenum', creator: { login: 'ann' } },
      ...own,
    ]);
    await open().pulls.setCheck(head, passed);
    expect(await github.statuses(head)).toHaveLength(2);
  });

  it('never makes the last status that GitHub takes a success', async () => {
    const { head } = await propose();
    const earlier = Array(999).fill({
      context: 'plenum',
      state: 'failure',
      creator: { login: BOT },
    });
    github.proxy.inject(
      /GET .*statuses$/,
      ({ query }) => ({
        status: 200,
        body: earlier.slice((Number(query.get('page')) - 1) * 100).slice(0, 100),
      }),
      Infinity,
    );
    await open().pulls.setCheck(head, passed);
    expect(await github.statuses(head)).toMatchObject([{ state: 'pending' }]);
  });
});

it("takes no other bot's pull request for its own, with a token that may not ask who it is", async () => {
  const { number } = await propose();
  github.proxy.inject(/GET \/user$/, answer(403, 'Resource not accessible by integration'));
  rewrite(/pulls\/\d+$/, (pull) => ({ ...pull, user: { login: 'other[bot]', type: 'Bot' } }));
  expect(await open().pulls.get(number)).toMatchObject({ isOwn: false });
});

it('hears of a push, a review and a comment by webhook and by poll', async () => {
  const { number, path } = await propose();
  const [read, heard] = [githubWebhook(REPO, github.env), [] as unknown[]];
  const server = createServer(async (request, response) => {
    heard.push(read({ headers: request.headers, body: await buffer(request) }));
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const stop = await github.sendWebhooksTo(
    `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  );
  for (const act of [
    () => github.as('ann').push(number, { [path]: 'New' }),
    () => github.as('bo').review(number, 'approve'),
    () => github.as('bo').comment(number, 'Hi'),
  ]) {
    const since = new Date().toISOString();
    await act();
    await expect.poll(() => heard.splice(0)).toMatchObject([{ number, isPull: true }]);
    expect((await open().poll({ since })).changes).toEqual([{ number, labels: [], isPull: true }]);
  }
  await stop();
});

pullContract('GitHub', () => ({ site: github, open, openStore }));
