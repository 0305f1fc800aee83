import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { languageOf } from '../../adapters/code/languages.js';
import { outlineFiles } from '../../adapters/code/syntax.js';
import { findEntryPoint } from '../../domain/flow/entry-point.js';
import type { DrawnFlow } from '../../domain/flow/result.js';
import { LIMITS } from '../../domain/limits.js';
import { runCli } from '../../test/support/cli.js';
import { drawByName, type Arrow } from './by-name.js';
import type { Subject } from './entry-points.js';
import { record, type RecordedCall } from './record.js';

const NOT_THE_PACKAGE = ['**/*.test.*', '**/*.test-d.*', '**/test/**', '**/__*__/**', '**/*.d.ts'];

export interface Measurement {
  subject: Subject;
  root: string;
  recorded: RecordedCall[];
  drawn: DrawnFlow['diagrams'][number]['calls'];
  missed: (RecordedCall & { cause: string })[];
  foundByName: number;
}

/** A call counts once for each caller's file, callee's file and name, as an arrow shows it. */
function distinct(calls: RecordedCall[]): RecordedCall[] {
  const keyOf = ({ from, to, name, line }: RecordedCall) => `${from} ${to} ${name || line}`;
  return [...new Map(calls.map((call) => [keyOf(call), call])).values()];
}

function isDrawn({ from, to, name, line }: RecordedCall, arrows: Arrow[]): boolean {
  return arrows.some(
    (arrow) =>
      arrow.from === from &&
      arrow.to === to &&
      (name ? arrow.label === `${name}()` : arrow.line === line),
  );
}

function causeOfMiss({ from, line }: RecordedCall, { diagrams, unresolved }: DrawnFlow): string {
  const isHere = (call: { from: string; line: number }) => call.from === from && call.line === line;
  const listed = unresolved.filter(isHere);
  if (listed.some(({ candidates }) => candidates.length > 0))
    return 'unresolved: several types have the method';
  if (listed.length > 0) return 'unresolved: a function that is held in a value';
  if (diagrams[0].calls.some(isHere)) return 'the line has an arrow, but to another target';
  return 'the caller was not reached, or the callee was taken for outside code';
}

export async function measure(subject: Subject, scratch: string): Promise<Measurement> {
  const { root, calls } = await record(subject, scratch);
  const pattern = subject.language === 'python' ? `${subject.package}/**/*.py` : '**/*.{ts,js}';
  const ignore = [...NOT_THE_PACKAGE, ...(subject.ignore ?? [])];
  const files = globSync(pattern, { cwd: root, ignore }).sort();
  const request = {
    feat_id: subject.name,
    project_root: root,
    files,
    entry_point: subject.entry,
    max_depth: LIMITS.flowDepth,
    time_budget_seconds: 900,
    // Whole packages are more than Mermaid draws.
    renderer_override: 'plantuml',
  };
  const run = await runCli(['flow', '--input', '-', '--json'], { input: JSON.stringify(request) });
  if (run.exitCode !== 0) throw new Error(`${subject.name}: ${run.stderr}`);
  const result: DrawnFlow = JSON.parse(String(run.stdout));
  if (result.out_of_time) throw new Error(`${subject.name}: the time budget ran out.`);

  const sources = files.map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));
  const outlines = await outlineFiles(languageOf(subject.entry.file)!, sources);
  const entry = findEntryPoint(outlines[files.indexOf(subject.entry.file)], subject.entry.symbol)!;
  const byName = drawByName(outlines, entry.definitions, LIMITS.flowDepth);

  const recorded = distinct(calls);
  const drawn = result.diagrams[0].calls;
  return {
    subject,
    root,
    recorded,
    drawn,
    missed: recorded
      .filter((call) => !isDrawn(call, drawn))
      .map((call) => ({ ...call, cause: causeOfMiss(call, result) })),
    foundByName: recorded.filter((call) => isDrawn(call, byName)).length,
  };
}
