import { describe, expect, it } from 'vitest';
import { roundDuties } from '../../../domain/inbox/round-duties.js';
import { renderRecord } from '../../../domain/round/record.js';
import { rowOf } from '../../../domain/round/view.js';
import { testRound } from './support.js';

function threads() {
  const round = testRound();
  round.world.text = '# Kites\n\n## Prices\n\nIt is 40 euros a day. Cards only. Or 40 euros.\n';
  return Object.assign(round, {
    give: (author, more = {}) =>
      round.act(author, { kind: 'feedback', type: 'concern', text: 'Hm.', ...more }),
    reply: (author, text, item = 'F1') => round.act(author, { kind: 'reply', item, text }),
    mentions: () => roundDuties(rowOf(round.view())).filter(({ kind }) => kind === 'mention'),
  });
}

describe('a reply', () => {
  it("waits on the item's author and on those it mentions, until each replies", () => {
    const round = threads();
    const waiting = () =>
      round
        .mentions()
        .map(({ name }) => name.toLowerCase())
        .sort();
    round.give('ann');
    expect(waiting()).toEqual([]);
    round.reply('mara', 'Ask @Cy or @dee, not `@bo`, a@bo.example or https://x.example/@bo\n> @bo');
    expect(waiting()).toEqual(['ann', 'cy', 'dee']);
    round.reply('ann', 'Fine, says @ann.');
    expect(waiting()).toEqual(['cy']);
    round.reply('cy', 'Yes.');
    expect(round.mentions()).toMatchObject([
      { name: 'ann', from: 'cy', detail: 'Reply on F1. cy wrote: “Yes.”', deadline: null },
    ]);
    round.act('mara', { kind: 'resolve', item: 'F1', status: 'incorporated' });
    expect(waiting()).toEqual([]);
  });

  it('takes one short entry for each person, and none once the round has closed', () => {
    const round = threads();
    for (let item = 1; item <= 30; item += 1) {
      round.give('ann');
      round.reply('mara', 'Long. '.repeat(200), `F${item}`);
    }
    expect(JSON.stringify(rowOf(round.view()).owes_reply).length).toBeLessThan(250);
    expect(round.mentions()).toMatchObject([{ detail: expect.stringContaining('and 25 more') }]);
    round.say('mara', '/cancel');
    round.record();
    expect(round.mentions()).toEqual([]);
  });

  it('is a response in the record, also from before a reopening or before joining', () => {
    const round = threads();
    round.give('mara');
    round.reply('ann', 'Yes.');
    round.say('bo', '/feedback none', 5);
    round.say('mara', '/close-feedback', 6);
    round.say('mara', '/reopen-feedback', 7);
    round.catchUp(9);
    round.reply('dee', 'No.');
    round.say('mara', '/stakeholders add @dee', 10);
    round.say('mara', '/cancel', 11);
    const { text } = renderRecord({ ...round.state, record: 'record.md' }).at(-1)!;
    expect(text.match(/^\| \w+ \| [\w ]+(?= \|)/gm)).toEqual([
      '| Stakeholder | Responded',
      '| ann | before the reopening',
      '| bo | before the reopening',
      '| cy | no',
      '| dee | yes',
    ]);
  });
});

it.each([
  [{ quote: 'It is 40 euros a day.' }, { quote: 'Cards only.' }, []],
  [{ quote: 'It is 40 euros a day.' }, { quote: 'a day' }, [['F1', 'F2']]],
  [{ quote: 'Cards only.' }, { section: 'Prices' }, [['F1', 'F2']]],
])('concerns on %j and on %j conflict as %j', (first, second, conflicts) => {
  const round = threads();
  round.give('ann', first);
  round.give('bo', second);
  round.say('mara', '/close-feedback');
  expect(round.view().digest?.conflicts.map(({ items }) => items)).toEqual(conflicts);
});
