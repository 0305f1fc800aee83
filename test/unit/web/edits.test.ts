import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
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
