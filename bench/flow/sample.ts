import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../domain/hash.js';
import { packagePath } from '../../config/package.js';
import type { Measurement } from './accuracy.js';

const ARROWS_PER_SUBJECT = 9;

/** Another seed draws a new sample. */
const SEED = '0.4.0 b';

export interface SampledArrow {
  key: string;
  /** The calling line, for whoever labels the arrow. */
  source: string;
}

/** The distinct arrows with the lowest hashes: a random sample that is the same in every run. */
export function sampleArrows({ subject, root, drawn }: Measurement): SampledArrow[] {
  const arrows = new Map(
    drawn.map((call) => [
      `${subject.name} ${call.from}:${call.line} ${call.label} ${call.to}`,
      call,
    ]),
  );
  return [...arrows]
    .sort(([one], [other]) => sha256(SEED + one).localeCompare(sha256(SEED + other)))
    .slice(0, ARROWS_PER_SUBJECT)
    .map(([key, { from, line }]) => ({
      key,
      source: readFileSync(join(root, from), 'utf8').split('\n')[line - 1].trim(),
    }));
}

/** Model-labelled: whether, in this flow, the call can reach that target. Conditions are not evaluated. */
export function readLabels(): Map<string, boolean> {
  const rows = readFileSync(packagePath('bench/flow/model-labels.tsv'), 'utf8').trim().split('\n');
  return new Map(
    rows.map((row) => row.split('\t')).map(([verdict, key]) => [key, verdict === 'right']),
  );
}
