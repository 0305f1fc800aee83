import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { pathOf, prd, prds } from '../fixtures/round/documents.js';
import { decisionsOf, headingsOf, roundAt, roundNamed } from '../service/round/support.js';
import { startGitea, type TestGitea } from '../support/gitea.js';
import { startService, type TestService } from '../support/service.js';

let gitea: TestGitea;
let service: TestService;

beforeAll(async () => {
  gitea = await startGitea({
    users: ['mara', 'ann'],
    teams: { security: ['bo', 'cy'] },
    files: {
      ...prds('guarded', 'deleted'),
      [pathOf('kites')]: prd({ stakeholders: '@ann, @acme/security' }),
    },
  });
  service = await startService({ env: gitea.env, config: { store: 'gitea', gitea: gitea.config } });
});
afterAll(async () => {
  await service.stop();
  await gitea.close();
});

it('takes a PRD from its issue to a committed record, by comments and polling alone', async () => {
  const [round, path] = [roundAt(service, 'kites'), pathOf('kites')];
  const { number } = (await round.open()).issue!;
  const say = (login: string, text: string) => gitea.as(login).comment(number, text);
  const reaches = async (label: string, status: string) => {
    await expect
      .poll(async () =>
        (await gitea.issue(number)).labels.filter((name: string) => /^review-/.test(name)),
      )
      .toEqual([`review-status:${label}`]);
    await expect.poll(() => gitea.readFile(path)).toContain(`**Status:** ${status}\n`);
  };

  await reaches('open', 'Feedback');
  await expect
    .poll(async () => (await gitea.issue(number)).assignees.toSorted())
    .toEqual(['ann', 'bo', 'cy']);
  await say('ann', '/feedback concern high section:"Deposits" Families will not pay 40 euros.');
  await say('mara', '/resolve F1 deferred For the second season.\n/request-signoff');
  await reaches('signoff', 'Sign-off');
  await say('ann', '/signoff approve');
  await say('cy', '/signoff block: 20 minutes is too short.');
  await say('bo', '/signoff approve');
  await round.until({ verdict: { state: 'blocked', approvals: 2 } });

  await gitea.writeFile(path, (await gitea.readFile(path)).replace('20 minutes', '45 minutes'));
  await expect
    .poll(async () => (await gitea.botComments(number)).at(-1))
    .toMatch(/since bo signed/);
  // An approval in the second of a change may be about the old text.
  await sleep(1000);
  await say('cy', '/signoff approve');
  const waiting = await round.until({ verdict: { state: 'pending', approvals: 1 } });
  expect(decisionsOf(waiting)).toEqual({ ann: 'stale', bo: 'stale', cy: 'approve' });
  await say('ann', '/signoff approve');

  const closed = await round.until({ stage: 'closed', outcome: 'approved', warnings: [] });
  await reaches('approved', 'Approved');
  expect(await gitea.issue(number)).toMatchObject({ state: 'closed' });
  expect(headingsOf(await gitea.botComments(number))[0]).toBe('Feedback requested');
  const records = await service.context.store.list({ under: 'docs/reviews', suffix: '.md' });
  expect(await gitea.readFile(records[0]!.path)).toContain(closed.issue!.url);
});

it('commits a draft and an edit, shows a reply on the issue, and keeps the versions', async () => {
  const draft = { kind: 'adr', title: 'Queues', author: 'mara' };
  const { path, text } = (await service.post('/v1/documents', draft)).body;
  expect(await gitea.readFile(path)).toBe(text);
  const opening = { path, author: 'mara', stakeholders: ['ann'] };
  const { id, issue, document } = (await service.post('/v1/rounds', opening)).body;
  const [round, url] = [roundNamed(service, id), `/v1/rounds/${id}/document`];
  const edit = {
    author: 'mara',
    text: `${text}\nOne queue.\n`,
    content_hash: document.content_hash,
  };
  const lift = await gitea.protect();
  const refused = await service.put(url, edit).finally(lift);
  expect(refused.body).toMatchObject({
    code: 'write_refused',
    detail: expect.stringContaining('pull request'),
  });
  expect((await service.put(url, edit)).body.versions).toMatchObject([{}, { by: 'mara' }]);
  expect(await gitea.readFile(path)).toBe(edit.text);

  await gitea
    .as('ann')
    .comment(issue.number, '/feedback scope quote:"One queue" replacement:"Two"');
  await round.until({ items: [{ section: 'Consequences', replacement: 'Two' }] });
  await round.act('items/F1/replies', 'mara', { text: 'One is enough.' });
  await expect
    .poll(async () => (await gitea.botComments(issue.number)).at(-1))
    .toMatch(/@ann[^]*> One is enough\./);
  await round.act('cancel', 'mara');
  await round.until({ stage: 'closed' });
  const first = await service.get(`${url}?content_hash=${document.content_hash}`);
  expect(first.body).toMatchObject({ text, current: false });
});

it('stores the record on a side branch when the main one is protected', async () => {
  const round = roundAt(service, 'guarded');
  onTestFinished(await gitea.protect());
  await round.open();
  await round.act('request-signoff', 'mara');
  for (const login of ['ann', 'bo']) await round.vote(login, 'approve');
  const { warnings } = await round.until({ stage: 'closed', outcome: 'approved' });
  expect(warnings.join('\n')).toContain('plenum-records');
  const stored = await service.context.store.onBranch!('plenum-records').list({
    under: 'docs/reviews',
  });
  expect(stored.map(({ path }) => path)).toContainEqual(expect.stringContaining('guarded'));
});

it('learns from the webhook that an issue was deleted, which no poll shows', async () => {
  onTestFinished(await gitea.sendWebhooksTo(service.url));
  const round = roundAt(service, 'deleted');
  const { number } = (await round.open()).issue!;
  await expect.poll(() => gitea.botComments(number)).not.toEqual([]);
  await gitea.admin('DELETE', `issues/${number}`);
  await round.until({ stage: 'closed', outcome: 'cancelled' });
  expect((await service.post('/v1/webhooks/gitea', {})).status).toBe(401);
});
