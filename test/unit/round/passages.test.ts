import { describe, expect, it } from 'vitest';
import { githubMarkup } from '../../../adapters/forge/github/markup.js';
import { briefOf } from '../../../domain/round/brief.js';
import { readBody } from '../../../domain/round/commands.js';
import { itemsToAnswer } from '../../../domain/round/rules/proposals.js';
import { issueBody } from '../../../domain/round/templates/issue.js';
import { commentFor, plainMessageFor } from '../../../domain/round/templates/messages.js';
import { testRound } from './support.js';

const TEXT = `# Kites

For the beach.

## 2. Goals

We rent [large kites](https://shop.example/sails) by the **hour**.[^why]
<!-- Ask legal. -->

- [x] Cards only, paid at the till.

## Prices

<table><tr><td>Small &amp; light</td></tr></table>

### Deposits

It is paid at the till. It is 40 euros, or 40 euros in cash.
`;
const markup = githubMarkup({ base_url: 'http://127.0.0.1', repo: 'acme/docs' });

function roundOn(text = TEXT) {
  const round = testRound({ settings: { channels: ['venue', 'slack'] } });
  round.world.text = text;
  round.drain();
  const give = (feedback, author = 'ann') =>
    round.act(author, { kind: 'feedback', type: 'concern', text: 'Hm.', ...feedback });
  const sent = (channel) =>
    round.notices(channel).map((notice) => {
      const brief = briefOf(round.state, { kind: 'notify', channel, notice });
      return channel === 'venue'
        ? commentFor(brief, notice, markup)
        : plainMessageFor(brief, notice);
    });
  return Object.assign(round, { give, sent });
}

describe('a quote', () => {
  it.each([
    ['large kites by the hour.1', '2. Goals'],
    ['by the **hour**', '2. Goals'],
    ['Cards\nonly', '2. Goals'],
    ['Small & light', 'Prices'],
    ['40 euros', 'Deposits'],
    ['For the beach', undefined],
  ])('%j gives its section, however the file is saved', (quote, section) => {
    for (const text of [TEXT, TEXT.replaceAll('\n', '\r\n')]) {
      const round = roundOn(text);
      round.give({ quote });
      expect(round.view()).toMatchObject({
        items: [{ quote, section, content_hash: 'first' }],
        warnings: [],
      });
    }
  });

  it('is found in a long table whose rows are all alike', () => {
    const round = roundOn(`## Parts\n\n| a | b |\n|-|-|\n${'| Not sold | No |\n'.repeat(20_000)}`);
    round.give({
      quote: 'sold',
      around: { before: 'Not sold Na Not sold ', after: 'sold Na Not' },
    });
    expect(round.view()).toMatchObject({ items: [{ section: 'Parts' }], warnings: [] });
  });

  it('from the source is kept in its plain form, with what stands around it', () => {
    const round = roundOn();
    round.give({ quote: 'rent [large kites](https://shop.example/sails) by' });
    const [{ quote, around }] = round.state.items;
    expect(quote).toBe('rent large kites by');
    expect([around.before.slice(-9), around.after.slice(0, 10)]).toEqual([
      'Goals We ',
      ' the hour.',
    ]);
  });

  it.each([
    ['shop.example', 'the document does not have.'],
    ['Ask legal', 'the document does not have.'],
    ['We rent small kites by the hour', 'the document does not have.'],
    ['paid at the till', 'could be in any of: 2. Goals, Deposits.'],
  ])('%j is recorded with a warning, and no guess', (quote, doubt) => {
    const round = roundOn();
    round.give({ quote });
    expect(round.view()).toMatchObject({
      items: [{ quote, section: undefined, around: undefined }],
      warnings: [`F1 is recorded, but it quotes a passage that ${doubt}`],
    });
  });

  it('is narrowed by a section, or by what the page saw around it', () => {
    const [round, quote] = [roundOn(), 'paid at the till'];
    const around = { before: 'Cards only, ', after: '. Prices', repeated: true };
    round.give({ quote, section: 'prices' });
    round.give({ quote, around });
    expect(round.view()).toMatchObject({
      items: [
        { section: 'prices', heading: 'Prices', around: { repeated: true } },
        { section: '2. Goals', around },
      ],
      warnings: [],
    });
  });

  it('is needed for new wording, which needs no text and reaches the issue and the model', () => {
    const round = roundOn();
    expect(round.give({ replacement: 'Free' })).toBe('quote_required');
    expect(round.give({ quote: 'Cards only', text: '' })).toBe('text_required');
    round.give({ quote: 'Cards only', replacement: '', text: '' });
    round.act('bo', { kind: 'reply', item: 'F1', text: 'Agreed.' });
    expect(issueBody(briefOf(round.state, { kind: 'show' }), markup)).toContain(
      'F1, ann (concern, 1 reply): Delete “Cards only”.',
    );
    expect(itemsToAnswer(round.state, '2. Goals')).toMatchObject([
      { quote: 'Cards only', replacement: '', replies: [{ author: 'bo', text: 'Agreed.' }] },
    ]);
    round.give({ quote: 'Cards only', replacement: 'Cash '.repeat(30) + 'too' });
    expect(round.sent('venue').at(-1)).toContain('Cash too”. Hm.');
  });
});

describe('a comment', () => {
  it.each([
    ['concern high quote:"40 euros" Dear.', { priority: 'high', quote: '40 euros', text: 'Dear.' }],
    ['scope quote:“a” section:Prices replacement:""', { section: 'Prices', replacement: '' }],
    ['scope quote:"the "best" way" No.', { quote: 'the "best" way', text: 'No.' }],
    ["scope quote:'it's late' No.", { quote: "it's late", text: 'No.' }],
    ['scope quote:「押金」太高', { quote: '押金', text: '太高' }],
    ['scope Quote: we pay.', { text: 'Quote: we pay.' }],
    ['quote:"a" So:\n```suggestion\nb\nc\n```', { type: 'suggestion', replacement: 'b\nc' }],
  ])('/feedback %j', (rest, command) => {
    const { commands, hint } = readBody(`/feedback ${rest}`);
    expect({ commands, hint }).toMatchObject({ commands: [command], hint: undefined });
  });

  it.each(['qoute:"a" Hm.', 'quote:"never closed', 'quote="a" Hm.', 'replace:"b" Hm.'])(
    'keeps %j as text, with a hint',
    (text) => {
      expect(readBody(`/feedback concern ${text}`)).toMatchObject({
        commands: [{ type: 'concern', text }],
        hint: expect.stringContaining('quote:"OLD WORDS"'),
      });
    },
  );

  it('gets a hint for a reply that misses, whose words are kept', () => {
    const round = roundOn();
    round.give({});
    const misses = ['/reply Yes.', '/rely F1 Yes.', 'So /reply F1 Yes.', '/reply F2 Yes.'];
    for (const body of [...misses, '/replay the game', 'POST /reply is slow'])
      round.say('dee', body);
    expect(round.replies()).toEqual([
      'That is not a command. Write /reply F3 TEXT.',
      'That is not a command. Write /reply F3 TEXT.',
      expect.stringContaining('only at the very start of a line'),
      'This round has no item F2. Its items are F1 to F1.',
    ]);
    expect(round.state.comments).toHaveLength(6);
    expect(round.state.items[0].replies).toBeUndefined();
  });
});

describe('a reply', () => {
  it('through the API is posted on the venue, and tells the others in its thread', () => {
    const round = roundOn();
    round.give({});
    round.act('mara', { kind: 'resolve', item: 'F1', status: 'deferred' });
    expect(round.act('mara', { kind: 'reply', item: 'F1', text: ' ' })).toBe('text_required');
    round.act('mara', { kind: 'reply', item: 'F1', text: 'Later, @cy.\n/signoff approve' });
    round.act('ann', { kind: 'reply', item: 'f1', text: 'Fine.' });
    expect(round.notices('slack').map(({ to }) => to)).toEqual([['ann'], ['mara']]);
    expect(round.sent('slack')[1]).toMatchObject({ text: expect.stringMatching(/F1[^]*Fine\./) });
    expect(round.sent('venue')[0]).toBe(
      '@ann\n\nmara replied to F1 on Kites v1 (docs/prd/kites.md).\n\n> Later, @&#8203;cy.\n> /signoff approve',
    );
  });

  it('on the venue is not repeated there, and calls only those who have not written there', () => {
    const round = roundOn();
    round.say('ann', '/feedback concern Dear.');
    round.give({}, 'bo');
    round.say('mara', '/reply F1: Yes,\nit is.\n/reply f2 No.');
    expect(round.state.items.map(({ replies }) => replies[0].text)).toEqual([
      'Yes,\nit is.',
      'No.',
    ]);
    expect(round.sent('venue')).toEqual([
      '@bo\n\nmara replied to F2 on Kites v1 (docs/prd/kites.md).',
    ]);
    expect(round.notices('slack').map(({ to }) => to)).toEqual([['ann'], ['bo']]);
  });
});

it('says of an earlier deadline that it is earlier', () => {
  const round = roundOn();
  for (const days of [9, 1]) {
    const period = { deadline: `2030-01-0${days}T00:00:01.000Z`, shown: 'then', reminders: [] };
    round.act('mara', { kind: 'reuse', period });
  }
  expect(round.sent('slack').map(({ subject }) => subject)).toEqual([
    'Deadline extended: Kites',
    'Deadline moved earlier: Kites',
  ]);
});
