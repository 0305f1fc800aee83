import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { Delivery } from '../../adapters/forge/forge.js';
import { GiteaForge } from '../../adapters/forge/gitea/forge.js';
import { giteaWebhook } from '../../adapters/forge/gitea/webhook.js';
import { TransientError } from '../../domain/errors.js';
import { startGitea, type TestGitea } from '../support/gitea.js';
import { BOT, REPO } from '../support/github-emulator.js';

const LINES = Array.from({ length: 20 }, (_, index) => `Line ${index + 1}\n`).join('');

let gitea: TestGitea;
beforeAll(async () => {
  gitea = await startGitea({
    files: { 'long.md': LINES },
    outsiders: ['olga'],
    settings: { api: { MAX_RESPONSE_ITEMS: 3 } },
  });
  await gitea.startBranch('release/1');
});
beforeEach(() => gitea.proxy.reset());
afterAll(() => gitea.close());

const forge = () => new GiteaForge(gitea.config, gitea.env);
const pulls = () => forge().pulls;
const as = (login: string) => gitea.as(login);
const newFile = () => ({ [`${randomUUID()}.md`]: 'One\nTwo\n' });
const newPull = (more = {}) => as('ann').openPull({ files: newFile(), ...more });
const tip = async () => (await gitea.admin('GET', 'branches/main')).commit.id;
/** Gitea stamps whole seconds. */
const nextSecond = () => sleep(1020 - (Date.now() % 1000)).then(() => new Date().toISOString());

describe('a merged pull request', () => {
  it.each(['rebase', 'rebase-merge'] as const)(
    'says where it had left the base, after a %s',
    async (how) => {
      const number = await newPull({ fork: true });
      await gitea.writeFile('moving.md', randomUUID());
      const from = await tip();
      await as('ann').mergeBaseInto(number);
      const head = await as('ann').push(number, newFile());
      await gitea.writeFile('moving.md', randomUUID());
      await as('bo').merge(number, { how });
      const commit = await tip();
      await gitea.writeFile('moving.md', randomUUID());
      expect(await pulls().get(number)).toMatchObject({
        state: 'merged',
        head,
        ended: { by: { login: 'bo' } },
        merge: { commit, from },
      });
    },
  );

  it('keeps its head and its start after a fast-forward, when its branch moves on', async () => {
    const [from, number] = [await tip(), await newPull()];
    const head = await as('ann').push(number, newFile());
    await as('bo').merge(number, { how: 'rebase' });
    const branch = (await gitea.admin('GET', `pulls/${number}`)).head.ref;
    await gitea.admin('POST', 'contents/later.md', { branch, content: '' });
    expect(await pulls().get(number)).toMatchObject({ head, merge: { commit: head, from } });
  });
});

it('takes a WIP title for a draft, and knows its history', async () => {
  const number = await newPull({ draft: true });
  expect(await pulls().get(number)).toMatchObject({ isDraft: true, isOwn: false, base: 'main' });
  expect(await pulls().history(number)).toEqual({});
  await as('ann').markReady(number);
  await as('bo').close(number);
  expect(await pulls().get(number)).toMatchObject({
    state: 'closed',
    ended: { by: { login: 'bo' } },
  });
  // More of them than a page holds, and the timeline leaves each out of its page.
  await as('bo').reopen(number);
  const lines = [1, 2, 3, 4, 5, 6, 7].map((line) => ({ path: 'long.md', line, body: 'Why?' }));
  await as('bo').review(number, 'comment', { lines });
  await nextSecond();
  await as('ann').retarget(number, 'release/1');
  const { reopenedAt, retargetedAt } = await pulls().history(number);
  expect(retargetedAt! > reopenedAt!).toBe(true);
  const { ended, ...pull } = (await pulls().get(number))!;
  expect({ ended, ...pull }).toMatchObject({ isDraft: false, base: 'release/1', ended: undefined });
});

describe('reviews', () => {
  const dismissals = async (number: number) =>
    (await pulls().feedback(number)).reviews.map(({ author, says, dismissed }) => [
      author.login,
      says,
      dismissed && (dismissed.by?.login ?? 'Gitea'),
    ]);

  it('name who dismissed them, unless Gitea did', async () => {
    await gitea.startBranch('strict');
    const rule = { rule_name: 'strict', dismiss_stale_approvals: true };
    await gitea.admin('POST', 'branch_protections', rule);
    const number = await newPull({ base: 'strict' });
    await as('bo').review(number, 'request_changes');
    await as('bo').review(number, 'approve');
    await as('ann').dismiss(number, await as('cy').review(number, 'request_changes'));
    await as('dee').review(number, 'request_changes');
    await as('ann').push(number, newFile());
    await expect
      .poll(() => dismissals(number))
      .toEqual([
        ['bo', 'request_changes', 'Gitea'],
        ['bo', 'approve', 'Gitea'],
        ['cy', 'request_changes', 'ann'],
        ['dee', 'request_changes', undefined],
      ]);
  });

  it('count from when they were sent, not from when they were begun', async () => {
    const number = await newPull();
    const path = `pulls/${number}/reviews`;
    const comments = [{ path: 'long.md', new_position: 1, body: 'Unsent' }];
    const { id } = await gitea.call('bo', 'POST', path, { body: 'Begun', comments });
    expect(await pulls().feedback(number)).toEqual({ reviews: [], lineComments: [] });
    const later = Math.floor(Date.parse(await nextSecond()) / 1000) * 1000;
    await as('cy').review(number, 'approve');
    await gitea.call('bo', 'POST', `${path}/${id}`, { event: 'REQUEST_CHANGES', body: 'No' });
    const { reviews } = await pulls().feedback(number);
    expect(reviews.map(({ author }) => author.login)).toEqual(['cy', 'bo']);
    expect(Date.parse(reviews[1]!.at)).toBeGreaterThanOrEqual(later);
  });

  it('have conversations by line, each with its passage', async () => {
    const number = await newPull({ files: { 'long.md': LINES.replace('Line 18', '- New') } });
    const commit = await gitea.headOf(number);
    await gitea.call('bo', 'POST', `pulls/${number}/reviews`, {
      event: 'COMMENT',
      comments: [
        { path: 'long.md', new_position: 18, body: 'Changed' },
        { path: 'long.md', old_position: 18, body: 'Deleted' },
        { path: 'long.md', new_position: 2, body: 'Outside the diff' },
        { path: 'long.md', new_position: 99, body: 'Past the end' },
      ],
    });
    await as('ann').replyOnLine(number, 'long.md', 18, 'Reply');
    const { lineComments } = await pulls().feedback(number);
    const ids = lineComments.map(({ id }) => id);
    expect(lineComments).toMatchObject([
      { body: 'Changed', thread: ids[0], line: 18, passage: '- New', commit },
      { body: 'Deleted', thread: ids[1], line: undefined, passage: 'Line 18' },
      { body: 'Outside the diff', thread: ids[2], line: 2, passage: 'Line 2', commit },
      { body: 'Past the end', thread: ids[3], passage: undefined },
      { body: 'Reply', thread: ids[0], author: { login: 'ann' } },
    ]);
  });

  it('stay readable beside one whose commit and paths are nonsense', async () => {
    const number = await newPull();
    const lines = ['a//b', '%zz', '.git/config'].map((path) => ({ path, line: 1, body: 'Hm' }));
    await as('olga').review(number, 'comment', { commit: 'HEAD~0', lines });
    await as('bo').review(number, 'request_changes');
    const { reviews, lineComments } = await pulls().feedback(number);
    expect(reviews.at(-1)).toMatchObject({ says: 'request_changes' });
    expect(lineComments).toHaveLength(3);
    expect(lineComments.flatMap(({ passage }) => passage ?? [])).toEqual([]);
  });

  it("leave no comment twice after Plenum's own has broken off halfway", async () => {
    const number = await newPull();
    const lines = [1, 2].map((line) => ({ key: `f${line}`, path: 'long.md', line, body: 'Hm' }));
    const remarks = { commit: await gitea.headOf(number), body: 'Findings', lines };
    gitea.proxy.inject(/POST .*reviews$/, async ({ body }) => {
      const half = { body: 'Half', comments: body.comments.slice(0, 1) };
      await gitea.call(BOT, 'POST', `pulls/${number}/reviews`, half);
      return { status: 500 };
    });
    await expect(pulls().review(number, 'agent', remarks)).rejects.toBeInstanceOf(TransientError);
    await pulls().review(number, 'agent', remarks);
    await pulls().review(number, 'agent', remarks);
    expect(await pulls().feedback(number)).toMatchObject({
      reviews: [{ says: 'comment', ownKey: 'agent', body: 'Findings' }],
      lineComments: [{ ownKey: 'f1' }, { ownKey: 'f2' }],
    });
  });

  it('are requested of all who can be asked', async () => {
    const number = await newPull();
    await as('dee').review(number, 'approve');
    const warnings = await pulls().requestReviews(number, ['nobody', 'ann', 'bo', 'cy', 'dee']);
    expect(warnings.join(' ')).toMatch(/review: nobody\..*review: ann\./);
    expect(await gitea.requestedReviewers(number)).toEqual(['bo', 'cy']);
    await pulls().withdrawRequests(number, ['Bo', 'dee', 'nobody']);
    expect(await gitea.requestedReviewers(number)).toEqual(['cy']);
    expect(await dismissals(number)).toEqual([['dee', 'approve', undefined]]);
  });
});

it("writes its check over anyone else's, however many statuses the commit has", async () => {
  const commit = await gitea.headOf(await newPull());
  const check = { state: 'pending', description: 'Waits for bo' } as const;
  const set = (context: string, state: string) =>
    gitea.call('ann', 'POST', `statuses/${commit}`, { context, state });
  await pulls().setCheck(commit, check);
  for (const context of 'abcd') await set(context, 'success');
  await pulls().setCheck(commit, check);
  await set('plenum', 'success');
  await pulls().setCheck(commit, check);
  const states = (await gitea.statuses(commit)).map(({ state }) => state);
  expect(states).toEqual(['pending', 'success', 'pending']);
});

it('proposes a branch once, also after it was merged and deleted', async () => {
  await gitea.startBranch('plenum/record-1', newFile());
  const propose = () => pulls().propose('plenum/record-1', 'main', { title: 'Record', body: 'Hi' });
  const { number, isOwn } = await propose();
  await as('bo').merge(number);
  await gitea.admin('DELETE', 'branches/plenum/record-1');
  expect(isOwn).toBe(true);
  expect(await propose()).toMatchObject({ number, state: 'merged' });
});

it('finds the pull requests on a commit, and polls, without a request for the others', async () => {
  for (let count = 0; count < 4; count += 1) await newPull();
  const number = await newPull({ fork: true });
  const [twin, closed] = [await as('bo').openTwin(number), await as('bo').openTwin(number)];
  await as('bo').close(closed);
  const open = (await gitea.pulls()).filter(({ state }) => state === 'open');
  expect(await pulls().openNumbers()).toEqual(open.map((pull) => pull.number));
  gitea.proxy.reset();
  const found = await pulls().endingOn(await gitea.headOf(number));
  expect(found.map((pull) => pull.number)).toEqual([number, twin]);
  expect(gitea.proxy.seen(/\/repos\//)).toHaveLength(4);
  const since = await nextSecond();
  gitea.proxy.reset();
  expect(await forge().poll({ since })).toEqual({ changes: [], cursor: { since } });
  expect(gitea.proxy.requests).toHaveLength(1);
});

describe('news', () => {
  const deliveries: Delivery[] = [];
  const read = (delivery: Delivery) => giteaWebhook(REPO, gitea.env)(delivery);
  const heard = () => deliveries.flatMap((delivery) => read(delivery) ?? []);

  beforeEach(async () => {
    const server = createServer(async (request, response) => {
      deliveries.push({ headers: request.headers, body: await buffer(request) });
      response.end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    const stop = await gitea.sendWebhooksTo(`http://127.0.0.1:${port}`);
    deliveries.length = 0;
    return async () => {
      await stop();
      server.close().closeAllConnections();
    };
  });

  it('of a pull request reaches the poll, and all but a dismissal the webhook', async () => {
    const number = await newPull({ draft: true, fork: true });
    const change = { number, labels: [], isPull: true };
    await expect.poll(heard).toContainEqual(change);
    let review = 0;
    const acts: Record<string, () => Promise<unknown>> = {
      title: () => as('ann').markReady(number),
      comment: () => as('bo').comment(number, 'Hi'),
      line: () => as('bo').replyOnLine(number, 'long.md', 1, 'Why?'),
      block: async () => (review = await as('bo').review(number, 'request_changes')),
      dismissal: () => as('ann').dismiss(number, review),
      approval: () => as('cy').review(number, 'approve'),
      push: () => as('ann').push(number, newFile()),
      base: () => as('ann').retarget(number, 'release/1'),
      close: () => as('ann').close(number),
      reopen: () => as('ann').reopen(number),
      merge: () => as('bo').merge(number),
    };
    for (const [name, act] of Object.entries(acts)) {
      const since = await nextSecond();
      deliveries.length = 0;
      await act();
      const polled = async () => (await forge().poll({ since })).changes;
      await expect.poll(polled, { message: name }).toContainEqual(change);
      if (name !== 'dismissal') await expect.poll(heard, { message: name }).toContainEqual(change);
    }
  });

  it('of an issue carries its comment', async () => {
    const { number } = await as('ann').openIssue({ title: 'Review', labels: ['prd:kites'] });
    const change = { number, labels: ['prd:kites'] };
    const { id } = await as('bo').comment(number, 'Before');
    await as('bo').editComment(id, 'After');
    const said = (body: string, altered: boolean) => ({
      ...change,
      comment: expect.objectContaining({ id, body, altered }),
    });
    await expect
      .poll(heard)
      .toEqual(expect.arrayContaining([change, said('Before', false), said('After', true)]));
  });

  it('is refused without the right signature, and passed over for another repository', async () => {
    await as('ann').openIssue({ title: 'Review' });
    await expect.poll(heard).not.toEqual([]);
    const { headers, body } = deliveries.find(read)!;
    expect(() => read({ headers, body: `${body} ` })).toThrow('X-Gitea-Signature does not match');
    expect(() => giteaWebhook(REPO, {})({ headers, body })).toThrow('Set GITEA_WEBHOOK_SECRET');
    expect(giteaWebhook('acme/other', gitea.env)({ headers, body })).toBeUndefined();
  });
});
