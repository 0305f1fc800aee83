import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Passages } from '../../../domain/document/passage.js';
import { putWording, withoutAddresses } from '../../../web/content/put-wording.js';
import { wordDiff } from '../../../web/content/word-diff.js';
import { bothOf, mergeEdits } from '../../../web/editor/merge.js';

const changed = (before, after) =>
  wordDiff(before, after)
    .slice(1)
    .map(({ removed, added }) => [removed.trim(), added.trim()]);
const word = fc.constantFrom('kite', 'wind', '40', '.', ' ', ' ', '\n', '\n\n', '風');
const text = fc.array(word, { maxLength: 25 }).map((words) => words.join(''));

describe('the word diff', () => {
  it.each([
    ['a figure', 'It costs 1.5 euros.', 'It costs 15 euros.', [['1.5', '15']]],
    ['a sign', 'if a < b', 'if a > b', [['<', '>']]],
    ['Cyrillic', 'Залог сорок евро', 'Залог сто евро', [['сорок', 'сто']]],
    [
      'a word among rewrapped lines',
      'One two\nthree four',
      'One\ntwo three five',
      [['four', 'five']],
    ],
    ['nothing for wrapping alone', 'One two\nthree.\n', 'One\ntwo three.', []],
  ])('shows %s', (_what, before, after, expected) => {
    expect(changed(before, after)).toEqual(expected);
  });

  it.each([
    ['joins words', 'a part', 'apart', 'a part', 'apart'],
    ['splits a path', 'rm /tmp', 'rm / tmp', 'tmp', ' tmp'],
    ['nests an item', '- a\n- b\n', '- a\n  - b\n', '-', '  -'],
    ['moves a key out', 'a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\nc: 2\n', '  c', 'c'],
    ['pulls a line into a quote', '> a\n\nb\n', '> a\nb\n', '\n', ''],
    ['joins numbered items', '1. Pay.\n2. Ship.\n', '1. Pay. 2. Ship.\n', '\n2', ' 2'],
    ['pulls a line into a heading', '## Fees\nWe pay.\n', '## Fees We pay.\n', '\nWe', ' We'],
    ['joins lines of code', '```\n// no\nrm x\n```\n', '```\n// no rm x\n```\n', '\nrm', ' rm'],
    ['makes an item of a dash', 'a - b\n', 'a\n- b\n', ' -', '\n-'],
  ])('shows white space that %s', (_what, before, after, removed, added) => {
    expect(wordDiff(before, after).slice(1)).toMatchObject([{ removed, added }]);
  });

  it('holds every word of both texts', () => {
    const letters = (parts) => parts.join('').replace(/\s/g, '');
    fc.assert(
      fc.property(text, text, (before, after) => {
        const changes = wordDiff(before, after);
        expect(letters(changes.map(({ removed, kept }) => removed + kept))).toBe(letters([before]));
        expect(letters(changes.map(({ added, kept }) => added + kept))).toBe(letters([after]));
      }),
      { seed: 18 },
    );
  });
});

describe('merging two edits', () => {
  it('takes changes to different words of one line', () => {
    const parts = mergeEdits(
      'We open at eight and close at six.',
      'We open at nine and close at six.',
      'We open at nine and close at dusk.',
    );
    expect(parts).toEqual(['We open at eight and close at dusk.']);
  });

  it('gives both where one changed what the other deleted', () => {
    expect(mergeEdits('A\n\nB, surely\n\nC\n', 'A\n\nB\n\nC\n', 'A\n\nC\n')).toEqual([
      'A\n\n',
      { mine: 'B, surely\n\n', theirs: '' },
      'C\n',
    ]);
  });

  it("loses neither's new words, and is the other's text where one changed nothing", () => {
    const insert = (into, at, words) => into.slice(0, at) + words + into.slice(at);
    const joined = (parts) =>
      parts.map((part) => (typeof part === 'string' ? part : bothOf(part))).join('');
    fc.assert(
      fc.property(text, fc.nat(60), fc.nat(60), (base, a, b) => {
        const [mine, theirs] = [insert(base, a, ' mine '), insert(base, b, ' theirs ')];
        expect(joined(mergeEdits(mine, base, theirs))).toMatch(/mine[^]*theirs|theirs[^]*mine/);
        expect(joined(mergeEdits(base, base, theirs))).toBe(theirs);
      }),
      { seed: 18 },
    );
  });
});

describe('putting suggested wording into Markdown', () => {
  const put = (markdown, quote, wording) =>
    putWording(
      markdown,
      new Passages(withoutAddresses(markdown)).find({ quote })[0],
      quote,
      wording,
    );

  it.each([
    ['We pay soon.', 'We pay soon and in full.'],
    ['We pay, and you ship.', 'We pay and you ship.'],
    ['We pay and you ship.', 'We pay, and you ship.'],
    ['We pay soon and in full.', 'We pay soon.'],
    ['a well-known fact', 'a well known fact'],
    ['押金是四十欧元。', '押金是九十欧元。'],
  ])('turns %j into %j', (quote, wording) => {
    expect(put(`Before. ${quote} After.`, quote, wording)).toBe(`Before. ${wording} After.`);
  });

  it.each([
    [
      'It is ~~free~~ ten euros a month.',
      'It is free ten euros a month.',
      'This is free ten euros a year.',
      'This is ~~free~~ ten euros a year.',
    ],
    ['| Basic | 5 users | 10 |', 'Basic\n5 users', 'Starter 8 users', '| Starter | 8 users | 10 |'],
    ['Call `foo` now.', 'foo now', 'the foo now', 'Call the `foo` now.'],
    [
      'See [fees](fees.md) for fees.',
      'See fees for fees',
      'See fees for prices',
      'See [fees](fees.md) for prices.',
    ],
    ['See [fees](fees.md).', 'See fees', 'See fees first', 'See [fees](fees.md) first.'],
    ['Call `foo`.', 'Call foo', 'Call foo twice', 'Call `foo` twice.'],
    ['The **late** fee.', 'late', 'daily', 'The **daily** fee.'],
    ['a = 1\nb = 2\n', 'a = 1\nb = 2', 'a = 1 b = 3', 'a = 1\nb = 3\n'],
    ['We pay very soon.', 'very', '', 'We pay soon.'],
  ])('keeps the form of %j', (markdown, quote, wording, expected) => {
    expect(put(markdown, quote, wording)).toBe(expected);
  });

  it('gives exactly the new wording in plain text', () => {
    const sentence = fc
      .array(fc.constantFrom('kite', 'wind', '40', ', ', '. ', ' ', '-'), { maxLength: 10 })
      .map((parts) => `A${parts.join('')}z`.replace(/ +/g, ' '));
    fc.assert(
      fc.property(sentence, sentence, (quote, wording) => {
        expect(put(`X ${quote} Y`, quote, wording)).toBe(`X ${wording} Y`);
      }),
      { seed: 18, numRuns: 500 },
    );
  });
});
