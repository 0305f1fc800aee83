import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import * as workflows from '../../../workflows/index.js';
import { recordedReleases } from '../../release/releases.js';
import { replayErrors } from '../../support/replay.js';

const files = recordedReleases().flatMap((release) =>
  readdirSync(join(release, 'histories')).map((name) => join(release, 'histories', name)),
);
const load = (file) => JSON.parse(gunzipSync(readFileSync(file)).toString());

it('has a recorded history of every workflow type', () => {
  const recorded = files.map((file) =>
    basename(file)
      .replace(/^pulls-/, '')
      .replace(/-\d+\.json\.gz$/, ''),
  );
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
