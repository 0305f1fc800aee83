import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runCli } from '../../support/cli.js';
import { startGithub, type TestGithub } from '../../support/github-emulator.js';
import { startService, type TestService } from '../../support/service.js';
import { decisionsOf, roundNamed } from './support.js';

const fixture = (path: string) => readFileSync(`test/fixtures/proposals/${path}`, 'utf8');
const KEP = 'keps/harbour/0042-night-berths';
const PROPOSED = '# Queues\n\n## Status\n\nProposed\n\n## Context\n\nTwo queues.\n';

async function approve(round: ReturnType<typeof roundNamed>, owner: string, ...signers: string[]) {
  await round.act('close-feedback', owner);
  await round.act('request-signoff', owner);
  for (const login of signers) await round.vote(login, 'approve');
  return round.until({ stage: 'closed', outcome: 'approved' });
}

describe('in a folder', () => {
  let service: TestService;
  const open = (body: object) => service.post('/v1/rounds', { author: 'mara', ...body });
  const plenum = (...args: string[]) =>
    runCli(args, {
      cwd: service.folder.root,
      env: { PLENUM_URL: service.url, PLENUM_AUTHOR: 'mara' },
    });
  const json = async (...args: string[]) =>
    JSON.parse(String((await plenum('--json', ...args)).stdout));

  beforeAll(async () => {
    service = await startService({
      files: {
        [`${KEP}/README.md`]: fixture(`${KEP}/README.md`),
        [`${KEP}/kep.yaml`]: fixture(`${KEP}/kep.yaml`),
        'text/0031-tide-alerts.md': fixture('text/0031-tide-alerts.md'),
        'text/0032-seat-maps.md': '---\nstage: proposed\nteams: [cli]\n---\n# Seat maps\n',
        'text/0033-done.md': fixture('text/0032-seat-maps.md'),
        'memos/a/plan.md': PROPOSED,
        'memos/b/plan.md': PROPOSED,
        'memos/a/tides.md': PROPOSED,
        'forms/memo.md': `${PROPOSED}\n## Costs\n\nWhat does it cost?\n`,
        'notes/loose.md': PROPOSED,
      },
      config: {
        rounds: { stakeholders: ['ann'] },
        kinds: {
          'team-memo': {
            paths: ['memos/**/*.md'],
            stakeholders: ['bo'],
            template: 'forms/memo.md',
          },
        },
      },
    });
  });
  afterAll(() => service.stop());

  it('takes an ADR from a draft to Accepted, and marks the one that it supersedes', async () => {
    const paths: string[] = [];
    for (const args of [['Paper tickets'], ['Phone tickets', '--supersedes', '1']]) {
      const { path } = await json('draft', 'adr', ...args);
      const drafted = service.folder.read(path);
      const { id } = await json('round', 'open', path);
      expect((await json('round', 'show', path)).id).toBe(id);
      expect((await approve(roundNamed(service, id), 'mara', 'ann')).warnings).toEqual([]);
      expect(service.folder.read(path)).toBe(drafted.replace('Proposed', 'Accepted'));
      paths.push(path);
    }
    const [old, next] = paths;
    expect(service.folder.read(old)).toContain(
      '## Status\n\nSuperseded by [Phone tickets](0002-phone-tickets.md)\n',
    );
    expect(await json('inspect', old, next)).toMatchObject([
      { state: 'superseded', superseded_by: [next] },
      { state: 'approved', supersedes: [old] },
    ]);

    expect(await json('verify', '--all')).toMatchObject([
      {
        ok: true,
        round: 'adr:0001-paper-tickets:1',
        remark: expect.stringContaining('superseded'),
      },
      { ok: true, round: 'adr:0002-phone-tickets:1' },
    ]);
    const signed = service.folder.read(old);
    service.folder.write(old, signed.replace('(0002-phone-tickets.md)', '(nowhere.md)'));
    expect((await plenum('verify', '--all')).stdout).toContain(
      `Not verified: adr:0001-paper-tickets:1 is approved. ${old} does not match the record. It is marked as superseded, but by no document`,
    );
    service.folder.write(old, signed);
    expect(await json('verify', 'docs/reviews/adr-0001-paper-tickets-1.md')).toMatchObject({
      ok: true,
      remark: expect.stringContaining(next),
    });
    service.folder.write(old, `${signed}\nBut not on Sundays.\n`);
    service.folder.write('docs/reviews/adr-0003-damaged-1.md', 'nothing');
    service.folder.write('docs/reviews/notes-2030.md', 'not ours');
    const failed = await plenum('verify', '--all');
    expect(failed).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('1 of 3 records verified'),
    });
    expect(failed.stderr).toContain(`${old} has changed`);
  });

  it("reads and writes a KEP's kep.yaml, and ties approvals to it too", async () => {
    const details = `${KEP}/kep.yaml`;
    expect((await open({ path: `${KEP}/README.md` })).body).toMatchObject({
      id: 'kep:0042-night-berths',
      owner: 'ann',
      document: { title: 'Night berths' },
    });
    const round = roundNamed(service, 'kep:0042-night-berths');
    await round.act('close-feedback', 'ann');
    await round.act('request-signoff', 'ann');
    await round.vote('bo', 'approve');
    const edited = `${fixture(details)}stage: beta\n`;
    service.folder.write(details, edited);
    const { stakeholders } = await round.read();
    expect(stakeholders[0]).toMatchObject({
      login: 'bo',
      stale: true,
      changed_sections: ['kep.yaml'],
    });

    for (const login of ['bo', 'cy']) await round.vote(login, 'approve');
    const { record } = await round.until({ outcome: 'approved' });
    expect(service.folder.read(details)).toBe(edited.replace('provisional', 'implementable'));
    expect(service.folder.read(`${KEP}/README.md`)).toBe(fixture(`${KEP}/README.md`));
    expect((await plenum('verify', record!)).exitCode).toBe(0);
    service.folder.write(details, edited.replace('@cy', '@dee'));
    expect((await plenum('verify', record!)).exitCode).toBe(1);
  });

  it('opens an RFC by its number, and leaves one with no Status as it is', async () => {
    const { id } = (await open({ document_type: 'rfc', document_key: 31 })).body;
    expect(id).toBe('rfc:0031-tide-alerts');
    expect((await approve(roundNamed(service, id), 'mara', 'ann')).warnings).toEqual([]);
    expect(service.folder.read('text/0031-tide-alerts.md')).toBe(
      fixture('text/0031-tide-alerts.md'),
    );
  });

  it("takes no team's name for a login", async () => {
    expect(decisionsOf((await open({ path: 'text/0032-seat-maps.md' })).body)).toEqual({
      ann: undefined,
    });
  });

  it("uses a kind's own settings, and keeps apart two files of one name", async () => {
    const first = (await open({ path: 'memos/a/plan.md' })).body;
    expect(first).toMatchObject({ id: 'team-memo:plan', stakeholders: [{ login: 'bo' }] });
    expect(JSON.stringify((await service.get('/v1/inbox/bo')).body)).toContain('Team memo');
    const second = await open({ path: 'memos/b/plan.md', on_existing: 'replace' });
    expect(second.body).toMatchObject({
      code: 'round_exists',
      detail: expect.stringContaining('memos/a'),
    });
    expect(
      (await open({ path: 'memos/b/plan.md', document_type: 'team-memo', document_key: 'b' }))
        .status,
    ).toBe(201);
  });

  it("lets the reviewers check a document against its kind's template", async () => {
    await open({ path: 'memos/a/tides.md', agents: ['architect', 'security', 'pragmatist'] });
    const missed = expect.objectContaining({ text: expect.stringContaining('Costs') });
    await roundNamed(service, 'team-memo:tides').until({ items: expect.arrayContaining([missed]) });
  });

  it.each([
    [{ path: 'text/0033-done.md' }, 'document_status'],
    [{ path: 'notes/loose.md' }, 'unknown_kind'],
    [{ document_type: 'pep', document_key: 1 }, 'unknown_kind'],
    [{ document_type: 'rfc', document_key: 99 }, 'document_not_found'],
    [{ document_type: 'team-memo', document_key: 'plan' }, 'ambiguous_document'],
    [{}, 'invalid_request'],
  ])('refuses %j', async (body, code) => {
    expect((await open(body)).body.code).toBe(code);
  });
});

describe('on GitHub', () => {
  const key = '0020-merge-the-harbour-database-into-the-main-database-instance';
  const [old, path] = ['docs/adr/0004-old.md', `docs/adr/${key}.md`];
  let github: TestGithub;
  let service: TestService;

  beforeAll(async () => {
    github = await startGithub({
      users: ['mara', 'ann'],
      files: {
        [old]: PROPOSED.replace('Proposed', 'Accepted'),
        [path]: PROPOSED.replace('Proposed', 'Proposed\n\nSupersedes ADR-4'),
      },
    });
    service = await startService({
      env: github.env,
      config: { store: 'github', github: github.config },
    });
    await github.sendWebhooksTo(service.url);
  });
  afterAll(async () => {
    await service.stop();
    await github.close();
  });

  it('names the kind on the issue, and follows one whose id is too long for a label', async () => {
    const { body } = await service.post('/v1/rounds', {
      path,
      author: 'mara',
      stakeholders: ['ann'],
    });
    const { number } = body.issue;
    expect(await github.issue(number)).toMatchObject({
      title: expect.stringMatching(/^ADR Review: Queues/),
      labels: expect.arrayContaining(['type:adr-review']),
    });
    const round = roundNamed(service, `adr:${key}`);
    await round.act('close-feedback', 'mara');
    await round.act('request-signoff', 'mara');
    await github.as('ann').comment(number, '/signoff approve');
    await expect.poll(() => github.readFile(old)).toContain(`Superseded by [Queues](${key}.md)`);
    expect(await github.readFile(path)).toContain('\nAccepted\n');
  });
});
