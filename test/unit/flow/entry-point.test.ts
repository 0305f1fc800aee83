import { expect, test } from 'vitest';
import { languageOf } from '../../../adapters/code/languages.js';
import { outlineFiles } from '../../../adapters/code/syntax.js';
import { findEntryPoint } from '../../../domain/flow/entry-point.js';
import { calleeName } from '../../../domain/flow/outline.js';

/** The calls that the entry point makes itself, and the notes on how it was chosen. */
async function entryOf(path: string, text: string, symbol: string) {
  const [outline] = await outlineFiles(languageOf(path)!, [{ path, text }]);
  const entry = findEntryPoint(outline, symbol);
  const steps = entry?.definitions.flatMap((definition) => definition.steps) ?? [];
  const calls = steps.filter((step) => step.kind === 'call').map(calleeName);
  return entry && { calls, notes: entry.notes };
}

const SAVES = { calls: ['save'], notes: [] };

test.each([
  ['a.ts', 'export const handler = wrap(async () => { save() }, { retries: 3 });'],
  ['a.ts', 'export const handler = auth(wrap(async () => save()));'],
  ['a.ts', 'export const handler = wrap((async () => save()) as Job, { onError() { log() } })!;'],
  ['a.ts', 'export const handler = middy(async () => save()).use(cors());'],
  ['a.ts', 'export const handler = connect(() => save())(options);'],
  ['a.ts', 'export const handler = wrap(run, 3);\nfunction run() { save() }'],
  ['a.ts', 'const run = wrap(() => save(), 3);\nexport { run as handler };'],
  ['a.ts', 'class Api { handler = debounce(() => save(), 100) }'],
  ['a.ts', 'class Api { handler() { log() } }\nexport const handler = wrap(() => save(), 3);'],
  ['a.js', 'exports.handler = wrap(function () { save() }, 3);'],
  ['a.js', 'module.exports = { handler: auth(wrap(() => save())) };'],
  ['a.py', 'def run():\n    save()\nhandler = auth(wrap(run, retries=3))'],
])('finds the wrapped handler in %s: %s', async (path, text) => {
  expect(await entryOf(path, text, 'handler')).toEqual(SAVES);
});

test.each([
  ['a.ts', 'export default async function (request) { save() }'],
  ['a.ts', 'export default async () => save();'],
  ['a.ts', 'export default function run() { save() }'],
  ['a.ts', 'export default class { run() { save() } }'],
  ['a.ts', 'export default { fetch() { save() } };'],
  ['a.ts', 'export default auth(wrap(async () => save(), 3));'],
  ['a.ts', 'const run = () => save();\nexport default run;'],
  ['a.ts', 'function run() { save() }\nexport { run as default };'],
  ['a.cts', 'export = () => save();'],
  ['a.js', 'module.exports = async () => { save() };'],
])('calls the default export `default` in %s: %s', async (path, text) => {
  expect(await entryOf(path, text, 'default')).toEqual(SAVES);
});

test.each([
  'function Order() { save() }\ntype Order = ReturnType<typeof Order>;',
  'class Order { place() { save() } }\ninterface Order { id: string }',
  'const Order = wrap(() => save(), 3);\ntype Order = { id: string };',
])('prefers code to a type of the same name: %s', async (text) => {
  expect(await entryOf('a.ts', text, 'Order')).toEqual(SAVES);
});

test('takes the first of two methods that are added to prototypes, and says so', async () => {
  const text = 'A.prototype.go = () => save();\nB.prototype.go = () => log();';
  expect(await entryOf('a.js', text, 'go')).toEqual({
    calls: ['save'],
    notes: ['entry_point.symbol go was read as A.go. It could also be B.go.'],
  });
});

test('says which function it took when a wrapper is handed several', async () => {
  const text = 'function fail() { log() }\nconst handler = wrap(() => save(), fail);';
  expect(await entryOf('a.ts', text, 'handler')).toEqual({
    calls: ['save'],
    notes: [
      'entry_point.symbol handler was read as the function at line 2. It could also be fail.',
    ],
  });
});

test.each([
  'export const handler = create({ retries: 3 });',
  'const handler = wrap(other), other = wrap(handler);',
  'function run() { const handler = wrap(() => save(), 3) }',
  "function run() {}\nexport { run as handler } from './elsewhere';",
])('finds no function behind %s', async (text) => {
  expect(await entryOf('a.ts', text, 'handler')).toBeUndefined();
});
