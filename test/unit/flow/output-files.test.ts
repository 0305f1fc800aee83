import { extname } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { keepIfForeign } from '../../../cli/flow/backup.js';
import { findLeftovers } from '../../../cli/flow/leftovers.js';
import { isUpToDate, OUTPUT_FORMATS, writeOutput } from '../../../cli/flow/output-files.js';
import { draftDiagram } from '../../../domain/flow/diagram.js';
import { flowRequestSchema } from '../../../domain/flow/request.js';
import type { FlowDiagram } from '../../../domain/flow/result.js';
import type { Passage } from '../../../domain/flow/walk.js';
import { CSV_MERMAID, CSV_PLANTUML, CSV_REQUEST } from '../../fixtures/flow/csv.js';
import { tempFolder, type Folder } from '../../support/folder.js';

let folder: Folder;
beforeEach(() => void (folder = tempFolder()));
afterEach(() => folder.remove());

const formatOf = (name: string) => OUTPUT_FORMATS[extname(name)];
const keep = (name: string, text = CSV_MERMAID) =>
  keepIfForeign({ path: folder.path(name), text }, formatOf(name));

const CALL = {
  from: 'commands/csv.py',
  to: 'a b/__init__.py',
  line: 1,
  inferred: true,
  in_handler: false,
};
const SAVE = { call: { ...CALL, label: '#save()', async: false }, inner: [] };
const passages: Passage[] = [
  { ...SAVE, frames: [{ kind: 'branch', choice: 1, label: 'rows["a"] < 3' }] },
  {
    ...SAVE,
    frames: [
      { kind: 'otherwise', choice: 1, label: '' },
      { kind: 'loop', choice: 2, label: 'while busy' },
    ],
  },
  {
    call: { ...CALL, label: '__report__()', async: true },
    inner: [],
    frames: [{ kind: 'handler', choice: 3, label: 'on exception' }],
  },
];

test.each([
  ['a.md', 'mermaid'],
  ['a.rst', 'mermaid'],
  ['a.rst', 'plantuml'],
  ['a.mmd', 'mermaid'],
  ['a.puml', 'plantuml'],
  ['a.svg', 'mermaid'],
] as const)('makes no backup of its own %s in %s', async (name, renderer) => {
  const request = flowRequestSchema.parse(CSV_REQUEST);
  const diagrams = [
    draftDiagram(request, { passages, outOfTime: true }, 'error_handling', renderer),
    draftDiagram({ ...request, feat_title: undefined }, { passages: [] }, 'default', renderer),
    draftDiagram(request, { passages: [], hasGaps: true }, 'gaps', renderer),
  ] as FlowDiagram[];
  for (const { path, text } of await formatOf(name).files(name, diagrams)) {
    for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n').trimEnd()}`]) {
      folder.write(path, saved);
      expect(await keep(path, text)).toBeUndefined();
    }
  }
});

test.each(['a.mmd', 'a.svg'])('keeps %s only if a frame of it would be lost', async (name) => {
  const request = flowRequestSchema.parse(CSV_REQUEST);
  const [framed, handled, plain] = await formatOf(name).files(
    name,
    [passages, passages.slice(2), []].map((some) =>
      draftDiagram(request, { passages: some }, 'default', 'mermaid'),
    ) as FlowDiagram[],
  );
  folder.write(name, handled.text);
  expect(await keep(name, plain.text)).toBeUndefined();
  folder.write(name, framed.text);
  expect(await keep(name, handled.text)).toBe(folder.path(`${name}.bak`));
});

test('makes no backup of a missing or an empty file', async () => {
  folder.write('empty.md', '\n');
  expect([await keep('missing.md'), await keep('empty.md')]).toEqual([undefined, undefined]);
  expect(folder.contents()).toEqual({ 'empty.md': '\n' });
});

const RST = `.. mermaid::\n   :caption: F — flow from entry point\n\n${CSV_MERMAID.replace(/^/gm, '   ')}\n`;

test.each([
  ['a.md', `# Export\n\n\`\`\`mermaid\n${CSV_MERMAID}\n\`\`\`\n`],
  ['a.rst', `Export\n======\n\n${RST}`],
  ['a.rst', `${RST}\nThe export runs at night.\n`],
  ['a.rst', RST.replace('F — flow from entry point', 'My drawing')],
  ['a.mmd', 'sequenceDiagram\n    participant A as Alice\n    A->>A: think()\n'],
  ['a.mmd', `${CSV_MERMAID}\n    Note over Csv: ask Ada first\n`],
  ['a.mmd', `${CSV_MERMAID}\n    loop every night\n    end\n`],
  ['a.mmd', `${CSV_MERMAID}\n    opt\n    Note over Csv: if Ada agrees\n    end\n`],
  ['a.puml', CSV_PLANTUML.replace('@enduml', 'alt by hand\nelse not\nend\n@enduml')],
  ['a.puml', CSV_PLANTUML.replace('write_rows()', 'all the rows')],
  ['a.svg', '<svg xmlns="http://www.w3.org/2000/svg"><circle r="1"/></svg>'],
])('keeps a hand-written %s (%#)', async (name, text) => {
  folder.write(name, text);
  expect(await keep(name)).toBe(folder.path(`${name}.bak`));
  expect(folder.read(`${name}.bak`)).toBe(text);
});

test('replaces a page in a legacy encoding, and overwrites no earlier backup', async () => {
  folder.write('a.md.bak', 'first');
  folder.write('a.md.2.bak', 'second');
  folder.write('a.md', Buffer.from('café', 'latin1'));
  const file = { path: folder.path('a.md'), text: 'diagram\n' };
  expect(await isUpToDate(file)).toBe(false);
  await keep('a.md');
  await writeOutput(file);
  expect(folder.contents()).toEqual({
    'a.md': 'diagram\n',
    'a.md.bak': 'first',
    'a.md.2.bak': 'second',
    'a.md.3.bak': 'café',
  });
});

test('takes only its own diagrams of other scenarios for leftovers', async () => {
  const others = ['a.mmd', 'a.kept.mmd', 'ab.gone.mmd', 'a.v2.gone.mmd', 'a.gone.mmd.bak'];
  for (const name of [...others, 'a.gone.mmd', 'a.échec-2.mmd']) folder.write(name, CSV_MERMAID);
  folder.write('a.sketch.mmd', 'flowchart TD\n  A --> B\n');
  folder.write('a.folder.mmd/file', '');
  const current = ['a.mmd', 'a.kept.mmd', 'a.missing.mmd'].map(folder.path);
  expect(await findLeftovers(current[0], current, formatOf('a.mmd'))).toEqual(
    ['a.gone.mmd', 'a.échec-2.mmd'].map(folder.path),
  );
  expect(await findLeftovers(folder.path('none/a.mmd'), [], formatOf('a.mmd'))).toEqual([]);
});
