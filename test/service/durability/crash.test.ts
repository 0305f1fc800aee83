import { expect, it } from 'vitest';
import { crashRun } from '../../crash/crash-run.js';

it('loses and repeats nothing while its processes are killed', { timeout: 900_000 }, async () => {
  const { findings, acknowledged } = await crashRun({ seed: 7, kills: 8, store: 'folder' });
  expect(findings).toEqual([]);
  expect(Math.min(...Object.values(acknowledged))).toBeGreaterThan(0);
});
