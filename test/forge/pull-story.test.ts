import { describe, expect, it } from 'vitest';
import { rfc } from '../fixtures/round/pulls.js';
import { FORGES, withPulls } from './pull-support.js';

const WAYS = [
  { way: 'with webhooks', webhooks: true, forks: [false, true] },
  { way: 'with polling alone', webhooks: false, forks: [false] },
];

describe.each(FORGES)('a proposal on $name', ({ start }) => {
  describe.each(WAYS)('$way', ({ webhooks, forks }) => {
    const on = withPulls(start, {
      webhooks,
      prepare: (forge) => forge.requireCheck({ allowPushes: true }),
    });

    it.each(forks)('goes to its record with no command (from a fork: %s)', async (fork) => {
      const [ann, { forge }] = [on.as('ann'), on];
      const { number, path, title } = await on.propose({ fork });
      await on.untilCheck(number, 'pending', 'It needs 2 more approvals. Waiting for bo, cy, dee.');
      await expect
        .poll(async () => (await forge.requestedReviewers(number)).sort())
        .toEqual(['bo', 'cy', 'dee']);
      const statusComments = async () =>
        (await forge.botComments(number)).filter((text) => text.includes('keeps this comment'));
      await expect
        .poll(statusComments)
        .toEqual([expect.stringContaining('Waiting for bo, cy, dee.')]);
      expect(await ann.merge(number)).toBe(false);

      await on.as('bo').review(number, 'request_changes', { body: 'Say who pays.' });
      await on.untilCheck(number, 'failure', 'Blocked by bo.');
      await on.approve(number, 'bo', 'cy');
      await on.untilCheck(number, 'success', 'Approved by bo, cy.');

      await forge.writeFile(`notes-${number}.txt`, 'The base moves on.');
      await ann.rebase(number);
      await on.untilCheck(number, 'success');
      await ann.push(number, { [`pictures/${number}.txt`]: 'A kite.' });
      await on.untilCheck(number, 'success');

      const changed = await ann.push(number, { [path]: rfc(title, 'day') });
      await on.untilCheck(number, 'pending', 'It needs 2 more approvals.');
      const stale = async () =>
        (await forge.botComments(number)).filter((text) => text.includes('for an earlier version'));
      await expect.poll(stale).toHaveLength(1);
      expect((await stale())[0]).toMatch(
        /@bo[^]*@cy[^]*-Kites are rented by the hour\.\n\+Kites are rented by the day\./,
      );
      expect(await ann.merge(number)).toBe(false);
      await on.expectNeverPassed(changed);

      await on.approve(number, 'bo', 'dee');
      await on.untilCheck(number, 'success', 'Approved by bo, dee.');
      expect(await ann.merge(number, { how: fork ? 'squash' : 'merge' })).toBe(true);

      const record = `docs/reviews/pr-${number}-1.md`;
      await on.untilRound(number, {
        stage: 'closed',
        outcome: 'approved',
        record,
        warnings: [],
        pull_request: { state: 'merged', merged_by: 'ann', documents: [{ path, change: 'added' }] },
      });
      expect(await forge.readFile(path)).toBe(rfc(title, 'day').replace('Proposed', 'Accepted'));
      expect(await on.verify(record, path)).toMatchObject({ exitCode: 0 });

      await expect.poll(statusComments).toEqual([expect.stringContaining('**Record:**')]);
    });
  });
});
