import { readdirSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { CSV_FILES, CSV_MERMAID, CSV_PLANTUML, CSV_REQUEST } from '../../fixtures/flow/csv.js';
import { childOf, stillRunning } from '../../fixtures/flow/processes.js';
import { runCli } from '../../support/cli.js';
import { tempFolder } from '../../support/folder.js';

const folder = tempFolder({ ...CSV_FILES, 'request.json': `\uFEFF${JSON.stringify(CSV_REQUEST)}` });
afterAll(() => folder.remove());

const flow = (...args: string[]) => runCli(['flow', ...args], { cwd: folder.root });
const csv = (...args: string[]) => flow('--input', 'request.json', ...args);

test('prints the RST block for a request made of flags', async () => {
  const { exitCode, stdout } = await flow(
    '--src-root',
    'src',
    '--entry',
    'commands/csv.py:export',
    '--files',
    ...CSV_REQUEST.files,
  );
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/^\.\. mermaid::\n {3}:caption: export — flow[^]*write_rows\(\)$/);
});

test('--entries lists what --entry takes', async () => {
  folder.write('web/ring.js', 'exports.ring = () => {};');
  folder.write('web/app.js', "require('express')().post('/bells/:id', require('./ring').ring);");
  folder.write('web/app.test.js', "require('express')().get('/fake', () => {});");
  folder.write('web/pyproject.toml', '[project.scripts]\r\ntoll = "toll:run"\r\n');
  folder.write('web/toll.py', 'def run(): pass');
  const { stdout } = await flow('--src-root', 'web', '--entries');
  expect(stdout).toBe('app.js:POST /bells/:id\ntoll.py:run');
  const drawn = await flow(
    '--src-root',
    'web',
    '--entry',
    String(stdout).split('\n')[0],
    '--files',
    '{app,ring}.js',
  );
  expect(drawn.stdout).toMatch(/App->>Ring: ring\(\)$/);
});

test.each([
  ['flow.rst', '.. mermaid::\n'],
  ['flow.puml', CSV_PLANTUML],
  ['flow.svg', '>write_header()</text>'],
])('writes %s', async (name, content) => {
  expect((await csv('--out', `out/${name}`)).exitCode).toBe(0);
  expect(folder.read(`out/${name}`)).toContain(content);
});

test('gives each scenario a .mmd file of its own', async () => {
  await csv('--out', 'mmd/flow.mmd', '--scenarios', 'default,../up');
  expect(readdirSync(folder.path('mmd'))).toEqual(['flow.-up.mmd', 'flow.mmd']);
  expect(folder.read('mmd/flow.mmd')).toBe(`${CSV_MERMAID}\n`);
});

test('--check passes until the calls change, and never writes', async () => {
  await csv('--out', 'flow.md');
  expect(folder.read('flow.md')).toContain(`\`\`\`mermaid\n${CSV_MERMAID}\n\`\`\``);
  const saved = folder.read('flow.md').replaceAll('\n', '\r\n');
  folder.write('flow.md', saved);
  const source = CSV_FILES['src/csv/export.py'];
  folder.write('src/csv/export.py', `# Lines move.\n${source}`);
  expect((await csv('--out', 'flow.md', '--check')).exitCode).toBe(0);

  folder.write('src/csv/export.py', source.replace('writer.write_rows(needs)', 'pass'));
  const stale = await csv('--out', 'flow.md', '--check');
  folder.write('src/csv/export.py', source);
  expect(stale).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('flow.md is stale: it differs'),
  });
  expect(folder.read('flow.md')).toBe(saved);
});

test('keeps a hand-written page that it replaces, and says where', async () => {
  folder.write('page/README.md', '# My notes\n');
  const first = await csv('--out', 'page/README.md');
  expect(first).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/page\/README.md may hold .* kept as page\/README.md.bak\n/),
  });
  expect(folder.read('page/README.md')).toContain(CSV_MERMAID);
  expect(folder.read('page/README.md.bak')).toBe('# My notes\n');
});

test('warns about the file of a dropped scenario, and leaves it', async () => {
  folder.write('old/flow.gone.mmd', `${CSV_MERMAID}\n`);
  for (const check of [[], ['--check']]) {
    const run = await csv('--out', 'old/flow.mmd', '--scenarios', 'default,kept', ...check);
    expect(run.exitCode).toBe(0);
    expect(String(run.stderr).match(/^Warning: \S+/gm)).toEqual(['Warning: old/flow.gone.mmd']);
  }
  expect(folder.read('old/flow.gone.mmd')).toBe(`${CSV_MERMAID}\n`);
});

test('writes nothing when the review fails', async () => {
  const name = 'f'.repeat(200);
  folder.write(
    'big/a.js',
    `import { ${name} } from './b.js';\nfunction main() {${`${name}();`.repeat(300)}}`,
  );
  folder.write('big/b.js', `export function ${name}() {}`);
  const run = await flow(
    '--entry',
    'big/a.js:main',
    '--files',
    'big/a.js,big/b.js',
    '--out',
    'big/a.md',
    '--json',
  );
  expect(run.exitCode).toBe(1);
  expect(JSON.parse(String(run.stdout))).toMatchObject({
    status: 'review_failed',
    diagrams: [{ review: { axes: { parser_clean: { passed: false, severity: 'critical' } } } }],
  });
  expect(readdirSync(folder.path('big'))).toEqual(['a.js', 'b.js']);
});

test.each([
  [[], 2, '--input'],
  [['--entry', 'a.ts:POST', '/bells'], 2, '--entry "a.ts:POST /bells"'],
  [['--entry', 'a.ts:main', '--max-depth', '21'], 1, '--max-depth is 21'],
  [['--input', 'request.json', '--out', 'no.md', '--check'], 1, 'it does not exist'],
  [['--input', 'request.json', '--check'], 2, '--check needs --out'],
  [['--input', 'request.json', '--out', 'a.png'], 2, '.svg'],
  [['--input', 'request.json', '--out', 'a.svg', '--renderer', 'plantuml'], 2, 'plantuml -tsvg'],
  [['--input', 'src/csv/export.py'], 1, 'Cannot read the request'],
])('%j is refused', async (args, exitCode, message) => {
  expect(await flow(...args)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

test('a killed command leaves no process and no copy of the code', async () => {
  folder.write('tmp/.keep', '');
  const command = runCli(['flow', '--input', 'request.json'], {
    cwd: folder.root,
    env: { TMPDIR: folder.path('tmp') },
  });
  const analysis = await childOf(command.pid!, 'analysis-process');
  const pyright = await childOf(analysis, 'langserver');
  process.kill(pyright, 'SIGSTOP');
  command.kill('SIGKILL');
  await expect.poll(() => stillRunning([analysis, pyright])).toEqual([]);
  expect(readdirSync(folder.path('tmp'))).toEqual(['.keep']);
});
