import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { adrText, recordFiles } from '../../fixtures/decision/files.js';
import { logOf } from '../../fixtures/decision/log.js';
import { discussionText, prdText } from '../../fixtures/inbox/work.js';
import { roundRow } from '../../fixtures/inbox/work.js';

const [QUEUE, STORE] = ['docs/adr/0001-queue.md', 'docs/adr/0002-store.md'];
const [KITES, TALK] = ['docs/prd/kites.md', 'talks/wind.discussion.md'];
const approvedPrd = (title: string) => prdText(title).replace('Draft', 'Approved');
const FILES = {
  [QUEUE]: adrText(
    'Use a queue',
    'Invoices are retried overnight, near the café. Storage is cheap.',
  ),
  [STORE]: adrText('Storage in files', 'One folder holds it all.', 'Proposed', '2025-01-01'),
  [KITES]: approvedPrd('Kites'),
  ...recordFiles('kites', { objection: 'Seagulls tangle the lines.', concern: 'Theft is likely.' }),
  [TALK]: discussionText([
    ['Dee', 'An anemometer costs too much.\n\nVOTE: REJECT'],
    ['Dee', 'I found a cheap one.\n\nVOTE: READY'],
  ]),
  'README.md': 'Invoices and seagulls',
};

describe('a search', () => {
  it('finds a word that stands only in a body, an objection, a reason or a comment', async () => {
    const { find, log } = logOf(FILES);
    expect(await find('overnight')).toEqual([QUEUE]);
    expect(await find('insured')).toEqual([KITES]);
    expect(await find('anemometer')).toEqual([TALK]);
    expect((await log.search({ q: 'seagulls' })).items).toEqual([
      {
        path: KITES,
        title: 'Kites',
        kind: 'prd',
        state: 'approved',
        decided_at: '2030-01-01T00:00:28.000Z',
        record: 'docs/reviews/prd-kites-1.md',
        snippet: 'Seagulls tangle the lines.',
      },
    ]);
  });

  it('puts a match in the title first, and needs every word but those of a question', async () => {
    const { find } = logOf(FILES);
    expect(await find('storage')).toEqual([STORE, QUEUE]);
    expect(await find('storage invoices')).toEqual([QUEUE]);
    expect(await find('Why do we retry an invoice?')).toEqual([QUEUE]);
    expect(await find('everyone seagull')).toEqual([KITES]);
  });

  it('ranks words that stand together higher, and quotes prose before a heading', async () => {
    const { log } = logOf({
      ...FILES,
      'docs/adr/0003-a.md': adrText('X', '### Cold start\n\nA cold start takes long, as all know.'),
      'docs/adr/0004-b.md': adrText('X', 'Start cold, start cold.'),
    });
    expect((await log.search({ q: 'cold start' })).items).toMatchObject([
      { path: 'docs/adr/0003-a.md', snippet: 'A cold start takes long, as all know.' },
      { path: 'docs/adr/0004-b.md' },
    ]);
  });

  it.each([
    ['Wir prüfen die Zürcher Filiale.', 'zurcher'],
    ['The resume is short.', 'résumé'],
    ['我们决定把数据库迁移到云端。', '数据库'],
    ['我们决定把数据库迁移到云端。', '迁移数据库'],
    ['我们用Redis做缓存。', 'redis'],
    ['認証にはパスワードを使いません。', 'パスワード'],
    ['우리는 데이터베이스를 옮긴다.', '데이터베이스'],
    ['Мы выбрали Очередь.', 'очередь'],
  ])('finds "%s" by %s', async (body, q) => {
    const { log } = logOf({ ...FILES, 'docs/adr/0003-x.md': adrText('X', body) });
    const { items } = await log.search({ q });
    expect(items).toMatchObject([{ path: 'docs/adr/0003-x.md', snippet: body }]);
  });

  it('takes no query for syntax', async () => {
    const { find } = logOf(FILES);
    for (const q of [
      '"overnight',
      'overnight*',
      '-overnight',
      '(overnight',
      '^overnight\0',
      'NOT overnight',
    ])
      expect(await find(q), q).toEqual([QUEUE]);
    for (const q of ['*', '"', 'title:queue', 'overni*', 'overnight OR seagulls', '\ud800'])
      expect(await find(q), q).toEqual([]);
  });

  it('lists the log newest first, filters it, and gives it in pages', async () => {
    const people = { cy: { aliases: ['Cy Young'] } };
    const { find, log } = logOf(FILES, { config: { people } });
    expect(await find('')).toEqual([KITES, STORE, QUEUE, TALK]);
    expect(await find('', { kind: 'ADR' })).toEqual([STORE, QUEUE]);
    expect(await find('', { state: 'open' })).toEqual([STORE, TALK]);
    expect(await find('', { person: 'cy young' })).toEqual([KITES]);
    expect(await find('', { person: '@dee' })).toEqual([TALK]);
    expect(await find('', { person: 'de' })).toEqual([]);

    const first = await log.search({ limit: 3 });
    const second = await log.search({ limit: 3, cursor: first.next ?? '' });
    expect(first.items).toHaveLength(3);
    expect(second).toMatchObject({ items: [{ path: TALK }], next: null });
    await expect(find('', { kind: 'memo' })).rejects.toThrow(/no kind "memo".*adr/);
    await expect(find('', { cursor: 'YWJj' })).rejects.toThrow(/no cursor/);
  });

  it('reports what it cannot read, and finds the rest', async () => {
    const { log } = logOf({
      ...FILES,
      'docs/adr/0003-old.md': Buffer.from('# Caf\xe9', 'latin1'),
      'docs/reviews/prd-torn-1.md': '---\nformat: 1\n---\n',
      'docs/reviews/README.md': 'About these files',
    });
    expect(await log.search({ q: 'overnight' })).toMatchObject({
      items: [{ path: QUEUE }],
      warnings: [
        expect.stringContaining('0003-old.md is not valid UTF-8'),
        expect.stringContaining('prd-torn-1.md is not the record'),
      ],
    });
    expect(await log.decision('docs/adr/0003-old.md')).toMatchObject({ state: 'unknown' });
  });
});

describe('hidden files', () => {
  const secret = adrText('Payroll', 'Salaries rise.');

  it('are never found, nor through a link or a record', async () => {
    const { find, folder, log } = logOf({
      'docs/adr/.0003-pay.md': secret,
      'docs/adr/.drafts/0004-pay.md': secret,
      '.private/pay.md': secret,
      '.private/pay.discussion.md': discussionText([['Bo', 'Salaries rise.']]),
      'node_modules/x/pay.discussion.md': discussionText([['Bo', 'Salaries rise.']]),
      ...recordFiles('pay', { path: '.private/pay.md', objection: 'Salaries rise.' }),
      ...recordFiles('linked', { objection: 'Salaries rise.' }),
      ...recordFiles('pay2', { path: 'shown/pay.md', objection: 'Salaries rise.' }),
      'docs/prd/.keep': '',
    });
    symlinkSync('../../.private/pay.md', folder.path('docs/adr/0005-pay.md'));
    symlinkSync('../../.private/pay.md', folder.path('docs/prd/linked.md'));
    symlinkSync('.private/pay.discussion.md', folder.path('pay.discussion.md'));
    symlinkSync('../.private', folder.path('docs/epics'));
    symlinkSync('.private', folder.path('shown'));
    expect(await find('salaries')).toEqual([]);
    expect(await log.search({})).toMatchObject({ items: [], warnings: [] });
    await expect(log.decision('.private/pay.md')).rejects.toThrow(/not in the decision log/);
  });

  it('are found in a folder that a kind names outright', async () => {
    const { find } = logOf(
      { '.adr/0001-pay.md': secret, '.adr/.0002-pay.md': secret, '.other/0003-pay.md': secret },
      { config: { kinds: { adr: { paths: ['.adr/*.md', '*/0003-*.md'] } } } },
    );
    expect(await find('salaries')).toEqual(['.adr/0001-pay.md']);
  });
});

describe('a decision', () => {
  it("gives a discussion's summary without headings or markup", async () => {
    const body = '## Problem\n\nPut a **hold** on the _card_.\n';
    const { log } = logOf({ [TALK]: `---\ntitle: Holds\n---\n\n${body}` });
    expect((await log.decision(TALK)).summary).toBe('Put a hold on the card.');
  });

  it('says who signed, and who objected and why', async () => {
    const { log } = logOf(FILES);
    expect(await log.decision(KITES)).toMatchObject({
      exists: true,
      signed: [{ login: 'ann' }, { login: 'bo', note: 'Review it in June.' }],
      objections: [
        { login: 'ann', type: 'concern', status: 'declined', answer: 'It is insured.' },
        { login: 'cy', type: 'block', status: 'lifted', reason: 'Seagulls tangle the lines.' },
      ],
      rounds: [{ id: 'prd:kites:1', outcome: 'approved' }],
    });
    expect(await log.decision(TALK)).toMatchObject({
      state: 'open',
      signed: [{ login: 'Dee' }],
      objections: [{ login: 'Dee', type: 'reject', status: 'lifted' }],
    });
  });

  it('has the state of its open round, else of its document, else of its records', async () => {
    const unstated = '# Plain\n\nNo status here.\n';
    const { log } = logOf({
      ...FILES,
      'docs/prd/redrafted.md': prdText('Redrafted'),
      ...recordFiles('redrafted'),
      'docs/prd/plain.md': unstated,
      ...recordFiles('plain'),
      ...recordFiles('plain', { number: 2, cancelled: true }),
      'docs/prd/dropped.md': unstated,
      ...recordFiles('dropped', { cancelled: true }),
      ...recordFiles('gone'),
    });
    const of = (key: string) => log.decision(`docs/prd/${key}.md`);
    expect(await of('redrafted')).toMatchObject({ state: 'open', decided_at: null, signed: [] });
    expect(await of('plain')).toMatchObject({
      state: 'approved',
      record: 'docs/reviews/prd-plain-1.md',
    });
    expect(await of('dropped')).toMatchObject({ state: 'unknown', decided_at: null });
    expect(await of('gone')).toMatchObject({ state: 'approved', exists: false, title: 'Kites' });
    expect(await log.decision(QUEUE)).toMatchObject({ decided_at: '2024-03-01', record: null });
    expect(await log.decision(STORE)).toMatchObject({ state: 'open', decided_at: null });

    const open = [roundRow('kites')];
    expect((await log.search({ q: 'seagulls', state: 'open' }, open)).items).toMatchObject([
      { state: 'open', decided_at: null },
    ]);
    expect((await log.search({ q: 'seagulls', state: 'approved' }, open)).items).toEqual([]);
  });

  it('is tied to its records by path, also outside the paths of its kind', async () => {
    const { log, find } = logOf({
      'notes/plan.md': approvedPrd('Zeppelins'),
      'docs/prd/plan.md': prdText('Another plan'),
      ...recordFiles('plan', { path: 'notes/plan.md' }),
    });
    expect(await find('zeppelins')).toEqual(['notes/plan.md']);
    expect((await log.decision('notes/plan.md')).rounds).toHaveLength(1);
    expect((await log.decision('docs/prd/plan.md')).rounds).toEqual([]);
  });

  it('is superseded by an approved successor, and not by a proposed one', async () => {
    const successor = (status: string) =>
      adrText(
        'Use a log',
        'It replays.',
        `${status}\n\nSupersedes [1. Use a queue](0001-queue.md)`,
      );
    const { log } = logOf({
      ...FILES,
      'docs/adr/0003-log.md': successor('Accepted'),
      'docs/adr/0004-log.md': successor('Proposed'),
    });
    expect((await log.decision(QUEUE)).superseded_by).toEqual([
      { path: 'docs/adr/0003-log.md', title: 'Use a log' },
    ]);
    expect((await log.decision('docs/adr/0003-log.md')).supersedes).toEqual([
      { path: QUEUE, title: 'Use a queue' },
    ]);
  });
});

it.each([
  ['why did we decide on postgres?', 'docs/adr/0004-a.md'],
  ['ADR-4', 'docs/adr/0004-a.md'],
  ['किताब', 'docs/adr/0005-b.md'],
  ['tides', 'docs/adr/0006-c.md'],
])('finds by %s just %s', async (query, path) => {
  const { find } = logOf({
    'docs/adr/0004-a.md': adrText('Use Postgres', 'It is enough.'),
    'docs/adr/0005-b.md': adrText('किताब', 'One.'),
    'docs/adr/0006-c.md': adrText('कातिब', '⚠️Tides.'),
  });
  expect(await find(query)).toEqual([path]);
});

it('warns of a damaged record, but not of a team’s own file among the records', async () => {
  const { log } = logOf({
    'docs/reviews/security-review-2024.md': '# Notes',
    'docs/reviews/prd-kites-1.md': '# Notes',
  });
  expect((await log.search({})).warnings).toEqual([expect.stringContaining('prd-kites-1.md')]);
});

it('puts the document that an id names before those that cite it', async () => {
  const { find } = logOf({
    'text/0090-a.md': `# Matrix\n\nProposal: SE-0090\n\n${'More words. '.repeat(200)}`,
    'text/0091-b.md': '# After SE-0090\n\nSE-0090 was right, and SE-0090 stays.\n',
  });
  expect(await find('SE-0090')).toEqual(['text/0090-a.md', 'text/0091-b.md']);
});

it('quotes prose without its markup, and takes no start date for a decision’s', async () => {
  const { log } = logOf({
    'text/0001-a.md':
      '---\nstart-date: 2030-01-02\ntitle: Sirens\n---\n## Summary\n\nWe warn of **tides** by [horn](h.md).\n',
  });
  for (const q of ['sirens', 'why don’t we warn'])
    expect((await log.search({ q })).items).toMatchObject([
      { snippet: 'We warn of tides by horn.', state: 'approved', decided_at: null },
    ]);
});

it('keeps what looks like a tag in a snippet', async () => {
  const { log } = logOf({
    'docs/adr/0001-a.md': adrText('A', 'Return Vec<T> or `Box<T>` to callers.'),
  });
  const { items } = await log.search({ q: 'callers' });
  expect(items).toMatchObject([{ snippet: 'Return Vec<T> or Box<T> to callers.' }]);
});
