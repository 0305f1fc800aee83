import { afterAll, beforeAll, expect, it } from 'vitest';
import { pathOf, prd, prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { startService, type TestService } from '../../support/service.js';

let service: TestService;
beforeAll(async () => {
  service = await startService({ files: { ...prds('kites'), 'docs/epics/epic-4.md': prd() } });
});
afterAll(() => service.stop());

/** Words are split at spaces. Mara is the author unless the line names another. */
const plenum = (line: string, input?: string) =>
  runCli(line.split(' '), {
    cwd: service.folder.root,
    env: { PLENUM_URL: service.url, PLENUM_AUTHOR: 'mara' },
    input,
  });

async function output(line: string, input?: string) {
  const { exitCode, stdout, stderr } = await plenum(line, input);
  expect(exitCode, String(stderr)).toBe(0);
  return String(stdout);
}
const json = async (line: string) => JSON.parse(await output(`${line} --json`));

it('inspects a document', async () => {
  expect(await json(`inspect ${pathOf('kites')}`)).toEqual({
    path: pathOf('kites'),
    kind: 'prd',
    state: 'open',
    date: null,
    authors: [],
    supersedes: [],
    superseded_by: [],
    stated: ['title', 'version', 'status', 'owner', 'stakeholders'],
    title: 'Kite Rentals',
    version: '1',
    status: 'draft',
    owner: 'mara',
    stakeholders: ['ann', 'bo', 'cy'],
    summary: 'A visitor reserves a kite on the way to the beach.',
    warnings: [],
  });
});

it('takes a round from its opening to its approval', async () => {
  const opened = await output('round open kites --deadline 2099-01-10 --time-zone Europe/Berlin');
  expect(opened).toMatch(/Deadline +2099-01-10 23:59 Europe\/Berlin/);
  expect(await output('round extend kites 2')).toContain('2099-01-12 23:59');
  await output('round feedback kites concern - --section Deposits --author ann', 'Too\nhigh.');
  expect(await output('round stakeholders kites --remove cy')).toMatch(/Responded +1 of 2/);
  await output('round resolve kites F1 declined Set by the insurer');
  expect(await output('round show prd:kites')).toContain(
    'F1 concern by ann on "Deposits" (declined)\n    Too\n    high.\n    Reason: Set by the insurer',
  );
  await output('round request-signoff kites --require ann');
  expect(await output('round vote kites approve --author ann')).toContain('approved');
  await expect.poll(() => output('round list')).toMatch(/prd:kites +closed \(approved\)/);
});

it('closes, reopens and cancels the round of an epic', async () => {
  await output('round open epic:4 --stakeholders bo --days 2 --working-days');
  expect(await json('round close-feedback epic:4')).toMatchObject({
    id: 'epic:4',
    stage: 'synthesis',
  });
  expect(await plenum('round accept epic:4 7')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/proposal 7/i),
  });
  expect(await json('round reopen-feedback epic:4')).toMatchObject({ stage: 'feedback' });
  expect(await json('round cancel epic:4')).toMatchObject({ outcome: 'cancelled' });
});

it.each([
  ['round vote kites maybe', 2, 'approve'],
  ['round extend kites', 2, 'days'],
  ['round open missing', 1, 'docs/prd/missing.md does not exist'],
  ['inspect docs', 1, 'docs is not a file'],
])('refuses %s', async (line, exitCode, words) => {
  expect(await plenum(line)).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
});
