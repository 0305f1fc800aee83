import { randomUUID } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import type { Forge } from '../../../adapters/forge/forge.js';
import { TransientError } from '../../../domain/errors.js';
import { faults } from '../../support/fault-proxy.js';
import type { TestGithub } from '../../support/github-emulator.js';

/** A repository with the users ann, bo and cy, and the team acme/security of bo and cy. */
export interface ForgeUnderTest extends Pick<TestGithub, 'as' | 'proxy'> {
  open(): Forge;
  /** The login that Plenum writes as. */
  plenum: string;
  /** How an abandoned issue reads, on a forge that keeps no reason for closing. */
  abandonedAs?: 'completed';
  issuesLabelled(label: string): Promise<number[]>;
}

const now = () => new Date().toISOString();
const content = (label: string) => ({ title: 'Review', body: 'Body', labels: [label] });

/** What a round relies on, whichever forge it lives on. */
export function forgeContract(name: string, underTest: () => ForgeUnderTest) {
  const open = () => underTest().open();
  const as = (login: string) => underTest().as(login);
  const newIssue = async () =>
    (await open().createIssue(randomUUID(), content('review-status:open'), now())).issue.number;

  describe(`${name} as a forge`, () => {
    describe.each([
      ['a lost reply', faults.lostReply],
      ['a 502', faults.badGateway],
      ['a 502 after the forge has acted', faults.badGatewayAfterActing],
      ['a 403 with retry-after', faults.rateLimit(1)],
    ])('after %s', (_, fault) => {
      it('a second attempt ends in one issue', async () => {
        const { proxy, issuesLabelled } = underTest();
        const [key, started] = [randomUUID(), now()];
        proxy.inject(/POST .*issues$/, fault);
        const create = () => open().createIssue(key, content(key), started);
        await expect(create()).rejects.toBeInstanceOf(TransientError);
        expect(proxy.seen(/POST .*issues$/)).toHaveLength(1);
        const { issue } = await create();
        expect(await issuesLabelled(key)).toEqual([issue.number]);
      });

      it('a second attempt ends in one comment', async () => {
        const number = await newIssue();
        underTest().proxy.inject(/POST .*comments$/, fault);
        const comment = () => open().comment(number, 'opened', 'Hi');
        await expect(comment()).rejects.toBeInstanceOf(TransientError);
        expect(await comment()).toMatchObject({ ownKey: 'opened', body: 'Hi' });
        expect(await open().comments(number)).toHaveLength(1);
      });
    });

    it('knows its comments by marker and author together', async () => {
      const number = await newIssue();
      await as('bo').comment(number, '<!-- plenum:reminder -->\n\nForged');
      await as(underTest().plenum).comment(
        number,
        'A person with the same token\n<!-- plenum:reminder -->',
      );
      await open().comment(number, 'reminder', 'Real');
      const keys = (await open().comments(number)).map(({ ownKey }) => ownKey);
      expect(keys).toEqual([undefined, undefined, 'reminder']);
    });

    it('expands teams, drops duplicates and reports what does not exist', async () => {
      const unknown = ['nobody', 'acme/none', '../rate_limit', 'acme'];
      const roster = await open().resolveRoster(['Ann', 'acme/security', 'bo', ...unknown]);
      const people = ['ann', 'bo', 'cy'].map((login) => ({ login, id: expect.any(Number) }));
      expect(roster).toEqual({ people, unknown });
    });

    it('gives a comment the account that the roster has, and shows that it was edited', async () => {
      const number = await newIssue();
      const { id } = await as('bo').comment(number, 'Before');
      await as('ann').editComment(id, 'After');
      const [comment] = await open().comments(number);
      const [bo] = (await open().resolveRoster(['bo'])).people;
      expect(comment).toMatchObject({ author: bo, body: 'After' });
      expect(comment!.updatedAt > comment!.createdAt).toBe(true);
    });

    it("edits once, and keeps its marker and people's labels", async () => {
      const number = await newIssue();
      await as('ann').editIssue(number, { labels: ['review-status:open', 'urgent'] });
      underTest().proxy.reset();
      const update = {
        body: 'New',
        labels: ['review-status:approved'],
        replacePrefixes: ['review-status:'],
        state: 'abandoned' as const,
      };
      await open().updateIssue(number, update);
      const { issue } = await open().updateIssue(number, update);
      const state = underTest().abandonedAs ?? 'abandoned';
      expect(issue).toMatchObject({ body: 'New', state, ownKey: expect.any(String) });
      expect(issue.labels.toSorted()).toEqual(['review-status:approved', 'urgent']);
      expect(underTest().proxy.seen(/PATCH/)).toHaveLength(1);
    });

    it('finds an issue by its labels, assigns it, and reports its new comment to a poll', async () => {
      const [label, since] = [randomUUID(), now()];
      const { number } = (await open().createIssue(label, content(label), since)).issue;
      expect(await open().findIssues([label], 'open')).toMatchObject([{ number }]);
      expect(await open().assign(number, ['ann'])).toMatchObject({
        issue: { assignees: ['ann'] },
        warnings: [],
      });
      await as('bo').comment(number, 'Hi');
      expect((await open().poll({ since })).changes).toContainEqual({ number, labels: [label] });
    });

    it('links to a comment as the forge does', async () => {
      const issue = await open().issue(await newIssue());
      const { id, html_url } = await as('bo').comment(issue!.number, 'Hi');
      expect(open().markup.commentUrl(issue!.url, id)).toBe(html_url);
    });

    it("mentions a login, and nobody whom users' text names", () => {
      const { mention, text } = open().markup;
      expect(mention('ann')).toBe('@ann');
      expect(`${text('@ann closes #1')} ${mention('a b @bo')}`).not.toMatch(/@\w|(?<!&)#1/);
    });
  });
}
