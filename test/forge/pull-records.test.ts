import { describe, expect, it } from 'vitest';
import { rfc, RFC_KIND } from '../fixtures/round/pulls.js';
import { BOT } from '../support/github-emulator.js';
import { ADMIN, FORGES, withPulls } from './pull-support.js';

describe.each(FORGES)('pull requests on $name', ({ start }) => {
  describe('with an open base branch', () => {
    let early: number;
    const on = withPulls(start, {
      forge: { files: { 'text/0001-old.md': rfc('Old') } },
      prepare: async (forge) =>
        (early = await forge.as('ann').openPull({ files: { 'text/0002-early.md': rfc('Early') } })),
    });

    it('opens a round on one that was there before Plenum', async () => {
      await on.untilCheck(early, 'pending', 'It needs 2 more approvals.');
    });

    it('passes one with no proposal, and says nothing on it', async () => {
      const files = { 'code.txt': 'Code.', 'docs/reviews/notes.md': '# Notes\n' };
      const number = await on.as('ann').openPull({ files });
      await on.untilCheck(number, 'success', 'no proposal');
      expect(await on.forge.botComments(number)).toEqual([]);
      const refused = await on.service.post('/v1/rounds', { pull_request: number });
      expect(refused.body).toMatchObject({ status: 422, code: 'no_documents' });

      await on.as('ann').push(number, { 'text/0003-late.md': rfc('Late') });
      await on.untilCheck(number, 'pending', 'It needs 2 more approvals.');
      await on.as('ann').push(number, { 'text/0003-late.md': null });
      await on.untilCheck(number, 'success', 'no proposal');
      await on.untilRound(number, { outcome: 'cancelled' });
    });

    it('waits for a draft, and counts the reviews that it had', async () => {
      const { number } = await on.propose({ draft: true });
      await on.untilCheck(number, 'pending', 'draft');
      await on.approve(number, 'bo');
      expect(await on.round(number)).toMatchObject({ code: 'round_not_found' });
      await on.as('ann').markReady(number);
      await on.untilCheck(number, 'pending', 'It needs 1 more approval.');
    });

    it('opens a round on a draft by hand', async () => {
      const { number } = await on.propose({ draft: true });
      const opened = await on.service.post('/v1/rounds', { pull_request: number, days: 9 });
      expect(opened).toMatchObject({ status: 201, body: { id: `pr:${number}`, owner: 'ann' } });
      const missing = await on.service.post('/v1/rounds', { pull_request: 9999 });
      expect(missing.body.code).toBe('pull_request_not_found');
    });

    it('records a merge without approval as bypassed, and leaves the Status', async () => {
      const { number, path, title } = await on.propose();
      await on.approve(number, 'bo');
      await on.as('eve').merge(number);
      await on.approve(number, 'cy').catch(() => 'Gitea takes no review after the merge.');
      await on.untilRound(number, { outcome: 'bypassed', closed_by: 'eve' });
      expect(await on.forge.readFile(path)).toBe(rfc(title));
      expect(await on.forge.readFile(`docs/reviews/pr-${number}-1.md`)).toContain('by eve');
    });

    it('records a rejection when it is closed, and takes the pass off a closed one', async () => {
      const [rejected, dropped] = [await on.propose(), await on.propose()];
      for (const login of ['bo', 'cy'])
        await on.as(login).comment(rejected.number, '/signoff reject: No.');
      await on.approve(dropped.number, 'bo', 'cy');
      await on.untilCheck(rejected.number, 'failure', 'Rejected by bo, cy.');
      await on.untilCheck(dropped.number, 'success');

      for (const { number } of [rejected, dropped]) await on.as('ann').close(number);
      await on.untilRound(rejected.number, { outcome: 'rejected' });
      await on.untilRound(dropped.number, { outcome: 'cancelled' });
      await on.untilCheck(dropped.number, 'pending');
    });

    it('leaves a cancelled round closed until the text changes', async () => {
      const { number, path, title } = await on.propose();
      await on.as('ann').comment(number, '/cancel Not now.');
      await on.untilCheck(number, 'pending', 'Its round closed as cancelled.');
      await on.as('ann').push(number, { 'other.txt': 'Other.' });
      await on.untilCheck(number, 'pending', 'Its round closed as cancelled.');
      await on.as('ann').push(number, { [path]: rfc(title, 'day') });
      await on.untilRound(number, { number: 2, stage: 'feedback' });
    });

    it('keeps approvals when a new document gets its number', async () => {
      const { number, path, title } = await on.propose();
      await on.approve(number, 'bo', 'cy');
      await on.untilCheck(number, 'success');
      await on.as('ann').push(number, { [path]: null, 'text/0042-kites.md': rfc(title) });
      await on.untilCheck(number, 'success', 'Approved by bo, cy.');
      await on.untilRound(number, { document: { path: 'text/0042-kites.md' } });
    });

    it('takes the pass back when the branch changes the same document', async () => {
      const path = 'text/0001-old.md';
      const number = await on.as('ann').openPull({ files: { [path]: rfc('Old', 'day') } });
      await on.untilRound(number, { stage: 'feedback' });
      await on.approve(number, 'bo', 'cy');
      await on.untilCheck(number, 'success');
      await on.forge.writeFile(path, rfc('Old').replace('free', 'dear'));
      await on.untilCheck(number, 'pending', 'changed on main meanwhile');
    });

    it('keeps comments on lines as items, with their passages and replies', async () => {
      const { number, path } = await on.propose();
      const lines = [{ path, line: 7, body: 'Why not by the day?' }];
      await on.as('bo').review(number, 'comment', { lines });
      await on.as('ann').replyOnLine(number, path, 7, 'Most flights are short.');
      await on.untilRound(number, {
        items: [
          {
            author: 'bo',
            text: 'Why not by the day?',
            quote: 'Kites are rented by the hour.',
            place: { path, line: 7 },
            replies: [{ author: 'ann', text: 'Most flights are short.' }],
          },
        ],
      });
    });
  });

  describe('with a setting that keeps a round from opening', () => {
    const on = withPulls(start, {
      config: { kinds: { rfc: { ...RFC_KIND, agents: ['nobody'] } } },
    });

    it('says so in the check', async () => {
      const number = await on.as('ann').openPull({ files: { 'text/0001-kites.md': rfc('Kites') } });
      await on.untilCheck(number, 'pending', 'No round can open.');
      expect((await on.check(number))?.description).toContain('nobody');
    });
  });

  describe('with a protected base branch, agents and a final comment period', () => {
    const on = withPulls(start, {
      config: {
        kinds: {
          rfc: { ...RFC_KIND, final_comment_period: 'PT4S', agents: ['architect', 'pragmatist'] },
        },
      },
      prepare: (forge) => forge.requireCheck(),
    });
    const ownPulls = async () => (await on.forge.pulls()).filter(({ author }) => author === BOT);

    it('posts findings on their lines in one review, and takes the replies', async () => {
      const { number, path } = await on.propose({}, (title) =>
        rfc(title).replace('Wind is free.', 'TBD'),
      );
      await expect.poll(() => on.forge.botReviews(number)).toHaveLength(1);
      const [review] = await on.forge.botReviews(number);
      const finding = review!.lines.find(({ body }) => body.includes('TBD'));
      expect([review!.state, finding]).toMatchObject(['COMMENT', { path, line: 11 }]);

      await on.as('ann').replyOnLine(number, path, 11, 'I will fill that in.');
      const answered = async () => (await on.round(number)).items.filter(({ replies }) => replies);
      await expect.poll(answered).toMatchObject([{ agent: true, replies: [{ author: 'ann' }] }]);
    });

    it('brings the record in one follow-up, which passes only as Plenum wrote it', async () => {
      const { number, path } = await on.propose();
      await on.approve(number, 'bo', 'cy');
      await on.untilCheck(number, 'success');
      const { ends_at } = (await on.round(number)).final_comment_period!;
      expect(Date.parse(ends_at!)).toBeLessThanOrEqual(Date.now());
      expect(await on.as('ann').merge(number)).toBe(true);

      const record = `docs/reviews/pr-${number}-1.md`;
      await on.untilRound(number, { stage: 'closed', outcome: 'approved', record });
      await expect.poll(ownPulls).toHaveLength(1);
      const followUp = (await ownPulls())[0]!.number;
      await on.untilCheck(followUp, 'success', 'exactly what Plenum wrote');
      expect(await on.forge.readFile(record)).toBeUndefined();
      await expect
        .poll(() => on.forge.botComments(number))
        .toContainEqual(expect.stringContaining(`#${followUp} brings the record`));

      await on.as('ann').push(followUp, { 'extra.txt': 'More.' });
      await on.untilCheck(followUp, 'failure');
      await on.as('ann').push(followUp, { 'extra.txt': null });
      await on.untilCheck(followUp, 'success');
      expect(await on.as('ann').merge(followUp)).toBe(true);
      expect(await on.forge.readFile(path)).toContain('Status: Accepted');
      expect(await on.verify(record, path)).toMatchObject({ exitCode: 0 });

      // A later pull request has its check only once the poll has seen that merge.
      await on.untilCheck(
        await on.as(ADMIN).openPull({ files: { 'code.txt': 'Code.' } }),
        'success',
      );
      expect(await ownPulls()).toMatchObject([{ number: followUp, state: 'merged' }]);
      expect(await on.round(followUp)).toMatchObject({ code: 'round_not_found' });
    });
  });
});
