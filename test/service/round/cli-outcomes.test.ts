import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { startService, type TestService } from '../../support/service.js';
import { roundNamed } from './support.js';

const TEXT = '# Kites\n\n**Status:** Draft\n\n## Deposits\n\nThe deposit is 40 euros.\n';
const PRDS = ['rejected', 'postponed', 'groups', 'refused', 'unhurried'];

describe('plenum round', () => {
  let service: TestService;

  beforeAll(async () => {
    service = await startService({
      config: {
        admins: ['root'],
        rounds: { stakeholders: ['ann', 'bo'], final_comment_period: 'P2D' },
        kinds: {
          adr: {
            paths: ['docs/adr/*.md'],
            signoff: { type: 'groups', groups: [{ from: ['ann'] }, { from: ['bo', 'cy'] }] },
            final_comment_period: 'P3D',
          },
        },
      },
      files: {
        ...Object.fromEntries(PRDS.map((key) => [`docs/prd/${key}.md`, TEXT])),
        'docs/adr/bound.md': TEXT,
      },
    });
  });
  afterAll(() => service.stop());

  const attempt = (author: string, line: string) =>
    runCli(['round', ...line.split(' ')], {
      env: { PLENUM_URL: service.url, PLENUM_AUTHOR: author },
    });

  /** What the command printed, without the padding of its columns. */
  async function run(author: string, line: string) {
    const { exitCode, stdout, stderr } = await attempt(author, line);
    expect(exitCode, String(stderr)).toBe(0);
    return String(stdout).replace(/ +/g, ' ');
  }

  it('rejects and postpones, and shows why', async () => {
    const [rejected, postponed] = PRDS.map((key) => roundNamed(service, `prd:${key}`));
    for (const round of [rejected, postponed]) await round.open({ author: 'mara' });
    expect((await attempt('ann', 'reject rejected No.')).stderr).toContain('Only the owner');
    expect((await attempt('mara', 'reject rejected')).stderr).toContain("argument 'reason'");

    await run('mara', 'reject rejected Nobody wants it.');
    await rejected.until({ outcome: 'rejected' });
    expect(await run('ann', 'show rejected')).toContain(
      'Stage closed (rejected)\n Closed by mara\n Reason Nobody wants it.',
    );

    const day = `${new Date().getFullYear() + 2}-03-01`;
    await run('root', `postpone postponed ${day} After the season.`);
    await postponed.until({ outcome: 'postponed' });
    expect(await run('ann', 'show postponed')).toMatch(
      new RegExp(`Closed by root\n Reason After the season.\n Postponed until .*${day}`),
    );
  });

  it('opens with groups and a final comment period, and takes a rejection by vote', async () => {
    const opened = await run(
      'mara',
      'open groups --group ann --group 2:bo,cy,dee --final-comment-period PT12H',
    );
    expect(opened).toContain(
      'Rule 1 approval from ann and 2 approvals from among bo, cy, dee, and no block (chosen for this round)',
    );
    expect(opened).toContain('Final comment period PT12H, once the rule is met');
    const round = roundNamed(service, 'prd:groups');
    await round.act('feedback', 'bo', { type: 'none', text: 'Reads well.' });
    await round.act('request-signoff', 'mara');
    expect(await run('ann', 'vote groups reject Too dear.')).toContain('ann reject Too dear.');
    await round.act('reopen-feedback', 'mara');
    const shown = await run('ann', 'show groups');
    expect(shown).toContain('Standing blocks ann');
    expect(shown).toMatch(/Comments\n bo, .*\n Reads well\./);
  });

  it('does without a final comment period, unless it is binding', async () => {
    const opened = await run('mara', 'open unhurried --no-final-comment-period');
    expect(opened).toContain('Rule 2 approvals and no block (the configured default)');
    expect(opened).not.toContain('Final comment period');
    const refused = await attempt('mara', 'open adr:bound --no-final-comment-period');
    expect(refused.stderr).toContain('at least P3D');
  });

  it.each(['--group 0:ann', '--group 2:', '--group two:ann', '--group ann --approvals 2'])(
    'refuses %s',
    async (options) => {
      const { exitCode, stderr } = await attempt('mara', `open refused ${options}`);
      expect([exitCode === 0, stderr]).toEqual([false, expect.stringContaining('--group')]);
    },
  );

  it('follows a round under a policy to its final comment period', async () => {
    const round = roundNamed(service, 'adr:bound');
    expect(await run('mara', 'open adr:bound')).toContain('and no block (the binding policy)');
    expect(await run('mara', 'request-signoff adr:bound --approvals 3')).toContain(
      'Added rule 3 approvals',
    );
    await round.act('reopen-feedback', 'mara');
    await run('mara', 'request-signoff adr:bound --group ann --group bo,cy');

    expect(await run('cy', 'delegate adr:bound dee')).toContain('delegated to dee');
    expect(await run('cy', 'delegate adr:bound none')).not.toContain('dee');
    await run('ann', 'delegate adr:bound dee');
    await round.vote('dee', 'approve');
    service.folder.write('docs/adr/bound.md', TEXT.replace('40', '90'));
    const stale = await run('bo', 'vote adr:bound approve');
    expect(stale).toContain('ann approve, by delegate dee stale, changed: Deposits');
    expect(stale).toMatch(/Changed since dee approved\n.*-The deposit is 40.*\+The deposit is 90/s);

    await round.vote('cy', 'block', 'Too dear.');
    await round.vote('dee', 'approve');
    await round.act('feedback', 'bo', { type: 'concern', text: 'And the fees?' });
    const overruled = await run('root', 'overrule adr:bound cy The price is settled.');
    expect(overruled).toContain(
      'root overruled the block by cy.\n The block: Too dear.\n Reason: The price is settled.',
    );
    expect(overruled).toContain('Held by the concern F1, until it is resolved');

    await round.act('items/F1/resolve', 'bo', { status: 'incorporated' });
    const { verdict } = await round.until({ verdict: { state: 'final_comment_period' } });
    const shown = await run('ann', 'show adr:bound');
    expect(shown).toMatch(new RegExp(`period P3D, until .*${verdict?.final_at?.slice(0, 10)}`));
    expect(shown).not.toContain('Deadline');
    expect(await run('ann', 'list')).toContain('adr:bound signoff (final comment period)');
  });
});

describe('plenum doctor', () => {
  async function warningsFor(kinds: object, files = {}) {
    const documents = { 'rfcs/0001-a.md': '# A', 'adr/0001-b.md': '# B' };
    const folder = tempFolder({ 'plenum.yaml': JSON.stringify({ kinds }), ...documents, ...files });
    onTestFinished(folder.remove);
    const { exitCode, stdout } = await runCli(['doctor'], { cwd: folder.root });
    expect(exitCode).toBe(0);
    return String(stdout).match(/^warn.*/gm) ?? [];
  }
  const from = (...names: string[]) => ({ signoff: { type: 'groups', groups: [{ from: names }] } });

  it('warns of a policy that counts anyone, or whose people cannot be found', async () => {
    const kinds = { rfc: { signoff: { type: 'count' } }, adr: from('codeowners', 'acme/security') };
    expect(await warningsFor(kinds)).toEqual([
      expect.stringContaining('kinds.rfc.stakeholders'),
      expect.stringContaining('adr names codeowners, but there is no CODEOWNERS file'),
      expect.stringContaining('stand for nobody: acme/security'),
    ]);
  });

  it('has no warning about a sound one', async () => {
    const rfc = { signoff: { type: 'count' }, stakeholders: ['ann', 'bo'] };
    const files = { '.github/CODEOWNERS': '* @ann\n' };
    expect(await warningsFor({ rfc, adr: from('codeowners') }, files)).toEqual([]);
  });
});
