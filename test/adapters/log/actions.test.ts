import { expect, it, onTestFinished, vi } from 'vitest';
import { writeActionDone } from '../../../activities/round/actions.js';
import type { RoundContext } from '../../../activities/round/context.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { RoundRecords } from '../../../adapters/store/round-records.js';
import { parseRecord } from '../../../domain/round/record.js';
import { recordFiles } from '../../fixtures/decision/files.js';
import { logOf } from '../../fixtures/decision/log.js';

const withAction = (key: string) => recordFiles(key, { note: `ACTION: @cy check ${key}` });

it("answers for one person during a build, and says so; everyone's actions wait for it", async () => {
  const keys = Array.from({ length: 120 }, (_, n) => `plan-${n}`);
  const { log } = logOf(Object.assign({}, ...keys.map(withAction)));
  let now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
  onTestFinished(() => clock.mockRestore());
  const early = await log.openActions('cy');
  clock.mockRestore();
  expect(early.actions.length).toBeLessThan(keys.length);
  expect(early.warnings).toEqual([
    expect.stringContaining('actions from closed rounds may be missing'),
  ]);

  expect((await log.openActions()).actions).toHaveLength(keys.length);
  expect(await log.openActions('ann')).toEqual({ actions: [], warnings: [] });
});

it("names a damaged record, but not a person's own file among the records", async () => {
  const { log, folder } = logOf({
    ...withAction('kites'),
    'docs/reviews/code-review-1.md': 'Ours.',
  });
  expect(await log.openActions('cy')).toMatchObject({
    actions: [{ action_id: 'A1' }],
    warnings: [],
  });
  folder.write('docs/reviews/prd-kites-1.md', 'Oops.');
  expect(await log.openActions('cy')).toEqual({
    actions: [],
    warnings: [expect.stringContaining('prd-kites-1.md is not the record of a round')],
  });
});

it('keeps the first mark if the activity runs again, and only for the text that it was made for', async () => {
  const [record, path] = ['docs/reviews/prd-kites-1.md', 'docs/reviews/prd-kites-1/done.A1.md'];
  const { log, folder } = logOf(withAction('kites'));
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  const context = { store, records: new RoundRecords(store, 'docs') } as RoundContext;
  const { uid } = parseRecord(folder.read(record), record);
  const mark = { round: 'prd:kites:1', uid, action: 'A1', text: '@cy check kites', by: 'cy' };

  await writeActionDone(context, record, { ...mark, at: '2030-02-01T00:00:00.000Z' });
  const written = folder.read(path);
  await writeActionDone(context, record, { ...mark, at: '2030-02-02T00:00:00.000Z' });
  expect(folder.read(path)).toBe(written);
  expect(await log.openActions('cy')).toEqual({ actions: [], warnings: [] });

  folder.write(record, folder.read(record).replaceAll('check kites', 'sell the kites'));
  expect(await log.openActions('cy')).toMatchObject({
    actions: [{ detail: '@cy sell the kites' }],
    warnings: [expect.stringContaining(`${path} was made for an action with another text`)],
  });
});
