import { describe, expect, it } from 'vitest';
import { kindsOf } from '../../../config/kinds.js';
import { parseConfig } from '../../../config/load.js';
import { fingerprint } from '../../../domain/document/fingerprint.js';
import { kindNoun } from '../../../domain/document/kind-noun.js';
import { keyOfPath, kindNamed, kindOfPath } from '../../../domain/document/kinds.js';
import { readDocument } from '../../../domain/document/read.js';
import { resolveReference } from '../../../domain/document/references.js';
import { beforeSuperseding, markSuperseded } from '../../../domain/document/supersede.js';
import { writeFields } from '../../../domain/document/write.js';

const kindsIn = (yaml = '') => kindsOf(parseConfig(yaml, 'plenum.yaml'));
const as = (kind: string, path = 'docs/adr/0007-use-queues.md', details?: string) => ({
  convention: kindNamed(kindsIn(), kind).convention,
  path,
  details,
});
const adr = (text: string) => readDocument(text, as('adr'));

describe('the kind of a path', () => {
  it.each([
    ['docs/prd/kites.md', 'prd'],
    ['docs/prd/email-template.md', 'prd'],
    ['docs/prd/changelog.md', 'prd'],
    ['docs/prd/README.md', undefined],
    ['docs/epics/epic-4.md', 'epic'],
    ['doc/architecture/decisions/0007-queues.md', 'adr'],
    ['docs/adr/0012-email-template.md', 'adr'],
    ['text/0031-tide-alerts.md', 'rfc'],
    ['keps/harbour/42-berths/README.md', 'kep'],
    ['docs/adr/README.md', undefined],
    ['docs/adr/index.md', undefined],
    ['docs/adr/adr-template-minimal.md', undefined],
    ['docs/adr/ADR-000-template.md', undefined],
    ['docs/adr/templates/long.md', undefined],
    ['docs/adr/queues.discussion.md', undefined],
    ['docs/adr/.0001-secret.md', undefined],
    ['.private/adr/0001-secret.md', undefined],
    ['node_modules/a/adr/0001-a.md', undefined],
    ['keps/README.md', undefined],
    ['keps/NNNN-kep-template/README.md', undefined],
  ])('%s is %s', (path, name) => {
    expect(kindOfPath(kindsIn(), path)?.name).toBe(name);
  });

  it('is the first configured kind that matches, which starts from `like` and `rounds`', () => {
    const kinds = kindsIn(`
      rounds: { days: 9, stakeholders: [ann] }
      kinds:
        security-adr: { like: adr, paths: docs/adr/security/*.md, stakeholders: [bo] }
        memo: { paths: ['**/*.md', '!docs/adr/**'] }
        prd: { paths: [.claude/prds/*.md] }`);
    expect(kindOfPath(kinds, 'docs/adr/security/1.md')).toMatchObject({
      name: 'security-adr',
      rounds: { days: 9, stakeholders: ['bo'] },
    });
    const names = ['docs/adr/1.md', 'a/b.md', '.claude/prds/a.md', 'docs/reviews/memo-b-1.md'];
    expect(names.map((path) => kindOfPath(kinds, path)?.name)).toEqual([
      'adr',
      'memo',
      'prd',
      undefined,
    ]);
  });

  it.each([
    ['memo: {}', 'needs `paths`'],
    ['My Kind: { paths: [a/*.md] }', 'cannot name a kind'],
    ['adr: { paths: [../a/*.md] }', 'inside the workspace'],
    ['adr: { statuses: { approved: "a: b" } }', 'no marks'],
    ['adr: { like: pep }', 'kinds.adr.like'],
  ])('refuses the configuration %s', (kind, cause) => {
    expect(() => kindsIn(`kinds:\n  ${kind}`)).toThrow(cause);
  });
});

it('names kinds and keys', () => {
  expect(['prd', 'epic', 'security-adr'].map(kindNoun)).toEqual(['PRD', 'Epic', 'Security ADR']);
  expect(['a/ADR 7 Café.md', 'k/42-Berths/README.md'].map(keyOfPath)).toEqual([
    'adr-7-cafe',
    '42-berths',
  ]);
  expect(keyOfPath('a/0001-队列.md')).toMatch(/^0001-[\da-f]{8}$/);
  expect(keyOfPath('a/0001-队列.md')).not.toBe(keyOfPath('a/0001-缓存.md'));
});

it.each([
  ['adr', '# 7. Use queues', 'Use queues'],
  ['adr', '# ADR-007: Use queues', 'Use queues'],
  ['adr', '## [ADR 7] Use queues\n## Options', 'Use queues'],
  ['adr', '# 0007 - Use queues', 'Use queues'],
  ['adr', '# 2030 roadmap', '2030 roadmap'],
  ['adr', '# 3-tier queues', '3-tier queues'],
  ['adr', "---\ntitle: 'ADR007: Queue it'\n---\n## Context", 'Queue it'],
  ['adr', '# ADR 7\n\n## Title\n\nQueue it\n', 'Queue it'],
  ['rfc', '- Feature Name: `queues`\n\n# Summary', 'queues'],
  ['rfc', '## Queue it\n\n- Feature Name: `queues`\n\n## Summary', 'queues'],
  ['rfc', '- Feature Name: N/A\n\n# Summary\n\n# Motivation', 'Use queues'],
  ['rfc', '# Meta\n- Name: Queue it\n- Status: Draft\n\n# Summary', 'Queue it'],
  ['rfc', '# Queue it\n\n- Name: queue_flag\n\n## Summary', 'Queue it'],
  ['rfc', '# Summary\n\n# Name\n\nWe call it Q.', 'Use queues'],
  ['rfc', '# Superseded!\n\n# Summary', 'Use queues'],
  ['rfc', '# RFC: Queue it\n\n## Summary', 'Queue it'],
])('the %s %j has the title %s', (kind, text, title) => {
  expect(readDocument(text, as(kind)).title).toBe(title);
});

it('warns of a heading that a no-break space has made into text', () => {
  expect(adr('#\u00a0Queue it\n').warnings).toEqual([expect.stringContaining('no-break space')]);
});

describe('a status', () => {
  it.each([
    ['## Status\n\nProposed', 'proposed', 'open'],
    [
      '## Context\n\nA.\n\n## Decision\n\nB.\n\n## Status\n\n**Accepted** (2030-01-02)',
      'accepted',
      'approved',
    ],
    ['## Status\n\n~~Accepted~~ Superseded by [9](0009-a.md)', 'superseded', 'superseded'],
    ['## Status\n\nAccepted\n\nSuperceded by [9](0009-a.md)', 'accepted', 'superseded'],
    ['## Status\n\nAccepted\n\nDeprecated 2030-01-01', 'accepted', 'superseded'],
    ['## Status\n\nAccepted\n\nSuperseded by [9](0009-a.md) (partly)', 'accepted', 'approved'],
    [
      '## Status\n\nAccepted\n\n<!--\nSuperseded by ADR-9\n-->\n\nSee below.',
      'accepted',
      'approved',
    ],
    ['## Details\n\n- Status: Proposed', 'proposed', 'open'],
    ['## Status\n\n2030-01-02 Rejected', 'rejected', 'rejected'],
    ['## Estado\n\nAceptado', 'aceptado', 'approved'],
    ['* Status: **Implemented (v2):** all but lamps', 'implemented', 'approved'],
    ['* Status: on hold', 'on hold', 'postponed'],
    ['**Status**\n\nNot accepted', 'not accepted', 'rejected'],
    ['| Status | Date |\n|-|-|\n| Accepted | 2030-01-02 |', 'accepted', 'approved'],
    ['| Status | Accepted |\n|-|-|\n| **RFC #** | 7 |', 'accepted', 'approved'],
  ])('is read from %j', (text, status, state) => {
    expect(adr(`# 7. Queues\n\n${text}\n`)).toMatchObject({ status, state, warnings: [] });
  });

  it.each([
    ['## Status\n\nPartly superseded', 'not a known word'],
    ['**Status:** Approved vendors only.', 'not a known word'],
    ['## Status\n\n{proposed | accepted}', 'not a known word'],
    ['## Status\n\nSuperseded in part', 'not a known word'],
    ['## Status\n\nReview by the security team is pending.', 'not a known word'],
    ['## Status\n\nOpen for debate whether we need it.', 'not a known word'],
    ['## Status\n\n| Lamp | Lit |\n|-|-|\n| A | no |', 'line 3 has no status'],
    ['## Status\n\nAccepted\n\nRejected on 2030-02-03', 'more than one'],
    ['## Context\n\nA.\n\n## Details\n\n**Status:** Pending', 'line 9 is not in'],
    ['- Status: Proposed | Accepted | Rejected', 'more than one'],
    ['## Status\n\nProposed on 2030-01-02\n\nAccepted on 2030-02-03', 'more than one'],
    ['## Context\n\nA.\n\n### Lamps\n\n**Status:** Done', 'line 9 is not in'],
  ])('is neither guessed nor written in %j', (below, warning) => {
    const text = `# 7. Queues\n\n${below}\n`;
    expect(adr(text)).toMatchObject({
      state: 'unknown',
      warnings: [expect.stringContaining(warning)],
    });
    expect(writeFields(text, { status: 'Accepted' }, as('adr'))).toEqual({
      text,
      missing: ['status'],
    });
  });

  it.each([
    '# Details\n\n- status: pending',
    '# Details\n\n| Field | Value |\n|-|-|\n| status | pending |',
    '# Stage\n\nNew, as said',
  ])('is not written into an RFC’s section %j', (section) => {
    const text = `- Feature Name: queues\n\n# Summary\n\nA.\n\n${section}\n`;
    expect(writeFields(text, { status: 'Accepted' }, as('rfc')).text).toBe(text);
  });

  it.each(['🚧 Draft (v2)', 'Draft v2', 'Brainstorm'])('is put back once as %s', (status) => {
    const once = writeFields('# K\n\n**Status:** Feedback\n', { status });
    expect(once.text).toBe(`# K\n\n**Status:** ${status}\n`);
    expect(writeFields(once.text, { status })).toEqual(once);
  });

  it('is read and written in a kind’s own label and words', () => {
    const [{ convention }] = kindsIn(`kinds:
      besluit: { paths: a/*.md, fields: { status: Toestand }, statuses: { open: Voorstel, approved: Besloten } }`);
    const text = '# Rijen\n\nToestand: Voorstel\n';
    expect(readDocument(text, { convention }).state).toBe('open');
    const status = convention.statuses.approved![0];
    expect(writeFields(text, { status }, { convention }).text).toContain('Toestand: Besloten\n');
  });

  it('is not stated by an RFC that has none, unless a notice casts doubt', () => {
    expect(readDocument('# Queues\n', as('rfc'))).toMatchObject({
      state: 'approved',
      stated: ['title'],
    });
    const withdrawn = readDocument('## This RFC was later withdrawn\n\n## Summary\n', as('rfc'));
    expect(withdrawn).toMatchObject({
      state: 'unknown',
      warnings: [expect.stringContaining('notice')],
    });
  });
});

it.each([
  '# Kites\n\n**Review deadline:** before the lamps are lit\n',
  '# Kites\n\n**Review deadline:** [before the lamps are lit]\n',
  '---\nreview_deadline: [2030-01-01, when lit]\n---\n# Kites\n',
])('writes no deadline over the words in %j', (text) => {
  expect(writeFields(text, { deadline: '2030-01-15' }).text).toBe(text);
  expect(fingerprint(text.replace('lit', 'out')).hash).not.toBe(fingerprint(text).hash);
});

it.each(['2030-01-01, price 2000', '2030-01-01 2000', '2030-01-01 Dropped'])(
  'counts a deadline of %j as content',
  (value) => {
    const [dated, text] = ['2030-01-01', value].map(
      (one) => `# K\n\n**Review deadline:** ${one}\n`,
    );
    expect(fingerprint(text!, 2).hash).not.toBe(fingerprint(dated!, 2).hash);
    expect(fingerprint(text!, 1).hash).toBe(fingerprint(dated!, 1).hash);
    expect(writeFields(text!, { deadline: '2030-01-15' }).text).toBe(text);
  },
);

it.each([
  '1st March 2030',
  'March 1, 2030',
  '1. März 2030',
  '2030-03-01 CET',
  '{{feedback_deadline}}',
  '[DD/MM/YYYY]',
  '[Insert date here]',
  'YYYY-MM-DD',
  'not set',
])('writes a deadline over %s', (blank) => {
  const { text } = writeFields(`# K\n\n**Review deadline:** ${blank}\n`, {
    deadline: '2030-01-15',
  });
  expect(text).toBe('# K\n\n**Review deadline:** 2030-01-15\n');
});

it.each(['utc', 'europe/berlin', 'Etc/GMT+1'])('keeps the hash with a deadline in %s', (zone) => {
  const text = '# Kites\n\n**Review deadline:** [Date]\n';
  const written = writeFields(text, { deadline: `2030-01-15 17:00 ${zone}` }).text;
  expect(written).toContain(zone);
  expect(fingerprint(written)).toEqual(fingerprint(text));
});

it.each([
  ['2030-01-20T00:00:00Z', '2030-01-20'],
  ['20th January 2030', '2030-01-20'],
  ['20-January-2030', '2030-01-20'],
  ['Jan 20, 2030', '2030-01-20'],
  ['20.01.2030', '2030-01-20'],
  ['01/02/2030', null],
  ['2030-19-19', null],
])('reads the date %s as %s, or warns', (written, date) => {
  const read = adr(`# Queues\n\nDate: ${written}\n`);
  expect(read.date).toBe(date);
  expect(read.warnings).toHaveLength(date ? 0 : 1);
});

it('reads people by handle or by a known name, and reports the rest', () => {
  const text = '# Q\n\n* Author: Ann Lee\n* Deciders: Bo Park, @cy, Dee Ray\n* Consulted: @eve\n';
  const loginOf = (name: string) => ({ 'Ann Lee': 'ann', 'Bo Park': 'bo' })[name];
  expect(readDocument(text, { ...as('adr'), loginOf })).toMatchObject({
    owner: 'ann',
    stakeholders: ['bo', 'cy', 'eve'],
    warnings: [expect.stringContaining('"Dee Ray"')],
  });
});

it('reads people from links to their profiles, on any line, and none from a template’s hint', () => {
  const text = `# Q

* Authors: [Ann Lee](https://github.com/ann) [Bo](@bo),
  [Cy Roe](https://github.com/cy/), [Dee](https://github.com/acme/docs)
* Co-authors: @eve
* Review Manager: [Flo](https://github.com/flo)
* Shepherd team: (names, to be filled in)
* Supersedes: "N/A"
`;
  expect(readDocument(text, as('rfc'))).toMatchObject({
    owner: 'ann',
    authors: ['ann', 'bo', 'cy', 'eve', 'Dee'],
    stakeholders: ['flo'],
    warnings: [],
  });
});

describe('superseding', () => {
  const paths = new Set([
    ...['0004-paper tickets', '0005-a', '0007-use-queues'].map((name) => `docs/adr/${name}.md`),
    'keps/a/42-berths/README.md',
  ]);
  const withSeries = new Set([...paths, 'docs/adr/OPS-ADR-0005-b.md']);

  it.each([
    ['- Supersedes: [4](0004-paper%20tickets.md) and ADR-0005', ['0004-paper tickets', '0005-a']],
    ['## Status\n\nAccepted. This replaces [A](./0005-a.md), as [4](x.md) foresaw.', ['0005-a']],
    ['## Status\n\nAccepted\n\nSupercedes [5. A](0005-a.md)', ['0005-a']],
    ['## Status\n\nAccepted\n\nPartially supersedes [A](0005-a.md)', []],
    ['## Status\n\nAccepted\n\nSupersedes [A](0005-a.md) in part', []],
    ['## Status\n\nAccepted\n\nAmends [A](0005-a.md)', []],
    ['## Context\n\nThe new queue\nsupersedes [A](0005-a.md).', []],
    ['## Status\n\nAccepted\n\n**Partially** supersedes ADR-5', []],
    ['## Status\n\nAccepted. Partly\u00a0supersedes ADR-5', []],
    ['## Status\n\nAccepted. It partly\nsupersedes ADR-5', []],
    ['## Status\n\nAccepted\n\nSupersedes ADR-5 (partial)', []],
    ['## Status\n\nAccepted <!-- Supersedes ADR-5 -->', []],
    ['## Status\n\nAccepted\n\n~~Supersedes ADR-5~~', []],
    ['## Status\n\nSuperseded by [One bus replaces 5 queues](0009-a.md)', []],
    ['Supersedes ADR-5, 4 May 2030', ['0005-a']],
    ['Supersedes ADR-5 on 4 March', ['0005-a']],
    ['Supersedes ADR\u00a05, 2030-01-04', ['0005-a']],
    ['Supersedes: 4 and 5', ['0004-paper tickets', '0005-a']],
    ['Supersedes:\n\n- ADR-4\n- [A](0005-a.md), the old one', ['0004-paper tickets', '0005-a']],
    ['## Supersedes\n\n- ADR-4: paper\n- ADR-5', ['0004-paper tickets', '0005-a']],
    ['## Status\n\nAccepted. Supersedes:\n\n- ADR-4\n- ADR-5', ['0004-paper tickets', '0005-a']],
    ['Supersedes ADR-4 (Paper) and ADR-5 (Cards)', ['0004-paper tickets', '0005-a']],
    ['Supersedes ADR-4 (partly) and ADR-5', ['0005-a']],
    ['## Status\n\nAccepted\n\nIn part, supersedes ADR-4', []],
    ['Supersedes: https://forge.test/a/b/blob/main/docs/adr/0005-a.md', ['0005-a']],
    ['Supersedes: https://forge.test/a/b/blob/main/adr/0005-a.md', [undefined]],
    ['Supersedes OPS-ADR-0005', ['OPS-ADR-0005-b']],
    ['Replaces #5', [undefined]],
    ['- Supersedes: RFC 5', [undefined]],
    ['- Supersedes: [A](../../../0005-a.md)', [undefined]],
  ])('is read from %j', (text, names) => {
    const found = adr(`# Queues\n\n${text}\n`).supersedes.map((reference) =>
      resolveReference(
        reference,
        'docs/adr/0007-use-queues.md',
        /OPS/.test(text) ? withSeries : paths,
      ),
    );
    expect(found).toEqual(names.map((name) => name && `docs/adr/${name}.md`));
  });

  it.each([
    'Replaces 5 cron jobs',
    'Replaces Vue 5',
    'Supersedes ADR-4 for the harbour office',
    'Supersedes ADR-4, except for its retry rule',
    'Supersedes ADR-4 (only the retry rule)',
    'Supersedes [ADR-4](0004-a.md#retries)',
    'Replaces PR #5',
    'Builds on ADR-4, which supersedes ADR-5',
  ])('is not guessed from %j', (sentence) => {
    expect(adr(`# Queues\n\n## Status\n\nAccepted\n\n${sentence}\n`)).toMatchObject({
      supersedes: [],
      warnings: [expect.stringContaining('not clear which')],
    });
  });

  it('warns where a list goes on in a form that it cannot follow', () => {
    expect(adr('# Queues\n\nSupersedes ADR-4: Paper, ADR-5: Cards\n')).toMatchObject({
      supersedes: ['ADR-4'],
      warnings: [expect.stringContaining('ADR-5')],
    });
  });

  it.each(['/keps/a/42-berths', 'KEP-42', '42-berths'])('finds a KEP by %s', (reference) => {
    expect(resolveReference(reference, 'keps/b/50-new/README.md', paths)).toBe(
      'keps/a/42-berths/README.md',
    );
  });

  const successor = { path: 'docs/adr/0009-phones (new).md', title: 'Phones | [apps]' };
  const link = '(0009-phones%20%28new%29.md)';
  it.each([
    ['# A\n\n## Status\n\nAccepted\n', `\nSuperseded by [Phones \\| \\[apps\\]]${link}\n`],
    ['# A\r\n\r\n- Status: Accepted on 2030-01-20\r\n', `]${link}; Accepted on 2030-01-20\r\n`],
    ['# A\n\nStatus: [Accepted](minutes.md)\n', `]${link}; [Accepted](minutes.md)\n`],
    ['# A\n\nStatus: `Accepted`\n', `]${link}; \`Accepted\`\n`],
    ['# A\n\nStatus: Accepted; ✅\n', `]${link}; Accepted; ✅\n`],
    [
      "---\nstatus: 'accepted' # ours\n---\n# A\n",
      `'superseded by [0009-phones-new]${link}' # ours`,
    ],
  ])('marks %j, in a way that can be told from an edit', (text, mark) => {
    const marked = markSuperseded(text, successor, as('adr'))!.text;
    expect(marked).toContain(mark);
    expect(adr(marked)).toMatchObject({
      state: 'superseded',
      superseded_by: [link.slice(1, -1)],
      warnings: [],
    });
    const hashOf = (each: string) => fingerprint(each, 2, as('adr')).hash;
    expect(beforeSuperseding(marked, as('adr')).map((before) => hashOf(before.text))).toEqual([
      hashOf(text),
    ]);
  });

  it('marks in a kind’s own word', () => {
    const [{ convention }] = kindsIn(
      'kinds: { besluit: { paths: a/*.md, statuses: { approved: Besloten, superseded: Vervangen } } }',
    );
    const setting = { ...as('adr'), convention };
    const { text } = markSuperseded('# A\n\nStatus: Besloten\n', successor, setting)!;
    expect(text).toContain('Status: Vervangen by [');
    expect(readDocument(text, setting).superseded_by).toEqual([link.slice(1, -1)]);
  });

  it('leaves a Status that the mark would break', () => {
    expect(markSuperseded('---\nstatus: [accepted]\n---\n# A\n', successor, as('adr'))).toBe(
      undefined,
    );
  });

  it.each([
    '',
    'stage: beta\n...\n',
    'superseded-by:\n',
    'superseded-by: # none\n- n/a\nstage: beta\n',
  ])('marks a KEP whose file ends in %j', (end) => {
    const setting = as('kep', 'keps/a/42-berths/README.md', `status: implemented\n${end}`);
    const { details } = markSuperseded(
      '# B',
      { path: 'keps/b/50-new/README.md', title: 'N' },
      setting,
    )!;
    expect(readDocument('# B', { ...setting, details })).toMatchObject({
      status: 'replaced',
      superseded_by: ['/keps/b/50-new'],
      warnings: [],
    });
    const hashes = beforeSuperseding('# B', { ...setting, details }).map(
      (before) => fingerprint('# B', 2, { ...setting, ...before }).hash,
    );
    expect(hashes).toContain(fingerprint('# B', 2, setting).hash);
  });
});
