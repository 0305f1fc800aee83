// Accuracy on code that others wrote, and speed. `--details` lists the misses and the sample.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { tempFolder } from '../test/support/folder.js';
import { measure, type Measurement } from './flow/accuracy.js';
import { SUBJECTS } from './flow/entry-points.js';
import { readLabels, sampleArrows } from './flow/sample.js';
import { secondsToDraw } from './flow/speed.js';
import { figure, heading, target } from './support/report.js';

const wantsDetails = process.argv.includes('--details');

function reportRecall(name: string, group: Measurement[]): void {
  const sum = (count: (one: Measurement) => number) =>
    group.reduce((total, one) => total + count(one), 0);
  const recorded = sum((one) => one.recorded.length);
  const found = recorded - sum((one) => one.missed.length);
  target(`${name}: ${found} of ${recorded} recorded calls`, (100 * found) / recorded, '%', {
    atLeast: 80,
  });
  figure(`${name}: by name only`, (100 * sum((one) => one.foundByName)) / recorded, '%');
}

heading('Flow: recall of cross-file calls recorded from real runs');
const measurements = await pLimit(availableParallelism()).map(SUBJECTS, (subject) => {
  const scratch = tempFolder();
  return measure(subject, scratch.root).finally(scratch.remove);
});
for (const measurement of measurements) {
  const { name, added } = measurement.subject;
  reportRecall(added ? `${name} (added)` : name, [measurement]);
}
const original = measurements.filter(({ subject }) => !subject.added);
for (const language of ['python', 'typescript']) {
  reportRecall(
    `All ${language}`,
    original.filter(({ subject }) => subject.language === language),
  );
}
reportRecall('All', original);
reportRecall('All, with the added subjects', measurements);

heading('Flow: where the misses come from');
const missed = original.flatMap((measurement) => measurement.missed);
for (const cause of new Set(missed.map((miss) => miss.cause).sort())) {
  const misses = missed.filter((miss) => miss.cause === cause);
  figure(cause, misses.length, 'calls');
  for (const { from, line, name, to } of wantsDetails ? misses : []) {
    console.log(`    ${from}:${line} ${name}() ${to}`);
  }
}

heading('Flow: a sample of drawn arrows, model-labelled against the source');
const labels = readLabels();
const sample = measurements.flatMap(sampleArrows);
const labelled = sample.filter(({ key }) => labels.has(key));
const right = labelled.filter(({ key }) => labels.get(key));
target(`Right, of ${labelled.length} labelled`, (100 * right.length) / labelled.length, '%', {
  atLeast: 97,
});
figure(
  'Without a label, since the code or the resolver has changed',
  sample.length - labelled.length,
  'arrows',
);
for (const { key, source } of wantsDetails ? sample : []) console.log(`    ${key}\t${source}`);

heading('Flow: time from a cold start');
for (const extension of ['py', 'ts'] as const) {
  const small = await secondsToDraw(extension, 20);
  const large = await secondsToDraw(extension, 200);
  target(`20 .${extension} files`, small, 's', { atMost: 10 });
  target(`200 .${extension} files, against 20`, large / small, 'times', { atMost: 10 });
}
