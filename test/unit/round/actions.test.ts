import { expect, it } from 'vitest';
import { actionsOf } from '../../../domain/round/actions.js';
import { parseDone, renderDone } from '../../../domain/round/done-file.js';
import { parseRecord } from '../../../domain/round/record.js';
import type { RoundRecord } from '../../../domain/round/record-schema.js';
import { recordFiles } from '../../fixtures/decision/files.js';

const PEOPLE = { cy: { aliases: ['Cyrus Vance', 'cvance'] } };
const [text = ''] = Object.values(recordFiles('kites', { concern: 'Too dear.' }));
const record = parseRecord(text, 'record.md');

const inNote = (note: string) =>
  actionsOf({ ...record, stakeholders: [{ login: 'bo', responded: true, note }] }, PEOPLE).map(
    ({ assignee, text }) => `${assignee}: ${text}`,
  );

it.each([
  ['ACTION: @cy call', ['cy: @cy call']],
  ['Fine.\naction: @CY call', ['cy: @CY call']],
  ['ACTION: @cvance call', ['cy: @cvance call']],
  ['ACTION: @Cyrus Vance calls @dee', ['cy: @Cyrus Vance calls @dee']],
  ['- **ACTION:** @dee call\n- **Todo**: @BO write', ['dee: @dee call', 'bo: @BO write']],
  ['ACTION: @cy call\nACTION: write', ['cy: @cy call', 'mara: write']],
  ['ACTION: @all read it', ['mara: @all read it']],
  ['ACTION: @acme/security audit it', ['mara: @acme/security audit it']],
  ['ACTION: upgrade `@types/node`', ['mara: upgrade `@types/node`']],
  ['`ACTION: @cy call`', []],
  ['```\nACTION: @cy call\n```', []],
  ['> ACTION: @cy call', []],
  ['We took no action: @cy agreed.', []],
  ['ACTION:', []],
  ['@Cyrus Hall agrees. ACTION: @Cyrus Vance books', ['cy: @Cyrus Vance books']],
  ['ACTION: @here read it', ['mara: @here read it']],
  ['Actions:\r\n- @cy call\r\n- @bo write\r\n\r\nThanks', ['cy: @cy call', 'bo: @bo write']],
  ['**ACTION:**\n\n@cy call', ['cy: @cy call']],
  ['```\nACTION:\n- @cy call\n```', []],
])('reads the note %j', (note, expected) => {
  expect(inNote(note)).toEqual(expected);
});

it('knows a stakeholder by their full name', () => {
  const stakeholders = [{ login: 'Dee Fox', responded: true, note: 'ACTION: @Dee Fox calls' }];
  expect(actionsOf({ ...record, stakeholders }, {})).toMatchObject([{ assignee: 'Dee Fox' }]);
});

it('gives an action for Ann Lee to the login ann-lee, and not to ann', () => {
  const stakeholders = [
    { login: 'ann', responded: true, note: 'ACTION: @Ann Lee calls' },
    { login: 'ann-lee', responded: true },
  ];
  expect(actionsOf({ ...record, stakeholders }, {})).toMatchObject([{ assignee: 'ann-lee' }]);
});

it('numbers the notes first, and takes only deferred items', () => {
  const item = { ...record.items[0]!, text: 'ACTION: @cy measure', reason: 'ACTION: plan it' };
  const changed: RoundRecord = {
    ...record,
    stakeholders: [{ login: 'bo', responded: true, note: 'ACTION: @ann call' }],
    items: [item, { ...item, id: 'F2', status: 'deferred' }, { ...item, id: 'F3', status: 'open' }],
  };
  expect(actionsOf(changed, PEOPLE)).toEqual([
    { id: 'A1', text: '@ann call', assignee: 'ann', from: 'bo', done: null },
    { id: 'A2', text: '@cy measure', assignee: 'cy', from: 'ann', item: 'F2', done: null },
    { id: 'A3', text: 'plan it', assignee: 'mara', from: 'mara', item: 'F2', done: null },
  ]);
});

it('reads back a mark with any note, but not for another round or action', () => {
  const done = { by: 'cy', at: '2030-01-02T03:04:05.000Z', note: '---\nby: "eve"\n<b>\u2028' };
  const file = renderDone({ ...done, round: 'prd:kites:1', uid: 'u1', action: 'A1', text: 'Call' });
  const readFor = (uid: string, text: string) => parseDone(file, 'mark.md', { uid, text });
  expect(readFor('u1', 'Call')).toEqual(done);
  expect(() => readFor('u2', 'Call')).toThrow('mark.md belongs to another round');
  expect(() => readFor('u1', 'Write')).toThrow('mark.md was made for an action with another text');
});
