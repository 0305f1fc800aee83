import { symlinkSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { drawFlow } from '../../../activities/flow/draw-flow.js';
import { listEntries } from '../../../activities/flow/list-entries.js';
import { createFolderStore } from '../../../adapters/store/folder-store.js';
import { checkFlowRequest, coveredBy, flowRequestSchema } from '../../../domain/flow/request.js';
import type { DrawnFlow } from '../../../domain/flow/result.js';
import { tempFolder, type Files } from '../../support/folder.js';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const PROJECT = {
  'tsconfig.base.json':
    '\uFEFF{ // shared\r\n"compilerOptions": { "paths": { "@/*": ["./app/src/*"], } } }',
  'app/package.json': '{ "name": "app" }',
  'app/tsconfig.json': '{ "extends": "../tsconfig.base" }',
  'app/src/main.ts': `import { save } from '@/store/[id]';
import { price } from '@shop/prices';
import { fake } from './fake.test';
import { gone } from './gone';
import { old } from './old';
import { pad } from 'left-pad';
export function main() { save(); price(); fake(); gone(); old(); pad(); }`,
  'app/src/store/[id].ts': 'export function save() {}',
  'app/src/fake.test.ts': 'export function fake() {}',
  'app/src/old.ts': Buffer.from('export function old() {} // café', 'latin1'),
  'app/node_modules/left-pad/index.js': 'exports.pad = () => {};',
  'prices/package.json': '{ "name": "@shop/prices", "main": "dist/all.js" }',
  'prices/src/all.ts': 'export function price() {}',
};

const ENTRY = 'app/src/main.ts:main';

test('follows the imports by the nearest settings, and names each one that it does not follow', async () => {
  const result = await drawFrom(ENTRY, PROJECT);
  expect(arrowsOf(result)).toEqual([
    'app/src/main.ts -> app/src/store/[id].ts: save()',
    'app/src/main.ts -> prices/src/all.ts: price()',
  ]);
  expect(result.unresolved.map(({ label }) => label)).toEqual(['fake()', 'gone()', 'old()']);
  expect(result.not_followed!.map(({ module, reason }) => `${module} ${reason}`)).toEqual([
    './fake.test test',
    './gone not_found',
    './old not_read',
    'left-pad package',
  ]);
  expect(result.notes).toEqual([
    expect.stringContaining('app/src/old.ts is not valid UTF-8'),
    ...['fake.test', 'old', 'gone'].map((name) =>
      expect.stringContaining(`./${name} in app/src/main.ts`),
    ),
  ]);
});

test('takes folders and globs, and draws only among them', async () => {
  const result = await drawFrom(ENTRY, PROJECT, {
    files: ['app/**/{main,fake*}.ts', 'app/src/store/'],
  });
  expect(arrowsOf(result)).toEqual(['app/src/main.ts -> app/src/store/[id].ts: save()']);
  expect(result.not_followed).toContainEqual({
    from: 'app/src/main.ts',
    module: '@shop/prices',
    reason: 'not_listed',
  });
});

test('does not claim that there are no cross-file calls when the list hides them', async () => {
  const result = await drawFrom(ENTRY, PROJECT, { files: ['app/src/main.ts'] });
  expect(storyOf(result)).toMatch(/^Note over Main: no cross-file calls were found, but some/);
  expect(result.status).toBe('ok');
});

test('lowers the depth of a flow that would be too long, and says so', async () => {
  const result = await drawFrom('a.js:main', {
    'a.js': "import { b } from './b';\nfunction main() { b(); }",
    'b.js': `import { c } from './c';\nexport function b() { ${'c();'.repeat(200)} }`,
    'c.js': 'export function c() {}',
  });
  expect(arrowsOf(result)).toEqual(['a.js -> b.js: b()']);
  expect(result.notes).toEqual([expect.stringContaining('lowered from 5 to 1')]);
});

test.each([
  [ENTRY, { files: ['app/src/main.ts', 'lib/**/*.ts'] }, 'lib/**/*.ts is in the files list, but'],
  [ENTRY, { files: ['prices/**'] }, 'is not in the files list'],
  [ENTRY, { files: [`${'*a'.repeat(10)}*b`] }, 'more than 5 wildcards'],
  [ENTRY, { files: ['{a,a}'.repeat(30)] }, 'or 64 alternatives'],
  ['app/src/mian.ts:main', {}, 'Did you mean app/src/main.ts?'],
  ['routes.js:GET /bell', {}, 'Try routes.js:GET /bells, routes.js:PUT /ropes'],
  [ENTRY, { files: ['prices'] }, 'is not in the files list'],
  ['app/absent.ts:main', {}, 'app/absent.ts is the entry file, but app/absent.ts does not exist'],
  ['app.js:GET /bells', {}, 'not found in app.js. Try routes.js:GET /bells'],
])('refuses %s with %j', async (entry, request, message) => {
  const routes = {
    'app.js': "require('./routes');",
    'routes.js': "require('express')().put('/ropes', () => {}).get('/bells', () => {});",
  };
  await expect(drawFrom(entry, { ...PROJECT, ...routes }, request)).rejects.toThrow(message);
});

function projectOf(files: Files) {
  const folder = tempFolder(files);
  onTestFinished(folder.remove);
  const store = createFolderStore({ workspace: folder.root, dataDir: folder.path('.plenum') });
  return { folder, context: { store, workspace: folder.root } };
}

const requestFor = (file: string, files?: string[]) =>
  flowRequestSchema.parse({ feat_id: 'F', entry_point: { file, symbol: 'main' }, files });

test('matches no glob against a name that the request makes up, and takes brackets as they are', () => {
  expect(() => checkFlowRequest(requestFor('a'.repeat(1000), ['*a*a*a*a*b']))).not.toThrow();
  expect(coveredBy('+(a+)+*b')('a'.repeat(60))).toBe(false);
  expect(coveredBy('app/(home)/[id]/*.ts')('app/(home)/[id]/page.ts')).toBe(true);
});

test('walks only the folders that a list of files needs, and passes over a name that is absent', async () => {
  const { context } = projectOf({
    'app/main.py': 'from shop.prices import price\ndef main(): price()',
    'shop/prices.py': 'def price(): pass',
    'data/deep/rows.csv': '',
  });
  const found: string[] = [];
  const { paths } = context.store;
  context.store.paths = async (...args) => {
    found.push(...(await paths!(...args)));
    return paths!(...args);
  };
  const result = (await drawFlow(
    requestFor('app/main.py', ['app/main.py', 'Makefile']),
    context,
  )) as DrawnFlow;
  expect(found).toEqual(['app/main.py', 'shop/prices.py']);
  expect(result.not_followed).toMatchObject([{ module: 'shop.prices', reason: 'not_listed' }]);
  expect(result.notes[0]).toContain('Makefile is in the files list, but no file was found');
});

test('follows an import through a link to a folder', async () => {
  const { folder, context } = projectOf({
    'app/main.js': "import { save } from './shared/store';\nfunction main() { save(); }",
    'common/store.js': 'export function save() {}',
  });
  symlinkSync(folder.path('common'), folder.path('app/shared'), 'junction');
  symlinkSync(folder.root, folder.path('common/loop'), 'junction');
  const result = (await drawFlow(requestFor('app/main.js'), context)) as DrawnFlow;
  expect(arrowsOf(result)).toEqual(['app/main.js -> app/shared/store.js: save()']);
});

test('lists the routes of all hand-written files, and says what it did not search', async () => {
  const route = "require('express')().get('/', () => {});";
  const written = ['ab-test.ts', 'src/build/a.ts', 'src/user-stories.ts', 'src/vendor/routes.ts'];
  const { context } = projectOf({
    ...Object.fromEntries(
      [...written, 'a.test.ts', 'dist/a.js', 'dist/b.js', 'tests/a.js'].map((name) => [
        name,
        route,
      ]),
    ),
    'static/index-4f2a.js': route.repeat(200),
    'api.py': 'from flask_restx import Resource',
  });
  const { entries, notes } = await listEntries({ project_root: '.', src_root: '.' }, context);
  expect(entries.map(({ file }) => file)).toEqual(written);
  expect(notes).toEqual([
    expect.stringContaining('declared with flask_restx are not listed'),
    expect.stringContaining(': a.test.ts, dist/, tests/, static/index-4f2a.js.'),
  ]);
});
