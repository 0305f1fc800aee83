import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { changedSections } from '../../../domain/document/changes.js';
import { DECISION } from '../../../domain/document/convention.js';
import { fingerprint } from '../../../domain/document/fingerprint.js';

const of = (body: string) => fingerprint(`# Kites\n\n## Wind\n\n${body}\n\n## Sand\n\nDry.\n`);
const withYaml = (details: string) =>
  fingerprint('# K', 2, { convention: { ...DECISION, details: 'kep.yaml' }, details }).hash;

describe('the content hash', () => {
  it.each([
    ['one two\nthree', 'one  \ntwo   three\t'],
    ['a\n\nb', 'a\n \n\n\nb'],
    ['*a b* and **c**.', '_a\nb_ and __c__.'],
    ['- a b\n  - c d\n- e', '*   a\n    b\n\n    * c\nd\n\n*   e'],
    ['> a b\n>\n> 1. c d', '>a\n> b\n>\n>\n> 1.  c\n>     d'],
    ['|a|b|\n|-|-:|\n|c|d|', 'a   |   b\n--- | --:\nc   |   d'],
    ['Run `a b` [x y](z).', 'Run `a\nb` [x\ny](z).'],
    ['- [a]: b "c d"', '- [a]:\n  b\n  "c d"'],
    ['```js\na\n```', '~~~ js\na  \n~~~'],
    ['风筝很好，我们用 Temporal 来做。', '风筝很\n好，\n我们用\nTemporal\n来做。'],
    ['凧を揚げます。', '凧を揚\nげます。'],
    ['## Rain\n\n---', 'Rain\n----\n\n* * *'],
    ['**Cost:** 2\n---', '**Cost:** 2\n\n---'],
  ])('is the same for %j and %j', (one, other) => {
    expect(of(other)).toEqual(of(one));
  });

  it.each([
    ['a b', 'ab'],
    ['a\n\nb', 'a\nb'],
    ['x < 2', 'x > 2'],
    ['~~a~~', 'a'],
    ['_a_', 'a'],
    ['`_a_`', '`*a*`'],
    ['2_3_4', '2*3*4'],
    ['[a](b/_c_/d)', '[a](b/*c*/d)'],
    ['[a](b)', '[a](c)'],
    ['[a](<b c>)', '[a](<b  c>)'],
    ['`a b`', '`a  b`'],
    ['a <!-- b -->', 'a <!-- c -->'],
    ['<!--\na\n-->', '<!--\nb\n-->'],
    ['<pre>\na\n b\n</pre>', '<pre>\na\nb\n</pre>'],
    ['[a]: b', '[a]: c'],
    ['[a]: b\n[a]: c', '[a]: b\n[a]: d'],
    ['```\na\n  b\n```', '```\na\nb\n```'],
    ['```\na\nb\n```', '```\na b\n```'],
    ['```js\na\n```', '```ts\na\n```'],
    ['~~~\na\n```\n\nb\n\n```\nc\n~~~', '```\na\n```\n\nb\n\n```\nc\n```'],
    ['a', '    a'],
    ['- a\n- b', '- a\n  - b'],
    ['- a\n\n  b', '- a\n\nb'],
    ['- a\n-', '- a'],
    ['+ fast\n- dear', '- fast\n+ dear'],
    ['1. a', '2. a'],
    ['- [ ] a', '- [x] a'],
    ['> a', '> > a'],
    ['|a|b|\n|-|-|\n|c||', '|a|b|\n|-|-|\n||c|'],
    ['|a|\n|-|\n|b|c|', '|a|\n|-|\n|b|d|'],
    ['|a|b|\n|-|-|\n|c \\| d|e|', '|a|b|\n|-|-|\n|c|d \\| e|'],
    ['张三 李四', '张三李四'],
    ['연 날리기', '연날리기'],
    [`${'> '.repeat(120)}a`, `${'> '.repeat(120)}b`],
  ])('differs for %j and %j, in that section alone', (one, other) => {
    expect(of(other).hash).not.toBe(of(one).hash);
    expect(changedSections(of(one).sections, of(other).sections)).toEqual(['Wind']);
  });

  it.each([withYaml, (yaml: string) => fingerprint(`---\n${yaml}\n---\n# K`).hash])(
    'counts the indentation of YAML, and not the blank lines between its keys',
    (hashOf) => {
      expect(hashOf('\na: 1  \n\n\nb: 2\n')).toBe(hashOf('a: 1\nb: 2'));
      expect(hashOf('a:\n  b: 2')).not.toBe(hashOf('a:\nb: 2'));
      expect(hashOf('a: >\n  b\n\n  c')).not.toBe(hashOf('a: >\n  b\n  c'));
    },
  );
});

describe('a generated document', () => {
  const WORDS = ['kite', 'wind.', '20€', '*not*', '`a  b`', '[x](y)', '[x](z)', 'a<!--b-->', '风'];
  const KINDS = ['text', 'quote', 'item', 'nested', 'row', 'code', 'heading'] as const;
  const block = fc.record({
    kind: fc.constantFrom(...KINDS),
    words: fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 }),
  });
  type Block = { kind: (typeof KINDS)[number]; words: string[] };
  const blocks = fc.array(block, { minLength: 1, maxLength: 6 });
  const layout = fc.array(fc.nat(2), { minLength: 5, maxLength: 20 });
  const RUNS = { seed: 7, numRuns: 300 };

  function laidOut(document: Block[], choices: number[]) {
    let turn = 0;
    const pick = (...options: string[]) => options[choices[turn++ % choices.length]!]!;
    const wrapped = (words: string[], lead: string) =>
      words.reduce((text, word, index) => {
        const isUnspaced = word === '风' && words[index - 1] === '风';
        return text + pick(isUnspaced ? '' : ' ', `\n${lead}`, `  \n${lead}`) + word;
      });
    const write = ({ kind, words }: Block) => {
      const [pad, line] = [pick(' ', '  ', '   '), words.join(' ')];
      return {
        text: () => wrapped(words, ''),
        quote: () => `>${pad}${wrapped(words, '> ')}`,
        item: () => `${pick('-', '*', '-')}${pad}${wrapped(words, ` ${pad}`)}`,
        nested: () =>
          `-${pad}top${pick('\n', '\n\n', ' \n')} ${pad}- ${wrapped(words, `   ${pad}`)}`,
        row: () => `|${pad}head |\n|${pick('-', '---', ' - ')}|\n| ${line}${pad}|`,
        code: () => `\`\`\`\n${line}${pad}\n\`\`\``,
        heading: () => `##${pad}${line}`,
      }[kind]();
    };
    const parts = document.map((each) => write(each) + pick('\n\n', ' \n\n\n', '\r\n\t\r\n'));
    return fingerprint(`# Kites\n\n${parts.join('')}`);
  }

  it('has the same hashes in every layout', () => {
    fc.assert(
      fc.property(blocks, layout, layout, (document, one, other) => {
        expect(laidOut(document, other)).toEqual(laidOut(document, one));
      }),
      RUNS,
    );
  });

  it('has another hash, and a changed section, once a block has other words or another kind', () => {
    fc.assert(
      fc.property(blocks, block, fc.nat(), layout, layout, (document, fresh, at, one, other) => {
        const old = document[at % document.length]!;
        const changed = at % 2 ? { ...old, words: fresh.words } : { ...old, kind: fresh.kind };
        fc.pre(JSON.stringify(changed) !== JSON.stringify({ ...old }));
        const before = laidOut(document, one);
        const after = laidOut(document.with(at % document.length, changed), other);
        expect(after.hash).not.toBe(before.hash);
        expect(changedSections(before.sections, after.sections)).not.toEqual([]);
      }),
      RUNS,
    );
  });
});
