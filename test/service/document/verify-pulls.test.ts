import { describe, expect, it, onTestFinished } from 'vitest';
import { adrText, recordFiles } from '../../fixtures/decision/files.js';
import { type Change, filesOf, pullRecord, rfcText } from '../../fixtures/decision/pulls.js';
import { runCli } from '../../support/cli.js';
import { type Files, tempFolder } from '../../support/folder.js';

const [RFC, ADR, OLD] = ['text/0001-kites.md', 'docs/adr/0002-queue.md', 'text/0000-old.md'];
const [FIRST, SECOND] = [rfcText('Kites', 'By the hour.'), rfcText('Kites', 'By the day.')];
const queue = (status: string) => adrText('Use a queue', 'It is cheap.', status);
const ADDED: Change[] = [['added', RFC, FIRST]];
const AMENDED: Change[] = [['changed', RFC, SECOND]];
const RECORD = 'docs/reviews/pr-1-1.md';

function repository(files: Files) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  const verify = (...args: string[]) => runCli(['verify', ...args], { cwd: folder.root });
  return { ...folder, verify };
}

describe('plenum verify, on the records of pull requests', () => {
  it('compares each document by its own kind, and wants a deleted one absent', async () => {
    const changes: Change[] = [
      ...ADDED,
      ['added', ADR, queue('Proposed')],
      ['deleted', OLD, FIRST],
    ];
    const files = { ...filesOf(pullRecord(1, changes)), [RFC]: FIRST, [ADR]: queue('Accepted') };
    const { verify, write } = repository(files);
    const whole = await verify(RECORD);
    expect(whole.exitCode).toBe(0);
    expect(whole.stdout).toContain(
      `${ADR} matches the record.\n${OLD} matches the record. It was deleted or renamed.`,
    );

    write(ADR, queue('Accepted').replace('cheap', 'dear'));
    write(OLD, FIRST);
    const changed = await verify(RECORD, '--json');
    expect(changed.exitCode).toBe(1);
    expect(JSON.parse(String(changed.stdout))).toMatchObject({
      verdict_follows: true,
      document_matches: false,
      documents: [{ matches: true }, { matches: false }, { matches: false }],
      problems: [
        expect.stringContaining(`${ADR} has changed`),
        expect.stringContaining('there again'),
      ],
    });
    expect((await verify(RECORD, '--document', RFC)).stderr).toContain('that merged 3');
  });

  it('lets a later approval of a path take over, by either kind of round', async () => {
    const prd = 'docs/prd/kites.md';
    const moved: Change[] = [['deleted', prd, '# Kites'], ...AMENDED, ['added', OLD, FIRST]];
    const records = [pullRecord(1, [...ADDED, ['deleted', OLD, FIRST]]), pullRecord(2, moved)];
    const files = { ...recordFiles('kites'), ...filesOf(...records), [RFC]: SECOND, [OLD]: FIRST };
    const { exitCode, stdout } = await repository(files).verify('--all');
    expect(stdout).toContain(`${RFC} does not match the record. A later round approved it again.`);
    expect(stdout).toContain(
      `${prd} does not match the record. A later round approved its deletion or renaming.`,
    );
    expect(stdout).toContain('3 of 3 records verified.');
    expect(exitCode).toBe(0);
  });

  it('holds nothing against a document for a change that was refused or given up', async () => {
    const change: Change[] = [['changed', ADR, queue('Accepted').replace('cheap', 'dear')]];
    const records = [
      pullRecord(1, change, { objection: 'No.' }),
      pullRecord(2, [...change, ...ADDED], { outcome: 'cancelled' }),
    ];
    const { verify } = repository({ ...filesOf(...records), [ADR]: queue('Accepted') });
    const [one, all] = await Promise.all([verify(RECORD), verify('--all')]);
    expect([one.exitCode, all.exitCode]).toEqual([0, 0]);
    expect(one.stdout).toContain('no merge of pull request #1, so no document is compared.');
    expect(all.stdout).not.toContain(ADR);
  });

  it('points out a merge without approval, and fails where it passes for an approval', async () => {
    const bypassed = (number: number, changes: Change[]) =>
      pullRecord(number, changes, { outcome: 'bypassed', closed_by: 'root' });
    const { verify, write } = repository({ ...filesOf(bypassed(1, ADDED)), [RFC]: FIRST });
    const add = (files: Files) => Object.entries(files).forEach((file) => write(...file));
    const alone = await verify('--all');
    expect(alone.stdout).toContain('Pull request #1 was merged without approval, by root.');
    expect(alone.stdout).toContain('They show 1 merge without approval.');
    expect(alone.exitCode).toBe(0);

    const third = bypassed(3, [...AMENDED, ['added', ADR, queue('Accepted')]]);
    add({ ...filesOf(pullRecord(2, ADDED), third), [RFC]: SECOND, [ADR]: queue('Accepted') });
    const { stdout, stderr, exitCode } = await verify('--all');
    expect(stdout).toContain('It was added without approval. A later round approved it.');
    expect(stdout).toMatch(/Not verified: pr:2:1 .* Pull request #3 changed it without approval\./);
    expect(stderr).toContain(
      `${ADR} says that it is approved, but its last round ended in a merge`,
    );
    expect(exitCode).toBe(1);
  });

  it('fails a Status that says approved where the pull request set it to rejected', async () => {
    const record = pullRecord(1, [['added', ADR, queue('Rejected')]]);
    const { verify, write } = repository({ ...filesOf(record), [ADR]: queue('Rejected') });
    expect((await verify('--all')).exitCode).toBe(0);
    write(ADR, queue('Accepted'));
    expect((await verify('--all')).stderr).toContain('its last round rejected it');
  });
});
