import { execaSync } from 'execa';
import { expect, it, onTestFinished, vi } from 'vitest';
import { applyProposal, writeDocumentFields } from '../../../activities/round/document.js';
import { checkedOut } from '../../../activities/round/branch.js';
import type { Proposal } from '../../../domain/round/schemas.js';
import { KITES, PATH, roundOn, workspace } from './support.js';

/** On the branch `rfc/kites`, with `main` beside it. */
function repository(files = { [PATH]: KITES }, ...options: string[]) {
  const folder = workspace(files);
  folder.git('init', '-b', 'main', ...options);
  folder.commit();
  folder.git('switch', '-c', 'rfc/kites');
  return folder;
}

it('waits while another branch is checked out, and writes nothing into it', async () => {
  const folder = repository();
  const { context, head, look, isNudged, hash } = await roundOn(folder.store());
  expect(await isNudged()).toBe(false);
  folder.git('switch', 'main');
  expect(await isNudged()).toBe(true);
  expect((await look()).problem).toBe(
    'This round is about the branch rfc/kites, but the workspace has main checked out. Check out rfc/kites again, or delete it if it has been merged.',
  );
  expect(await isNudged()).toBe(false);

  const proposal = {
    ...{ number: 1, section: 'Price', items: ['F1'] },
    ...{ old_text: 'A kite costs 20 euros.', new_text: 'It is free.' },
  } as Proposal;
  const at = '2030-01-15T12:00:00Z';
  const accept = () =>
    applyProposal(context, head, { kind: 'revision', proposal, author: 'a', at });
  const setStatus = () => writeDocumentFields(context, head, { status: 'Feedback' });
  expect((await setStatus()).warning).toMatch(/was not set.*is about the branch/);
  await expect(accept()).rejects.toMatchObject({ code: 'other_branch' });
  expect(folder.read(PATH)).toBe(KITES);

  folder.git('switch', 'rfc/kites');
  expect(await isNudged()).toBe(true);
  expect((await look()).content).toMatchObject({ hash, branch: 'rfc/kites' });
  await setStatus();
  await accept();
  expect(folder.read(PATH)).toMatch(/Feedback[^]*It is free/);
});

it('blames the branch, and not the document, if the other branch lacks it', async () => {
  const folder = repository();
  folder.write('new.md', KITES);
  folder.commit();
  const round = await roundOn(folder.store(), 'new.md');
  folder.git('switch', 'main');
  expect((await round.look()).problem).toContain('has main checked out');
});

it('waits during a rebase', async () => {
  const folder = repository();
  const round = await roundOn(folder.store());
  folder.write(PATH, KITES.replace('20', '30'));
  folder.commit();
  expect(() => folder.git('rebase', '--exec', 'false', 'main')).toThrow();
  expect((await round.look()).problem).toContain('detached HEAD');
  folder.git('rebase', '--continue');
  expect((await round.look()).content!.branch).toBe('rfc/kites');
});

it('follows a branch that is renamed, and then merged and deleted', async () => {
  const folder = repository();
  const round = await roundOn(folder.store());
  folder.git('branch', '-m', 'rfc/kites-2');
  folder.git('pack-refs', '--all');
  expect(await round.isNudged()).toBe(true);
  expect((await round.look()).content!.branch).toBe('rfc/kites-2');
  expect(await round.isNudged()).toBe(false);
  folder.git('switch', 'main');
  expect((await round.look()).problem).toContain('has main checked out');
  folder.git('branch', '-d', 'rfc/kites-2');
  expect(await round.isNudged()).toBe(true);
  expect((await round.look()).content!.branch).toBe('main');
});

it('knows the branch of a subfolder of a linked work tree, with no git to run', async () => {
  const folder = repository();
  folder.git('worktree', 'add', '-b', 'linked', 'tree');
  const round = await roundOn(folder.store('tree/docs'), 'prd/kites.md');
  folder.git('-C', 'tree', 'switch', 'main');
  vi.stubEnv('PATH', '');
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await round.look()).problem).toMatch(/branch linked, but .* main checked out/);
  expect(await checkedOut(folder.store('docs'))).toBe('rfc/kites');
});

it('has no branch if it opened outside git or on a detached HEAD', async () => {
  expect(await checkedOut(workspace().store())).toBeUndefined();
  const folder = repository();
  folder.git('switch', '--detach');
  const round = await roundOn(folder.store());
  folder.git('switch', 'main');
  expect(await round.isNudged()).toBe(false);
  expect((await round.look()).content).toMatchObject({ hash: round.hash, branch: undefined });
});

const hasReftable = execaSync('git', ['init', '-h'], { reject: false }).stdout.includes(
  'ref-format',
);

it.runIf(hasReftable)('asks git where the refs are in the reftable format', async () => {
  const folder = repository(undefined, '--ref-format=reftable');
  const round = await roundOn(folder.store());
  folder.git('switch', 'main');
  expect((await round.look()).problem).toMatch(/branch rfc\/kites, but .* main checked out/);
  folder.git('branch', '-d', 'rfc/kites');
  expect((await round.look()).content!.branch).toBe('main');
});
