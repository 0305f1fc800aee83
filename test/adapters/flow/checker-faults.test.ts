import { expect, onTestFinished, test, vi } from 'vitest';
import { CSV_FILES, CSV_REQUEST } from '../../fixtures/flow/csv.js';
import { draw } from '../../fixtures/flow/draw.js';
import { childOf, stillRunning } from '../../fixtures/flow/processes.js';

async function startDrawing() {
  const outcome = draw(CSV_FILES, CSV_REQUEST).catch((error) => error);
  const analysis = await childOf(process.pid, 'analysis-process');
  return { outcome, analysis, pyright: await childOf(analysis, 'langserver') };
}

test('a checker that dies gives a clear error and leaves no process', async () => {
  const { outcome, analysis, pyright } = await startDrawing();
  process.kill(pyright, 'SIGKILL');
  expect(await outcome).toMatchObject({
    code: 'checker_failed',
    message: expect.stringMatching(/^Pyright failed/),
  });
  await expect.poll(() => stillRunning([analysis, pyright])).toEqual([]);
});

test('a checker that hangs is stopped', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const { outcome, analysis, pyright } = await startDrawing();
  process.kill(pyright, 'SIGSTOP');
  vi.advanceTimersByTime(60_000);
  vi.useRealTimers();
  expect(await outcome).toMatchObject({
    code: 'checker_timed_out',
    message: expect.stringMatching(/^Pyright gave no answer for 60 s/),
  });
  await expect.poll(() => stillRunning([analysis, pyright])).toEqual([]);
});

test('an analysis that dies takes its checker with it', async () => {
  const { outcome, analysis, pyright } = await startDrawing();
  process.kill(pyright, 'SIGSTOP');
  process.kill(analysis, 'SIGKILL');
  expect(await outcome).toMatchObject({
    code: 'checker_failed',
    message: expect.stringContaining('SIGKILL'),
  });
  await expect.poll(() => stillRunning([pyright])).toEqual([]);
});
