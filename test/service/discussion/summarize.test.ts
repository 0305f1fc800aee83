import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';

function workspace(files: Record<string, string>) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  return { folder, plenum: (...args: string[]) => runCli(args, { cwd: folder.root }) };
}

test('--check fails on a stale summary and writes nothing; nor does a run with a missing file', async () => {
  const { folder, plenum } = workspace({ 'a.discussion.md': '- Ann: DECISION: Hourly.\n' });
  const before = folder.contents();
  expect((await plenum('summarize', '--check', 'a.discussion.md')).exitCode).toBe(1);
  expect(await plenum('summarize', 'a.discussion.md', 'b.discussion.md')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('b.discussion.md does not exist'),
  });
  expect(folder.contents()).toEqual(before);
  await plenum('summarize', 'a.discussion.md');
  expect(
    (await plenum('summarize', '--check', 'a.discussion.md', 'a.discussion.sum.md')).exitCode,
  ).toBe(0);
});

test('--staged summarizes what is staged, and stages nothing else', async () => {
  const { folder } = workspace({
    'docs/ä b.discussion.md': '- Ann: DECISION: Staged.\n',
    'other/keep.txt': '',
  });
  const git = (...args: string[]) => execa('git', args, { cwd: folder.root });
  await git('init');
  await git('add', '.');
  folder.write('docs/ä b.discussion.md', '- Ann: DECISION: Unstaged.\n');
  folder.write('docs/ä b.discussion.sum.md', 'Unstaged notes\n');
  expect(await runCli(['summarize', '--staged'], { cwd: folder.path('other') })).toMatchObject({
    exitCode: 0,
  });
  const { stdout } = await git('show', ':docs/ä b.discussion.sum.md');
  expect(stdout).toContain('**D1** Staged.');
  expect(stdout).not.toContain('Unstaged');
  expect(folder.read('docs/ä b.discussion.sum.md')).toMatch(/^Unstaged notes\n.*Staged\./s);
});

test("parse uses the aliases and templates of the file's workspace", async () => {
  const { plenum } = workspace({
    'plenum.yaml': 'people: {ann: {aliases: [Ann Lee]}}',
    'templates/quick.yaml': 'phases: {vote: {voting: true}}',
    'docs/a.discussion.md':
      '---\ntemplate: quick\n---\n- ann: VOTE: REJECT\n- Ann Lee: VOTE: READY\n',
  });
  const { stdout } = await plenum('parse', 'docs/a.discussion.md', '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    vote_summary: { READY: 1, REJECT: 0 },
    consensus: { reached: true },
  });
});
