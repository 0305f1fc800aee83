import { symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { InboxItem } from '../../../domain/inbox/schemas.js';
import { discussionText, prdText } from '../../fixtures/inbox/work.js';
import { runCli } from '../../support/cli.js';
import { startService, type TestService } from '../../support/service.js';

const KITES = 'talks/kites.discussion.md';
let service: TestService;

beforeAll(async () => {
  service = await startService({
    config: { people: { dee: { aliases: ['Dee Park', 'dpark'] } } },
    files: {
      'docs/prd/auth.md': prdText('Sign-in'),
      'docs/prd/soon.md': prdText('Soon', '@dee'),
      'docs/prd/later.md': prdText('Later', '@dpark'),
      [KITES]: discussionText([
        ['Cy', '@dpark is the beach free? \u001b[31m'],
        ['Cy', 'ACTION: @dee book the beach'],
      ]),
    },
  });
});
afterAll(() => service.stop());

async function post(path: string, body: object) {
  const answer = await service.post(path, body);
  expect(answer.status, JSON.stringify(answer.body)).toBeLessThan(300);
}

async function waitingOn(name: string) {
  const { body } = await service.get(`/v1/inbox/${encodeURIComponent(name)}`);
  return body.items.map(({ kind, id }: InboxItem) => `${kind} ${id}`);
}

const everyone = async () => ({
  ann: await waitingOn('ann'),
  bo: await waitingOn('bo'),
  olga: await waitingOn('olga'),
});

it('follows a round from its opening to its approval', async () => {
  const act = (name: string, body: object) => post(`/v1/rounds/prd:auth/${name}`, body);
  const [feedback, signoff, decision] = ['feedback', 'signoff', 'decision'].map((kind) => [
    `${kind} prd:auth`,
  ]);

  await post('/v1/rounds', { document_key: 'auth' });
  await expect.poll(everyone).toEqual({ ann: feedback, bo: feedback, olga: [] });

  await act('feedback', { author: 'ann', type: 'none' });
  await expect.poll(everyone).toEqual({ ann: [], bo: feedback, olga: [] });

  await act('close-feedback', { author: 'olga' });
  await expect.poll(everyone).toEqual({ ann: [], bo: [], olga: decision });

  await act('request-signoff', { author: 'olga' });
  await act('votes', { author: 'ann', decision: 'approve' });
  await expect.poll(everyone).toEqual({ ann: [], bo: signoff, olga: [] });

  await act('votes', { author: 'bo', decision: 'block', note: 'No passkeys.' });
  await expect.poll(everyone).toEqual({ ann: [], bo: [], olga: decision });

  service.folder.write('docs/prd/auth.md', `${service.folder.read('docs/prd/auth.md')}Passkeys.\n`);
  await act('votes', { author: 'bo', decision: 'approve' });
  await expect.poll(everyone).toEqual({ ann: ['stale_approval prd:auth'], bo: [], olga: [] });

  await act('votes', { author: 'ann', decision: 'approve' });
  await expect.poll(everyone).toEqual({ ann: [], bo: [], olga: [] });
});

describe('a person with several names', () => {
  const all = ['feedback prd:soon', 'feedback prd:later', `mention ${KITES}`, `action ${KITES}`];
  const inbox = (args: string[], env = {}) =>
    runCli(['inbox', ...args], { env: { ...service.processEnv, ...env } });

  beforeAll(async () => {
    await post('/v1/rounds', { document_key: 'later', deadline: '2031-01-20T12:00:00Z' });
    await post('/v1/rounds', { document_key: 'soon', deadline: '2031-01-10T12:00:00Z' });
  });

  it.each(['dee', '@DEE', 'Dee Park'])('has one inbox, most urgent first, as %s', async (name) => {
    expect(await waitingOn(name)).toEqual(all);
  });

  it("sees it in `plenum inbox`, in the terminal's time zone", async () => {
    const { stdout } = await inbox([], { PLENUM_AUTHOR: 'dpark', TZ: 'Asia/Tokyo' });
    expect(stdout).toMatch(/^4 things wait on dee\.\n\nFeedback: Soon\n/);
    expect(stdout).toContain('prd:soon, from olga, due 2031-01-10 21:00 Asia/Tokyo');
    expect(stdout).toContain(
      `Action A1: Kite rentals\n  @dee book the beach\n  ${KITES}:19, from Cy`,
    );
    expect(stdout).not.toContain('\u001b');
  });

  it("gets the route's answer with --json", async () => {
    const { stdout } = await inbox(['dee', '--json']);
    expect(JSON.parse(stdout)).toEqual((await service.get('/v1/inbox/dee')).body);
  });

  it('is asked for a name by `plenum inbox` alone', async () => {
    expect(await inbox([])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('give a login'),
    });
  });

  it('clears a mention and an action by commenting', async () => {
    const comments = `/v1/discussions/${encodeURIComponent(KITES)}/comments`;
    await post(comments, { author: 'Dee Park', text: 'It is. DONE: A1' });
    expect(await waitingOn('dee')).toEqual(all.slice(0, 2));
  });
});

it('names a file that it cannot read, and still shows the rest', async () => {
  service.folder.write('latin.discussion.md', Buffer.from('- Cy: @eve café?\n', 'latin1'));
  service.folder.write('plain.discussion.md', '\uFEFF- Cy: @eve tea?\r\n');
  const { body } = await service.get('/v1/inbox/eve');
  expect(body.items).toMatchObject([{ id: 'plain.discussion.md', detail: '@eve tea?' }]);
  expect(body.warnings).toEqual([expect.stringContaining('latin.discussion.md')]);
});

it('refuses a blank name', async () => {
  expect((await service.get('/v1/inbox/%20')).status).toBe(400);
});

it('shows a discussion once, however many links lead to it', async () => {
  service.folder.write('own.discussion.md', '- Cy: @fay tea?\n');
  service.folder.write('notes/unlisted.md', '- Cy: @fay coffee?\n');
  symlinkSync('own.discussion.md', service.folder.path('link.discussion.md'));
  symlinkSync('notes/unlisted.md', service.folder.path('first.discussion.md'));
  symlinkSync('notes/unlisted.md', service.folder.path('second.discussion.md'));
  expect(await waitingOn('fay')).toEqual([
    'mention first.discussion.md',
    'mention own.discussion.md',
  ]);
});
