import { request } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { tokenHash } from '../../../config/tokens.js';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { httpClient } from '../../support/http.js';
import { startService } from '../../support/service.js';

const DISCUSSION = '/v1/discussions/a.discussion.md';
const files = {
  'a.discussion.md': '- Bo: Kites by the hour.\n',
  'docs/prd/kites.md': '# Kites\n\n**Status:** Draft\n\nBy the hour.\n',
};

async function operationsOf(client) {
  const { body } = await client.get('/openapi.json');
  return Object.entries(body.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, operation })),
  );
}

describe('without tokens', () => {
  let service;
  beforeAll(async () => void (service = await startService({ files })));
  afterAll(() => service.stop());

  const statusWithHost = (host) =>
    new Promise((resolve) => {
      request(`${service.url}/v1/me`, { headers: { host } }, (response) =>
        resolve(response.resume().statusCode),
      ).end();
    });

  it.each([
    ['localhost:3000', 200],
    ['[::1]:3000', 200],
    ['example.com', 403],
    ['127.0.0.1.example.com', 403],
  ])('answers Host %s with %i', async (host, status) => {
    expect(await statusWithHost(host)).toBe(status);
  });

  it.each(['https://example.com', 'null', 'http://127.0.0.1:1'])(
    'refuses Origin %s',
    async (origin) => {
      const before = service.folder.contents();
      const comment = { author: 'ann', text: 'Hello' };
      const answer = await service.post(`${DISCUSSION}/comments`, comment, { origin });
      expect(answer).toMatchObject({ status: 403, body: { code: 'foreign_origin' } });
      expect(service.folder.contents()).toEqual(before);
    },
  );

  it('accepts its own Origin', async () => {
    expect((await service.get('/v1/me', { origin: service.url })).status).toBe(200);
  });

  it.each(['architect', '@Security', 'AI-Anyone', 'ａｉ_Wide'])(
    'refuses the agent name %s as an author',
    async (author) => {
      const answer = await service.post(`${DISCUSSION}/comments`, { author, text: 'Fine.' });
      expect(answer).toMatchObject({ status: 403, body: { code: 'agent_as_author' } });
    },
  );

  it.each(['plenum.yaml', '.plenum%2Ftemporal%2Fserver.json', '.hidden%2Fa.md', '..%2Fa.md'])(
    'does not serve the file %s',
    async (path) => {
      service.folder.write('.hidden/a.md', 'private');
      const { body } = await service.get(`/v1/files/${path}`);
      expect(body.code).toMatch(/^(file_not_served|path_outside_workspace)$/);
    },
  );

  it('lists and serves Markdown documents', async () => {
    const { items } = (await service.get('/v1/files')).body;
    expect(items).toEqual([{ path: 'a.discussion.md' }, { path: 'docs/prd/kites.md' }]);
    const answer = await service.get('/v1/files/docs%2Fprd%2Fkites.md');
    expect(answer.body).toBe(files['docs/prd/kites.md']);
  });

  it.each(['serve', 'api'])('refuses to %s beyond loopback', async (command) => {
    const folder = tempFolder();
    onTestFinished(folder.remove);
    const result = await runCli([command, '--workspace', folder.root, '--host', '0.0.0.0']);
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringMatching('token create') });
  });
});

describe('with tokens', () => {
  let service, ann;
  const as = (token) => httpClient(service.url, { authorization: `Bearer ${token}` });
  beforeAll(async () => {
    const tokens = ['ann', 'bo', 'cy'].map((login) => ({ login, hash: tokenHash(`${login}-key`) }));
    const people = { ann: { aliases: ['Ann Lee'] } };
    service = await startService({ files, config: { tokens, people, requests_per_minute: 150 } });
    ann = as('ann-key');
  });
  afterAll(() => service.stop());

  it('closes every route but health, the state of the sign-in and the signed webhook', async () => {
    const operations = await operationsOf(ann);
    const open = [];
    for (const { path, method } of operations) {
      const url = path.replace(/\{\w+\}/g, 'x');
      for (const client of [service, as('wrong')]) {
        const { body } = await client[method](url);
        if (!/^(token_required|invalid_token)$/.test(body.code)) open.push(path);
      }
    }
    expect(operations.length).toBeGreaterThan(30);
    expect([...new Set(open)].sort()).toEqual([
      '/healthz',
      '/readyz',
      '/v1/session',
      '/v1/webhooks/gitea',
      '/v1/webhooks/github',
    ]);
    expect((await service.post('/v1/webhooks/github', {})).status).toBe(401);
  });

  it("takes the token's login as the author", async () => {
    await ann.post(`${DISCUSSION}/comments`, { text: 'One.' });
    const { body } = await ann.post(`${DISCUSSION}/comments`, { author: 'Ann Lee', text: 'Two.' });
    expect(body.comments.map(({ author }) => author)).toEqual(['Bo', 'ann', 'ann']);
  });

  it("lets nobody act under another's name, on any route that takes an author", async () => {
    const opened = await as('bo-key').post('/v1/rounds', {
      document_key: 'kites',
      stakeholders: ['bo', 'cy'],
    });
    expect(opened.body.owner).toBe('bo');
    const bodies = {
      comments: { text: 'Yes.', vote: 'READY' },
      rounds: { document_key: 'kites', on_existing: 'replace' },
      feedback: { type: 'concern', text: 'No.' },
      votes: { decision: 'approve' },
      extend: { days: 2 },
      postpone: { until: 'P1D' },
      delegate: { delegate: 'dee' },
      overrule: { login: 'cy' },
      stakeholders: { add: ['dee'] },
      resolve: { status: 'incorporated' },
      proposal: { body: 'Mine.' },
      document: { text: '# Mine', content_hash: 'any' },
      replies: { text: 'No.' },
      turns: { callout: 'Why?' },
      documents: { kind: 'prd', title: 'Mine' },
      '{path}': { text: '# Mine', revision: 'any' },
    };
    const values = { path: 'a.discussion.md', id: 'prd:kites', item: 'F1', n: '1' };
    const acts = (await operationsOf(ann)).filter(({ operation }) =>
      JSON.stringify(operation.requestBody ?? {}).includes('"author"'),
    );
    expect(acts.length).toBeGreaterThanOrEqual(13);
    for (const { path, method } of acts) {
      const url = path.replace(/\{(\w+)\}/g, (_match, name) => values[name]);
      const { body } = await ann[method](url, { ...bodies[path.split('/').at(-1)], author: 'bo' });
      expect({ path, code: body.code }).toEqual({ path, code: 'not_your_name' });
    }
  });

  it("keeps each caller's idempotency keys apart", async () => {
    const post = (client) =>
      client.post(`${DISCUSSION}/comments`, { text: 'Same key.' }, { 'idempotency-key': 'k' });
    await post(ann);
    const { body } = await post(as('bo-key'));
    expect(body.comments.slice(-2).map(({ author }) => author)).toEqual(['ann', 'bo']);
  });

  it("limits one person's rate, and not another's", async () => {
    const cy = as('cy-key');
    const answers = await Promise.all(Array.from({ length: 301 }, () => cy.get('/v1/me')));
    const limited = answers.find(({ status }) => status === 429);
    expect(limited.body.code).toBe('rate_limited');
    expect(Number(limited.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await ann.get('/v1/me')).body.login).toBe('ann');
  });
});
