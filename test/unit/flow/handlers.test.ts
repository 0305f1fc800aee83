import { expect, test } from 'vitest';
import { languageOf } from '../../../adapters/code/languages.js';
import { outlineFiles } from '../../../adapters/code/syntax.js';
import { calleeName } from '../../../domain/flow/outline.js';

test.each([
  ['a.ts', 'try { save({ id: next() }) } catch (e) { report({ text: format(e) }) } done()'],
  ['a.ts', 'try { save(next()) } catch (e) { report([{ a: { ...format(e) } }]) } done()'],
  ['a.js', 'try { save(next()) } catch { report({ text: format(), retry() { done() } }) }'],
  ['a.py', 'try:\n  save(next())\n except E as e:\n  report({"text": format(e)})\n done()'],
  ['a.py', 'try:\n  save(next())\n except* E as e:\n  report(format(e))\n done()'],
])('marks exactly the calls that a handler makes in %s: %s', async (path, body) => {
  const text = path === 'a.py' ? `def main():\n ${body}\n` : `function main() { ${body} }`;
  const [{ definitions }] = await outlineFiles(languageOf(path)!, [{ path, text }]);
  const calls = definitions.flatMap(({ steps }) => steps).filter((step) => step.kind === 'call');
  expect(
    calls.map((call) => [calleeName(call), call.frames.some(({ kind }) => kind === 'handler')]),
  ).toEqual([
    ['next', false],
    ['save', false],
    ['format', true],
    ['report', true],
    ['done', false],
  ]);
});
