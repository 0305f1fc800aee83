import { afterAll, beforeAll, expect, it } from 'vitest';
import { pathOf, prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startModelServer } from '../../support/model-server.js';
import { startService, type TestService } from '../../support/service.js';
import { decisionsOf, headingsOf, roundAt } from './support.js';

const NEW_DEPOSITS = 'The deposit is 20 euros, or 60 for a power kite.';
const REVIEWER = `console.log(JSON.stringify({ comment: 'Q: What happens in a storm?', vote: 'READY' }))`;

let github: TestGithub;
let models: Awaited<ReturnType<typeof startModelServer>>;
let service: TestService;

beforeAll(async () => {
  github = await startGithub({
    users: ['mara', 'ann', 'bo', 'cy'],
    files: prds('kites', 'guarded', 'drifted', 'followed'),
  });
  models = await startModelServer(({ prompt }) => ({
    json: prompt.includes('"heading": "Deposits"')
      ? { new_text: NEW_DEPOSITS, rationale: 'Priced by risk.', items: ['F2', 'F3', 'F1', 'F99'] }
      : { new_text: '', rationale: '', items: [] },
  }));
  service = await startService({
    env: github.env,
    config: {
      store: 'github',
      github: github.config,
      providers: models.providers,
      default_model: 'local/test-model',
      participants: {
        checker: { kind: 'command', command: [process.execPath, '-e', REVIEWER, '--'] },
      },
    },
  });
  await github.sendWebhooksTo(service.url);
});
afterAll(async () => {
  await service.stop();
  await Promise.all([github.close(), models.close()]);
});

it('takes a PRD from review to a committed record, by comments alone', async () => {
  const round = roundAt(service, 'kites');
  const path = pathOf('kites');
  const { number } = (await round.open({ agents: ['checker'] })).issue!;
  const say = (login: string, text: string) => github.as(login).comment(number, text);
  const reaches = async (label: string, status: string) => {
    await expect
      .poll(async () => (await github.issue(number)).labels.filter((name) => /^review-/.test(name)))
      .toEqual([`review-status:${label}`]);
    await expect.poll(() => github.readFile(path)).toContain(`**Status:** ${status}\n`);
  };

  await reaches('open', 'Feedback');
  await round.until({ items: [{ id: 'F1', author: 'AI-Checker', agent: true }] });
  await say('ann', '/feedback concern high section:"Deposits" Families will not pay 40 euros.');
  await say('bo', '/feedback suggestion section:"Deposits"\nCharge more for power kites.');
  await say('cy', 'Reads well to me.');
  await say('mara', '/close-feedback');
  await reaches('synthesis', 'Synthesis');
  await round.until({
    digest: { missing: [], conflicts: [{ section: 'Deposits', items: ['F2', 'F3'] }] },
    proposals: [
      { old_text: 'The deposit is 40 euros.', new_text: NEW_DEPOSITS, items: ['F2', 'F3'] },
    ],
  });
  expect(await github.readFile(path)).not.toContain(NEW_DEPOSITS);

  await say('mara', '/accept 1\n/resolve F1 deferred For the second season.\n/request-signoff');
  await reaches('signoff', 'Sign-off');
  expect(await github.readFile(path)).toMatch(
    /Version:\*\* 2\n[^]*60 for a power kite\.\n[^]*\| 2 \| .* \| mara \| Deposits: answers F2, F3 \|/,
  );
  await say('ann', '/signoff approve');
  await say('cy', '/signoff block: 20 minutes is too short on a full car park.');
  await say('bo', '/signoff approve');
  await round.until({ stage: 'signoff', verdict: { state: 'blocked', approvals: 2 } });

  await github.writeFile(path, (await github.readFile(path)).replace('20 minutes', '45 minutes'));
  // Nobody asks for the round meanwhile, so it is the poll that notices.
  await expect
    .poll(async () => (await github.botComments(number)).at(-1))
    .toMatch(/@ann @bo\n[^]*since ann signed: Requirements\n.*since bo signed: Requirements/);
  await say('cy', '/signoff approve-note: Thanks for the longer hold.');
  const waiting = await round.until({ verdict: { state: 'pending', approvals: 1 } });
  expect(decisionsOf(waiting)).toEqual({ ann: 'stale', bo: 'stale', cy: 'approve-note' });
  await say('ann', '/signoff approve');

  const closed = await round.until({ stage: 'closed', outcome: 'approved', warnings: [] });
  await reaches('approved', 'Approved');
  expect(await github.issue(number)).toMatchObject({
    title: 'PRD Review: Kite Rentals v2',
    state: 'closed',
    state_reason: 'completed',
    labels: expect.arrayContaining(['type:prd-review', 'prd:kites', 'version:2']),
  });
  expect(closed.items.map(({ status }) => status)).toEqual([
    'deferred',
    'incorporated',
    'incorporated',
    'open',
  ]);
  await expect
    .poll(async () => headingsOf(await github.botComments(number)))
    .toEqual([
      'Feedback requested',
      'Feedback closed',
      'Proposed wording',
      'Version 2',
      'Sign-off requested',
      'Blocked',
      'The document has changed',
      'Approved',
    ]);

  const record = await github.readFile(closed.record!);
  expect(record).toContain('20 minutes is too short');
  const clone = tempFolder({ [closed.record!]: record, [path]: await github.readFile(path) });
  const verify = () => runCli(['verify', closed.record!], { cwd: clone.root });
  expect(await verify()).toMatchObject({ exitCode: 0, stderr: '' });
  clone.write(closed.record!, record.replace('decision: "approve-note"', 'decision: "abstain"'));
  expect(await verify()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/does not follow.*1 of 3 approve; the rule needs 2/),
  });
  clone.write(closed.record!, record);
  clone.write(path, clone.read(path).replace('45 minutes', '5 minutes'));
  expect(await verify()).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('has changed'),
  });
  clone.remove();

  await say('bo', '/signoff block: One more thing.');
  await expect
    .poll(async () => (await github.botComments(number)).at(-1))
    .toContain('bo: this round has closed as approved');
  expect(await round.read()).toEqual(closed);
});

it('refuses a proposal whose section was edited meanwhile', async () => {
  const round = roundAt(service, 'drifted');
  const path = pathOf('drifted');
  await round.open();
  await round.act('feedback', 'ann', { type: 'concern', text: 'High.', section: 'deposits' });
  await round.act('close-feedback', 'mara');
  await round.until({ proposals: [{ section: 'Deposits', items: ['F1'] }] });
  const edited = (await github.readFile(path)).replace('40 euros', '35 euros');
  await github.writeFile(path, edited);
  expect((await round.attempt('proposals/1/accept', 'mara')).body.code).toBe('proposal_stale');
  expect(await github.readFile(path)).toBe(edited);
  expect((await round.read()).items[0]?.status).toBe('open');
});

it('keeps the records of a protected branch on plenum-records', async () => {
  await github.protect();
  const round = roundAt(service, 'guarded');
  for (const number of [1, 2]) {
    expect((await round.open()).warnings).toEqual([expect.stringContaining('Status was not set')]);
    await round.act('cancel', 'mara');
    const { record } = await round.until({ stage: 'closed', number });
    expect(await github.readFile(record!)).toBeUndefined();
    expect(await github.readFile(record!, 'plenum-records')).toContain('outcome: "cancelled"');
    const served = await service.get(`/v1/files/${encodeURIComponent(record!)}`);
    expect(served.body).toContain('outcome: "cancelled"');
  }
  expect((await service.get('/v1/rounds/prd:guarded:1')).body.outcome).toBe('cancelled');
  const listed = (await service.get('/v1/rounds?stage=closed')).body.items.map(({ id }) => id);
  expect(listed).toEqual(expect.arrayContaining(['prd:guarded:1', 'prd:guarded']));
});

it('keeps the mark of a done action on plenum-records, if the branch is protected', async () => {
  await github.protect();
  const round = roundAt(service, 'followed');
  const actionsOfCy = async () =>
    (await service.get('/v1/inbox/cy')).body.items.filter(({ kind }) => kind === 'action');
  await round.open();
  await round.act('request-signoff', 'mara');
  await round.vote('bo', 'block', 'ACTION: @cy ask the harbour.');
  await round.act('cancel', 'mara');
  await round.until({ stage: 'closed' });
  expect(await actionsOfCy()).toMatchObject([{ id: 'prd:followed:1', action_id: 'A1' }]);

  expect((await round.act('actions/A1/done', 'cy')).actions).toMatchObject([
    { done: { by: 'cy' } },
  ]);
  const mark = 'docs/reviews/prd-followed-1/done.A1.md';
  expect(await github.readFile(mark)).toBeUndefined();
  expect(await github.readFile(mark, 'plenum-records')).toContain('by: "cy"');
  expect(await actionsOfCy()).toEqual([]);
});
