// Each diagram here is one that the code can run, under the conditions that it names.
import { expect, test } from 'vitest';
import { isFlowSource } from '../../../cli/flow/own-output.js';
import { drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const NAMES = [...'abcdefg'];

/** Draws each case as a function of its own. Gives its lines, joined by ` / `. */
async function storiesOf(extension: 'py' | 'ts', cases: string[]): Promise<string[]> {
  const names = [...NAMES, 'cut'];
  const calls = cases.map((_code, index) => `case${index}(); cut()`).join('; ');
  const files =
    extension === 'py'
      ? {
          'main.py': `import sys\nfrom t import *\ndef main(): ${calls}\n${cases.map((code, index) => `def case${index}(x, y):\n${code.replace(/^/gm, ' ')}\n`).join('')}`,
          't.py': names.map((name) => `def ${name}(): pass\n`).join(''),
        }
      : {
          'main.ts': `import { ${names} } from './t';\nfunction main() { ${calls} }\n${cases.map((code, index) => `function case${index}(x, y) { ${code} }\n`).join('')}`,
          't.ts': names.map((name) => `export function ${name}() {}\n`).join(''),
        };
  const result = await drawFrom(`main.${extension}:main`, files as Record<string, string>);
  expect(isFlowSource(result.diagrams[0].source)).toBe(true);
  return storyOf(result)
    .replace(/Main->>\w+: /g, '')
    .replace(/#(\d+);/g, (_entity, code) => String.fromCharCode(Number(code)))
    .split('cut()')
    .slice(0, -1)
    .map((story) => story.trim().replace(/\n */g, ' / '));
}

async function expectStories(extension: 'py' | 'ts', stories: Record<string, string>) {
  const cases = Object.keys(stories);
  const drawn = await storiesOf(extension, cases);
  expect(Object.fromEntries(cases.map((code, index) => [code, drawn[index]]))).toEqual(stories);
}

test('TypeScript', () =>
  expectStories('ts', {
    'if (x) return; a()': 'opt not x / a() / end',
    'if (x) { a() } else { return } b()': 'opt x / a() / b() / end',
    'if (x) { a() } else { c(); return } b()': 'alt x / a() / b() / else otherwise / c() / end',
    'if (x) { a() } else { throw y } b()': 'opt x / a() / b() / end',
    'if (x) throw y; a()': 'a()',
    'if (x) { if (y) return; else return } a()': 'opt not x / a() / end',
    'if (x) { if (y) return; a() } b()':
      'opt x, and not y / a() / end / opt not (x, and y) / b() / end',
    'try { a(); return b(); } catch { c(); } d();':
      'a() / b() / opt on exception / c() / d() / end',
    'try { a() } catch { return } finally { b() } c()': 'a() / b() / opt no exception / c() / end',
    'if (x) { a(); process.exit(1) } b()': 'alt x, then exits / a() / else otherwise / b() / end',
    'for (y of x) { if (y) continue; a() } b()':
      'loop for y of x / opt not y / a() / end / end / b()',
    'o: for (y of x) { while (y) break o; a() } b()':
      'loop for y of x / opt no early break / a() / end / end / b()',
    'switch (x) { case 1: return; default: a() } b()': 'opt x is none of 1 / a() / b() / end',
    'switch (x) { case 1: if (y) break; return; default: a() } b()':
      'opt x is none of 1 / a() / end / opt no early return / b() / end',
    'switch (x) { case 1: a(); case 2: b() }':
      'opt x is 1 / a() / end / opt x is 1 or 2 / b() / end',
    'x.map(() => { return }); a()': 'a()',
    'if (x.a) return; if (x.b) return; if (x.c) return; if (x.d) return; if (x.e) return; a()':
      'opt not x.a, and not x.b, and not x.c, and 2 more conditions / a() / end',
    'if (x.a) return; a(); if (x.b) return; b(); if (x.c) return; c(); if (x.d) return; d()':
      'opt not x.a / a() / opt not x.b / b() / opt not x.c / c() / end / opt as above, and not x.d / d() / end / end / end',
    'if (x && a()) b()': 'opt x / a() / end / opt x && a() / b() / end',
    'x ??= a(); y ||= b(); y += c()': 'opt no x / a() / end / opt not y / b() / end / c()',
    'if (!x||y) {} else { b() }': 'opt not (!x||y) / b() / end',
    'if (x===1) {} else { b() }': 'opt x !== 1 / b() / end',
    'if (x||y) { if (x.z) a() }': 'opt (x||y), and x.z / a() / end',
    'if (x) {} else if (y) a()': 'opt not x, and y / a() / end',
    "if (x( '( a, ) .b' /* why */ )) a()": "opt x('( a, ) .b') / a() / end",
  }));

test('Python', () =>
  expectStories('py', {
    'if x is None: return\nelif y: return\na()': 'opt x is not None, and not y / a() / end',
    'if x: sys.exit(0)\na()': 'opt not x / a() / end',
    'with y:\n if x: return\na()': 'opt not x / a() / end',
    'try: a()\nexcept E: pass\nelse: b()\nc()': 'a() / opt no exception / b() / end / c()',
    'try: a()\nexcept E: b()\nelse: return\nc()': 'a() / opt on exception / b() / c() / end',
    'for y in x:\n if y: break\nelse: a()\nb()': 'opt the loop ran to its end / a() / end / b()',
    'while x: a()\nelse: b()': 'loop while x / a() / end / b()',
    'match x:\n case 1 if y > 3: a()\n case 2, 3: b()':
      'alt x matches 1 if y > 3 / a() / else x matches 2, 3 / b() / end',
    'if x or a(): pass': 'opt not x / a() / end',
    'if (x and # why\n  y != "#"): a()': 'opt x and y != "#" / a() / end',
    'if x: return case10(y)\na()': 'alt x / recursion into case10() / else otherwise / a() / end',
    'if x: case11(y)': '',
  }));
