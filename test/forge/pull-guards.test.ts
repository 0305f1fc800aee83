import { describe, expect, it } from 'vitest';
import { adr, codeowners, rfc, TWO_KINDS } from '../fixtures/round/pulls.js';
import { faults } from '../support/fault-proxy.js';
import { ADMIN, FORGES, withPulls } from './pull-support.js';

describe.each(FORGES)('the check on $name never passes', ({ start, name }) => {
  const owners = (login: string) => codeowners(name, login);
  const on = withPulls(start, {
    webhooks: true,
    forge: { files: { CODEOWNERS: owners('dee'), 'text/0001-old.md': rfc('Old') } },
    config: { kinds: TWO_KINDS },
  });

  async function expectStill(number: number, state: string, words: string) {
    await on.caughtUp(number);
    await on.untilCheck(number, state, words);
    await on.expectNeverPassed(await on.forge.headOf(number));
  }

  it("for an outsider's approval", async () => {
    const { number } = await on.propose();
    await on.approve(number, 'bo', 'eve');
    await expectStill(number, 'pending', 'It needs 1 more approval.');
    expect((await on.forge.botComments(number)).join()).not.toContain('Only a stakeholder');
  });

  it("for the author's own", async () => {
    const number = await on.as('bo').openPull({ files: { 'text/0002-own.md': rfc('Own') } });
    await on.untilRound(number, { owner: 'bo' });
    await on.as('bo').comment(number, '/signoff approve');
    await on.approve(number, 'cy');
    await expectStill(number, 'pending', 'It needs 1 more approval. Waiting for dee.');
  });

  it('for approvals of an older commit that are sent after the push', async () => {
    const { number, path, title } = await on.propose();
    const commit = await on.forge.headOf(number);
    await on.as('ann').push(number, { [path]: rfc(title, 'day') });
    for (const login of ['bo', 'cy']) await on.as(login).review(number, 'approve', { commit });
    await expectStill(number, 'pending', 'It needs 2 more approvals.');
    expect((await on.round(number)).stakeholders.filter(({ stale }) => stale)).toHaveLength(2);
  });

  it('for a friend whom the pull request makes a code owner, even once it is forced in', async () => {
    const files = { 'adr/0001-queue.md': adr('Use a queue'), CODEOWNERS: owners('eve') };
    const number = await on.as('ann').openPull({ files });
    await on.untilRound(number, {
      stakeholders: [{ login: 'dee' }],
      rule: { minimum_approvals: 1 },
    });
    await on.approve(number, 'eve');
    await expectStill(number, 'pending', 'Waiting for dee.');

    await on.as(ADMIN).merge(number);
    await on.untilRound(number, { outcome: 'bypassed' });
    await on.forge.writeFile('CODEOWNERS', owners('dee'));
  });

  it("for friends whom it names in the configuration or the document's head", async () => {
    const files = { 'plenum.yaml': 'kinds: { rfc: { stakeholders: [eve] } }\n' };
    const { number } = await on.propose({ files }, (title) =>
      rfc(title, 'hour', '- Reviewers: @eve\n'),
    );
    expect((await on.round(number)).stakeholders.map(({ login }) => login)).toContain('eve');
    await on.approve(number, 'bo', 'eve');
    await on.as('ann').comment(number, '/request-signoff count 1');
    await on.as('ann').comment(number, '/stakeholders remove cy dee');
    await expectStill(number, 'pending', 'It needs 1 more approval.');
  });

  it('until those whom the branch has made code owners since have approved', async () => {
    const number = await on.as('ann').openPull({ files: { 'adr/0003-log.md': adr('Keep a log') } });
    await on.approve(number, 'bo');
    await expectStill(number, 'pending', 'Waiting for dee.');
    await on.forge.writeFile('CODEOWNERS', owners('bo @cy'));
    await on.approve(number, 'cy');
    await on.untilCheck(number, 'success', 'Approved by bo, cy.');
    await on.forge.writeFile('CODEOWNERS', owners('dee'));
  });

  it('until the policy of every document is met', async () => {
    const { number } = await on.propose({ files: { 'adr/0002-cache.md': adr('Use a cache') } });
    await on.approve(number, 'bo', 'cy');
    await expectStill(number, 'pending', 'Waiting for dee.');
    await on.approve(number, 'dee');
    await on.untilCheck(number, 'success');
  });

  it('past a block that the author dismisses, or sheds by closing and reopening', async () => {
    const [{ number }, ann] = [await on.propose(), on.as('ann')];
    const block = await on.as('dee').review(number, 'request_changes', { body: 'Too dear.' });
    await on.approve(number, 'bo', 'cy');
    await ann.dismiss(number, block);
    await expectStill(number, 'failure', 'Blocked by dee.');

    await ann.close(number);
    await on.untilRound(number, { outcome: 'cancelled' });
    await ann.reopen(number);
    await on.untilRound(number, { number: 2 });
    await on.approve(number, 'bo', 'cy');
    await expectStill(number, 'failure', 'Blocked by dee.');
  });

  it('past a block that its proposal has in another pull request', async () => {
    const { number, path, title } = await on.propose();
    const next = await on.as('ann').openPull({ files: { [path]: rfc(title, 'day') } });
    await on.untilRound(next, { stage: 'feedback' });
    await on.as('dee').review(number, 'request_changes', { body: 'Too dear.' });
    await on.untilCheck(number, 'failure');
    await on.approve(next, 'bo', 'cy');
    await expectStill(next, 'failure', 'Blocked by dee.');
    await on.approve(next, 'dee');
    await on.untilCheck(next, 'success');
  });

  it('past a block of the same edit, in a closed pull request or beside another document', async () => {
    const edit = { 'text/0001-old.md': rfc('Old', 'year') };
    const number = await on
      .as('ann')
      .openPull({ files: { 'text/0000-a.md': rfc('First'), ...edit } });
    await on.as('dee').review(number, 'request_changes', { body: 'Too long.' });
    await on.untilCheck(number, 'failure');
    await on.as('ann').close(number);
    await on.untilRound(number, { outcome: 'cancelled' });
    const next = await on
      .as('bo')
      .openPull({ files: { 'text/0000-b.md': rfc('Second'), ...edit } });
    await on.untilCheck(next, 'failure', 'Blocked by dee.');
  });

  it('past a request for changes by someone whom a later push makes a reviewer', async () => {
    const { number, path, title } = await on.propose();
    await on.as('eve').review(number, 'request_changes', { body: 'Too dear.' });
    await on.caughtUp(number);
    await on.as('ann').push(number, { [path]: rfc(title, 'hour', '- Reviewers: @eve\n') });
    await on.approve(number, 'bo', 'cy');
    await expectStill(number, 'failure', 'Blocked by eve.');
  });

  it('past a block, until an admin dismisses it', async () => {
    const { number } = await on.propose();
    const block = await on.as('dee').review(number, 'request_changes', { body: 'Too dear.' });
    const [first] = await on.approve(number, 'bo', 'cy');
    await expectStill(number, 'failure', 'Blocked by dee.');
    await on.as(ADMIN).dismiss(number, block);
    // Gitea sends no webhook for a dismissal.
    await on.caughtUp(number);
    await on.untilCheck(number, 'success');
    await on.untilRound(number, {
      lifted_blocks: [{ login: 'dee', by: ADMIN, reason: 'Dismissed' }],
    });
    await on.as('ann').dismiss(number, first!);
    await on.caughtUp(number);
    await on.untilCheck(number, 'pending', 'It needs 1 more approval.');
  });

  it('for a document behind 250 other files', async () => {
    const others = Array.from({ length: 250 }, (_, n) => [`assets/${n}.txt`, `${n}`]);
    const { number } = await on.propose({ files: Object.fromEntries(others) });
    await expectStill(number, 'pending', 'It needs 2 more approvals.');
  });

  it('for a document that is deleted', async () => {
    const number = await on.as('ann').openPull({ files: { 'text/0001-old.md': null } });
    await on.untilRound(number, { pull_request: { documents: [{ change: 'deleted' }] } });
    await expectStill(number, 'pending', 'It needs 2 more approvals.');
  });

  it('for a proposal that comes in with a change of base', async () => {
    await on.forge.startBranch('staging', { 'text/0003-hidden.md': rfc('Hidden') });
    const number = await on.as('ann').openPull({ base: 'staging', files: { 'code.txt': 'Code.' } });
    await on.untilCheck(number, 'pending', 'into main, not staging');
    await on.approve(number, 'bo', 'cy');
    await on.as('ann').retarget(number, 'main');
    await on.untilRound(number, { stage: 'feedback' });
    await expectStill(number, 'pending', 'It needs 2 more approvals.');
  });

  it('for a commit that another pull request shares, while that one is not approved', async () => {
    await on.forge.startBranch('release');
    const { number } = await on.propose();
    const twin = await on.as('ann').openTwin(number, 'release');
    await on.approve(number, 'bo', 'cy');
    await on.untilRound(number, { verdict: { state: 'approved' } });
    await expectStill(number, 'pending', 'into main, not release');
    await on.as('ann').push(twin, { 'more.txt': 'More.' });
    await on.untilCheck(number, 'success');
  });

  it('for a forged record, alone or beside an approved proposal', async () => {
    const files = { 'docs/reviews/pr-999-1.md': '---\nformat: 1\noutcome: approved\n---\n' };
    const alone = await on.as('ann').openPull({ files });
    await on.untilCheck(alone, 'failure', 'record');
    await on.expectNeverPassed(await on.forge.headOf(alone));

    const { number } = await on.propose({ files });
    await on.approve(number, 'bo', 'cy');
    await expectStill(number, 'failure', 'record');
  });

  it('while the reviews cannot be read', async () => {
    const { number } = await on.propose();
    await on.approve(number, 'bo');
    await on.untilCheck(number, 'pending', 'It needs 1 more approval.');
    const outage = on.forge.proxy.inject(/^GET .*\/reviews$/, faults.badGateway, Infinity);
    await on.approve(number, 'cy');
    await on.untilCheck(number, 'pending', 'cannot read the reviews');
    await on.expectNeverPassed(await on.forge.headOf(number));
    outage.remove();
    await on.untilCheck(number, 'success');
  });

  it('while the changed files cannot be read', async () => {
    const outage = on.forge.proxy.inject(/^GET .*\/git\/trees\//, faults.badGateway, Infinity);
    const number = await on.as('ann').openPull({ files: { 'text/0004-dark.md': rfc('Dark') } });
    await expect.poll(outage.hits).toBeGreaterThan(3);
    expect(await on.check(number)).toBeUndefined();
    outage.remove();
    await on.untilCheck(number, 'pending', 'It needs 2 more approvals.');
  });
});
