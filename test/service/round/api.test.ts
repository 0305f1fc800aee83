import { rmSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { openRoundRows, POLL_SCHEDULE } from '../../../workflows/contracts/round.js';
import { pathOf, prd, prds } from '../../fixtures/round/documents.js';
import { runCli } from '../../support/cli.js';
import { startService, type TestService } from '../../support/service.js';
import { decisionsOf, PATIENTLY, roundAt } from './support.js';

let service: TestService;

beforeAll(async () => {
  service = await startService({
    config: { admins: ['root'], people: { ann: { aliases: ['Ann Lee', 'alee'] } } },
    files: {
      ...prds('whole', 'refused', 'twice', 'rules', 'stale', 'quorum', 'again', 'repeat'),
      ...prds('shared', 'listed', 'stuck', 'ui', 'gone', 'kept', 'long', 'edited', 'reopened'),
      ...prds('unwritable', 'overtaken'),
      [pathOf('approved')]: prd().replace('Draft', 'Approved'),
      [pathOf('nobody')]: prd({ stakeholders: 'Eve Moss, Bo' }),
      [pathOf('nicknamed')]: prd().replace('@mara', '@alee'),
      [pathOf('bare')]: '# Notes\n\nNothing but prose.\n',
      'notes/elsewhere.md': prd(),
      'docs/epics/epic-4.md': prd(),
    },
  });
});
afterAll(() => service.stop());

const open = (request: object) => service.post('/v1/rounds', request);
const documentOf = (key: string) => service.folder.read(pathOf(key));
const edit = (key: string, change: (text: string) => string) =>
  service.folder.write(pathOf(key), change(documentOf(key)));

describe('a round with no GitHub', () => {
  it('belongs to the person whom its document names by an alias', async () => {
    const round = roundAt(service, 'nicknamed');
    expect((await round.open()).owner).toBe('ann');
    expect((await round.act('cancel', 'alee')).outcome).toBe('cancelled');
  });

  it('writes a refused Status once it can, also after the round has closed', async () => {
    const round = roundAt(service, 'unwritable');
    const refuse = () => service.folder.refuseWrites(pathOf('unwritable'));
    let allow = refuse();
    expect((await round.open()).warnings).toEqual([expect.stringMatching(/not set.*tries again/)]);
    allow();
    await round.until({ warnings: [] });
    expect(documentOf('unwritable')).toContain('**Status:** Feedback');

    allow = refuse();
    expect(await round.act('reject', 'mara', { reason: 'No wind.' })).toMatchObject({
      stage: 'closed',
    });
    allow();
    await expect.poll(() => documentOf('unwritable')).toContain('**Status:** Rejected');
  });

  it('keeps a Status that someone set while the folder refused both it and the record', async () => {
    const round = roundAt(service, 'overtaken');
    await round.open();
    const allowances = [pathOf('overtaken'), 'docs/reviews/prd-overtaken-1.md'].map((path) =>
      service.folder.refuseWrites(path),
    );
    await round.act('reject', 'mara', { reason: 'No wind.' });
    edit('overtaken', (text) => text.replace('**Status:** Feedback', '**Status:** Draft'));
    for (const allow of allowances) allow();
    await round.until({ stage: 'closed' });
    expect(documentOf('overtaken')).toContain('**Status:** Draft');
    expect((await round.read()).warnings).toEqual([expect.stringContaining('has changed it')]);
  });

  it('goes from its opening to a record that verifies', async () => {
    const round = roundAt(service, 'whole');
    expect(await round.open({ time_zone: 'Pacific/Auckland' })).toMatchObject({
      id: 'prd:whole',
      permanent_id: 'prd:whole:1',
      stage: 'feedback',
      owner: 'mara',
      issue: null,
      document: { path: pathOf('whole'), title: 'Kite Rentals', version: '1' },
      next_reminder: expect.any(String),
      temporal_url: expect.stringContaining('round%3Aprd%3Awhole'),
      warnings: [],
    });
    expect(documentOf('whole')).toMatch(/Status:\*\* Feedback\n[^]*23:59 Pacific\/Auckland \|/);

    await round.act('feedback', 'Ann Lee', { type: 'concern', text: 'High.', section: 'Deposits' });
    await round.act('feedback', 'bo', { type: 'suggestion', text: 'Raise.', section: 'deposits' });
    expect((await round.act('close-feedback', 'mara')).digest).toEqual({
      responded: ['ann', 'bo'],
      missing: ['cy'],
      sections: [{ section: 'Deposits', items: ['F1', 'F2'] }],
      conflicts: [{ section: 'Deposits', items: ['F1', 'F2'], authors: ['ann', 'bo'] }],
    });
    expect(documentOf('whole')).toContain('**Status:** Synthesis');
    expect((await round.attempt('request-signoff', 'mara')).body.code).toBe('open_concerns');
    await round.act('items/F1/resolve', 'mara', { status: 'declined', reason: 'Kites are dear.' });
    await round.act('request-signoff', 'root');
    expect(documentOf('whole')).toContain('**Status:** Sign-off');

    await round.vote('ann', 'approve');
    const closed = await round.vote('bo', 'approve-note', 'Fine.');
    expect(closed).toMatchObject({
      stage: 'closed',
      outcome: 'approved',
      verdict: { state: 'approved', missing: ['cy'] },
      record: 'docs/reviews/prd-whole-1.md',
      items: [{ status: 'declined', reason: 'Kites are dear.' }, { status: 'open' }],
    });
    expect(documentOf('whole')).toContain('**Status:** Approved');
    const verified = await runCli(['verify', service.folder.path(closed.record!)]);
    expect(verified).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Verified') });
    const late = await round.attempt('votes', 'cy', { decision: 'block', note: 'Late.' });
    expect(late).toMatchObject({ status: 409, body: { code: 'round_closed' } });
  });

  it.each([
    [{ document_key: 'absent' }, 404, 'document_not_found'],
    [{ document_key: '../x' }, 400, 'invalid_document_key'],
    [{ document_key: 'x', path: '../x.md' }, 400, 'path_outside_workspace'],
    [{ document_key: 'x', path: 'plenum.yaml' }, 422, 'not_a_document'],
    [{ document_key: 'approved' }, 409, 'document_status'],
    [{ document_key: 'nobody' }, 422, 'no_stakeholders'],
    [{ document_key: 'refused', days: 0 }, 400, 'invalid_request'],
    [{ document_key: 'refused', deadline: '2001-01-01' }, 422, 'invalid_deadline'],
    [{ document_key: 'refused', time_zone: 'Mars/Olympus' }, 422, 'invalid_time_zone'],
    [{ document_key: 'refused', agents: ['oracle'] }, 422, 'unknown_participant'],
    [{ document_key: 'refused', author: 'AI-Architect' }, 403, 'agent_as_author'],
    [
      { document_key: 'refused', signoff: { type: 'count', minimum_approvals: 4 } },
      422,
      'rule_cannot_be_met',
    ],
  ])('refuses to open %j, and leaves no round', async (request, status, code) => {
    expect(await open(request)).toMatchObject({ status, body: { code } });
    const id = encodeURIComponent(`prd:${request.document_key}`);
    expect((await service.get(`/v1/rounds/${id}`)).status).toBe(404);
    expect(documentOf('refused')).toBe(prd());
  });

  it('opens an epic, a forced document, and one without fields', async () => {
    expect((await open({ document_type: 'epic', document_key: 4 })).body.id).toBe('epic:4');
    const forced = roundAt(service, 'approved');
    await forced.open({ force: true });
    await forced.act('cancel', 'mara');
    expect(documentOf('approved')).toContain('**Status:** Approved');
    const bare = await roundAt(service, 'bare').open({
      author: 'dee',
      stakeholders: ['@Bo', 'bo'],
    });
    expect(bare).toMatchObject({ owner: 'dee', stakeholders: [{ login: 'Bo' }] });
    expect(bare.warnings).toEqual([expect.stringContaining('no Status field')]);
  });

  it('lets one of several openings win, then reuses or replaces that round', async () => {
    const answers = await Promise.all([1, 2, 3].map(() => open({ document_key: 'twice' })));
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    expect(answers.find(({ status }) => status === 409)?.body.round).toBe('prd:twice');

    const round = roundAt(service, 'twice');
    await round.act('feedback', 'ann', { type: 'addition', text: 'Gloves.' });
    const reuse = { on_existing: 'reuse', stakeholders: ['ann', 'dee'], deadline: '2035-01-31' };
    expect((await open({ document_key: 'twice', author: 'bo', ...reuse })).status).toBe(403);
    expect(await round.open(reuse)).toMatchObject({
      number: 1,
      deadline: '2035-01-31T23:59:59.999Z',
      stakeholders: [{ login: 'ann', responded: true }, { login: 'dee' }],
    });

    await round.act('close-feedback', 'mara');
    expect(await round.open({ on_existing: 'replace' })).toMatchObject({ number: 2, items: [] });
    expect((await service.get('/v1/rounds/prd:twice:1')).body).toMatchObject({
      id: 'prd:twice:1',
      outcome: 'superseded',
      items: [{ text: 'Gloves.' }],
    });
    await round.act('cancel', 'mara');
    expect(documentOf('twice')).toContain('**Status:** Draft');
  });

  it('keeps one file out of two rounds, whatever their keys', async () => {
    const path = pathOf('shared');
    await roundAt(service, 'alias').open({ path });
    expect((await open({ document_key: 'shared' })).body).toMatchObject({ round: 'prd:alias' });
    expect((await service.get('/v1/rounds/prd:shared')).status).toBe(404);
    await roundAt(service, 'alias').act('cancel', 'mara');
    await expect
      .poll(async () => (await open({ document_key: 'shared' })).status, PATIENTLY)
      .toBe(201);
    expect((await open({ document_key: 'alias', path })).body.round).toBe('prd:shared');

    await roundAt(service, 'one').open({ path: 'notes/elsewhere.md' });
    const second = await open({ document_key: 'two', path: './notes//elsewhere.md' });
    expect(second).toMatchObject({ status: 409, body: { round: 'prd:one' } });
  });

  it("refuses an act that is not the author's, or not for this stage", async () => {
    const round = roundAt(service, 'rules');
    await round.open();
    const codeOf = async (action: string, author: string, body?: object) => {
      const answer = await round.attempt(action, author, body);
      return `${answer.status} ${answer.body.code}`;
    };
    expect(await codeOf('close-feedback', 'ann')).toBe('403 not_owner');
    expect(await codeOf('votes', 'ann', { decision: 'approve' })).toBe('409 wrong_stage');
    expect(await codeOf('extend', 'mara', { deadline: 'soon' })).toBe('422 invalid_deadline');
    expect(await codeOf('proposals/1/accept', 'mara')).toBe('404 proposal_not_found');
    await round.act('request-signoff', 'mara');
    expect(await codeOf('votes', 'dee', { decision: 'approve' })).toBe('403 not_a_stakeholder');
    expect(await codeOf('votes', 'AI-Ann', { decision: 'approve' })).toBe('403 agent_as_author');
    expect(await codeOf('votes', 'ann', { decision: 'block' })).toBe('422 note_required');
    const unseen = { decision: 'approve', content_hash: 'other' };
    expect(await codeOf('votes', 'ann', unseen)).toBe('409 content_changed');
    expect(decisionsOf(await round.read())).toEqual({});
  });

  it('makes approvals stale on an edit that nothing announces, and on no other change', async () => {
    const round = roundAt(service, 'stale');
    await round.open({ signoff: { type: 'count', minimum_approvals: 3 } });
    await round.act('request-signoff', 'mara');
    await round.vote('ann', 'approve');
    edit('stale', (text) => text.replaceAll('\n', '\r\n').replace('not set', 'x'));
    await round.act('extend', 'mara', { days: 2 });
    expect(decisionsOf(await round.vote('cy', 'block', 'No.'))).toEqual({
      ann: 'approve',
      cy: 'block',
    });

    edit('stale', (text) => text.replace('20 minutes', '5 minutes'));
    await round.vote('bo', 'approve');
    edit('stale', (text) => text.replace('40 euros', '60 euros'));
    expect((await round.read()).stakeholders).toMatchObject([
      { stale: true, changed_sections: ['Requirements', 'Deposits'] },
      { stale: true, changed_sections: ['Deposits'] },
      { decision: 'block' },
    ]);
    expect((await round.vote('cy', 'approve')).verdict).toMatchObject({
      state: 'pending',
      missing: ['ann', 'bo'],
    });
  });

  it('approves nothing while the document is gone', async () => {
    const round = roundAt(service, 'gone');
    await round.open();
    await round.act('request-signoff', 'mara');
    await round.vote('cy', 'block', 'No.');
    await round.vote('ann', 'approve');
    await round.vote('bo', 'approve');
    const text = documentOf('gone');
    rmSync(service.folder.path(pathOf('gone')));
    expect(await round.vote('cy', 'withdraw')).toMatchObject({
      stage: 'signoff',
      verdict: { state: 'pending' },
      warnings: [expect.stringContaining('is gone')],
    });
    service.folder.write(pathOf('gone'), text);
    await round.until({ outcome: 'approved', warnings: [] });
  });

  it('shows no quorum at the deadline, keeps the votes, and counts a late one', async () => {
    const round = roundAt(service, 'quorum');
    await round.open();
    await round.act('request-signoff', 'mara', { deadline: 'PT1S' });
    await round.vote('ann', 'approve');
    await round.until({ verdict: { state: 'no_quorum', approvals: 1 } });
    const extended = await round.act('extend', 'mara', { deadline: 'PT4S' });
    expect(extended.verdict?.state).toBe('pending');
    await round.until({ verdict: { state: 'no_quorum' } });
    await round.vote('bo', 'approve');
    await round.until({ outcome: 'approved' });
  });

  it('reads a closed round after its history is deleted, and keeps it beside the next', async () => {
    const round = roundAt(service, 'again');
    await round.open();
    await round.act('feedback', 'ann', { type: 'scope', text: 'Line 1\r\n---\n  "line" 2 ' });
    const first = await round.act('cancel', 'mara', { reason: 'Not now.' });
    const record = service.folder.read(first.record!);
    const workflow = service.temporal.workflow.getHandle('round:prd:again');
    await workflow.result();
    await service.temporal.workflowService.deleteWorkflowExecution({
      namespace: service.context.temporalSettings.namespace,
      workflowExecution: { workflowId: workflow.workflowId },
    });
    const isKnown = () =>
      workflow.describe().then(
        () => true,
        () => false,
      );
    await expect.poll(isKnown, { ...PATIENTLY, timeout: 100_000 }).toBe(false);
    expect(await round.read()).toEqual(first);
    expect(first.items[0]?.text).toBe('Line 1\r\n---\n  "line" 2 ');

    await round.open();
    expect((await round.act('cancel', 'mara')).record).toBe('docs/reviews/prd-again-2.md');
    expect(service.folder.read(first.record!)).toBe(record);
    expect((await service.get('/v1/rounds/prd:again:1')).body).toEqual({
      ...first,
      id: 'prd:again:1',
    });
  }, 120_000);

  it('gives a repeated Idempotency-Key one effect, even once the round has closed', async () => {
    const twice = async (path: string, body: object) => {
      const send = () => service.post(path, body, { 'idempotency-key': 'k' });
      const [first, second] = await Promise.all([send(), send()]);
      const third = await send();
      expect([second.status, third.status]).toEqual([first.status, first.status]);
      return third.body;
    };
    expect(await twice('/v1/rounds', { document_key: 'repeat' })).toMatchObject({ number: 1 });
    const feedback = { author: 'ann', type: 'scope', text: 'Once.' };
    expect((await twice('/v1/rounds/prd:repeat/feedback', feedback)).items).toHaveLength(1);
    expect((await twice('/v1/rounds/prd:repeat/cancel', { author: 'mara' })).outcome).toBe(
      'cancelled',
    );
    expect(await twice('/v1/rounds', { document_key: 'repeat' })).toMatchObject({
      stage: 'closed',
    });

    const next = roundAt(service, 'repeat');
    await next.open();
    const cancelAgain = () =>
      service.post('/v1/rounds/prd:repeat/cancel', { author: 'mara' }, { 'idempotency-key': 'k' });
    await expect
      .poll(cancelAgain, PATIENTLY)
      .toMatchObject({ status: 200, body: { number: 1, outcome: 'cancelled' } });
    expect(await next.read()).toMatchObject({ number: 2, stage: 'feedback' });
  });

  it('lists what waits on whom, and pages', async () => {
    const round = roundAt(service, 'listed');
    const rowOf = async (query = '') =>
      (await service.get(`/v1/rounds${query}`)).body.items.find(({ id }) => id === 'prd:listed');
    await round.open();
    await round.act('feedback', 'ann', { type: 'none' });
    expect(await rowOf()).toMatchObject({ owes_feedback: ['bo', 'cy'], waits_on_owner: [] });
    await round.act('request-signoff', 'mara');
    await round.vote('ann', 'approve');
    edit('listed', (text) => `${text}\nMore.\n`);
    await round.vote('bo', 'block', 'No.');
    expect(await rowOf('?stage=open')).toMatchObject({
      owes_feedback: [],
      owes_signoff: ['cy'],
      stale_approvals: ['ann'],
      waits_on_owner: [{ kind: 'blocked' }],
    });
    await round.act('cancel', 'mara');
    expect(await rowOf('?stage=open')).toBeUndefined();
    expect(await rowOf('?stage=closed')).toMatchObject({ outcome: 'cancelled', owes_signoff: [] });

    const { items } = (await service.get('/v1/rounds')).body;
    const first = (await service.get('/v1/rounds?limit=1')).body;
    const rest = (await service.get(`/v1/rounds?cursor=${first.next ?? ''}`)).body;
    expect([...first.items, ...rest.items]).toEqual(items);
  });

  it('stays listed, in inboxes and watched after its workflow has continued as new', async () => {
    const round = roundAt(service, 'long');
    await round.open();
    await round.act('feedback', 'cy', { type: 'none' });
    await round.act('request-signoff', 'mara');
    await round.vote('ann', 'approve');
    const describeRun = () => service.temporal.workflow.getHandle('round:prd:long').describe();
    const { runId } = await describeRun();
    // These change nothing in the round's row, so that no later change can correct it.
    while ((await describeRun()).runId === runId)
      await round.act('feedback', 'cy', { type: 'none' });

    const listed = async () =>
      (await openRoundRows(service.temporal)).find(({ id }) => id === 'prd:long');
    await expect.poll(listed).toMatchObject({ stage: 'signoff', owes_signoff: ['bo', 'cy'] });
    expect(JSON.stringify((await service.get('/v1/inbox/bo')).body.items)).toContain('prd:long');
    edit('long', (text) => `${text}\nMore.\n`);
    await service.temporal.schedule.getHandle(POLL_SCHEDULE).trigger();
    await expect.poll(listed).toMatchObject({ stale_approvals: ['ann'] });
  });

  it('notices edits during feedback, and records the text that it was cancelled on', async () => {
    const round = roundAt(service, 'edited');
    await round.open();
    edit('edited', (text) => text.replace('Version:** 1', 'Version:** 2'));
    expect((await round.read()).document.version).toBe('2');
    edit('edited', (text) => text.replace('Version:** 2', 'Version:** 3'));
    const reason = 'The season is over. '.repeat(30).trim();
    const { document, history, record } = await round.act('cancel', 'mara', { reason });
    expect(document.version).toBe('3');
    expect(history.at(-1)).toMatchObject({
      kind: 'closed',
      event: `Closed as cancelled: ${reason}`,
    });
    expect(await runCli(['verify', service.folder.path(record!)])).toMatchObject({ exitCode: 0 });
  });

  it('can be cancelled when its document has become a link that leads nowhere', async () => {
    service.folder.write(pathOf('looped'), prd());
    const round = roundAt(service, 'looped');
    await round.open();
    const file = service.folder.path(pathOf('looped'));
    rmSync(file);
    symlinkSync(file, file);
    expect((await round.act('cancel', 'mara')).outcome).toBe('cancelled');
    rmSync(file);
  });

  it('asks everyone again when feedback is reopened', async () => {
    const round = roundAt(service, 'reopened');
    await round.open();
    for (const login of ['ann', 'bo', 'cy']) await round.act('feedback', login, { type: 'none' });
    await round.act('close-feedback', 'mara');
    const { stakeholders } = await round.act('reopen-feedback', 'mara');
    expect(stakeholders.map(({ responded }) => responded)).toEqual([false, false, false]);
    expect(JSON.stringify((await service.get('/v1/inbox/cy')).body.items)).toContain(
      'prd:reopened',
    );
  });

  it('frees a file whose round was terminated in Temporal', async () => {
    const path = 'notes/terminated.md';
    service.folder.write(path, prd());
    await roundAt(service, 'terminated').open({ path });
    await service.temporal.workflow.getHandle('round:prd:terminated').terminate();
    await roundAt(service, 'heir').open({ path });
    expect((await roundAt(service, 'heir').open({ path, on_existing: 'replace' })).number).toBe(2);
    expect((await open({ document_key: 'terminated', path })).body.round).toBe('prd:heir');
  });

  it('stays open until its record can be stored', async () => {
    const round = roundAt(service, 'stuck');
    await round.open();
    const obstacle = 'docs/reviews/prd-stuck-1.md';
    service.folder.write(`${obstacle}/in-the-way.txt`, '');
    await round.act('cancel', 'mara');
    await round.until({ stage: 'feedback', warnings: [expect.stringContaining('cannot close')] });
    rmSync(service.folder.path(obstacle), { recursive: true });
    await round.until({ stage: 'closed', record: obstacle, warnings: [] });
  });

  it('leaves a record when its workflow is cancelled in Temporal', async () => {
    const round = roundAt(service, 'ui');
    await round.open();
    await service.temporal.workflow.getHandle('round:prd:ui').cancel();
    await round.until({ outcome: 'cancelled' });
    expect(documentOf('ui')).toContain('**Status:** Draft');
  });

  it('lists rounds with no worker, and reads no record twice', async () => {
    await roundAt(service, 'kept').open();
    await roundAt(service, 'kept').act('cancel', 'mara');
    await roundAt(service, 'kept').open();
    const ids = async () => (await service.get('/v1/rounds')).body.items.map(({ id }) => id);
    await ids();
    await service.stopWorker();
    const read = vi.spyOn(service.context.store, 'read');
    expect(await ids()).toEqual(expect.arrayContaining(['prd:kept:1', 'prd:kept']));
    expect(read).not.toHaveBeenCalled();
    await service.startWorker();
  });
});
