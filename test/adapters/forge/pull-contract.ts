import { randomUUID } from 'node:crypto';
import { beforeEach, describe, expect, it } from 'vitest';
import type { Forge } from '../../../adapters/forge/forge.js';
import type { Store } from '../../../adapters/store/store.js';
import { TransientError } from '../../../domain/errors.js';
import { answer, faults } from '../../support/fault-proxy.js';
import { BOT } from '../../support/github-emulator.js';
import type { NewPull, TestForge } from '../../support/test-forge.js';

/** A repository with the users ann, bo, cy and dee. The last test protects its `main`. */
export interface PullsUnderTest {
  site: TestForge;
  open(): Forge;
  openStore(): Store;
}

const NO_COMMIT = 'f'.repeat(40);
const INSTANT = expect.stringMatching(/^\d{4}-.*\.\d{3}Z$/);
const lines = (count: number) =>
  Array.from({ length: count }, (_, n) => `Line ${n + 1}\n`).join('');
const unique = () => randomUUID().slice(0, 8);
const newPath = () => `text/${unique()}.md`;
const person = (login: string) => ({ login, id: expect.any(Number) });

/** What a round on a pull request relies on, whichever forge it lives on. */
export function pullContract(name: string, underTest: () => PullsUnderTest) {
  const site = () => underTest().site;
  const as = (login: string) => site().as(login);
  const forge = () => underTest().open();
  const pulls = () => forge().pulls;
  const commits = () => underTest().openStore().commits!;
  const tip = async () => (await commits().tip()).commit;
  const writes = () => site().proxy.seen(/^(POST|PUT|PATCH|DELETE) (?!.*graphql)/);
  const changed = async (base: string, head: string) =>
    (await commits().changes(base, head)).map(({ path }) => path);

  async function propose(more: Partial<NewPull> = {}) {
    const path = newPath();
    const number = await as('ann').openPull({ files: { [path]: lines(5) }, ...more });
    return { path, number, head: await site().headOf(number) };
  }

  describe(`pull requests on ${name}`, () => {
    beforeEach(() => site().proxy.reset());

    describe('reading', () => {
      it.each([false, true])('gives an open one and follows its head (fork: %s)', async (fork) => {
        const { number, head, path } = await propose({ title: 'Kites', fork });
        expect(await pulls().get(number)).toEqual({
          ...{ number, url: expect.stringMatching(`/${number}$`), title: 'Kites' },
          ...{ author: person('ann'), isOwn: false, isDraft: false },
          ...{ state: 'open', head, base: 'main' },
        });
        const next = await as('ann').push(number, { [path]: 'New' });
        expect(await pulls().get(number)).toMatchObject({ head: next });
        expect(await pulls().endingOn(head)).toEqual([]);
        expect(await pulls().endingOn(next)).toMatchObject([{ number }]);
      });

      it('knows a draft', async () => {
        const { number } = await propose({ draft: true });
        expect(await pulls().get(number)).toMatchObject({ isDraft: true });
        await as('ann').markReady(number);
        expect(await pulls().get(number)).toMatchObject({ isDraft: false });
      });

      it('gives none for an issue or a free number, but fails if the repository is out of reach', async () => {
        const content = { title: 'An issue', body: '', labels: [] };
        const { issue } = await forge().createIssue(unique(), content, new Date().toISOString());
        expect(await pulls().get(issue.number)).toBeUndefined();
        expect(await pulls().get(99_999)).toBeUndefined();
        site().proxy.inject(/repos/, answer(404), Infinity);
        await expect(pulls().get(99_999)).rejects.toMatchObject({
          code: `${site().key}_not_found`,
        });
      });

      it('lists the open ones, and all that share a commit', async () => {
        const { number, head } = await propose({ fork: true });
        const [twin, closed] = [await as('bo').openTwin(number), await as('bo').openTwin(number)];
        await as('bo').close(closed);
        const open = await pulls().openNumbers();
        expect(open).toEqual(expect.arrayContaining([number, twin]));
        expect(open).not.toContain(closed);
        const sharing = (await pulls().endingOn(head)).map((pull) => pull.number);
        expect(sharing.toSorted((a, b) => a - b)).toEqual([number, twin]);
      });

      it('says who closed one, and when it was reopened or given another base', async () => {
        const [{ number }, base] = [await propose(), unique()];
        expect(await pulls().history(number)).toEqual({});
        await as('bo').close(number);
        const closed = await pulls().get(number);
        expect(closed).toMatchObject({ state: 'closed', ended: { at: INSTANT, by: person('bo') } });
        expect(closed!.merge).toBeUndefined();
        await as('ann').reopen(number);
        expect((await pulls().get(number))!.ended).toBeUndefined();
        expect(await pulls().history(number)).toEqual({ reopenedAt: INSTANT });
        await site().startBranch(base);
        await as('ann').retarget(number, base);
        expect(await pulls().get(number)).toMatchObject({ state: 'open', base });
        expect(await pulls().history(number)).toEqual({
          reopenedAt: INSTANT,
          retargetedAt: INSTANT,
        });
      });

      it.each(['merge', 'squash'] as const)(
        'says where the head had left the base, after a %s',
        async (how) => {
          const { number, path } = await propose();
          await site().writeFile(newPath(), 'Before the base was merged in');
          const from = await tip();
          await as('ann').mergeBaseInto(number);
          const head = await as('ann').push(number, { [path]: 'Final' });
          await site().writeFile(newPath(), 'After that');
          expect(await as('bo').merge(number, { how })).toBe(true);
          const commit = await tip();
          await site().writeFile(newPath(), 'After the merge');
          expect(await pulls().get(number)).toMatchObject({
            ...{ state: 'merged', head, merge: { commit, from } },
            ended: { at: INSTANT, by: person('bo') },
          });
          expect(await changed(from, head)).toEqual([path]);
        },
      );

      it('is reported to a poll', async () => {
        const since = new Date(Date.now() - 1000).toISOString();
        const { number } = await propose();
        const { changes } = await forge().poll({ since });
        expect(changes).toContainEqual({ number, labels: [], isPull: true });
      });
    });

    describe('reviews', () => {
      it('gives each with the commit that its author looked at, and no mere request', async () => {
        const { number, head, path } = await propose();
        await pulls().requestReviews(number, ['dee']);
        const first = await as('bo').review(number, 'request_changes', { body: 'No' });
        const next = await as('ann').push(number, { [path]: 'New' });
        await as('cy').review(number, 'approve', { commit: head });
        await as('ann').review(number, 'comment', { body: '<!-- plenum:forged -->\n\nHi' });
        const { reviews } = await pulls().feedback(number);
        expect(reviews).toMatchObject([
          { id: first, author: person('bo'), says: 'request_changes', commit: head, body: 'No' },
          { author: person('cy'), says: 'approve', commit: head, at: INSTANT },
          { author: person('ann'), says: 'comment', commit: next },
        ]);
        expect(reviews.flatMap(({ ownKey, dismissed }) => ownKey ?? dismissed ?? [])).toEqual([]);
      });

      it("keeps an approval's commit through rebases, and can still read it", async () => {
        const { number, head, path } = await propose();
        await as('bo').review(number, 'approve');
        for (const text of ['One', 'Two']) {
          await site().writeFile(newPath(), text);
          await as('ann').rebase(number);
        }
        const rebased = await site().headOf(number);
        await as('cy').review(number, 'approve');
        const { reviews } = await pulls().feedback(number);
        expect(reviews.map(({ commit }) => commit)).toEqual([head, rebased]);
        expect(await changed(await tip(), head)).toEqual([path]);
      });

      it('says what a dismissed one said, and who dismissed it', async () => {
        const { number } = await propose();
        const block = await as('bo').review(number, 'request_changes', { body: 'No' });
        const approval = await as('cy').review(number, 'approve');
        await as('ann').dismiss(number, block);
        await as('admin-of-acme').dismiss(number, approval);
        expect((await pulls().feedback(number)).reviews).toMatchObject([
          {
            says: 'request_changes',
            body: 'No',
            dismissed: { by: person('ann'), at: INSTANT, reason: 'Dismissed' },
          },
          { says: 'approve', dismissed: { by: person('admin-of-acme') } },
        ]);
      });

      it('gives comments on lines with their passages and replies, also after a push', async () => {
        const { number, head, path } = await propose();
        await as('bo').review(number, 'comment', { lines: [{ path, line: 2, body: 'Why?' }] });
        await as('cy').review(number, 'comment', { lines: [{ path, line: 4, body: 'How?' }] });
        await as('ann').replyOnLine(number, path, 2, 'Because');
        await as('ann').push(number, { [path]: `A new first line\n${lines(5)}` });
        const { lineComments } = await pulls().feedback(number);
        const [why, how] = lineComments.map(({ id }) => id);
        const place = { path, commit: head, at: INSTANT };
        expect(lineComments).toMatchObject([
          { ...place, thread: why, author: person('bo'), body: 'Why?', line: 2, passage: 'Line 2' },
          { ...place, thread: how, author: person('cy'), body: 'How?', line: 4, passage: 'Line 4' },
          { ...place, thread: why, author: person('ann'), body: 'Because' },
        ]);
      });

      it('gives no part of the feedback if another cannot be read', async () => {
        const { number, path } = await propose();
        await as('bo').review(number, 'comment', { lines: [{ path, line: 1, body: 'Why?' }] });
        site().proxy.inject(/GET .*pulls.*comments$/, faults.badGateway);
        await expect(pulls().feedback(number)).rejects.toBeInstanceOf(TransientError);
      });

      it('asks each person once, past those who cannot be asked, and withdraws', async () => {
        const { number } = await propose();
        await as('dee').review(number, 'approve');
        const warnings = await pulls().requestReviews(number, ['bo', 'nobody', 'cy', 'dee']);
        expect(warnings).toEqual([expect.stringContaining('nobody')]);
        expect((await site().requestedReviewers(number)).toSorted()).toEqual(['bo', 'cy']);
        site().proxy.reset();
        expect(await pulls().requestReviews(number, ['Bo', 'cy', 'dee'])).toEqual([]);
        expect(writes()).toEqual([]);
        await pulls().withdrawRequests(number, ['bo', 'nobody']);
        await pulls().withdrawRequests(number, ['bo']);
        expect(await site().requestedReviewers(number)).toEqual(['cy']);
      });
    });

    describe("Plenum's own words", () => {
      it('posts one review that neither approves nor blocks, also after a lost reply', async () => {
        const { number, head, path } = await propose();
        const finding = { key: 'finding-1', path, line: 3, body: 'Unclear' };
        const review = () =>
          pulls().review(number, 'agents', { commit: head, body: 'Found', lines: [finding] });
        site().proxy.inject(/POST .*reviews$/, faults.lostReply);
        await expect(review()).rejects.toBeInstanceOf(TransientError);
        await review();
        expect(await site().botReviews(number)).toMatchObject([
          { state: 'COMMENT', lines: [{ path, line: 3 }] },
        ]);
        expect(await pulls().feedback(number)).toMatchObject({
          reviews: [{ says: 'comment', ownKey: 'agents', body: 'Found', commit: head }],
          lineComments: [{ ownKey: 'finding-1', body: 'Unclear', line: 3 }],
        });
      });

      it('loses no finding that is far from the diff', async () => {
        const path = newPath();
        await site().writeFile(path, lines(40));
        const { number, head } = await propose({ files: { [path]: `${lines(40)}The end\n` } });
        const findings = [
          { key: 'far', path, line: 2, body: 'Far off' },
          { key: 'near', path, line: 41, body: 'Near by' },
        ];
        await pulls().review(number, 'agents', { commit: head, body: 'Found', lines: findings });
        const reviews = await site().botReviews(number);
        expect(reviews).toHaveLength(1);
        expect(reviews[0]!.lines).toContainEqual({
          path,
          line: 41,
          body: expect.stringContaining('Near by'),
        });
        expect(JSON.stringify(reviews).match(/Far off|Near by/g)).toHaveLength(2);
      });

      it('keeps one comment up to date, and edits it only to change it', async () => {
        const { number } = await propose();
        for (const body of ['One', 'Two', 'Two']) await forge().keepComment(number, 'status', body);
        expect(await forge().comments(number)).toMatchObject([{ ownKey: 'status', body: 'Two' }]);
        expect(writes()).toHaveLength(2);
      });

      it('sets the check only to change it, whatever the length of its words', async () => {
        const { head } = await propose({ fork: true });
        const waiting = {
          state: 'pending',
          description: 'Waits for bo',
          url: 'https://plenum.example/1',
        } as const;
        const long = {
          state: 'failure',
          description: `Blocked: 🪁 ${'word\n'.repeat(900)}`,
        } as const;
        for (const check of [waiting, waiting, long, long, waiting])
          await pulls().setCheck(head, check);
        const blocked = { state: 'failure', description: expect.stringMatching(/^Blocked: /) };
        expect(await site().statuses(head)).toEqual([waiting, blocked, waiting]);
      });

      it('proposes a branch once, also after a lost reply or a closing', async () => {
        const branch = `plenum/${unique()}`;
        await site().startBranch(branch, { [newPath()]: 'A record' });
        const open = () => pulls().propose(branch, 'main', { title: 'Record', body: 'Of #1' });
        const own = async () => (await site().pulls()).filter(({ author }) => author === BOT);
        const before = (await own()).length;
        site().proxy.inject(/POST .*pulls$/, faults.lostReply);
        await expect(open()).rejects.toBeInstanceOf(TransientError);
        const pull = await open();
        expect(pull).toMatchObject({ isOwn: true, state: 'open', base: 'main', title: 'Record' });
        await as('bo').close(pull.number);
        expect(await open()).toMatchObject({ number: pull.number, state: 'closed' });
        expect(await own()).toHaveLength(before + 1);
      });
    });

    describe("the store's commits", () => {
      it.each([false, true])(
        'gives what a head has changed, and its files (fork: %s)',
        async (fork) => {
          const [added, edited, gone] = ['a', 'b', 'c'].map(
            (one) => `text/${one}-${unique()}.md`,
          ) as [string, string, string];
          await site().writeFile(edited, 'Old');
          await site().writeFile(gone, 'Gone');
          const { head } = await propose({
            files: { [added]: 'Added', [edited]: 'New', [gone]: null },
            fork,
          });
          await site().writeFile(newPath(), 'Only on the base');
          const { branch, commit: base } = await commits().tip();
          const revision = async (commit: string, path: string) =>
            (await commits().at(commit).read(path))!.revision;
          expect(branch).toBe('main');
          expect(await commits().changes(base, head)).toEqual([
            { path: added, before: null, after: await revision(head, added) },
            {
              path: edited,
              before: await revision(base, edited),
              after: await revision(head, edited),
            },
            { path: gone, before: await revision(base, gone), after: null },
          ]);
          const files = commits().at(head);
          expect(Buffer.from((await files.read(edited))!.bytes).toString()).toBe('New');
          expect(await files.read(gone)).toBeUndefined();
          expect(await files.list({ prefix: added })).toMatchObject([{ path: added }]);
        },
      );

      it('gives the same changes after a rebase and a merge of the base', async () => {
        const { number, head } = await propose();
        const before = await commits().changes(await tip(), head);
        for (const update of [as('ann').rebase, as('ann').mergeBaseInto]) {
          await site().writeFile(newPath(), 'On the base');
          const next = await update(number);
          expect(await commits().changes(await tip(), next)).toEqual(before);
        }
      });

      it('gives all of 320 changed files', async () => {
        const folder = unique();
        const paths = Array.from({ length: 320 }, (_, n) => `${folder}/${1000 + n}.md`);
        const { head } = await propose({
          files: Object.fromEntries(paths.map((path) => [path, path])),
        });
        expect(await changed(await tip(), head)).toEqual(paths);
      });

      it.each([NO_COMMIT, 'main', ''])('knows "%s" as no commit', async (commit) => {
        const gone = { code: 'commit_gone' };
        await expect(commits().changes(await tip(), commit)).rejects.toMatchObject(gone);
        await expect(commits().at(commit).read('README.md')).rejects.toMatchObject(gone);
      });
    });

    it('holds the merge back until the required check is a success', async () => {
      const { number, head } = await propose();
      await site().requireCheck();
      for (const state of ['pending', 'failure', 'success'] as const) {
        await pulls().setCheck(head, { state, description: state });
        expect(await as('bo').merge(number)).toBe(state === 'success');
      }
      const record = { path: newPath(), revision: null, bytes: Buffer.from('A record') };
      await expect(underTest().openStore().write([record], 'Record')).rejects.toMatchObject({
        code: 'write_refused',
      });
      const findings = await forge().setup({ isStore: true, branch: 'main' });
      expect(findings).toContainEqual(
        expect.objectContaining({ name: 'required check', state: 'ok' }),
      );
    });
  });
}
