import { expect, test } from 'vitest';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

test('an object uses the class that it was made with, and a wide guess is unresolved', async () => {
  const result = await drawFrom('main.py:main', {
    'main.py': `
from shelf import Shelf, Locked
from kinds import Cup, Pot, Pan
def main(other):
    cups = Shelf(Cup); pots = Locked(1, Pot); pans = Shelf(kind=Pan)
    pots.add()
    cups.add()
    other.add_any()
`,
    'shelf.py': `
class Shelf:
    def __init__(self, kind): self.kind = kind
    def add(self): self.make()
    def make(self): return self.kind()
    def add_any(self): return self.kind()
class Locked(Shelf):
    def __init__(self, key, kind): super().__init__(kind)
`,
    'kinds.py': 'class Cup: pass\nclass Pot: pass\nclass Pan: pass',
  });
  expect(arrowsOf(result).filter((arrow) => arrow.startsWith('shelf'))).toEqual([
    'shelf.py -> kinds.py: Pot()?',
    'shelf.py -> kinds.py: Cup()?',
  ]);
  expect(result.unresolved).toMatchObject([{ from: 'shelf.py', label: 'kind()', line: 6 }]);
});

test('a shared method is one arrow, and a placeholder stands for what replaces it', async () => {
  const result = await drawFrom('main.py:main', {
    'main.py': `
from kinds import Bell, Gong, Horn
def main(x):
    (Bell() if x else Gong()).ring()
    [Horn(), Gong()][x].tune()
`,
    'kinds.py': `
import t
class Base:
    def ring(self): self.strike()
    def tune(self): raise NotImplementedError
class Bell(Base):
    def strike(self): t.ding()
class Gong(Base):
    def strike(self): t.dong()
    def tune(self): pass
class Horn(Base): pass
class Tuba(Horn):
    def tune(self): pass
`,
    't.py': 'def ding(): pass\ndef dong(): pass',
  });
  expect(
    storyOf(result)
      .replace(/\w+->>\w+: /g, '')
      .replace(/\n */g, ' / '),
  ).toBe(
    'alt x / Bell() / else otherwise / Gong() / end / ring() / alt it is Bell / ding() / else it is Gong / dong() / end / ' +
      'Horn() / Gong() / alt it is Tuba / tune() / else it is Gong / tune() / end',
  );
});

test('draws a framed inside once, and names no candidate that cannot take the arguments', async () => {
  const result = await drawFrom('main.ts:main', {
    'main.ts': `import { open } from 'elsewhere';
import { get } from './settings';
function main() { get('a'); get('b'); open().save(1); }`,
    'settings.ts': `import { parse } from './parse';
export function get(key) { if (key) parse(); }
class Settings { save() {} }
class Log { save(...lines) {} }`,
    'parse.ts': 'export function parse() {}',
  });
  expect(storyOf(result)).toBe(
    'Main->>Settings: get()\nopt key\n Settings->>Parse: parse()\nend\nMain->>Settings: as above, get()',
  );
  expect(result.unresolved).toMatchObject([{ candidates: ['settings.ts:Log.save'] }]);
});

test.each([
  ['main.ts', 'async function main(x) { await import(`./${x}`); }', 'import()'],
  ['main.js', 'const { run } = require(process.env.X);\nfunction main() { run(); }', 'run()'],
  ['main.py', 'import importlib\ndef main(x): importlib.import_module(x)', 'import_module()'],
])('a computed import in %s is unresolved', async (file, code, label) => {
  const result = await drawFrom(`${file}:main`, { [file]: code });
  expect(result.unresolved).toMatchObject([{ label }]);
  expect(storyOf(result)).toContain('some calls could not be followed');
});

test('lowers the default depth to keep a diagram narrow, and says so', async () => {
  const leaves = Array.from({ length: 30 }, (_, n) => `leaf${n}`);
  const caller = (name: string, callees: string[]) => [
    `${name}.ts`,
    `${callees.map((one) => `import { ${one} } from './${one}';`).join('\n')}
export function ${name}() { ${callees.map((one) => `${one}();`).join(' ')} }`,
  ];
  const files = [caller('main', ['one']), caller('one', ['two']), caller('two', leaves)];
  const result = await drawFrom(
    'main.ts:main',
    Object.fromEntries([...files, ...leaves.map((leaf) => caller(leaf, []))]),
  );
  expect(result.diagrams[0].participant_count).toBe(3);
  expect(result.notes).toEqual([expect.stringContaining('lowered from 5 to 2')]);
});

test("Python: a name that is annotated on a line of its own may hold a package's object", async () => {
  const result = await drawFrom('main.py:run', {
    'main.py': `from kit import borrow
from bells import Bell, Gong
def run(own):
    bell: Bell
    if own: bell = Gong()
    else: bell = borrow()
    bell.ring()
`,
    'bells.py':
      'class Bell:\n    def ring(self): pass\nclass Gong(Bell):\n    def ring(self): pass\n',
  });
  expect(storyOf(result)).toMatch(/alt it is Gong[^]*else it comes from code that was not read/);
});

test.each([
  ["{'low': toll, 'high': chime}['high']()", ['chime()']],
  ["SOUNDS['low']()", ['toll()']],
  ["SOUNDS['low'] = chime; SOUNDS['low']()", ['toll()', 'chime()']],
  ['SOUNDS[pitch]()', ['toll()', 'chime()']],
])('Python: a fixed key picks one entry of a fixed table: %s', async (line, labels) => {
  const result = await drawFrom('main.py:run', {
    'main.py': `from bells import toll, chime
SOUNDS = {'low': toll, 'high': chime}
def run(pitch): ${line}
`,
    'bells.py': 'def toll(): pass\ndef chime(): pass\n',
  });
  expect(result.diagrams[0].calls.map(({ label }) => label)).toEqual(labels);
});

test('Python: names the call of an item of *args', async () => {
  const result = await drawFrom('main.py:run', {
    'main.py': `from bells import toll
def ring_all(*sounds):
    for sound in sounds: sound()
def run(): ring_all(toll)
`,
    'bells.py': 'def toll(): pass\n',
  });
  expect(result.unresolved.map(({ label }) => label)).toContain('sound()');
});
