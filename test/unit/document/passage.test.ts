import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Passages } from '../../../domain/document/passage.js';

const TEXT = `Context

Orders are lost when the mail server is down, and nobody learns of it for days.

Decision

We will keep each order in PostgreSQL until it is sent. A worker retries every five minutes.
The shop's owner gets a daily report of what failed.

Consequences

Backups of PostgreSQL grow by a little. Someone must watch the worker.
`;

function follow(quote, edited, from = 0) {
  const start = TEXT.indexOf(quote, from);
  const passage = new Passages(TEXT).at({ start, end: start + quote.length });
  return new Passages(edited)
    .find(passage)
    .map(({ start, end, edited: changed }) => ({ start, text: edited.slice(start, end), changed }));
}

describe('finding a quote', () => {
  it.each([
    ['wrapped lines', 'five minutes. The shop', 'five minutes.\nThe shop'],
    ['typographic marks', 'The shop’s owner', "The shop's owner"],
    ['Markdown marks', 'in **PostgreSQL** until', 'in PostgreSQL until'],
    ['a no-break space', 'five\u00a0minutes', 'five minutes'],
  ])('looks past %s', (_kind, quote, found) => {
    const places = new Passages(TEXT).find({ quote });
    expect(places.map(({ start, end, edited }) => [TEXT.slice(start, end), edited])).toEqual([
      [found, false],
    ]);
  });

  it('takes composed and decomposed letters as the same, and keeps a whole emoji', () => {
    const text = 'Das Cafe\u0301 öffnet 🎉 bald';
    const [{ start, end }] = new Passages(text).find({ quote: 'Café o\u0308ffnet 🎉' });
    expect(text.slice(start, end)).toBe('Cafe\u0301 öffnet 🎉');
  });

  it('gives every place of a repeated quote, and none for an empty or absent one', () => {
    const count = (quote) => new Passages(TEXT).find({ quote }).length;
    expect([count('PostgreSQL'), count(' ** '), count('every ten minutes')]).toEqual([2, 0, 0]);
  });
});

describe('following a passage through an edit', () => {
  const SENTENCE = 'A worker retries every five minutes.';

  it('tells twins apart', () => {
    const edited = `Intro.\n${TEXT}`;
    expect(follow('PostgreSQL', edited, TEXT.indexOf('Backups'))).toEqual([
      { start: edited.lastIndexOf('PostgreSQL'), text: 'PostgreSQL', changed: false },
    ]);
  });

  it('stays with a replaced word, and does not jump to its twin', () => {
    expect(follow('PostgreSQL', TEXT.replace('PostgreSQL', 'Redis'))).toMatchObject([
      { text: 'Redis', changed: true },
    ]);
  });

  it('follows a sentence that was reworded, or moved', () => {
    const reworded = 'A worker tries again each minute, with a growing pause.';
    expect(follow(SENTENCE, TEXT.replace(SENTENCE, reworded))).toMatchObject([
      { text: reworded, changed: true },
    ]);
    expect(follow(SENTENCE, `${TEXT.replace(SENTENCE, '')}\n${SENTENCE}`)).toMatchObject([
      { text: SENTENCE, changed: false },
    ]);
  });

  it.each([
    ['ive minutes', 'five', 'Five', 'ive minutes', false],
    ['five minutes', 'five', 'twentyfive', 'twentyfive minutes', true],
    ['every five', 'five', 'five0,000', 'every five0,000', true],
    ['will keep', 'will', 'WILL', 'WILL keep', true],
  ])('tells whether %j has changed when %j becomes %j', (quote, from, to, text, changed) => {
    expect(follow(quote, TEXT.replace(from, to))).toMatchObject([{ text, changed }]);
  });

  it('follows a few words that have moved', () => {
    const words = 'Someone must watch';
    expect(follow(words, `${words} it.\n${TEXT.replace(/Someone.*/, '')}`)).toEqual([
      { start: 0, text: words, changed: false },
    ]);
  });

  it('follows a small change when what came after it is gone too', () => {
    const edited = TEXT.replace('five', 'ten').replace(
      /The shop[^]*/,
      'That is all there is to it.',
    );
    expect(follow(SENTENCE, edited)).toMatchObject([
      { text: 'A worker retries every ten minutes.', changed: true },
    ]);
  });

  it('finds nothing once the sentence, or its section, is deleted', () => {
    expect(follow(SENTENCE, TEXT.replace(SENTENCE, ''))).toEqual([]);
    expect(follow('PostgreSQL', TEXT.replace(/Decision[^]*Consequences/, 'Consequences'))).toEqual(
      [],
    );
  });

  it('does not take a changed neighbour for a deleted sentence', () => {
    expect(follow(SENTENCE, TEXT.replace(`${SENTENCE}\nThe`, 'Each'))).toEqual([]);
  });

  it('does not take the next requirement for a deleted one', () => {
    const lines = ['orders', 'refunds', 'returns', 'invoices'].map(
      (noun, index) => `FR-${index + 1}: The system shall export all ${noun} as a CSV file.\n`,
    );
    const text = lines.join('');
    const passage = new Passages(text).at({ start: lines[0].length, end: text.indexOf('FR-3') });
    expect(new Passages(text.replace(lines[1], '')).find(passage)).toEqual([]);
  });

  it('finds any selection again after text is added before and after the document', () => {
    const offset = fc.nat(TEXT.length);
    fc.assert(
      fc.property(offset, offset, (a, b) => {
        const [start, end] = [Math.min(a, b), Math.max(a, b)];
        const passage = new Passages(TEXT).at({ start, end });
        fc.pre(passage.quote !== '');
        const edited = `Zzz.\n${TEXT}Zzz.`;
        const found = new Passages(edited).find(passage);
        expect(found.map((span) => edited.slice(span.start, span.end))).toEqual([passage.quote]);
      }),
      { seed: 18 },
    );
  });
});

describe('a passage whose surroundings have a twin', () => {
  const CLAUSE =
    'The renter pays for all damage to the kite, the lines and the bar within ten days of the return, unless the shop has agreed otherwise in writing.';
  const text = `Day rentals are for visitors, who leave a deposit at the counter.\n${CLAUSE}\nThey bring it back by six.\n${TEXT}Season passes are for locals, who register once a year.\n${CLAUSE}\nThe pass ends in October.`;
  const start = text.indexOf('ten days');
  const passage = new Passages(text).at({ start, end: start + 'ten days'.length });
  const found = (edited) =>
    new Passages(edited)
      .find(passage)
      .map((span) => [edited.slice(span.start, span.end), span.start < edited.indexOf('Context')]);

  it('is told from it', () => {
    expect(found(text)).toEqual([['ten days', true]]);
  });

  it('stays in its place when the words beside it change, and then its own', () => {
    const beside = text.replace('and the bar', 'or any harness');
    expect(found(beside)).toEqual([['ten days', true]]);
    expect(found(beside.replace('ten days', 'a month'))).toEqual([['a month', true]]);
  });

  it('does not go to the twin once it is deleted', () => {
    expect(found(text.replace(CLAUSE, ''))).toEqual([]);
  });
});
