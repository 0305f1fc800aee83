import { expect, test } from 'vitest';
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
  expect(result.notes).toEqual([expect.stringContaining('truncated at depth 1')]);
});

test.each([
  [ENTRY, { files: ['app/src/main.ts', 'lib/**/*.ts'] }, 'lib/**/*.ts is in the files list, but'],
  [ENTRY, { files: ['app/src/main.ts', 'lib'] }, 'lib is in the files list, but'],
  [ENTRY, { files: ['prices'] }, 'is not in the files list'],
  ['app/absent.ts:main', {}, 'app/absent.ts is the entry file, but app/absent.ts does not exist'],
  ['app.js:GET /bells', {}, 'not found in app.js. Try routes.js:GET /bells'],
])('refuses %s with %j', async (entry, request, message) => {
  const routes = {
    'app.js': "require('./routes');",
    'routes.js': "require('express')().get('/bells', () => {});",
  };
  await expect(drawFrom(entry, { ...PROJECT, ...routes }, request)).rejects.toThrow(message);
});
