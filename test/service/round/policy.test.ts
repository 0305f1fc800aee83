import { renameSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { execaSync } from 'execa';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { startSlackServer, type TestSlack } from '../../support/slack-server.js';
import { decisionsOf, headingsOf, mentionsIn, PATIENTLY, roundAt, roundNamed } from './support.js';

const adr = (title: string) =>
  `# 1. ${title}\n\nDeciders: @pal\n\n## Status\n\nProposed\n\n## Context\n\nKites get lost at sea, and\nnobody pays for them.\n`;
const KEYS = [
  'friend',
  'blocked',
  'rejected',
  'postponed',
  'resumed',
  'away',
  'moved',
  'changed',
  'unnumbered',
  'copied',
];
const FAR_AWAY = [{ from: '2000-01-01', until: '2099-12-31', delegate: 'dee' }];

let github: TestGithub;
let slack: TestSlack;
let service: TestService;
const git = (...args: string[]) =>
  execaSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
    cwd: service.folder.root,
  });

beforeAll(async () => {
  const users = ['mara', 'ann', 'bo', 'cy', 'dee', 'eve', 'pal', 'root', 'ai-ling'];
  [github, slack] = await Promise.all([
    startGithub({ users, teams: { security: ['ann', 'bo'] } }),
    startSlackServer(),
  ]);
  service = await startService({
    env: { ...github.env, ...slack.env },
    config: {
      github: github.config,
      admins: ['root'],
      people: { eve: { away: FAR_AWAY }, dee: { slack: 'U0DEE' }, cy: { email: 'cy@example.com' } },
      kinds: {
        security: {
          like: 'adr',
          paths: ['docs/adr/security/*.md'],
          signoff: {
            type: 'groups',
            groups: [
              { from: ['acme/security'], count: 1 },
              { from: ['codeowners'], count: 2 },
            ],
          },
          final_comment_period: 'PT2S',
        },
        adr: {
          paths: ['docs/adr/*.md'],
          signoff: { type: 'required_approvers', required_approvers: ['ann'] },
        },
      },
    },
    files: {
      ...Object.fromEntries(KEYS.map((key) => [`docs/adr/${key}.md`, adr(key)])),
      ...prds('reused', 'named', 'long', 'decoy'),
      'docs/adr/security/keys.md': adr('Keys'),
      '.github/CODEOWNERS': '* @pal\n/docs/adr/security/ @ann cy@example.com\n',
    },
  });
});
afterAll(async () => {
  await service.stop();
  await Promise.all([github.close(), slack.close()]);
});

const open = (key: string, request: object = {}) =>
  service.post('/v1/rounds', {
    path: posix.normalize(`docs/adr/${key}.md`),
    author: 'mara',
    ...request,
  });
async function inSignoff(key: string, request?: object) {
  const { status, body } = await open(key, request);
  expect(status, JSON.stringify(body)).toBe(201);
  const round = roundNamed(service, body.id);
  await round.act('request-signoff', 'mara');
  const comments = () => github.botComments(body.issue.number);
  return {
    ...round,
    comments,
    say: (login: string, text: string) => github.as(login).comment(body.issue.number, text),
    /** Waits for Plenum's comment with this heading. */
    async message(heading: string) {
      await expect.poll(async () => headingsOf(await comments()), PATIENTLY).toContain(heading);
      return (await comments()).findLast((text) => headingsOf([text])[0] === heading)!;
    },
  };
}
const verify = async (record: string) =>
  (await runCli(['verify', service.folder.path(record)])).stdout;
const inbox = async (login: string) => (await service.get(`/v1/inbox/${login}`)).body.items;

describe('a binding policy', () => {
  it('refuses a weaker rule under any name, and is not met by a friend', async () => {
    const weak = { stakeholders: ['pal'], signoff: { type: 'count', minimum_approvals: 1 } };
    for (const name of [{}, { document_type: 'prd', document_key: 'other' }]) {
      expect(await open('friend', { ...weak, ...name })).toMatchObject({
        status: 403,
        body: { code: 'policy_binding' },
      });
    }
    symlinkSync('../adr/friend.md', service.folder.path('docs/prd/linked.md'));
    expect((await service.post('/v1/rounds', { document_key: 'linked', ...weak })).status).toBe(
      403,
    );
    const round = await inSignoff('friend', { stakeholders: ['pal'] });
    expect((await round.vote('pal', 'approve')).verdict).toMatchObject({
      state: 'pending',
      approvals: 0,
      missing: ['ann'],
    });
    await round.say('ann', '/signoff approve');
    const { record } = await round.until({ outcome: 'approved', rule_source: 'policy' });
    expect(await verify(record!)).toMatch(
      /^Verified[^]*approval by ann, and no block \(the binding policy\)/,
    );
    const { signed } = (await service.get('/v1/decisions/docs%2Fadr%2Ffriend.md')).body;
    expect(signed.map(({ login, counted }) => [login, counted])).toEqual([
      ['pal', false],
      ['ann', undefined],
    ]);
  });

  it("lets neither a forced round's owner nor another kind of document undo what it has approved", async () => {
    const path = 'docs/adr/settled.md';
    const settled = adr('Settled').replace('Proposed', 'Accepted');
    service.folder.write(path, settled);
    const forced = await inSignoff('settled', { force: true });
    expect((await forced.attempt('reject', 'mara', { reason: 'No.' })).status).toBe(403);
    await forced.act('cancel', 'mara');

    const usurper = adr('Usurper').replace(
      'Proposed',
      'Proposed\n\nSupersedes [Settled](../adr/settled.md)',
    );
    service.folder.write('docs/rfcs/usurper.md', usurper);
    const round = await inSignoff('../rfcs/usurper', { stakeholders: ['pal'] });
    expect(await round.vote('pal', 'approve')).toMatchObject({
      outcome: 'approved',
      warnings: [expect.stringContaining('its policy is binding')],
    });
    expect(service.folder.read(path)).toBe(settled);
    const logged = await service.get(`/v1/decisions/${encodeURIComponent(path)}`);
    expect(logged.body).toMatchObject({ state: 'approved', superseded_by: [] });
  });

  it('keeps a block when the file is given its number, until it is lifted', async () => {
    const rename = (from: string, to: string) =>
      renameSync(
        service.folder.path(`docs/adr/${from}.md`),
        service.folder.path(`docs/adr/${to}.md`),
      );
    const first = await inSignoff('unnumbered');
    await first.vote('pal', 'block', 'Too dear.');
    await first.act('cancel', 'mara');
    rename('unnumbered', '0042-boats');
    const second = await inSignoff('0042-boats');
    expect((await second.vote('ann', 'approve')).verdict!.blocked_by).toEqual(['pal']);
    expect((await second.vote('pal', 'withdraw')).outcome).toBe('approved');

    // Neither an open Status nor a cancelled round makes it the owner's to reject.
    service.folder.write('docs/adr/0042-boats.md', adr('unnumbered'));
    await (await inSignoff('0042-boats')).act('cancel', 'mara');
    const again = await inSignoff('0042-boats');
    expect((await again.attempt('reject', 'mara', { reason: 'No.' })).status).toBe(403);
    await again.vote('ann', 'approve');
    rename('0042-boats', '0043-boats');
    const renumbered = await inSignoff('0043-boats', { force: true });
    expect((await renumbered.read()).verdict!.blocked_by).toEqual([]);
  });

  it('keeps a block when the round is replaced by one on another file', async () => {
    const first = await inSignoff('copied');
    await first.vote('pal', 'block', 'Too dear.');
    service.folder.write('docs/adr/copy.md', `${adr('A copy')}\nWith one more line.\n`);
    const request = { document_type: 'adr', document_key: 'copied', on_existing: 'replace' };
    const second = await inSignoff('copy', request);
    expect((await second.read()).verdict!.blocked_by).toEqual(['pal']);
  });

  it('takes a team and CODEOWNERS, counts each person once, and waits out its period', async () => {
    expect((await open('security/keys', { final_comment_period: 'PT1S' })).status).toBe(403);
    expect((await open('security/keys', { final_comment_period: null })).status).toBe(403);
    const round = await inSignoff('security/keys');
    await round.vote('ann', 'approve');
    expect((await round.vote('cy', 'approve')).verdict).toMatchObject({
      state: 'pending',
      approvals: 2,
      needed: 3,
    });
    expect((await round.vote('bo', 'approve')).verdict!.state).toBe('final_comment_period');
    expect(mentionsIn(await round.message('Final comment period')).sort()).toEqual([
      'ann',
      'bo',
      'cy',
      'mara',
      'pal',
    ]);
    const { record } = await round.until({ outcome: 'approved' });
    expect(await verify(record!)).toMatch(
      /^Verified[^]*1 of 1 from acme\/security; 2 of 2 from codeowners/,
    );
  });

  it('keeps a block through a replacement, and a new round under another key, until an admin overrules it', async () => {
    const first = await inSignoff('blocked');
    await first.vote('pal', 'block', 'Too dear.');
    const refused = await first.attempt('stakeholders', 'mara', { remove: ['pal'] });
    expect(refused).toMatchObject({ status: 403, body: { code: 'policy_binding' } });
    const second = await inSignoff('blocked', { on_existing: 'replace', stakeholders: ['ann'] });
    expect((await second.vote('ann', 'approve')).verdict).toMatchObject({
      state: 'blocked',
      blocked_by: ['pal'],
    });
    await second.act('cancel', 'mara');

    const decoy = roundAt(service, 'alias');
    await decoy.open({ path: 'docs/prd/decoy.md' });
    await decoy.act('cancel', 'mara');
    const third = await inSignoff('blocked', {
      document_type: 'prd',
      document_key: 'alias',
      stakeholders: ['ann'],
    });
    expect((await third.vote('ann', 'approve')).verdict!.state).toBe('blocked');
    expect(
      (await third.attempt('overrule', 'mara', { login: 'pal', reason: 'Mine.' })).status,
    ).toBe(403);
    await third.say('root', '/overrule @pal The board set the price.');
    const { record } = await third.until({ outcome: 'approved' });
    expect(await verify(record!)).toMatch(/^Verified[^]*root overruled the block by pal\./);
  });
});

it('has doctor name the people and paths of a policy that stand for nothing', async () => {
  const signoff = { type: 'groups', groups: [{ from: ['acme/securty', 'ann', 'boo'] }] };
  const config = { github: github.config, kinds: { rfc: { paths: ['txet/*.md'], signoff } } };
  service.folder.write('slips.yaml', JSON.stringify(config));
  const args = [
    'doctor',
    '--workspace',
    service.folder.root,
    '--config',
    service.folder.path('slips.yaml'),
  ];
  const { stdout } = await runCli(args, { env: service.processEnv });
  expect(stdout).toMatch(
    /kinds\.rfc has a policy, but[^]*not found on GitHub.*: acme\/securty, boo\./,
  );
});

it('keeps the roster and its block when a round is reused for a new deadline', async () => {
  const round = roundAt(service, 'reused');
  await round.open({ stakeholders: ['ann', 'bo', 'dee'] });
  await round.act('request-signoff', 'mara');
  await round.vote('dee', 'block', 'No.');
  await round.vote('ann', 'approve');
  await round.vote('bo', 'approve');
  const reused = await round.open({
    on_existing: 'reuse',
    deadline: '2099-01-01',
    final_comment_period: 'P1D',
  });
  expect(reused.warnings).toEqual([
    expect.stringContaining('does not take `final_comment_period`'),
  ]);
  expect(reused.stakeholders.map(({ login }) => login)).toEqual(['ann', 'bo', 'dee']);
  expect(reused).toMatchObject({
    deadline: '2099-01-01T23:59:59.999Z',
    verdict: { state: 'blocked' },
  });
});

it('rejects by the rule, and says so in the document, on the issue and in the log', async () => {
  const round = await inSignoff('rejected');
  await round.say('ann', '/signoff reject: We have no boats.');
  const { record, issue } = await round.until({ outcome: 'rejected' });
  expect(service.folder.read('docs/adr/rejected.md')).toContain('## Status\n\nRejected\n');
  expect(await verify(record!)).toMatch(/^Verified: round adr:rejected:1 is recorded as rejected/);
  await expect
    .poll(() => github.issue(issue!.number), PATIENTLY)
    .toMatchObject({
      state_reason: 'not_planned',
      labels: expect.arrayContaining(['review-status:rejected']),
    });
  expect((await service.get('/v1/decisions?q=boats&state=rejected')).body.items).toMatchObject([
    { state: 'rejected', record },
  ]);

  service.folder.write('docs/adr/rejected.md', adr('rejected').replace('Proposed', 'Accepted'));
  expect(await verify(record!)).toContain(
    'Its Status says that it is approved, and this round rejected it.',
  );
  expect(await runCli(['verify', '--all', '--workspace', service.folder.root])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(
      'rejected.md says that it is approved, but its last round rejected it.',
    ),
  });
});

it("reminds a postponed round's owner on its date, unless it has been taken up again", async () => {
  const [resumed, round] = [await inSignoff('resumed'), await inSignoff('postponed')];
  await resumed.act('postpone', 'mara', { until: 'PT8S', reason: 'Soon.' });
  expect((await open('resumed')).status).toBe(201);
  await round.say('mara', '/postpone PT12S After the season.');
  const { record, postponed_until } = await round.until({ outcome: 'postponed' });
  const due = async () =>
    (await inbox('mara')).filter(({ detail }) => detail.includes('postponement'));
  const early = await due();
  if (Date.now() < Date.parse(postponed_until!)) expect(early).toEqual([]);
  expect(service.folder.read('docs/adr/postponed.md')).toContain('## Status\n\nPostponed\n');
  expect(await verify(record!)).toMatch(/^Verified/);

  expect(await round.message('Postponement ended')).toMatch(/@mara[^]*After the season\./);
  expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(postponed_until!));
  expect(await due()).toMatchObject([{ kind: 'decision', id: 'adr:postponed:1' }]);
  expect(headingsOf(await resumed.comments())).not.toContain('Postponement ended');
  await open('postponed');
  await round.act('cancel', 'mara');
  expect(await due()).toEqual([]);
});

it('reminds the delegate of someone who is away, whose approval fills one seat', async () => {
  const signoff = { type: 'count', minimum_approvals: 3 };
  await open('away', { stakeholders: ['eve', 'bo'], signoff, reminders: ['PT59S'] });
  const round = await inSignoff('away', { on_existing: 'reuse' });
  await round.act('delegate', 'bo', { delegate: 'dee' });
  await round.act('extend', 'mara', { deadline: new Date(Date.now() + 63_000).toISOString() });
  expect(mentionsIn(await round.message('Reminder')).sort()).toEqual(['ann', 'dee']);
  await expect
    .poll(slack.texts, PATIENTLY)
    .toContainEqual(expect.stringMatching(/^Reminder: away[^]*<@U0DEE>/));
  expect((await inbox('dee')).map(({ detail }) => detail)).toContainEqual(
    expect.stringMatching(/^For eve: /),
  );

  await round.say('dee', '/signoff approve');
  await round.until({
    stakeholders: expect.arrayContaining([expect.objectContaining({ decided_by: 'dee' })]),
  });
  const held = await round.vote('ann', 'approve');
  expect(decisionsOf(held)).toEqual({ eve: 'approve', ann: 'approve' });
  expect(held.verdict).toMatchObject({ state: 'pending', missing: ['bo'] });
  const { outcome, record } = await round.vote('bo', 'approve');
  expect(outcome).toBe('approved');
  expect(await verify(record!)).toMatch(/^Verified[^]*dee decided for eve\./);
});

it('takes someone with an account for a person, whatever their name', async () => {
  const round = roundAt(service, 'named');
  const { issue, warnings } = await round.open({ stakeholders: ['ai-ling', 'ann'] });
  expect(warnings).toEqual([]);
  await round.act('request-signoff', 'mara');
  await github.as('ai-ling').comment(issue!.number, '/signoff block: No.');
  await round.until({ verdict: { blocked_by: ['ai-ling'] } });
});

it('keeps every long note whole, in the record or beside it', async () => {
  const round = roundAt(service, 'long');
  await round.open();
  await round.act('request-signoff', 'mara');
  const note = (n: number) => `${n} ${'kite '.repeat(13_000)}end`;
  for (let n = 1; n <= 5; n += 1) await round.vote('cy', 'block', note(n));
  const { stakeholders } = await round.act('cancel', 'mara');
  const [, file] = /\(whole in (.+)\)$/.exec(stakeholders[2]!.note!)!;
  expect(service.folder.read(`docs/reviews/${file}`)).toBe(`${note(5)}\n`);
});

describe('a document', () => {
  it('keeps its approvals through a rewrapping, and sends their signers the diff of any other change', async () => {
    const round = await inSignoff('changed');
    await round.vote('pal', 'approve');
    service.folder.write(
      'docs/adr/changed.md',
      adr('changed').replace('and\nnobody pays', 'and nobody\npays'),
    );
    expect(decisionsOf(await round.read())).toEqual({ pal: 'approve' });
    service.folder.write('docs/adr/changed.md', adr('changed').replace('nobody', 'the visitor'));
    const { changes } = await round.until({ stakeholders: [{ stale: true }, {}] });
    expect(changes![0]!.diff).toMatch(/^-.*nobody pays[^]*^\+.*the visitor pays/m);
    expect(await round.message('The document has changed')).toContain(changes![0]!.diff.trim());
  });

  it('is not approved while it is renamed, conflicted or on another branch, and the issue says why', async () => {
    const path = 'docs/adr/moved.md';
    git('init', '--initial-branch=main');
    git('add', path);
    git('commit', '-m', 'Propose');
    const round = await inSignoff('moved');
    const trouble = async (why: RegExp, cause: () => unknown, mend: () => unknown) => {
      cause();
      await round.until({ warnings: expect.arrayContaining([expect.stringMatching(why)]) });
      const refused = await round.attempt('votes', 'ann', { decision: 'approve' });
      expect(refused).toMatchObject({ status: 409, body: { detail: expect.stringMatching(why) } });
      await expect.poll(round.comments, PATIENTLY).toContainEqual(expect.stringMatching(why));
      mend();
      await round.until({ warnings: expect.not.arrayContaining([expect.stringMatching(why)]) });
    };
    const move = (from: string, to: string) => () =>
      renameSync(service.folder.path(from), service.folder.path(to));
    const save = (text: string) => () => service.folder.write(path, text);
    await trouble(
      /docs\/adr\/boats\.md has the same content/,
      move(path, 'docs/adr/boats.md'),
      move('docs/adr/boats.md', path),
    );
    await trouble(
      /conflict marker/,
      save(`${adr('moved')}\n<<<<<<< HEAD\nYes.\n=======\nNo.\n>>>>>>> other\n`),
      save(adr('moved')),
    );
    await trouble(
      /has other checked out/,
      () => git('switch', '-c', 'other'),
      () => git('switch', 'main'),
    );
    expect((await round.vote('ann', 'approve')).outcome).toBe('approved');
  });
});
