import { expect, it, onTestFinished, vi } from 'vitest';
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
