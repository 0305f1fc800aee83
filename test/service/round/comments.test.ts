import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { FILE_TIME_LAG_MS } from '../../../adapters/store/folder-listing.js';
import { pathOf, prds } from '../../fixtures/round/documents.js';
import { answer, faults } from '../../support/fault-proxy.js';
import { BOT, signatureOf, startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { decisionsOf, headingsOf, roundAt } from './support.js';

let github: TestGithub;
let service: TestService;

// No poll comes round in time here: a round learns only what a test delivers, or what it reads.
beforeAll(async () => {
  github = await startGithub({ users: ['mara', 'ann', 'bo', 'cy', 'dee', 'checker[bot]'] });
  service = await startService({
    env: github.env,
    config: { github: { ...github.config, poll_every: 'P30D' } },
    files: prds(
      ...['forged', 'edited', 'replayed', 'lost', 'dark', 'earlier', 'vanished', 'own'],
      ...[
        'closed',
        'adopted',
        'replaced',
        'linked',
        'commanded',
        'crowded',
        'deleted',
        'refused',
        'slow',
        'retracted',
        'disguised',
        'reused',
        'underway',
        'smaller',
      ],
    ),
  });
});
afterEach(() => github.proxy.reset());
afterAll(async () => {
  await service.stop();
  await github.close();
});

async function review(key: string, request: object = {}) {
  const round = roundAt(service, key);
  const { number } = (await round.open(request)).issue!;
  const deliver = async (comment: { user: object }, action?: string) =>
    expect(await github.deliver(service.url, number, comment, action)).toBe(202);
  const whisper = (login: string, text: string) => github.as(login).comment(number, text);
  const say = async (login: string, text: string) => {
    const comment = await whisper(login, text);
    await deliver(comment);
    return comment;
  };
  let marks = 0;
  /** Gives the round once it has taken everything said before. */
  const settled = async () => {
    const text = `Mark ${(marks += 1)}`;
    await say('dee', `/feedback comment ${text}`);
    return round.until({ items: expect.arrayContaining([expect.objectContaining({ text })]) });
  };
  const replies = async () =>
    (await github.botComments(number)).filter((text) => headingsOf([text])[0] === 'reply');
  return { ...round, number, deliver, whisper, say, settled, replies };
}

async function inSignoff(key: string, request?: object) {
  const round = await review(key, request);
  await round.act('request-signoff', 'mara');
  return round;
}

async function issueEvent(number: number, action: string) {
  const issue = await github.admin('GET', `issues/${number}`);
  const event = { action, issue, repository: { full_name: 'acme/docs' }, sender: issue.user };
  const headers = {
    'x-github-event': 'issues',
    'x-hub-signature-256': signatureOf(JSON.stringify(event)),
  };
  expect((await service.post('/v1/webhooks/github', event, headers)).status).toBe(202);
}

describe('what is no approval', () => {
  it("a quoted, fenced or mistyped command, or a stranger's or an agent's", async () => {
    const round = await inSignoff('forged', { signoff: { type: 'count', minimum_approvals: 1 } });
    await round.say('ann', '> /signoff approve\n\nIs that how it goes?');
    await round.say('bo', '```\n/signoff approve\n```');
    const mistyped = await round.say('cy', '/signoff aprove');
    await round.deliver(mistyped);
    await round.say('dee', '/signoff approve');
    await round.say('checker[bot]', '/signoff approve');
    const state = await round.settled();
    expect(state.verdict).toMatchObject({ state: 'pending', approvals: 0 });
    await expect
      .poll(round.replies)
      .toEqual([
        expect.stringMatching(/cy: That is not a command/),
        expect.stringMatching(/dee: Only a stakeholder/),
      ]);
  });

  it('a comment that someone edited or deleted, though no event says so', async () => {
    const round = await inSignoff('edited');
    const thanks = await round.whisper('ann', 'Thanks.');
    await github.as('mara').editComment(thanks.id, '/signoff approve');
    const approval = await round.say('bo', '/signoff approve');
    expect(decisionsOf(await round.settled())).toEqual({ bo: 'approve' });
    await github.as('mara').deleteComment(approval.id);
    await round.vote('cy', 'approve');
    const state = await round.settled();
    expect(state.stage).toBe('signoff');
    expect(decisionsOf(state)).toEqual({ cy: 'approve' });
  });

  it('one that was deleted before its webhook arrived', async () => {
    const round = await inSignoff('retracted', {
      signoff: { type: 'count', minimum_approvals: 1 },
    });
    const approval = await round.whisper('ann', '/signoff approve');
    await github.as('ann').deleteComment(approval.id);
    await round.deliver(approval);
    await expect.poll(round.replies).toEqual([expect.stringContaining('has lapsed')]);
    expect(await round.read()).toMatchObject({ stage: 'signoff', verdict: { approvals: 0 } });
  });

  it("one by the token's person that was edited to carry Plenum's marker", async () => {
    const round = await inSignoff('disguised', { stakeholders: [BOT, 'ann'] });
    const approval = await round.say(BOT, '/signoff approve');
    expect(decisionsOf(await round.settled())).toEqual({ [BOT]: 'approve' });
    await github.as('mara').editComment(approval.id, '<!-- plenum:any -->\n\nTaken back.');
    expect(decisionsOf(await round.settled())).toEqual({});
  });

  it('an old approval that is delivered again after its withdrawal', async () => {
    const round = await inSignoff('replayed');
    const approval = await round.say('ann', '/signoff approve');
    await round.say('ann', '/signoff withdraw');
    await round.settled();
    await round.deliver(approval);
    await round.say('bo', '/signoff approve');
    expect(decisionsOf(await round.settled())).toEqual({ bo: 'approve' });
  });

  it('one that was given before an edit and read after it, whatever date the file claims', async () => {
    const round = await inSignoff('earlier');
    await round.whisper('ann', '/signoff approve');
    const path = pathOf('earlier');
    service.folder.write(path, service.folder.read(path).replace('40 euros', '400 euros'));
    utimesSync(join(service.folder.root, path), 1, 1);
    await sleep(2 * FILE_TIME_LAG_MS);
    await round.say('bo', '/signoff approve');
    expect(decisionsOf(await round.settled())).toEqual({ ann: 'stale', bo: 'approve' });
  });
});

describe('a block', () => {
  it('stops a reuse or replacement with `if_undecided`, as sign-off does, read or not', async () => {
    const round = await inSignoff('reused');
    const again = (more: object = {}) =>
      service.post('/v1/rounds', {
        document_key: 'reused',
        on_existing: 'reuse',
        if_undecided: true,
        stakeholders: ['ann', 'cy'],
        ...more,
      });
    const refused = { status: 409, body: { code: 'round_being_decided' } };
    expect(await again()).toMatchObject(refused);

    const outage = github.proxy.inject(/GET .*comments$/, faults.badGateway, Infinity);
    await round.whisper('bo', '/signoff block: Too dear.');
    // GitHub stamps whole seconds, and the block must be older than the reopening.
    await sleep(1000);
    await round.act('reopen-feedback', 'mara');
    expect(await again()).toMatchObject({ status: 503, body: { code: 'issue_unread' } });
    outage.remove();

    expect(await again()).toMatchObject(refused);
    expect(await again({ on_existing: 'replace' })).toMatchObject(refused);
    expect(decisionsOf(await round.read())).toEqual({ bo: 'block' });
    await round.vote('bo', 'withdraw');
    expect((await again()).body.stakeholders).toHaveLength(2);
  });

  it('stops the approval although its webhook was lost', async () => {
    const round = await inSignoff('lost');
    await round.whisper('cy', '/signoff block: Not legal.');
    await round.vote('ann', 'approve');
    await round.vote('bo', 'approve');
    await round.until({ stage: 'signoff', verdict: { state: 'blocked', blocked_by: ['cy'] } });
    await round.say('mara', '/stakeholders remove @cy');
    const { history } = await round.until({ outcome: 'approved' });
    expect(history).toContainEqual(
      expect.objectContaining({
        by: 'mara',
        event: 'Removed cy, which lifts their block: Not legal.',
      }),
    );
  });

  it('stands when its comment is deleted before the round could read it', async () => {
    const round = await inSignoff('vanished');
    const block = await round.whisper('cy', '/signoff block: Not legal.');
    await github.as('mara').deleteComment(block.id);
    await round.deliver(block);
    await round.deliver(block, 'deleted');
    expect(decisionsOf(await round.settled())).toEqual({ cy: 'block' });
  });

  it('may be waiting, so nothing is approved while GitHub cannot be read', async () => {
    const round = await inSignoff('dark');
    const outage = github.proxy.inject(/GET .*comments$/, faults.badGateway, Infinity);
    await round.vote('ann', 'approve');
    await round.vote('bo', 'approve');
    await round.until({
      stage: 'signoff',
      verdict: { state: 'pending', approvals: 2 },
      warnings: expect.arrayContaining([expect.stringContaining('cannot read')]),
    });
    outage.remove();
    await round.until({ outcome: 'approved' });
  });
});

describe('the review issue', () => {
  it("takes the owner's commands, and nobody else's", async () => {
    const round = await review('commanded', { deadline: '2035-01-10' });
    await round.say('ann', '/cancel');
    await round.say('mara', '/extend 3\n/stakeholders add @dee\n/stakeholders add @nobody-here');
    expect(await round.settled()).toMatchObject({
      stage: 'feedback',
      deadline: '2035-01-13T23:59:59.999Z',
      stakeholders: [{ login: 'ann' }, { login: 'bo' }, { login: 'cy' }, { login: 'dee' }],
    });
    await expect
      .poll(round.replies)
      .toEqual([expect.stringContaining('Only the owner'), expect.stringContaining('nobody-here')]);
    await round.say('mara', '/cancel');
    await round.until({ outcome: 'cancelled' });
    await expect
      .poll(() => github.issue(round.number))
      .toMatchObject({ state_reason: 'not_planned' });
  });

  it("tells its own comments from those of the token's person, and from a copied marker", async () => {
    const round = await review('own', { stakeholders: [BOT, 'ann'] });
    await expect.poll(() => github.botComments(round.number)).toHaveLength(1);
    const [opening] = await github.botComments(round.number);
    expect((await round.settled()).stakeholders[0]?.responded).toBe(false);
    await round.say(BOT, '/feedback none');
    await round.say('ann', opening!);
    expect((await round.settled()).stakeholders).toMatchObject([
      { responded: true },
      { responded: true },
    ]);
  });

  it('is reopened if it is closed as done, and cancels the round if closed as not planned', async () => {
    const round = await review('closed');
    await github.as('bo').editIssue(round.number, { state: 'closed', state_reason: 'completed' });
    await issueEvent(round.number, 'closed');
    await expect.poll(() => github.issue(round.number)).toMatchObject({ state: 'open' });
    await expect.poll(round.replies).toEqual([expect.stringContaining('open again')]);
    await github
      .as('mara')
      .editIssue(round.number, { state: 'closed', state_reason: 'not_planned' });
    await issueEvent(round.number, 'closed');
    await round.until({ outcome: 'cancelled' });
    expect(service.folder.read(pathOf('closed'))).toContain('**Status:** Draft');
  });

  it('is adopted, with its comments, if it was made by hand', async () => {
    const labels = ['type:prd-review', 'prd:adopted', 'urgent'];
    const { number } = await github.as('mara').openIssue({ title: 'Please read', labels });
    await github.as('ann').comment(number, 'Looks fine.');
    const refused = await service.post('/v1/rounds', { document_key: 'adopted' });
    expect(refused).toMatchObject({ status: 409, body: { issue: { number } } });
    const round = await review('adopted', { on_existing: 'reuse', if_undecided: true });
    await round.until({ issue: { number }, items: [{ author: 'ann', type: 'comment' }] });
    await expect
      .poll(() => github.issue(number))
      .toMatchObject({
        title: 'PRD Review: Kite Rentals v1',
        labels: expect.arrayContaining(['urgent', 'review-status:open']),
      });
  });

  it('is not adopted with `if_undecided` once sign-off was requested on it', async () => {
    const labels = ['type:prd-review', 'prd:underway'];
    const { number } = await github.as('mara').openIssue({ title: 'Please sign', labels });
    await github.as('mara').comment(number, '/request-signoff');
    const request = { document_key: 'underway', on_existing: 'reuse' };
    const refused = await service.post('/v1/rounds', { ...request, if_undecided: true });
    expect(refused).toMatchObject({ status: 409, body: { code: 'round_being_decided' } });
    expect((await service.post('/v1/rounds', request)).body.issue.number).toBe(number);
  });

  it('is closed with a link to the one that replaces it', async () => {
    const first = await review('replaced');
    const second = await review('replaced', { on_existing: 'replace' });
    await expect.poll(first.replies).toEqual([expect.stringContaining(`#${second.number}`)]);
    await expect
      .poll(() => github.issue(first.number))
      .toMatchObject({ state_reason: 'not_planned' });
    await first.say('ann', '/feedback concern On the old issue.');
    expect((await second.settled()).items).toHaveLength(1);
  });

  it('takes a linked issue as one item', async () => {
    const round = await review('linked');
    const labels = [`linked-review:${round.number}`, 'feedback-type:concern'];
    const { number } = await github
      .as('bo')
      .openIssue({ title: 'Storms', body: 'Refunds?', labels });
    await issueEvent(number, 'opened');
    const item = {
      author: 'bo',
      type: 'concern',
      text: 'Storms\n\nRefunds?',
      linked_issue: number,
    };
    await round.until({ items: [item] });
    expect((await round.settled()).items).toHaveLength(2);
  });

  it('is read to its end before a verdict, however long it is', async () => {
    const round = await inSignoff('crowded');
    await round.whisper('ann', '/signoff approve');
    await round.whisper('bo', '/signoff approve');
    for (let count = 1; count <= 300; count += 1) await round.whisper('ann', `Remark ${count}`);
    await round.whisper('cy', '/signoff block: Not legal.');
    const { items, verdict } = await round.settled();
    expect(verdict?.state).toBe('blocked');
    // An update of the memo for each comment would take a large round past Temporal's message size.
    const { events } = await service.temporal.workflow
      .getHandle('round:prd:crowded')
      .fetchHistory();
    expect(
      events!.filter((event) => event.workflowPropertiesModifiedEventAttributes).length,
    ).toBeLessThan(50);
    expect(items.slice(0, -1).map(({ text }) => text)).toEqual(
      Array.from({ length: 300 }, (_, index) => `Remark ${index + 1}`),
    );
  });

  it('cancels the round once it is deleted', async () => {
    const round = await review('deleted');
    github.proxy.inject(new RegExp(`/issues/${round.number}(/|$)`), answer(410, 'Gone'), Infinity);
    await issueEvent(round.number, 'deleted');
    await round.until({ outcome: 'cancelled' });
  });

  it('is refused by GitHub, which leaves no round', async () => {
    github.proxy.inject(/POST .*issues$/, answer(403, 'Resource not accessible by integration'));
    const refused = await service.post('/v1/rounds', { document_key: 'refused' });
    expect(refused.body.code).toBe('github_forbidden');
    expect((await service.get('/v1/rounds/prd:refused')).status).toBe(404);
    expect(service.folder.read(pathOf('refused'))).toContain('**Status:** Draft');
  });

  it('is slow in coming, so the answer is 202 with the opening round', async () => {
    let release = () => {};
    const gate = new Promise<void>((resolve) => (release = resolve));
    github.proxy.inject(/POST .*issues$/, (_, forward) => gate.then(forward));
    const accepted = await service.post('/v1/rounds', { document_key: 'slow' });
    expect(accepted).toMatchObject({ status: 202, body: { stage: 'opening', issue: null } });
    release();
    await roundAt(service, 'slow').until({ stage: 'feedback', issue: expect.any(Object) });
  });

  it('loses an assignee who is removed from the roster', async () => {
    const round = await review('smaller');
    const assignees = async () => [...(await github.issue(round.number)).assignees].sort();
    await expect.poll(assignees).toEqual(['ann', 'bo', 'cy']);
    await round.act('stakeholders', 'mara', { remove: ['cy'] });
    await expect.poll(assignees).toEqual(['ann', 'bo']);
  });

  it('takes no delivery with a wrong signature', async () => {
    const headers = {
      'x-github-event': 'issues',
      'x-hub-signature-256': signatureOf('{}', 'other'),
    };
    const answer = await service.post('/v1/webhooks/github', {}, headers);
    expect(answer).toMatchObject({ status: 401, body: { code: 'bad_signature' } });
  });
});
