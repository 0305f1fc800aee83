import { expect, onTestFinished, test, vi } from 'vitest';
import { analyze } from '../../../adapters/code/analysis.js';
import { typescript } from '../../../adapters/code/typescript/index.js';
import { withProgress } from '../../../cli/flow/progress.js';
import { draftDiagram } from '../../../domain/flow/diagram.js';
import type { Checker } from '../../../domain/flow/feature.js';
import { flowRequestSchema } from '../../../domain/flow/request.js';

function useFakeClock() {
  vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
}

test('a question that outlasts the budget ends the work, and what was found is drawn', async () => {
  useFakeClock();
  const main = 'function main() { first(); second(); }';
  const files = [
    { path: 'a.ts', text: main },
    { path: 'b.ts', text: 'function first() {}\nfunction second() {}' },
  ];
  const checker: Checker = {
    async declarationsOf({ offset }) {
      if (offset === main.indexOf('first')) return [{ file: 'b.ts', offset: 0 }];
      vi.advanceTimersByTime(5000);
      return new Promise(() => {});
    },
  };
  const flow = { file: 'a.ts', symbol: 'main', maxDepth: 5, deadline: Date.now() + 5000 };
  const job = { files, root: '.', imports: new Map(), names: new Map(), flow };
  const { chain } = await analyze(
    { ...typescript, startChecker: async () => checker },
    job,
    '',
    () => {},
  );

  expect(chain).toMatchObject({
    outOfTime: true,
    notes: ['Not read to the end: a.ts:main, b.ts:first.'],
  });
  const request = flowRequestSchema.parse({
    feat_id: 'F',
    entry_point: { file: 'a.ts', symbol: 'main' },
  });
  expect(draftDiagram(request, chain!, 'default', 'mermaid').source).toMatch(
    /A->>B: first\(\)\n *Note over A: incomplete, because the time ran out$/,
  );
});

test('work that asks the checker nothing keeps to the budget too', async () => {
  useFakeClock();
  const files = [{ path: 'a.ts', text: 'function main() { unknown(); unknown(); }' }];
  const flow = { file: 'a.ts', symbol: 'main', maxDepth: 5, deadline: Date.now() + 5000 };
  const job = { files, root: '.', imports: new Map(), names: new Map(), flow };
  const declarationsOf = vi.fn(async () => []);
  const language = { ...typescript, startChecker: async () => ({ declarationsOf }) };
  const { chain } = await analyze(language, job, '', () => void vi.advanceTimersByTime(3000));

  expect(declarationsOf).not.toHaveBeenCalled();
  expect(chain?.outOfTime).toBe(true);
});

test.each([
  [
    true,
    [
      'Finding the files (0 s)',
      'Reading files: 2 of 9 (0 s)',
      'Following calls: 4 names looked up (0 s)',
      '',
    ],
  ],
  [false, []],
])('shows progress only on a terminal (%s), and then clears it', async (isTTY, lines) => {
  useFakeClock();
  const written: string[] = [];
  const write = (text: string | Uint8Array) =>
    written.push(String(text).replace('\r\u001B[K', '')) > 0;
  await withProgress(
    async (report) => {
      for (const namesResolved of [0, 4, 5]) {
        vi.advanceTimersByTime(250);
        report({ filesRead: 2, files: 9, namesResolved });
      }
    },
    { isTTY, write },
  );
  vi.advanceTimersByTime(1000);
  expect(written).toEqual(lines);
});
