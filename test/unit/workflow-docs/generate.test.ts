import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { workflowDocsActivities } from '../../../activities/workflow-docs/activities.js';
import { checkWorkflowDocs } from '../../../adapters/store/workflow-docs/check.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { sha256 } from '../../../domain/hash.js';
import { encodeText, withLineEnds } from '../../../domain/text.js';
import { readHeader } from '../../../domain/workflow-docs/header.js';
import type { WorkflowDocsRequest } from '../../../domain/workflow-docs/schemas.js';
import { generate } from '../../../workflows/workflow-docs/generate.js';
import { KITES, NORMALIZED, OUT, PRD, STYLES } from '../../fixtures/workflow-docs/project.js';
import { tempFolder, type Files } from '../../support/folder.js';

const DOCUMENT = `${OUT}/workflow.md`;
const WITHOUT_STATES = KITES[PRD].replace(/## 3\. Booking States[^]*?(?=## 4)/, '');

function project(files: Files = KITES) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  const steps = workflowDocsActivities({
    store,
    models: { get: () => undefined },
    timeZone: 'UTC',
  });
  return {
    ...folder,
    steps,
    run: (request: WorkflowDocsRequest = {}) => generate(steps, request, () => {}),
    check: (request = {}) => checkWorkflowDocs(store, request),
    append: (path: string, text: string) => folder.write(path, folder.read(path) + text),
  };
}

function without(prefix: string) {
  return Object.fromEntries(Object.entries(KITES).filter(([path]) => !path.startsWith(prefix)));
}

function refusal(code: string, detail: RegExp) {
  return { problem: { code, detail: expect.stringMatching(detail) } };
}

describe('a run', () => {
  test('leaves the inputs byte-identical, and writes only in product-docs/workflows/', async () => {
    const folder = project({
      ...KITES,
      '.prodo/hooks.yml': 'hooks: { after_workflow: [{ command: touch ran }] }',
    });
    const before = folder.contents();
    const result = await folder.run();
    const after = folder.contents();
    expect(after).toMatchObject(before);
    expect(Object.keys(after).filter((path) => !(path in before))).toEqual(result.paths.toSorted());
    expect(result.paths.every((path) => path.startsWith(`${OUT}/`))).toBe(true);
    expect(result).toMatchObject({
      status: 'generated',
      method: 'rules',
      workflow_count: 4,
      warnings: [],
    });
  });

  test("has the date, the PRD's hash, the template version and the method in its header", async () => {
    const folder = project();
    await folder.run();
    expect(readHeader(folder.read(DOCUMENT))).toMatchObject({
      generated: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      prd_sha256: sha256(readFileSync(folder.path(PRD))),
      template_version: 'built-in-2',
      method: 'rules',
    });
  });

  test('takes the last PRD by the stamp in its name', async () => {
    const older = ['z-20290101-000000.md', 'notes.md', 'old/prd-20400101-000000.md'];
    const folder = project({
      ...KITES,
      ...Object.fromEntries(older.map((name) => [`product-docs/prd/${name}`, STYLES.thin])),
    });
    expect((await folder.run()).prd).toBe(PRD);
  });

  test('prefers a template in overrides/', async () => {
    const folder = project({
      ...KITES,
      '.prodo/templates/workflow.md': '## Plain',
      '.prodo/templates/overrides/workflow.md': '## Ours\n\nBy {{author}}',
    });
    await folder.run();
    expect(folder.read(DOCUMENT)).toContain('## Ours\n\nBy Windward Kites product team');
    expect(folder.read(DOCUMENT)).toMatch(/template_version: project-[0-9a-f]{12}/);
    expect(folder.read(DOCUMENT)).not.toContain('## Plain');
  });

  test('gives the same diagrams for inputs in UTF-16 with CRLF', async () => {
    const format = { encoding: 'utf-16le', bom: true, eol: '\r\n' } as const;
    const saved = Object.entries(KITES).map(([path, text]) => [
      path,
      encodeText(withLineEnds(text, '\r\n'), format),
    ]);
    const [plain, windows] = [project(), project(Object.fromEntries(saved))];
    await Promise.all([plain.run(), windows.run()]);
    expect(windows.read(`${OUT}/workflow.mmd`)).toBe(plain.read(`${OUT}/workflow.mmd`));
  });

  test.each([
    [
      'a normalized brief that lags',
      { 'brief.md': KITES['brief.md'].replace('- Return a kite', '$&\n- Book surf lessons') },
      /no longer matches brief.md: "Book surf lessons"/,
    ],
    [
      'a language that rules cannot write',
      { '.prodo/settings.json': '{"lang":"tr"}' },
      /language is set to "tr"/,
    ],
  ])('warns of %s', async (_, files, warning) => {
    expect((await project({ ...KITES, ...files }).run()).warnings).toEqual([
      expect.stringMatching(warning),
    ]);
  });

  test('writes nothing if an input changes under it', async () => {
    const folder = project();
    const plan = await folder.steps.planWorkflowDocs({});
    folder.append('brief.md', 'More.');
    await expect(folder.steps.publishWorkflowDocs(plan)).rejects.toMatchObject(
      refusal('inputs_changed', /^brief.md changed/),
    );
    expect(existsSync(folder.path(OUT))).toBe(false);
  });
});

describe('an error names the file and the step to take', () => {
  test.each<[string, Files, string, RegExp]>([
    ['no .prodo/', without('.prodo'), 'prodo_missing', /^\.prodo\/ is missing.*prodo init/],
    ['no brief', without('brief.md'), 'brief_missing', /^brief\.md is missing\. Write/],
    [
      'an empty brief',
      { ...KITES, 'brief.md': '\n' },
      'empty_input',
      /^brief\.md is empty\. Write/,
    ],
    [
      'no normalized brief',
      without(NORMALIZED),
      'normalized_brief_missing',
      /normalized-brief\.json is missing\. Run the normalize step/,
    ],
    ['no PRD', without(PRD), 'prd_missing', /^product-docs\/prd\/ holds no PRD\. Run the PRD step/],
    [
      'invalid JSON',
      { ...KITES, [NORMALIZED]: '{"a":' },
      'invalid_json',
      /normalized-brief\.json is not valid JSON.*Run the normalize step/,
    ],
    [
      'JSON of another shape',
      { ...KITES, [NORMALIZED]: '{"goals":3}' },
      'invalid_input',
      /normalized-brief\.json .*goals.*Run the normalize step/,
    ],
    [
      'invalid settings',
      { ...KITES, '.prodo/settings.json': '{lang}' },
      'invalid_json',
      /settings\.json is not valid JSON.*Correct/,
    ],
    [
      'a merge conflict',
      { ...KITES, [PRD]: '<<<<<<< a\n=======\n>>>>>>> b\n' },
      'invalid_prd',
      /090000\.md holds merge conflict markers\. Resolve/,
    ],
    [
      'a style that Mermaid refuses',
      { ...KITES, '.prodo/templates/workflow.mmd': 'classDef step fill:[' },
      'invalid_diagram',
      /Correct the classDef lines of \.prodo\/templates\/workflow\.mmd/,
    ],
    [
      'a file in place of the folder',
      { ...KITES, [OUT]: 'x' },
      'write_refused',
      /^Cannot write in product-docs\/workflows\/.*Check/,
    ],
  ])('%s', async (_, files, code, detail) => {
    const folder = project(files);
    const before = folder.contents();
    await expect(folder.run()).rejects.toMatchObject(refusal(code, detail));
    expect(folder.contents()).toEqual(before);
  });

  test.each<[WorkflowDocsRequest, string, RegExp]>([
    [{ prd: 'docs/none.md' }, 'prd_missing', /docs\/none\.md does not exist/],
    [{ prd: '.env' }, 'invalid_prd', /not a Markdown or text file/],
    [{ prd: '../prd.md' }, 'path_outside_workspace', /outside/],
    [{ project_root: '..' }, 'path_outside_workspace', /outside/],
    [{ method: 'model' }, 'no_model', /Set default_model/],
  ])('%j', async (request, code, detail) => {
    await expect(project().run(request)).rejects.toMatchObject(refusal(code, detail));
  });
});

describe('a second run', () => {
  test("removes diagrams that no longer apply, and leaves the user's files", async () => {
    const folder = project({
      ...KITES,
      [`${OUT}/mine.mmd`]: 'pie',
      [`${OUT}/state-mine.mmd`]: 'pie',
    });
    await folder.run();
    folder.write(PRD, WITHOUT_STATES.replace('Flow 4: Return a kite', 'Flow 4: Book'));
    const { paths, removed } = await folder.run();
    expect(removed).toEqual([`${OUT}/sequence-return-a-kite.mmd`, `${OUT}/state-booking.mmd`]);
    const left = readdirSync(folder.path(OUT)).map((name) => `${OUT}/${name}`);
    expect(left.toSorted()).toEqual(
      [...paths, `${OUT}/mine.mmd`, `${OUT}/state-mine.mmd`].toSorted(),
    );
  });

  test.each(['workflow.md', 'workflow.mmd', 'state-booking.mmd'])(
    'keeps a hand edit of %s, or a copy of it if forced',
    async (name) => {
      const folder = project();
      await folder.run();
      const edited = folder.read(`${OUT}/${name}`).replace(/Held|visitor/, 'MINE');
      folder.write(`${OUT}/${name}`, edited);
      folder.write(PRD, WITHOUT_STATES);
      const before = folder.contents();
      await expect(folder.run()).rejects.toMatchObject(
        refusal('output_edited', new RegExp(`${name}.*force`)),
      );
      expect(folder.contents()).toEqual(before);
      const { paths, copies = [] } = await folder.run({ force: true });
      expect(paths.map(folder.read).join()).not.toContain('MINE');
      expect(copies).toEqual([expect.stringContaining(`${OUT}/edited/`)]);
      expect(folder.read(copies[0])).toBe(edited);
      expect((await folder.run()).copies).toEqual([]);
    },
  );

  test.each(['workflow.md', 'state-booking.mmd'])(
    'keeps a %s that Plenum never wrote',
    async (name) => {
      const folder = project({ ...KITES, [`${OUT}/${name}`]: 'Mine' });
      await expect(folder.run()).rejects.toMatchObject(refusal('output_edited', new RegExp(name)));
      expect(readdirSync(folder.path(OUT))).toEqual([name]);
    },
  );

  test.each([false, true])('leaves copies of its diagrams alone (force: %s)', async (force) => {
    const folder = project();
    const { paths } = await folder.run();
    const copies = {
      [`${OUT}/state-booking-mine.mmd`]: `${folder.read(`${OUT}/state-booking.mmd`)}%% mine\n`,
      [`${OUT}/workflow-2025.mmd`]: folder.read(`${OUT}/workflow.mmd`),
    };
    for (const [path, text] of Object.entries(copies)) folder.write(path, text);
    expect((await folder.run({ force })).removed).toEqual([]);
    expect(Object.keys(copies).map((path) => folder.read(path))).toEqual(Object.values(copies));
    const check = await folder.check();
    expect([check.paths.toSorted(), check.warnings]).toEqual([paths.toSorted(), []]);
  });

  test('does not overwrite a copy whose name it comes to need', async () => {
    const folder = project();
    await folder.run();
    folder.write(`${OUT}/sequence-book.mmd`, folder.read(`${OUT}/sequence-return-a-kite.mmd`));
    folder.write(PRD, KITES[PRD].replace('Flow 4: Return a kite', 'Flow 4: Book'));
    await expect(folder.run()).rejects.toMatchObject(refusal('output_edited', /sequence-book/));
  });

  test('removes a diagram of its own that no document lists', async () => {
    const folder = project();
    await folder.run();
    rmSync(folder.path(DOCUMENT));
    folder.write(PRD, WITHOUT_STATES);
    expect((await folder.run()).removed).toEqual([`${OUT}/state-booking.mmd`]);
  });

  test('tells the diagrams of release 0.1.0 from copies of them', async () => {
    const released = new URL(`../../fixtures/releases/0.1.0/workspace/${OUT}/`, import.meta.url);
    const folder = project({ ...KITES, [PRD]: WITHOUT_STATES });
    for (const name of readdirSync(released))
      folder.write(`${OUT}/${name}`, readFileSync(new URL(name, released), 'utf8'));
    folder.write(`${OUT}/workflow-2025.mmd`, folder.read(`${OUT}/workflow.mmd`));
    expect((await folder.run()).removed).toEqual(
      ['sequence-reserve-a-kite', 'state-booking', 'timeline'].map((name) => `${OUT}/${name}.mmd`),
    );
  });

  test('takes trailing spaces for no edit', async () => {
    const folder = project();
    const { paths } = await folder.run();
    for (const path of paths) folder.write(path, folder.read(path).replaceAll('\n', ' \n'));
    expect((await folder.check()).paths).toHaveLength(paths.length);
    expect((await folder.run()).paths).toEqual(paths);
  });

  test.each(['workflow.mmd', 'workflow.md'])('takes its own %s as a template', async (name) => {
    const folder = project();
    await folder.run();
    const copy = folder.read(`${OUT}/${name}`).replace('## Coverage', '## Pictures');
    folder.write(`.prodo/templates/${name}`, copy);
    await folder.run();
    expect(folder.read(`${OUT}/${name}`).match(/Checksum/g)).toHaveLength(1);
    expect(await folder.check()).toMatchObject({ status: 'up_to_date', warnings: [] });
  });

  test("goes by the last checksum of a file that also holds its template's", async () => {
    const folder = project();
    await folder.run();
    const text = 'flowchart TD\n%% Generated by Plenum. Checksum: 0123456789abcdef.';
    const checksum = sha256(text).slice(0, 16);
    folder.write(
      `${OUT}/workflow.mmd`,
      `${text}\n\n%% Generated by Plenum. Checksum: ${checksum}.\n`,
    );
    expect((await folder.check()).warnings).toEqual([]);
  });

  test('takes a checkout with CRLF for neither an edit nor a change', async () => {
    const folder = project();
    const { paths } = await folder.run();
    for (const path of [...paths, PRD]) folder.write(path, withLineEnds(folder.read(path), '\r\n'));
    expect(await folder.check()).toMatchObject({ status: 'up_to_date', warnings: [] });
    expect((await folder.run()).status).toBe('generated');
  });

  test('completes a run that was cut off between two files', async () => {
    const folder = project();
    await folder.run();
    const earlier = folder.read(DOCUMENT);
    folder.write(PRD, KITES[PRD].replace('a time slot', 'an hour'));
    await folder.run();
    folder.write(DOCUMENT, earlier);
    expect((await folder.check()).status).toBe('stale');
    await folder.run();
    expect(folder.read(DOCUMENT)).toContain('chooses an hour');
  });

  test('never writes through a link, even when forced', async () => {
    const folder = project({ ...KITES, 'README.md': 'Mine', [`${OUT}/keep.txt`]: '' });
    symlinkSync(folder.path('README.md'), folder.path(DOCUMENT));
    await expect(folder.run({ force: true })).rejects.toThrow(/workflow\.md/);
    expect(folder.read('README.md')).toBe('Mine');
  });
});

describe('what people added to the document', () => {
  const NOTE = 'Ask Mara about this.  \nShe knows.';
  const SECTION = '## Test data\n\n```mermaid\npie\n```';

  async function annotated() {
    const folder = project();
    await folder.run();
    const text = folder
      .read(DOCUMENT)
      .replace('- The hut is open today\n', '$&- The tablet is charged\n')
      .replace('### [F2]', `${NOTE}\n\n$&`)
      .replace('## State Machines', `${SECTION}\n\n$&`);
    folder.write(DOCUMENT, `${text}\nLast words.\n`);
    return folder;
  }

  test.each(['\n', '\r\n'] as const)(
    'stays in its place, run after run (line ends %j)',
    async (eol) => {
      const folder = await annotated();
      folder.write(DOCUMENT, withLineEnds(folder.read(DOCUMENT), eol));
      folder.write(PRD, `\n\n${KITES[PRD].replace('a time slot', 'an hour')}`);
      expect(await folder.run()).toMatchObject({ copies: [], warnings: [] });
      const text = folder.read(DOCUMENT);
      expect(text).toContain('chooses an hour (line 61)');
      expect(text).toContain('- The hut is open today\n- The tablet is charged\n');
      expect(text).toContain(`\n\n${NOTE}\n\n### [F2]`);
      expect(text).toContain(`\n\n${SECTION}\n\n## State Machines`);
      expect(text).toMatch(/\n\nLast words\.\n\n<!-- Plenum's lines/);
      await folder.run();
      expect(folder.read(DOCUMENT)).toBe(text);
      expect(await folder.check()).toMatchObject({ status: 'up_to_date', warnings: [] });
    },
  );

  test('moves to the end if its section is gone', async () => {
    const folder = await annotated();
    folder.write(PRD, KITES[PRD].replace('Flow 1: Reserve a kite', 'Flow 1: Book'));
    expect((await folder.run()).warnings).toEqual([
      expect.stringContaining('Reserve a kite" is gone'),
    ]);
    await folder.run();
    expect(folder.read(DOCUMENT).split('## Added by hand')[1]).toContain(NOTE);
  });

  describe('under one of two steps that differ only in a figure', () => {
    const prd = (last: string) => `## Flow\n\n1. Wait 5 minutes\n2. Ring\n3. ${last}\n`;
    const CHART = '\n\n```mermaid\npie\n```';

    async function regenerated(changed: string) {
      const folder = project({ 'prd.md': prd('Wait 30 minutes') });
      await folder.run({ prd: 'prd.md' });
      const text = folder.read(DOCUMENT).replace('30 minutes (line 5)', `$&\n   - Why?${CHART}`);
      folder.write(DOCUMENT, text);
      folder.write('prd.md', changed);
      return { ...(await folder.run({ prd: 'prd.md' })), text: folder.read(DOCUMENT) };
    }

    test("stays there, also a diagram of one's own", async () => {
      const { text, warnings } = await regenerated(`\n${prd('Wait 30 minutes')}`);
      expect(text).toContain(`3. Wait 30 minutes (line 6)\n   - Why?${CHART}\n\n\`\`\`mermaid`);
      expect(warnings).toEqual([]);
    });

    test('moves with a warning once that step is reworded', async () => {
      const { text, warnings } = await regenerated(prd('Give up'));
      expect(text).toContain('- Why?');
      expect(warnings).toEqual([expect.stringContaining('A line in "Flow" has changed')]);
    });
  });

  test('is kept beside an edit that is forced away', async () => {
    const folder = await annotated();
    folder.write(DOCUMENT, folder.read(DOCUMENT).replace('enters a card (', 'enters a coupon ('));
    await folder.run({ force: true });
    expect(folder.read(DOCUMENT)).toContain(NOTE);
    expect(folder.read(DOCUMENT)).not.toContain('coupon');
  });

  test.each([
    ['a diagram', 'flowchart TD\n', '$&    Mine --> Start\n'],
    ['the front matter', 'lang: en\n', '$&owner: mara\n'],
  ])('is an edit if it is inside %s', async (_, line, changed) => {
    const folder = await annotated();
    folder.write(DOCUMENT, folder.read(DOCUMENT).replace(line, changed));
    await expect(folder.run()).rejects.toMatchObject(refusal('output_edited', /workflow\.md/));
  });
});

describe('in a project that Prodo validates', () => {
  const SCHEMA = { '.prodo/schemas/workflow.yaml': 'type: object' };

  test('no file lies where Prodo looks for its own', async () => {
    const folder = project({ ...KITES, ...SCHEMA });
    expect((await folder.run()).warnings).toEqual([]);
    expect(readdirSync(folder.path(OUT))).toEqual(['project']);
    expect((await folder.check()).status).toBe('up_to_date');
  });

  test('docs that lie there already stay, and the run says where to move them', async () => {
    const folder = project();
    const { paths } = await folder.run();
    for (const [path, text] of Object.entries(SCHEMA)) folder.write(path, text);
    expect(await folder.run()).toMatchObject({
      paths,
      warnings: [expect.stringContaining(`to ${OUT}/project/`)],
    });
  });
});

test("the PRD's own Mermaid is shown as text if it does not parse", async () => {
  const folder = project({ 'a.md': '## Flow\n\n```mermaid\ngraph TD\n  a --> (\n```' });
  expect((await folder.run({ prd: 'a.md' })).warnings).toEqual([
    expect.stringContaining('line 4 of a.md'),
  ]);
  expect(folder.read(DOCUMENT)).toContain('```text\ngraph TD');
});

describe('two PRDs in one workspace', () => {
  const files = {
    'a/prd.md': STYLES.stories,
    'b/prd.md': STYLES.scenarios,
    'c/prd.md': STYLES.requirements,
  };

  test('each keep their own docs, also when generated at once', async () => {
    const folder = project(files);
    const results = await Promise.all(Object.keys(files).map((prd) => folder.run({ prd })));
    expect(results.map(({ paths }) => readHeader(folder.read(paths[0]))?.prd)).toEqual(
      Object.keys(files),
    );
    const written = Object.keys(folder.contents()).filter((path) => path.startsWith(OUT));
    expect(written).toEqual(results.flatMap(({ paths }) => paths).toSorted());
    for (const { prd, paths } of results)
      expect((await folder.run({ prd, force: true })).paths).toEqual(paths);
  });

  test('the second is told where its docs went', async () => {
    const folder = project(KITES);
    await folder.run();
    folder.write('docs/Tool library.md', STYLES.scenarios);
    const { paths, warnings } = await folder.run({ prd: 'docs/Tool library.md' });
    expect(paths[0]).toBe(`${OUT}/tool-library/workflow.md`);
    expect(warnings).toEqual([expect.stringContaining(`holds the docs of ${PRD}`)]);
  });

  test("a new version of the project's PRD replaces the old one's docs", async () => {
    const folder = project();
    await folder.run();
    const prd = 'product-docs/prd/prd-20300201-090000.md';
    folder.write(prd, KITES[PRD]);
    expect((await folder.run({ prd })).paths[0]).toBe(DOCUMENT);
    expect(folder.read(DOCUMENT)).toContain('Beach visitors');
  });
});

describe('the check', () => {
  test.each<[string, (folder: ReturnType<typeof project>) => void, RegExp]>([
    ['the PRD changed', (folder) => folder.append(PRD, 'More.'), /090000\.md has changed/],
    [
      'a newer PRD came',
      (folder) => folder.write('product-docs/prd/prd-20310101-000000.md', '# New'),
      /not of .*20310101/,
    ],
    [
      'a template came',
      (folder) => folder.write('.prodo/templates/workflow.md', '## A'),
      /templates\/workflow\.md has changed/,
    ],
    [
      'a diagram went',
      (folder) => rmSync(folder.path(`${OUT}/state-booking.mmd`)),
      /state-booking\.mmd is missing/,
    ],
    [
      'the docs went',
      (folder) => rmSync(folder.path(OUT), { recursive: true }),
      /has not been generated/,
    ],
  ])('fails once %s', async (_, change, reason) => {
    const folder = project();
    await folder.run();
    expect((await folder.check()).status).toBe('up_to_date');
    change(folder);
    const before = folder.contents();
    expect(await folder.check()).toMatchObject({
      status: 'stale',
      reasons: [expect.stringMatching(reason)],
    });
    expect(folder.contents()).toEqual(before);
  });
});
