import { DiscussionEditor } from '../domain/discussion/editor.js';
import { parseDiscussion } from '../domain/discussion/parse.js';
import { renderSummary } from '../domain/discussion/summary.js';
import { busyDiscussion } from '../test/fixtures/discussion/files.js';
import { figure, heading, median, target, timed } from './support/report.js';

const SAMPLES = Number(process.argv[2] ?? 9);
const PATH = 'kites.discussion.md';

function ofSize(bytes: number): string {
  const perComment = busyDiscussion(1000).length / 1000;
  return busyDiscussion(Math.round(bytes / perComment));
}

function summarize(text: string): string {
  return renderSummary(parseDiscussion(PATH, text));
}

function comment(text: string): string {
  const stamp = { id: 'new', author: 'ann', at: '2030-01-10T09:00:00Z' };
  const editor = new DiscussionEditor(PATH, text);
  editor.addComments([{ ...stamp, agent: false, text: 'VOTE: READY' }]);
  editor.settle(stamp);
  return renderSummary(editor.discussion);
}

const small = ofSize(100_000);
const large = ofSize(1_000_000);
const long = busyDiscussion(2000);
const times = { small: [] as number[], large: [] as number[], long: [] as number[] };
summarize(large);
for (let sample = 0; sample < SAMPLES; sample += 1) {
  times.small.push(await timed(() => summarize(small)));
  times.large.push(await timed(() => summarize(large)));
  times.long.push(await timed(() => comment(long)));
}

heading('Parsing and summarizing a discussion');
figure('100 kB, median', median(times.small), 'ms');
figure('1 MB, median', median(times.large), 'ms');
target('1 MB over 100 kB', median(times.large) / median(times.small), 'times', { atMost: 12 });
figure('Appending to 2,000 comments, counting and summarizing', median(times.long), 'ms');
