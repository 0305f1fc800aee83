import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { startCluster } from '../../support/cluster.js';
import { startGithub } from '../../support/github-emulator.js';
import { roundAt } from '../round/support.js';

it(
  'keeps a final comment period through SIGKILL, stops it for a block in its last second, and starts it afresh',
  { timeout: 400_000 },
  async () => {
    const github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy'] });
    onTestFinished(github.close);
    const cluster = await startCluster({
      workers: 1,
      files: prds('kites'),
      // With no poll and no webhook, only the reading before the verdict can find the block.
      config: {
        github: { ...github.config, poll_every: 'P30D' },
        kinds: { prd: { final_comment_period: 'PT20S' } },
      },
      env: github.env,
    });
    onTestFinished(cluster.stop);
    const { api, temporal, workers } = cluster;
    const processes = [temporal, api, ...workers];
    const round = roundAt(api, 'kites');
    const { issue } = await round.open();
    await round.act('request-signoff', 'mara');
    await round.vote('ann', 'approve');
    await round.vote('bo', 'approve');
    const running = async () => {
      const { verdict } = await round.until({ verdict: { state: 'final_comment_period' } });
      return verdict!.final_at!;
    };
    const first = await running();

    await Promise.all(processes.map((one) => one.kill()));
    await sleep(Date.parse(first) - Date.now() - 1000);
    await github.as('cy').comment(issue!.number, '/signoff block: The deposit is unlawful.');
    for (const one of processes) await one.start();
    const stopped = await round.until({ stage: 'signoff', verdict: { state: 'blocked' } });
    expect(stopped.verdict!.final_at).toBeUndefined();

    const withdrawn = Date.now();
    await round.vote('cy', 'withdraw');
    const second = await running();
    expect(Date.parse(second)).toBeGreaterThanOrEqual(withdrawn + 20_000);
    await Promise.all(processes.map((one) => one.kill()));
    for (const one of processes) await one.start();
    const closed = await round.until({
      outcome: 'approved',
      final_comment_period: { ends_at: second },
    });
    expect(closed.closed_at! >= second).toBe(true);
    expect(
      closed.history.map(({ kind }) => kind).filter((kind) => kind.startsWith('final')),
    ).toEqual(['final_period_started', 'final_period_stopped', 'final_period_started']);
    expect((await runCli(['verify', cluster.folder.path(closed.record!)])).exitCode).toBe(0);
  },
);
