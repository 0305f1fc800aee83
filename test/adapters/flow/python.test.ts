import { expect, test } from 'vitest';
import { arrowsOf, draw } from '../../fixtures/flow/draw.js';

const fromMain = (files: Record<string, string>, request: object = {}) =>
  draw(files, { entry_point: { file: 'app/main.py', symbol: 'main' }, ...request });

test('follows aliased, relative and star imports, and re-exports, to the right file', async () => {
  const result = await fromMain({
    'app/main.py': `
import app.a as first
from . import b
from .a import load as read
from .star import *
from app.lib import exported
from app.closed import hidden
def main():
    first.load(); b.load(); read()
    starred()
    exported()
    hidden()
    # b.never()
    print("b.never()", '''b.never()''', f"{b.shown()} b.never()")
`,
    'app/a.py': 'def load(): pass',
    'app/b.py': 'def load(): pass\ndef never(): pass\ndef shown(): pass',
    'app/star.py': 'def starred(): pass',
    'app/lib/__init__.py': 'from .impl import work as exported',
    'app/lib/impl.py': 'def work(): pass',
    'app/closed/inner.py': 'def hidden(): pass',
  });
  expect(arrowsOf(result)).toEqual([
    'app/main.py -> app/a.py: load()',
    'app/main.py -> app/b.py: load()',
    'app/main.py -> app/a.py: load()',
    'app/main.py -> app/star.py: starred()',
    'app/main.py -> app/lib/impl.py: work()',
    'app/main.py -> app/closed/inner.py: hidden()?',
    'app/main.py -> app/b.py: shown()',
  ]);
  expect(result.unresolved).toEqual([]);
});

test('resolves inherited methods, attributes set in a constructor, decorators and async targets', async () => {
  const result = await fromMain(
    {
      'app/main.py': `
from .child import Child
from .tools import fetch, retry, wrapped
class Service:
    def __init__(self):
        self.child = Child()
    @retry(3)
    async def run(self):
        self.child.save()
        Child.create().close()
        await fetch()
        wrapped()
`,
      'app/base.py': `
class Base:
    def save(self): self.step()
    def step(self): pass
    def close(self): pass
    @classmethod
    def create(cls): return cls()
`,
      'app/child.py': `
from .base import Base
class Child(Base):
    def step(self): super().step()
`,
      'app/tools.py': `
def retry(times):
    return lambda function: function
async def fetch(): pass
@retry(2)
def wrapped(): pass
`,
    },
    { entry_point: { file: 'app/main.py', symbol: 'Service.run' } },
  );
  expect(arrowsOf(result)).toEqual([
    'app/main.py -> app/base.py: save()',
    'app/base.py -> app/child.py: step()?',
    'app/child.py -> app/base.py: step()',
    'app/main.py -> app/base.py: create()',
    'app/base.py -> app/child.py: Child()?',
    'app/main.py -> app/base.py: close()',
    'app/main.py ~> app/tools.py: fetch()',
    'app/main.py -> app/tools.py: wrapped()',
  ]);
});

test('walks in evaluation order, through same-file helpers, and ends recursion', async () => {
  const result = await fromMain({
    'app/main.py': `
from . import t
def main():
    def unused(): t.never()
    label = "größe 🎉"; t.outer(t.inner())
    t.yes() if t.condition() else None
    [t.item(x) for x in t.source()]
    helper(); helper()
    t.ping()
def helper():
    helper()
    t.deep()
def pong(): t.ping()
`,
    'app/t.py': `from . import main
${['never', 'outer', 'inner', 'yes', 'condition', 'item', 'source', 'deep'].map((name) => `def ${name}(*_): pass`).join('\n')}
def ping(): main.pong()`,
  });
  expect(result.diagrams[0].calls.map(({ label, line }) => `${label}:${line}`)).toEqual([
    ...['inner():5', 'outer():5', 'condition():6', 'yes():6', 'source():7', 'item():7'],
    ...['deep():12', 'deep():12', 'ping():9', 'pong():10', 'ping():13'],
  ]);
});

test('infers a method only from evidence, and lists the rest', async () => {
  const result = await fromMain({
    'app/main.py': `
import requests
from .kinds import Circle, Square, TABLE, apply
def main(thing, session: requests.Session):
    thing.publish()
    thing.area()
    thing.append(1)
    requests.publish(); session.publish(); requests.Session().publish()
    measure(Square())
    TABLE[thing]()
    apply(local)
    getattr(Square(), "area")()
def measure(shape): shape.area()
def local(): pass
`,
    'app/kinds.py': `
class Circle:
    def area(self): pass
    def publish(self): pass
    def append(self, item): pass
class Square:
    def area(self): pass
def handle(): pass
def apply(function): function()
TABLE = {"a": handle}
`,
  });
  expect(arrowsOf(result)).toEqual([
    'app/main.py -> app/kinds.py: publish()?',
    'app/main.py -> app/kinds.py: Square()',
    'app/main.py -> app/kinds.py: area()?',
    'app/main.py -> app/kinds.py: handle()?',
    'app/main.py -> app/kinds.py: apply()',
    'app/kinds.py -> app/main.py: local()?',
    'app/main.py -> app/kinds.py: Square()',
    'app/main.py -> app/kinds.py: area()?',
  ]);
  expect(result.unresolved).toEqual([
    {
      from: 'app/main.py',
      label: 'area()',
      line: 6,
      candidates: ['app/kinds.py:Circle.area', 'app/kinds.py:Square.area'],
    },
    { from: 'app/main.py', label: 'append()', line: 7, candidates: ['app/kinds.py:Circle.append'] },
  ]);
});

test('finds a package by its name when the source root is the package itself', async () => {
  const result = await draw(
    {
      'src/shop/cli.py':
        'import json\nfrom shop.core.pay import pay\ndef main(): json.dumps(pay())',
      'src/shop/core/pay.py': 'def pay(): pass',
      'src/shop/core/json.py': 'def dumps(x): pass',
    },
    {
      src_root: 'src/shop',
      files: ['./cli.py', 'core\\pay.py', 'core/json.py'],
      entry_point: { file: 'cli.py', symbol: 'main' },
    },
  );
  expect(arrowsOf(result)).toEqual(['cli.py -> core/pay.py: pay()']);
});

test('warns of a syntax error, draws what can be read, and takes no settings from a listed file', async () => {
  const result = await fromMain({
    'app/main.py': 'from .b import work\ndef main():\n    work()\n',
    'app/b.py': 'import os\ndef work(): pass\n\ndef broken(:\n',
    'pyrightconfig.json': '{"exclude": ["**"]}',
    Makefile: '',
  });
  expect(arrowsOf(result)).toEqual(['app/main.py -> app/b.py: work()']);
  expect(result.notes).toEqual([
    'Passed over, as not Python: Makefile, pyrightconfig.json.',
    'Warning: app/b.py could not be read in full, from line 4. Only what could be read is drawn.',
  ]);
});
