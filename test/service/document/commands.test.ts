import { cpSync, readFileSync } from 'node:fs';
import { afterEach, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { runCli } from '../../support/cli.js';
import { type Files, type Folder, tempFolder } from '../../support/folder.js';

const NYGARD = '# 7. Queues\n\n## Status\n\nApproved\n\n## Context\n\nA.\n\n## Decision\n\nB.\n';
const TODAY = expect.stringMatching(/^\d{4}-\d\d-\d\d$/);

let folder: Folder | undefined;
afterEach(() => folder?.remove());

function repository(files: Files) {
  const { root } = (folder = tempFolder(files));
  const run = (...args: string[]) => runCli(args, { cwd: root });
  const json = async (...args: string[]) =>
    JSON.parse(String((await run('--json', ...args)).stdout));
  return { ...folder, run, json };
}

describe('plenum inspect', () => {
  it.each(['proposals', 'document'])('gives the values of the fixtures in %s', async (name) => {
    const expected = JSON.parse(readFileSync(`test/fixtures/${name}/expected.json`, 'utf8'));
    const { root, json } = repository({});
    cpSync(`test/fixtures/${name}`, root, { recursive: true });
    const found = await json('inspect', ...Object.keys(expected));
    expect(found.map(({ path }) => path)).toEqual(Object.keys(expected));
    for (const document of found) {
      const { summary_has = [], warnings_have = [], ...fields } = expected[document.path];
      expect(document).toMatchObject(fields);
      for (const words of summary_has) expect(document.summary).toContain(words);
      for (const words of warnings_have) expect(document.warnings.join()).toContain(words);
    }
  });

  it('goes on past a file that it cannot read, and says what it cannot find', async () => {
    const { run } = repository({
      'adr/1-a.md': Uint8Array.of(0xe9),
      'adr/2-b.md': '# B\n\nSupersedes [C](3-c.md)\n',
    });
    const { stdout, exitCode } = await run('--json', 'inspect', 'adr/1-a.md', 'adr/2-b.md');
    expect(exitCode).toBe(1);
    expect(JSON.parse(String(stdout))).toMatchObject([
      { error: expect.stringContaining('not valid UTF-8') },
      {
        kind: 'adr',
        stated: ['title', 'supersedes'],
        warnings: [expect.stringContaining('3-c.md')],
      },
    ]);
  });
});

it('plenum init finds kinds by place and by content, and the word for an approval', async () => {
  const { json, read } = repository({
    'doc/adr/0001-a.md': NYGARD,
    'doc/adr/README.md': '# Index',
    'architecture/log/0007-queues.md': NYGARD,
    'proposals/0001-a/README.md': '# A\n\n## Summary\n\n## Motivation\n',
    'guide/01-install.md': '# Install\n\n## Summary\n',
    'test/fixtures/adr/0001-a.md': NYGARD,
  });
  expect((await json('init')).kinds).toMatchObject([
    { name: 'adr', documents: 2, states: { approved: 2 } },
    { name: 'rfc', documents: 1 },
  ]);
  expect(parse(read('plenum.yaml')).kinds).toEqual({
    adr: {
      paths: ['doc/adr/**/*.md', 'architecture/log/*.md'],
      statuses: { approved: 'Approved' },
    },
    rfc: { paths: ['proposals/*/README.md'] },
  });
});

describe('plenum draft', () => {
  const title = 'Gulls: "loud" & [proud]';

  it.each([
    ['adr', {}, 'docs/adr/0001-gulls-loud-proud.md'],
    ['rfc', {}, 'docs/rfcs/0001-gulls-loud-proud.md'],
    ['kep', {}, 'keps/0001-gulls-loud-proud/README.md'],
    ['prd', {}, 'docs/prd/gulls-loud-proud.md'],
    ['prd', { 'docs/prd/2-factor-login.md': '# A' }, 'docs/prd/gulls-loud-proud.md'],
    [
      'adr',
      { 'docs/adr/0004-a.md': '# A', 'docs/adr/2024-review-notes.md': '# B' },
      'docs/adr/0005-gulls-loud-proud.md',
    ],
    [
      'adr',
      {
        'docs/adr/template.md':
          '# Title\n\n- Status: Proposed\n- Superseded by: [ADR-5](0005-a.md)\n\nSupersedes [ADR-1](0001-a.md)\n',
      },
      'docs/adr/0001-gulls-loud-proud.md',
    ],
    ['epic', { 'docs/epics/epic-4.md': '# Epic 4: A' }, 'docs/epics/epic-5.md'],
    ['adr', { 'decisions/ADR-009_a.md': '# ADR-009: A' }, 'decisions/ADR-010_gulls-loud-proud.md'],
    [
      'rfc',
      {
        'text/0031-a.md': '# A',
        '0000-template.md': '- Feature Name: (fill me in)\n\n## Summary\n',
      },
      'text/0032-gulls-loud-proud.md',
    ],
  ])('starts an open %s in %j', async (kind, files, path) => {
    const { json } = repository(files);
    expect(await json('draft', kind, title)).toMatchObject({ path });
    expect(await json('inspect', path)).toMatchObject({
      kind,
      title,
      state: 'open',
      supersedes: [],
      superseded_by: [],
      warnings: [],
    });
  });

  it.each([
    [
      'adr',
      'docs/adr/0004-old.md',
      {
        'docs/adr/template.md':
          '---\nstatus: "{proposed | accepted}"\ndate: {day}\n---\n# {title}\n\n## Ours\n',
      },
    ],
    [
      'kep',
      'keps/a/4-old/README.md',
      {
        'keps/NNNN-kep-template/README.md': '# KEP-NNNN: Title\n\n## Ours\n',
        'keps/NNNN-kep-template/kep.yaml':
          'title: T\nstatus: provisional|implemented\ncreation-date: yyyy-mm-dd\nreplaces:\n  - "/keps/example"\n',
      },
    ],
  ])("fills in the repository's own %s template", async (kind, old, template) => {
    const { json, read } = repository({ ...template, [old]: '# Old' });
    const { path } = await json('draft', kind, title, '--supersedes', '4');
    expect(read(path)).toContain('## Ours');
    expect(await json('inspect', path)).toMatchObject({
      title,
      state: 'open',
      date: TODAY,
      supersedes: [old],
      warnings: [],
    });
  });

  it("carries over a discussion's decisions and open questions, and links the two", async () => {
    const from = 'docs/discussions/kite-deposits.discussion.md';
    const { json, read } = repository({ [from]: readFileSync(`examples/workspace/${from}`) });
    const before = await json('parse', from);
    const { path } = await json('draft', 'adr', 'Deposits', '--from', from);
    for (const text of [
      before.decisions[0].decision,
      before.questions[0].question,
      '(../discussions/kite-',
    ])
      expect(read(path)).toContain(text);
    const after = await json('parse', from);
    expect(after.comments.at(-1).body).toContain('[Deposits](../adr/0001-deposits.md)');
    expect([after.votes, after.awaiting]).toEqual([before.votes, before.awaiting]);
  });

  it.each([
    [['memo', 'A'], 'not a kind of document'],
    [['prd', 'Kites'], 'exists already'],
    [['adr', 'A', '--supersedes', '9'], 'no single document'],
    [['adr', 'A', '--from', 'a.discussion.md'], 'does not exist'],
    [['adr', 'A', '--in', 'notes'], 'would not count'],
  ])('refuses %j, and writes nothing', async (args, cause) => {
    const { run, contents } = repository({ 'docs/prd/kites.md': '# Kites' });
    const before = contents();
    expect(await run('draft', ...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(contents()).toEqual(before);
  });
});
