import { expect, test } from 'vitest';
import { arrowsOf, draw, drawFrom, storyOf } from '../../fixtures/flow/draw.js';

const from = (file: string, files: Record<string, string>, request: object = {}) =>
  draw(files, { entry_point: { file, symbol: 'main' }, ...request });

test('follows aliased, namespace and default imports, re-exports and path aliases', async () => {
  const sources = {
    'main.ts': `
import { load as read } from './a.js';
import * as b from './b';
import unnamed from './default';
import { renamed, starred } from './lib';
import { hidden } from './closed';
import { aliased } from '@/a';
import { readFile } from 'node:fs';
export const main = () => {
  read(); b.load(); unnamed(); renamed(); starred(); hidden(); aliased(); readFile();
  // b.never()
  console.log('b.never()', \`\${b.shown()} b.never()\`, /b.never()/);
};`,
    'a.ts':
      'export function load(): void;\nexport function load(x?: 1) {}\nexport const aliased = () => {};',
    'b.ts': 'export function load() {}\nexport function never() {}\nexport function shown() {}',
    'default.ts': 'export default async function () {}',
    'lib/index.ts': "export { work as renamed } from './impl';\nexport * from './impl';",
    'lib/impl.ts': 'export function work() {}\nexport function starred() {}',
    'closed/inner.ts': 'export function hidden() {}',
  };
  const tsconfig =
    '{ // aliases\n"compilerOptions": {"paths": {"@/*": ["./*"]}, "plugins": [{"name": "./x"}]}}';
  const result = await from(
    'main.ts',
    { ...sources, 'tsconfig.json': tsconfig },
    { files: Object.keys(sources) },
  );
  expect(arrowsOf(result)).toEqual([
    'main.ts -> a.ts: load()',
    'main.ts -> b.ts: load()',
    'main.ts ~> default.ts: unnamed()',
    'main.ts -> lib/impl.ts: work()',
    'main.ts -> lib/impl.ts: starred()',
    'main.ts -> closed/inner.ts: hidden()?',
    'main.ts -> a.ts: aliased()',
    'main.ts -> b.ts: shown()',
  ]);
  expect(result.unresolved).toEqual([]);
});

test('resolves inheritance, fields, decorators, interfaces and wrapped functions', async () => {
  const result = await from('main.ts', {
    'main.ts': `
import { Child } from './child';
import type { Port } from './port';
import { logged, guarded } from './tools';
import { Client, proxy } from 'elsewhere';
const { send } = proxy<Port>();
interface Needs { client: Client }
function use({ client }: Needs) { client.send(); }
class Service {
  private child;
  constructor(private readonly port: Port, private client: Client) { this.child = new Child(); }
  @logged()
  async main() {
    this.#helper();
    await this.port.send();
    this.client.send();
    use(undefined!);
    guarded();
    send();
    new Child();
  }
  #helper() { this.child?.save(); }
}`,
    'base.ts':
      'export abstract class Base { constructor() {} save() { this.step(); } abstract step(): void }',
    'child.ts':
      "import { Base } from './base';\nexport class Child extends Base { constructor() { super(); } step() {} }",
    'port.ts': 'export interface Port { send(): Promise<void> }',
    'mail.ts':
      "import type { Port } from './port';\nexport const createMail = (): Port => ({ async send() {} });",
    'tools.ts':
      "import { wrap } from 'elsewhere';\nexport const logged = () => () => {};\nexport const guarded = wrap(async () => {});",
  });
  expect(arrowsOf(result)).toEqual([
    'main.ts -> base.ts: save()',
    'base.ts -> child.ts: step()?',
    'main.ts ~> mail.ts: send()?',
    'main.ts ~> tools.ts: guarded()',
    'main.ts ~> mail.ts: send()?',
    'main.ts -> child.ts: Child()',
    'child.ts -> base.ts: Base()',
  ]);
});

test('reads CommonJS', async () => {
  const result = await from('main.js', {
    'main.js': `
const { parse, format: show } = require('./text');
const single = require('./single.cjs');
const named = require('./named');
const Old = require('./old');
const fs = require('fs');
exports.main = function () {
  show(parse()); single(); named.run(); new Old().go(); fs.go();
  require('./named').run();
};`,
    'text.js': 'function parse() {}\nmodule.exports = { parse, format() {} };',
    'single.cjs': 'module.exports = async function single() {};',
    'named.js': 'exports.run = () => {};',
    'old.js': 'function Old() {}\nOld.prototype.go = function () {};\nmodule.exports = Old;',
  });
  expect(arrowsOf(result)).toEqual([
    'main.js -> text.js: parse()',
    'main.js -> text.js: format()',
    'main.js ~> single.cjs: single()',
    'main.js -> named.js: run()',
    'main.js -> old.js: Old()',
    'main.js -> old.js: go()',
    'main.js -> named.js: run()',
  ]);
});

test('draws callbacks where they run, in the frame of their loop or handler', async () => {
  const result = await from(
    'main.tsx',
    {
      'main.tsx': `
import { each, format, keep, report, retry, save } from './t';
export function main(rows: string[]) {
  rows.map(format).forEach((row) => each(row));
  keep(format);
  try { retry(() => save()); } catch { report(); }
  save().catch(() => report());
  return <button onClick={() => each('')} />;
}`,
      't.ts': `export const each = (_: string) => {}, format = (row: string) => row, keep = (_: unknown) => {};
export function retry(attempt: () => void) { attempt(); }
export async function save() {}
export function report() {}`,
    },
    { scenarios: ['default', 'error_handling'] },
  );
  expect(result.diagrams[0].source).toBe(result.diagrams[1].source);
  expect(result.diagrams[1].caption).toBe('F — flow from entry point, scenario: error_handling');
  expect(
    result.diagrams[1].source
      .split('\n')
      .slice(3)
      .map((line) => line.trim()),
  ).toEqual([
    ...[
      'loop for each of rows',
      'Main->>T: format()',
      'end',
      'loop',
      'Note over Main: for each of rows.map(format)',
    ],
    ...['Main->>T: each()', 'end', 'Main->>T: keep()'],
    ...['Main->>T: retry()', 'T->>Main: attempt()', 'Main-)T: save()'],
    ...['opt on exception', 'Main->>T: report()', 'end', 'Main-)T: save()'],
    ...['opt on exception', 'Main->>T: report()', 'end', 'Main->>T: each()'],
  ]);
});

test('draws each call once when repeating them would never end', async () => {
  const level = (n: number) =>
    `import { f as next } from './f${n + 1}';\nexport function f() { next(); next(); next(); }`;
  const files = Object.fromEntries(Array.from({ length: 19 }, (_, n) => [`f${n}.ts`, level(n)]));
  const result = await draw(files, { entry_point: { file: 'f0.ts', symbol: 'f' }, max_depth: 20 });
  expect(result.diagrams[0].message_count).toBe(18 * 3);
  expect(result.notes).toEqual([
    expect.stringContaining('./f19 in f18.ts'),
    expect.stringContaining('only the first time'),
  ]);
  expect(result.diagrams[0].review).toMatchObject({
    overall: 'pass',
    axes: { element_count_within_bounds: { passed: false, severity: 'warning' } },
  });
});

test('draws one arrow to a function that shares its name with a type', async () => {
  const result = await from('main.ts', {
    'main.ts': `import { Order } from './order';
export const main = auth(wrap(async () => Order(), { retries: 3 }));`,
    'order.ts': 'export function Order() {}\nexport type Order = { id: string };',
  });
  expect(arrowsOf(result)).toEqual(['main.ts -> order.ts: Order()']);
});

test("tells a static method from the object's of that name, and makes the class of new this", async () => {
  const result = await drawFrom('main.ts:run', {
    'main.ts': `import { Chime } from './jobs';
export function run() { Chime.send(); }`,
    'jobs.ts': `import { made, queued, sent } from './log';
class Job {
  constructor() { made(); }
  static send() { queued(); new this().send(); }
  send() { sent(); }
}
export class Chime extends Job {}`,
    'log.ts': 'export function made() {}\nexport function queued() {}\nexport function sent() {}',
  });
  expect(storyOf(result).match(/\w+(?=\()/g)).toEqual(['send', 'queued', 'made', 'sent']);
});

test('reads a tagged template that has a type argument', async () => {
  const result = await drawFrom('main.ts:run', {
    'main.ts': `import { sql } from 'kit';
import { keyOf, tidy } from './own';
export async function run() {
  const rows = await sql<{
    id: string | null;
    tags: Array<string>;
  }>\`select \${keyOf()}\`.execute();
  tidy(rows);
}`,
    'own.ts': 'export function keyOf() {}\nexport function tidy(rows) {}',
  });
  expect(result.diagrams[0].calls.map(({ label, line }) => `${label} ${line}`)).toEqual([
    'keyOf() 7',
    'tidy() 8',
  ]);
  expect(result.notes).toEqual([]);
});

test("keeps the calls between a < and a > in a file that has a tag's type argument", async () => {
  const result = await drawFrom('main.ts:run', {
    'main.ts': `import { sql } from 'kit';
import { step, href } from './own';
const query = sql<{ id: string }>\`select 1\`;
export function run(count, rows) {
  for (let at=0; at<count; at++) step();
  rows.map(row=>\`\${row}\`);
  return \`see<a href="\${href()}">\`;
}`,
    'own.ts': 'export function step() {}\nexport function href() {}',
  });
  expect(result.diagrams[0].calls.map(({ label }) => label)).toEqual(['step()', 'href()']);
  expect(result.notes).toEqual([]);
});
