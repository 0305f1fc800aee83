import { expect, test } from 'vitest';
import { drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const NAMES = [...'abcdefghij'];
const story = (...parameters: Parameters<typeof storyOf>) =>
  storyOf(...parameters).replaceAll('Main->>T: ', '');

test('frames the branches, loops and handlers of Python, and leaves exceptions to their scenario', async () => {
  const result = await drawFrom(
    'main.py:main',
    {
      'main.py': `
from t import *
def main(x, rows):
    if x is None: raise Refused()
    if x: a()
    elif rows: b()
    else: c()
    pick(x)
    try: [d() for row in rows if row]
    except KeyError: e()
    except OSError:
        f()
        raise
    match x:
        case 1: g()
        case _: h()
def pick(x):
    if x == 0: return
    if x == 1: return i()
    return j()
`,
      't.py': `class Refused(ValueError): pass\n${NAMES.map((name) => `def ${name}(): pass\n`).join('')}`,
    },
    { scenarios: ['default', 'error_handling'] },
  );
  expect(story(result)).toBe(`alt x
 a()
else rows
 b()
else otherwise
 c()
end
opt x != 0
 alt x == 1
  i()
 else otherwise
  j()
 end
end
loop for row in rows
 opt row
  d()
 end
end
alt on exception KeyError
 e()
else on exception OSError, then raises
 f()
end
alt x matches 1
 g()
else x matches _
 h()
end`);
  expect(story(result, 1)).toBe(`opt x is None, then raises\n Refused()\nend\n${story(result)}`);
  expect(result.notes).toEqual([]);
});

test('frames those of TypeScript, and names the exceptions that it leaves out', async () => {
  const result = await drawFrom('main.ts:main', {
    'main.ts': `import { ${NAMES}, Refused, Base } from './t';
class One extends Base {}
class Two extends Base {}
export function main(x, rows) {
  (x ? new One() : new Two()).run();
  if (!x) throw new Refused();
  if (x.quiet) {} else a();
  x.loud && b();
  switch (x.kind) { case 1: case 2: c(); break; default: d(); }
  for (const row of rows) {
    if (row) { if (x.done) { e(); return; } }
    f();
  }
  try { g(); } catch { return h(); }
  while (i()) if (x) { if (rows) j(); }
}`,
    't.ts': `export class Base { run() {} }\nexport class Refused extends Error {}\n${NAMES.map((name) => `export function ${name}() {}\n`).join('')}`,
  });
  expect(story(result)).toBe(`run()
opt not x.quiet
 a()
end
opt x.loud
 b()
end
alt x.kind is 1 or 2
 c()
else x.kind is none of 1, 2
 d()
end
loop for row of rows
 opt row, and x.done, then returns
  e()
 end
 opt not (row, and x.done)
  f()
 end
end
opt no early return
 g()
 alt on exception
  h()
 else no exception
  loop while i()
   i()
   opt x, and rows
    j()
   end
  end
 end
end`);
  expect(result.notes).toEqual([expect.stringMatching(/exceptions is not drawn: Refused\(\)\./)]);
});

test('an arm that may return before it raises says both', async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': `from bells import warn
def run(cracked, spare):
    if cracked:
        warn()
        if spare:
            return
        raise ValueError
`,
    'bells.py': 'def warn(): pass\n',
  });
  expect(storyOf(result)).toContain('opt cracked, then returns or raises');
});

test('a chain of guards that only raise does not frame what follows it', async () => {
  const result = await drawFrom('main.ts:run', {
    'main.ts': `import { isCracked, ring } from './bell';
export function run(bell) {
  if (!bell) throw new Error('no bell');
  else if (isCracked(bell)) throw new Error('cracked');
  ring();
}`,
    'bell.ts': 'export function isCracked() {}\nexport function ring() {}',
  });
  expect(storyOf(result)).toBe('opt bell\n Main->>Bell: isCracked()\nend\nMain->>Bell: ring()');
});
