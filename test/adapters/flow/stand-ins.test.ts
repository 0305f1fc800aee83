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

test("Flask-SQLAlchemy: a model's query has its query_class, and fetches the model", async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': `from bells import Bell
from kites import Kite
def run():
    Bell.query.old()
    Kite.query.filter_by(id=1).first().mend()
`,
    'bells.py': `from kit import Model, Query
class Bell(Model):
    class Finder(Query):
        def old(self): pass
    query_class = Finder
    def mend(self): pass
`,
    'kites.py': `from kit import Model
class Kite(Model):
    def old(self): pass
    def mend(self): pass
`,
  });
  expect(arrowsOf(result)).toEqual(['app.py -> bells.py: old()?', 'app.py -> kites.py: mend()?']);
  expect(result.unresolved).toEqual([]);
});

test("a form's own checks and field classes are named where it is validated", async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': 'from forms import BellForm\ndef run():\n    BellForm().validate()\n',
    'forms.py': `from wtforms import Form, StringField
class NoteField(StringField):
    def process_formdata(self, values): pass
class Tuner: pass
class BellForm(Form):
    name = StringField()
    note = NoteField()
    tuner = Tuner()
    def validate_name(self, field): pass
    def save(self): pass
`,
  });
  expect(result.unresolved.flatMap(({ candidates }) => candidates)).toEqual([
    'forms.py:BellForm.validate_name',
    'forms.py:NoteField',
  ]);
});
