import { expect, test } from 'vitest';
import { arrowsOf, drawFrom } from '../../fixtures/flow/draw.js';

test('a stub under TYPE_CHECKING is no target, but what takes its place is', async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': 'from compat import tidy, ring\ndef run():\n    tidy()\n    ring()\n',
    'compat.py': `import typing as t
if t.TYPE_CHECKING:
    def tidy(): ...
    def ring(): ...
else:
    from kit import tidy
    from bells import ring
`,
    'bells.py': 'def ring(): pass\n',
  });
  expect(arrowsOf(result)).toEqual(['app.py -> bells.py: ring()?']);
  expect(result.unresolved).toEqual([]);
});

test("a method or property of the project's that a library's object may have is named", async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': `from kit import context
from models import Bell
def run():
    Bell.query.cast_in(1900)
    return context.tower.tuned_bells
`,
    'models.py': `from kit import Model, Query
class Bell(Model):
    class Finder(Query):
        def cast_in(self, year): pass
class Tower(Model):
    @property
    def tuned_bells(self): return []
`,
  });
  expect(result.unresolved.map(({ label }) => label)).toEqual(['cast_in()', 'get tuned_bells()']);
});
