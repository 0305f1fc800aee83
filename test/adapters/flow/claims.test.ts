import { expect, test } from 'vitest';
import { isFlowSource } from '../../../cli/flow/own-output.js';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

test('a method that calls its own name on an unknown object is not said to recurse', async () => {
  const result = await drawFrom('a.py:Meter.count', {
    'a.py': `from b import log
class Meter:
    def count(self, plugin):
        log()
        plugin.count(1)`,
    'b.py': 'def log(): pass',
  });
  expect(storyOf(result)).toBe('A->>B: log()');
  expect(result.unresolved).toMatchObject([{ label: 'count()', line: 5 }]);
});

test("a choice of targets has an arm for a package's object", async () => {
  const result = await drawFrom('a.ts:save', {
    'a.ts': `import disk from 'disk';
import { Box, Jar } from './b';
function open(kind) { if (kind === 1) return new Box(); if (kind === 2) return new Jar(); return disk(); }
export function save(kind) { open(kind).keep(); }`,
    'b.ts': 'export class Box { keep() {} }\nexport class Jar { keep() {} }',
  });
  expect(storyOf(result)).toMatch(
    /keep\(\)\nelse it comes from code that was not read\n.*not drawn\nend$/,
  );
  expect(isFlowSource(result.diagrams[0].source)).toBe(true);
});

test('an import by a call is followed if its name is written, and else called computed', async () => {
  const result = await drawFrom('a.py:load', {
    'a.py': `from importlib import import_module
def load(name):
    import_module('b').ring()
    import_module(name)`,
    'b.py': 'def ring(): pass',
  });
  expect(result.notes).toEqual([expect.stringMatching(/computes their names: name in a.py\.$/)]);
  expect(storyOf(result)).toBe('A->>B: ring()');
});

test('only the default depth is lowered, and the note says so', async () => {
  const ids = [...Array(26).keys()];
  const files = {
    'a.ts': "import { b } from './b';\nexport function a() { b(); }",
    'b.ts': "import { c } from './c';\nexport function b() { c(); }",
    'c.ts': `${ids.map((id) => `import { f${id} } from './f${id}';`).join('\n')}
export function c() { ${ids.map((id) => `f${id}();`).join(' ')} }`,
    ...Object.fromEntries(ids.map((id) => [`f${id}.ts`, `export function f${id}() {}`])),
  };
  expect((await drawFrom('a.ts:a', files)).notes).toEqual([
    expect.stringMatching(/^The depth was lowered from 5 to 2, .* Set max_depth to 3 or more/),
  ]);
  expect((await drawFrom('a.ts:a', files, { max_depth: 5 })).notes).toEqual([]);
});

test("what an exception's constructor calls is not listed as an exception", async () => {
  const result = await drawFrom('a.py:go', {
    'a.py': 'from b import Refused\nfrom c import wrap\ndef go():\n    wrap()\n    raise Refused()',
    'b.py': 'from c import wrap\nclass Refused(Exception):\n    def __init__(self): wrap()',
    'c.py': 'def wrap(): pass',
  });
  expect(result.notes).toEqual([expect.stringContaining('not drawn: Refused(). ')]);
});

test('a Mapped field has the class that it names', async () => {
  const result = await drawFrom('a.py:Hive.show', {
    'a.py': `from sqlalchemy.orm import Mapped, relationship
from b import Bee, Keeper
class Hive:
    queen: Mapped[Bee] = relationship()
    keeper: Mapped["Keeper | None"] = relationship()
    bees: Mapped[list["Bee"]] = relationship()
    field: Mapped["Meadow"] = relationship()
    def show(self):
        self.queen.dump()
        self.keeper.dump()
        for bee in self.bees: bee.dump()
        self.field.dump()`,
    'b.py': 'class Bee:\n    def dump(self): pass\nclass Keeper:\n    def dump(self): pass',
  });
  expect(arrowsOf(result)).toEqual(Array(3).fill('a.py -> b.py: dump()?'));
  expect(result.unresolved).toMatchObject([{ label: 'dump()', line: 12 }]);
});
