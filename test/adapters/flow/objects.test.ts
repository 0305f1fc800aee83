import { expect, test } from 'vitest';
import { arrowsOf, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const kindOfBell = (name: string): string => `from bell import Bell
class ${name}(Bell):
    def damp(self): return 1
    @property
    def pitch(self): return 1
`;

const BELLS = {
  'bell.py': `from abc import ABC, abstractmethod
class Bell(ABC):
    def damp(self):
        """Most bells need none."""
    @property
    @abstractmethod
    def pitch(self): ...
`,
  'tenor.py': kindOfBell('Tenor'),
  'treble.py': kindOfBell('Treble'),
};

const IMPORTS = 'from bell import Bell\nfrom tenor import Tenor\nfrom treble import Treble\n';

test('an abstract property stands for those that replace it', async () => {
  const result = await drawFrom('app.py:run', {
    ...BELLS,
    'app.py': `${IMPORTS}def run(bell: Bell):\n    return bell.pitch\n`,
  });
  expect(arrowsOf(result)).toEqual([
    'app.py -> tenor.py: get pitch()?',
    'app.py -> treble.py: get pitch()?',
  ]);
});

test('an annotation on a line of its own adds no object', async () => {
  const result = await drawFrom('app.py:run', {
    ...BELLS,
    'tower.py': 'def quiet(bell):\n    bell.damp()\n',
    'app.py': `${IMPORTS}from tower import quiet
def run():
    bell: Bell
    bell = Tenor()
    quiet(bell)
`,
  });
  expect(arrowsOf(result).slice(2)).toEqual(['tower.py -> tenor.py: damp()?']);
});

test('a choice of properties keeps the arm of one that was drawn before', async () => {
  const result = await drawFrom('app.py:run', {
    ...BELLS,
    'app.py': `${IMPORTS}def run(low):
    Tenor().pitch
    bell = Tenor() if low else Treble()
    bell.pitch
    bell.pitch
`,
  });
  expect(storyOf(result).split('\n').slice(-5)).toEqual([
    'alt it is Tenor',
    ' App->>Tenor: get pitch()',
    'else it is Treble',
    ' App->>Treble: get pitch()',
    'end',
  ]);
  expect(arrowsOf(result).filter((arrow) => arrow.includes('pitch'))).toHaveLength(3);
});

test('a property that its own file read first is still drawn once', async () => {
  const result = await drawFrom('app.py:run', {
    'app.py': 'from rope import Rope\ndef run():\n    return Rope().length\n',
    'rope.py': `class Rope:
    def __init__(self):
        self.half = self.length / 2
    @property
    def length(self): return 9
`,
  });
  expect(arrowsOf(result)).toEqual([
    'app.py -> rope.py: Rope()',
    'app.py -> rope.py: get length()',
  ]);
});

test('an argument that is costly to follow does not hide the next one', async () => {
  const many = Array.from({ length: 500 }, (_, index) => `len(rows${index % 2})`).join(', ');
  const result = await drawFrom('app.py:run', {
    ...BELLS,
    'tower.py': 'from bell import Bell\ndef quiet(sizes, bell: Bell):\n    bell.damp()\n',
    'app.py': `${IMPORTS}from tower import quiet
def run(rows0, rows1):
    quiet([${many}], Treble())
`,
  });
  expect(arrowsOf(result).at(-1)).toBe('tower.py -> treble.py: damp()?');
});

test.each([
  ['if soft:', false],
  ['for _ in soft:', true],
])('an object that takes the name of what it wraps, under `%s`', async (line, wrapsItself) => {
  const result = await drawFrom('app.py:run', {
    ...BELLS,
    'muffle.py': `class Muffle:
    def __init__(self, inner):
        self.inner = inner
    def damp(self):
        self.inner.damp()
`,
    'app.py': `${IMPORTS}from muffle import Muffle
def run(soft):
    bell = Tenor()
    ${line}
        bell = Muffle(bell)
    bell.damp()
`,
  });
  expect(arrowsOf(result)).toContain('muffle.py -> tenor.py: damp()?');
  expect(storyOf(result).includes('recursion into damp()')).toBe(wrapsItself);
});

test.each(['get() { return ring; }', 'get'])(
  "an object's own `%s` does not give its other members",
  async (member) => {
    const result = await drawFrom('app.js:run', {
      'app.js': `import { tower } from './tower.js';
export function run() { const act = tower().get(); act(); }
`,
      'tower.js': `function ring() {}
function get() { return ring; }
export function tower() { return { ${member}, demolish() {} }; }
`,
    });
    expect(result.diagrams[0].calls.map(({ label }) => label)).toEqual([
      'tower()',
      'get()',
      'ring()',
    ]);
  },
);

test.each(['{ pitch }', '{ pitch: hertz }'])('draws a getter that %s reads', async (pattern) => {
  const result = await drawFrom('main.ts:run', {
    'main.ts': `import { bell } from './bell';
export function run() { const ${pattern} = bell(); }`,
    'bell.ts': `class Bell { get pitch() { return 440; } }
export function bell() { return new Bell(); }`,
  });
  expect(storyOf(result)).toBe('Main->>Bell: bell()\nMain->>Bell: get pitch()');
});
