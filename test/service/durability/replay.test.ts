import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, it } from 'vitest';
import { DATA_CONVERTER } from '../../../worker/data-converter.js';
import { WORKFLOW_BUNDLE } from '../../../worker/workers.js';
import * as workflows from '../../../workflows/index.js';
import { recordedReleases } from '../../release/releases.js';

Runtime.install({ logger: new DefaultLogger('ERROR', () => {}) });

const files = recordedReleases().flatMap((release) =>
  readdirSync(join(release, 'histories')).map((name) => join(release, 'histories', name)),
);
const load = (file) => JSON.parse(gunzipSync(readFileSync(file)).toString());

async function replayErrors(histories) {
  const options = { workflowBundle: WORKFLOW_BUNDLE, dataConverter: DATA_CONVERTER };
  const errors = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(options, histories)) {
    errors.push(error && `${workflowId}: ${error.message}`);
  }
  return errors;
}

it('has a recorded history of every workflow type', () => {
  const recorded = files.map((file) => basename(file).replace(/-\d+\.json\.gz$/, ''));
  expect(Object.keys(workflows).filter((type) => !recorded.includes(type))).toEqual([]);
});

it("replays every release's histories on today's code", async () => {
  expect(await replayErrors(files.map(load))).toEqual(files.map(() => undefined));
});

it('notices a round whose history today’s code would not have written', async () => {
  const saved = load(files.find((file) => basename(file) === 'feedbackRound-1.json.gz'));
  const step = saved.history.events.find((event) => event.activityTaskScheduledEventAttributes);
  step.activityTaskScheduledEventAttributes.activityType.name = 'aStepThatWasRemoved';
  expect(await replayErrors([saved])).toEqual([expect.stringMatching(/nondetermin/i)]);
});
