import { expect, it } from 'vitest';
import { ownersOf } from '../../domain/codeowners.js';

it.each([
  ['*', ['a.md', 'docs/.hidden/a.md'], []],
  ['*.md', ['a.md', 'docs/deep/a.md'], ['a.mdx', 'a.MD']],
  ['/*', ['a.md'], ['docs/a.md']],
  ['docs/*', ['docs/a.md'], ['docs/deep/a.md', 'x/docs/a.md']],
  ['docs/', ['docs/deep/a.md', 'x/docs/a.md'], ['docs', 'Docs/a.md', 'mydocs/a.md']],
  ['docs', ['docs', 'x/docs/deep/a.md'], ['docs.md']],
  ['/docs/', ['docs/deep/a.md'], ['x/docs/a.md']],
  ['docs/adr', ['docs/adr/1.md'], ['x/docs/adr/1.md']],
  ['docs/*/', ['docs/deep/er/a.md'], ['docs/a.md']],
  ['**/adr', ['adr/1.md', 'a/b/adr/c/1.md'], ['madr/1.md']],
  ['docs/**', ['docs/a.md', 'docs/deep/a.md'], ['docs', 'x/docs/a.md']],
  ['docs/**/a?.md', ['docs/a1.md', 'docs/x/y/a2.md'], ['docs/a.md']],
  ['/my\\ docs/', ['my docs/a.md'], ['my/a.md']],
  ['/(auth)/{a,b}+c#.md', ['(auth)/{a,b}+c#.md'], ['auth/a+c#.md']],
  ['/\\[id\\]/', ['[id]/a.md'], ['i/a.md']],
  ['/文档/', ['文档/a.md'], []],
  ['!a.md', [], ['a.md', 'b.md', '!a.md']],
  ['[ab].md', [], ['a.md']],
  ['\\#a.md', [], ['#a.md']],
])('matches %s', (pattern, owned, others) => {
  const found = [...owned, ...others].filter((path) => ownersOf(`${pattern} @ann`, path).length);
  expect(found).toEqual(owned);
});

it('takes the last line that matches, also if it names nobody', () => {
  const text = '* @ann\n/docs/ @bo\n/docs/free # for all\n';
  const owners = ['a.md', 'docs/a.md', 'docs/free/a.md'].map((path) => ownersOf(text, path));
  expect(owners).toEqual([['ann'], ['bo'], []]);
});

it('reads logins, teams and addresses from a file saved on Windows', () => {
  const text = '\uFEFF*\t@Ann_corp  @acme/docs Bo@example.com @Ann_corp #@cy\r\n  # * @dee\r\n';
  expect(ownersOf(text, 'a.md')).toEqual(['Ann_corp', 'acme/docs', 'Bo@example.com']);
});

it.each(['bo', '@bo, @cy', '@'])('skips a line whose owners are %j', (owners) => {
  expect(ownersOf(`* @ann\n* ${owners}`, 'a.md')).toEqual(['ann']);
});
