import { expect, it } from 'vitest';
import { readComment, readIssue } from '../../../domain/round/issue-venue.js';
import { at } from './support.js';

const issue = { number: 7, state: 'open', labels: [], author: { login: 'bo' }, createdAt: at(0) };
const comment = (id: number, body = 'Hello.', editedAt = id) => ({
  id,
  author: { login: 'ann' },
  body,
  createdAt: at(id),
  updatedAt: at(editedAt),
});
const read = (thread: object, request: object = {}) =>
  readIssue(
    { issue, comments: [], linked: [], ...thread },
    { watched: [], carried: [], ...request },
  );
const idsOf = ({ events }) =>
  events.map(({ comment, known }) => (known ? `${comment} again` : comment));

it("reports each comment once and in order, but for Plenum's own", () => {
  const comments = [comment(1), { ...comment(2), ownKey: 'opened' }, comment(4)];
  const first = read({ comments }, { carried: [readComment(comment(4)), readComment(comment(3))] });
  expect(idsOf(first)).toEqual(['1', '3', '4', '4 again']);
  expect(idsOf(read({ comments: [...comments, comment(5)] }, first))).toEqual(['5']);
});

it('reads a long thread in parts, and says nothing of its end before the last', () => {
  const thread = {
    issue: { ...issue, state: 'abandoned' },
    comments: Array.from({ length: 300 }, (_, n) => comment(n + 1)),
  };
  const carried = [readComment(comment(301))];
  const first = read(thread, { carried });
  expect(first).toMatchObject({ isWhole: false, events: { length: 250 } });
  const second = read(thread, { carried, cursor: first.cursor });
  expect(second.isWhole).toBe(true);
  expect(second.events.slice(-2)).toMatchObject([{ comment: '301' }, { kind: 'abandoned' }]);
});

it('remembers comments in bounded room, and still takes one that a listing had missed', () => {
  const comments = Array.from({ length: 3000 }, (_, index) => comment(2 * index + 2));
  let reading = read({ comments });
  while (!reading.isWhole) reading = read({ comments }, reading);
  expect(reading.cursor.ids.length).toBeLessThan(200);
  expect(idsOf(read({ comments: [...comments, comment(5999)] }, reading))).toEqual(['5999']);
});

it('reports a decision that was edited or deleted, with the whole reason of a new edit', () => {
  const { cursor } = read({ comments: [comment(1), comment(2), comment(3)] });
  const reason = 'Too dear. '.repeat(100).trim();
  const comments = [comment(1, `/signoff block: ${reason}`, 9), comment(3, 'No decision.', 9)];
  expect(read({ comments }, { cursor, watched: ['2'] }).events).toMatchObject([
    {
      comment: '1',
      known: true,
      altered: true,
      commands: [{ note: expect.stringContaining(reason) }],
    },
    { kind: 'comment_deleted', comment: '2' },
  ]);
});

it('reports a linked issue once, with the type and section of its labels', () => {
  const labels = ['feedback-type:concern', 'feedback-section:Goals'];
  const linked = [{ ...issue, number: 9, title: 'Storms', body: '', labels }];
  const first = read({ linked });
  expect(first.events).toMatchObject([
    { feedback: { type: 'concern', section: 'Goals', text: 'Storms', linked_issue: 9 } },
  ]);
  expect(read({ linked }, first).events).toEqual([]);
});

it('reports a linked issue anew to the review that replaces its own', () => {
  const linked = [{ ...issue, number: 9, title: 'Storms', body: '' }];
  const [first, second] = [7, 8].map(
    (number) => read({ issue: { ...issue, number }, linked }).events[0],
  );
  expect(first.id).not.toBe(second.id);
});

it('does not report a closing again while the issue is being reopened', () => {
  expect(read({ issue: { ...issue, state: 'completed' } }, { isReopening: true }).events).toEqual(
    [],
  );
});

it.each([
  [undefined, { kind: 'abandoned', why: expect.stringContaining('deleted') }],
  [
    { ...issue, state: 'abandoned', closedBy: 'bo' },
    { kind: 'abandoned', by: { login: 'bo' } },
  ],
  [{ ...issue, state: 'completed' }, { kind: 'venue_closed' }],
])('reports the end of the issue (%#)', (ended, event) => {
  expect(read({ issue: ended }).events).toMatchObject([event]);
});

it.each(['block', 'reject'])('marks the reason of an edited %s', (decision) => {
  expect(readComment(comment(1, `/signoff ${decision}: No.`, 9)).commands).toEqual([
    { kind: 'vote', decision, note: '(from an edited or deleted comment) No.' },
  ]);
});

function readAll(thread: object, request: object = {}) {
  const readings = [read(thread, request)];
  while (!readings.at(-1)!.isWhole) readings.push(read(thread, readings.at(-1)));
  const sizes = readings.map(({ events }) => JSON.stringify(events).length);
  expect(Math.max(...sizes)).toBeLessThan(500_000);
  return { events: readings.flatMap(({ events }) => events), cursor: readings.at(-1)!.cursor };
}

const LONG = 'x'.repeat(60_000);
const twenty = Array.from({ length: 20 }, (_, index) => index + 1);

it('reports long linked issues whole, in readings of bounded size', () => {
  const linked = twenty.map((n) => ({ ...issue, number: 10 + n, title: 'Storms', body: LONG }));
  const lengths = readAll({ linked }).events.map(({ feedback }) => feedback.text.length);
  expect(lengths).toEqual(twenty.map(() => 60_008));
});

it('reports every edit of a decision once and whole, however many there are', () => {
  const before = read({ comments: twenty.map((id) => comment(id)) });
  const comments = twenty.map((id) => comment(id, `/signoff block: ${LONG}`, 99 - id));
  const { events, cursor } = readAll({ comments }, before);
  expect(events.map(({ commands }) => commands[0].note.endsWith(LONG))).toEqual(
    twenty.map(() => true),
  );
  expect(read({ comments }, { cursor }).events).toEqual([]);
});

it('reports a changed decision although its times show no edit', () => {
  const watch = (body: string, { cursor }) =>
    read({ comments: [comment(1, body)] }, { cursor, watched: ['1'] });
  const second = watch('/signoff approve', watch('/signoff approve', { cursor: undefined }));
  expect(watch('Taken back.', second).events).toMatchObject([{ known: true, commands: [] }]);
});
