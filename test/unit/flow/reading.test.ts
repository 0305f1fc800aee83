import { expect, test } from 'vitest';
import { analyze } from '../../../adapters/code/analysis.js';
import { importsInPython } from '../../../adapters/code/python/imports.js';
import { typescript } from '../../../adapters/code/typescript/index.js';

function list(texts: Record<string, string>) {
  const files = Object.entries(texts).map(([path, text]) => ({ path, text }));
  return analyze(
    typescript,
    { files, root: '.', imports: new Map(), names: new Map() },
    '',
    () => {},
  );
}

const ROUTES = `import express from 'express';
let app = express();
app.get('/bells', () => {});
function find(table) { table = table.get('a'); }`;

test('a file that overflows the stack costs only itself', async () => {
  const { entries, syntaxErrors } = await list({
    'deep.js': `x = ${'['.repeat(20_000)}${']'.repeat(20_000)}`,
    'routes.js': ROUTES,
  });
  expect(entries).toMatchObject([{ symbol: 'GET /bells' }]);
  expect(syntaxErrors).toEqual([{ file: 'deep.js', line: 1 }]);
});

test('so does one whose names lead in a circle', async () => {
  const { entries } = await list({ 'a.js': 'var a = b.get(), b = a.get();', 'routes.js': ROUTES });
  expect(entries).toMatchObject([{ symbol: 'GET /bells' }]);
});

test('a bare & in JSX is no error, and hides none', async () => {
  const page = 'const page = <a href="?a=1&b=2:3&c">Tom & Jerry {f()} R&D</a>;';
  const { syntaxErrors } = await list({ 'a.tsx': page, 'b.tsx': `${page}\nconst = ;` });
  expect(syntaxErrors).toEqual([{ file: 'b.tsx', line: 2 }]);
});

test.each(['\n', '\r\n'])('a Python import goes on after a backslash and %j', (lineEnd) => {
  expect(importsInPython(`from a import b, \\${lineEnd}  c${lineEnd}`)).toEqual([
    'a',
    'a.b',
    'a.c',
  ]);
});
