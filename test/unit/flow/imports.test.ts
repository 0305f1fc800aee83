import { expect, test } from 'vitest';
import { outlineProject } from '../../fixtures/flow/project.js';

/** Where each import of the first file leads. */
async function destinationsIn(files: Record<string, string>, empty: string) {
  const { imports } = await outlineProject({
    ...files,
    ...Object.fromEntries(empty.split(' ').map((path) => [path, ''])),
  });
  const [first] = imports.values();
  return Object.fromEntries(
    [...first].map(([module, to]) => [module, 'path' in to ? to.path.slice(2) : to.kind]),
  );
}

test('Python imports start from the folders that are no packages', async () => {
  const text =
    'import logging, shop.gone\nfrom . import (\n  pay,  # the (only) one\n)\nif x: import lib as l\n# import never';
  const others =
    'src/shop/__init__.py src/shop/pay.py src/shop/core/logging.py libs/lib/__init__.py';
  expect(await destinationsIn({ 'src/shop/cli.py': text }, others)).toEqual({
    logging: 'package',
    shop: 'src/shop/__init__.py',
    'shop.gone': 'missing',
    '.': 'src/shop/__init__.py',
    '.pay': 'src/shop/pay.py',
    lib: 'libs/lib/__init__.py',
  });
});

test('TypeScript imports go by the nearest settings and the packages of the repository', async () => {
  const expected = {
    './a.js': 'web/src/a.ts',
    './user.service': 'web/src/user.service.ts',
    '.': 'web/src/index.tsx',
    'src/a': 'web/src/a.ts',
    '~/a': 'web/src/a.ts',
    '#db': 'web/src/db.js',
    'kit/tools/saw': 'kit/src/saw.ts',
    './a.css': 'data',
    '@/unknown': 'missing',
    react: 'package',
  };
  const files = {
    'web/src/main.ts': Object.keys(expected)
      .map((module) => `import '${module}';`)
      .join(''),
    'tsconfig.json': '{ "compilerOptions": { "paths": { "~/*": ["kit/*"], "@/*": ["kit/*"] } } }',
    'web/tsconfig.json':
      '{ "extends": ["./tsconfig.json"], "compilerOptions": { "baseUrl": ".", "paths": { "~/*": ["src/*"] } } }',
    'web/package.json': '{ "imports": { "#db": { "node": "./src/db.js" } } }',
    'kit/package.json':
      '{ "name": "kit", "exports": { "./tools/*": { "import": "./dist/*.js" } } }',
  };
  const others =
    'web/src/a.ts web/src/user.service.ts web/src/index.tsx web/src/db.js kit/src/saw.ts kit/a.ts kit/unknown.ts';
  expect(await destinationsIn(files, others)).toEqual(expected);
});
