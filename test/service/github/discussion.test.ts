import { afterAll, beforeAll, expect, it } from 'vitest';
import { faults } from '../../support/fault-proxy.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';

const PATH = 'discussions/login.discussion.md';
const URL = `/v1/discussions/${encodeURIComponent(PATH)}`;

let github: TestGithub;
let service: TestService;
beforeAll(async () => {
  github = await startGithub();
  service = await startService({
    config: { store: 'github', github: github.config },
    env: github.env,
  });
});
afterAll(async () => {
  await service.stop();
  await github.close();
});

it('holds a discussion in the repository, with one commit for each step despite lost replies', async () => {
  const before = (await github.commits()).length;
  const body = 'Visitors log in with a password, which we store in the database behind a new API.';
  const created = await service.post('/v1/discussions', { path: PATH, title: 'Login', body });
  expect(created.status).toBe(201);

  const lostOnComment = github.proxy.inject(/PATCH .*refs/, faults.lostReply);
  const commented = await service.post(`${URL}/comments`, { author: 'ann', text: 'Q: Passkeys?' });
  expect(commented.status).toBe(201);

  const lostOnTurn = github.proxy.inject(/PATCH .*refs/, faults.lostReply);
  const turn = await service.run(`${URL}/turns`, { participants: ['security'] });
  expect(turn.body).toMatchObject({
    status: 'completed',
    result: { responses: [{ status: 'replied' }] },
  });

  expect([lostOnComment.hits(), lostOnTurn.hits()]).toEqual([1, 1]);
  expect((await service.get(URL)).body.comments).toMatchObject([
    { author: 'ann' },
    { agent: true },
  ]);
  expect(await github.commits()).toHaveLength(before + 3);
  expect(await github.readFile(PATH)).toContain('AI-Security');
  expect(await github.readFile('discussions/login.discussion.sum.md')).toContain('Passkeys?');
  expect((await service.get('/v1/discussions')).body.items).toMatchObject([{ path: PATH }]);
});
