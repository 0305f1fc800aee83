import { describe, expect, it } from 'vitest';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { decisionsCsv } from '../../../domain/decision/csv.js';
import type { Item } from '../../../domain/round/schemas.js';
import { adrText } from '../../fixtures/decision/files.js';
import { logOf, logOn } from '../../fixtures/decision/log.js';
import { type Change, filesOf, pullRecord, rfcText } from '../../fixtures/decision/pulls.js';
import { roundRow } from '../../fixtures/inbox/work.js';
import { at } from '../../unit/round/support.js';

const [RFC, ADR] = ['text/0001-kites.md', 'docs/adr/0002-queue.md'];
const [FIRST, SECOND] = [rfcText('Kites', 'By the hour.'), rfcText('Kites', 'By the day.')];
const queue = (status = 'Accepted') => adrText('Use a queue', 'It is cheap.', status);
const BOTH: Change[] = [
  ['added', RFC, FIRST],
  ['added', ADR, queue('Proposed')],
];
const AMENDED: Change[] = [['changed', RFC, SECOND]];
const MERGED = { ...filesOf(pullRecord(1, BOTH)), [RFC]: FIRST, [ADR]: queue() };
const RECORD = 'docs/reviews/pr-1-1.md';

describe('a merged pull request', () => {
  it('decides each of its documents, under its own kind', async () => {
    const { log, folder } = logOf(MERGED);
    const decided = { state: 'approved', decided_at: at(100), record: RECORD };
    expect((await log.search({})).items).toMatchObject([
      { path: RFC, kind: 'rfc', title: 'Kites', ...decided },
      { path: ADR, kind: 'adr', title: 'Use a queue', ...decided },
    ]);
    expect(await log.decision(ADR)).toMatchObject({
      signed: [{ login: 'ann' }, { login: 'bo' }],
      rounds: [{ id: 'pr:1:1', outcome: 'approved', change: 'added' }],
      warnings: [],
    });
    expect(await log.closedRounds()).toMatchObject([{ id: 'pr:1' }]);

    folder.write(ADR, queue().replace('cheap', 'dear'));
    expect((await log.decision(ADR)).warnings.join()).toContain('changed since it was signed');
    expect((await log.decision(RFC)).warnings).toEqual([]);
    folder.write(RECORD, 'Oops.');
    expect((await log.search({})).items).toMatchObject([{ record: null }, { record: null }]);
  });

  it('is found for a later round by the path or the content of any document', async () => {
    const { log } = logOf(MERGED);
    const { content_hash = '' } = pullRecord(1, BOTH).pull_request!.documents[1]!;
    const row = { permanent_id: 'pr:1:1', document: { type: 'pr', key: '1', path: ADR } };
    const none = { path: 'other.md', title: 'Other', content_hash: 'other' };
    expect(await log.roundsLike({ ...none, path: ADR }, true)).toMatchObject([row]);
    expect(await log.roundsLike({ ...none, content_hash }, true)).toMatchObject([row]);
    expect(await log.roundsLike(none, true)).toEqual([]);
  });

  it('is searched by its quotes and replies, for the document that they are on', async () => {
    const item: Item = {
      ...{ id: 'F1', author: 'cy', agent: false, type: 'concern', status: 'open', late: false },
      ...{ text: 'Why?', at: at(1), quote: 'A carrier pigeon', place: { path: ADR, commit: 'a' } },
      replies: [{ author: 'dee', at: at(2), text: 'Falcons were dearer.' }],
    };
    const { find } = logOf({ ...MERGED, ...filesOf(pullRecord(1, BOTH, { items: [item] })) });
    expect(await find('pigeon')).toEqual([ADR]);
    expect(await find('falcon', { person: 'dee' })).toEqual([ADR]);
  });

  it('counts once, and decides while its Status waits on the branch for records', async () => {
    const { folder } = logOf({ [RFC]: FIRST, [ADR]: queue('Proposed') });
    const aside = logOf(MERGED).folder;
    const storeOn = ({ root, path }) => createFolderStore({ workspace: root, dataDir: path('.d') });
    const store = Object.assign(storeOn(folder), { onBranch: () => storeOn(aside) });
    const { log } = logOn(folder, { store });
    const once = { state: 'approved', rounds: [{ id: 'pr:1:1' }] };
    expect(await log.decision(ADR)).toMatchObject(once);

    for (const [path, text] of Object.entries(MERGED)) folder.write(path, text);
    expect(await log.decision(ADR)).toMatchObject(once);
    expect(await log.closedRounds()).toHaveLength(1);
    folder.write(ADR, queue('Proposed'));
    expect((await log.decision(ADR)).state).toBe('open');
  });

  it('approves the Status that it sets, and no text that it deletes', async () => {
    const changes: Change[] = [
      ['added', ADR, queue('Rejected')],
      ['deleted', RFC, FIRST],
    ];
    const { log } = logOf({ ...filesOf(pullRecord(1, changes)), [ADR]: queue('Rejected') });
    const rejected = { state: 'rejected', decided_at: at(100), warnings: [] };
    expect(await log.decision(ADR)).toMatchObject(rejected);
    expect(await log.decision(RFC)).toMatchObject({
      ...{ state: 'unknown', exists: false, record: RECORD, signed: [] },
      warnings: ['Pull request #1 deleted it.'],
    });
  });
});

it('shows a merge without approval as such, whatever the file says, until one is approved', async () => {
  const changes: Change[] = [...AMENDED, ['changed', ADR, queue()]];
  const bypassed = filesOf(pullRecord(2, changes, { outcome: 'bypassed' }));
  const { log, find, folder } = logOf({ ...MERGED, ...bypassed, [RFC]: SECOND });
  expect(await find('', { state: 'bypassed' })).toEqual([RFC, ADR]);
  expect(decisionsCsv((await log.search({ q: 'kites' })).items)).toContain('rfc,bypassed,,');
  expect(await log.decision(RFC)).toMatchObject({
    ...{ signed: [], record: 'docs/reviews/pr-2-1.md' },
    warnings: ['Pull request #2 changed it, and was merged without approval.'],
  });
  const alike = { path: 'text/0003-more.md', title: 'Kites by the day', text: SECOND };
  expect(await log.related(alike)).toEqual([]);

  for (const file of Object.entries(filesOf(pullRecord(3, AMENDED)))) folder.write(...file);
  expect(await find('', { state: 'bypassed' })).toEqual([ADR]);
  expect(await log.related(alike)).toMatchObject([{ path: RFC, state: 'approved' }]);
});

describe('a pull request that is not merged', () => {
  const objection = 'Seagulls tangle the lines.';
  const objections = ['ann', 'bo'].map((login) => ({ login, reason: objection, round: 'pr:2:1' }));

  it.each([
    ['a round approved', MERGED, at(100)],
    ['never had a round', { [RFC]: FIRST }, null],
  ])('leaves alone a document that %s', async (_, files, decided_at) => {
    const { log, find } = logOf({ ...files, ...filesOf(pullRecord(2, AMENDED, { objection })) });
    expect(await find('seagulls', { state: 'approved' })).toEqual([RFC]);
    expect(await log.decision(RFC)).toMatchObject({ decided_at, objections, warnings: [] });
  });

  it('is the rejection of a document that never came to be', async () => {
    const { log, find } = logOf(filesOf(pullRecord(2, BOTH, { objection })));
    expect(await find('seagulls', { state: 'rejected', kind: 'adr' })).toEqual([ADR]);
    expect(await log.decision(RFC)).toMatchObject({ title: 'Kites', exists: false, objections });
  });

  it('does not reopen the document while it is open', async () => {
    const { log } = logOf(MERGED);
    const document = { ...roundRow('2').document, type: 'pr', path: 'text/0003-new.md' };
    const open = [
      roundRow('2', {
        document,
        pull_request: { number: 2, url: 'https://x.example', paths: [document.path, RFC] },
      }),
    ];
    expect((await log.search({ state: 'open' }, open)).items).toEqual([]);
    expect(await log.decision(RFC, open)).toMatchObject({
      ...{ state: 'approved', signed: [{ login: 'ann' }, { login: 'bo' }] },
      rounds: [{ outcome: 'approved' }, { outcome: null, pull_request: { number: 2 } }],
    });
  });
});
