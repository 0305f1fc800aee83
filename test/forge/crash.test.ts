import { expect, it } from 'vitest';
import { pullCrashRun } from '../crash/pull-run.js';

it(
  'decides pull requests rightly while its processes are killed',
  { timeout: 900_000 },
  async () => {
    const { findings, acknowledged } = await pullCrashRun({ seed: 7, kills: 8 });
    expect(findings).toEqual([]);
    expect(acknowledged.pullRequests).toBeGreaterThanOrEqual(3);
  },
);
