import { expect, it } from 'vitest';
import { giteaCodeowners } from '../../../adapters/forge/gitea/codeowners.js';

const { ownersOf } = giteaCodeowners;

it('reads lines that end in CRLF, and names each owner once', () => {
  expect(ownersOf('.* @ann @bo\r\n\r\na.md bo a@example.com\r\n', 'a.md')).toEqual(['ann', 'bo']);
});

it('is not stalled by a path that is made for a careless pattern', () => {
  expect(ownersOf('(a+)+b @ann', 'a'.repeat(100))).toEqual([]);
});

it.each(['[[:alpha:]]+.md', String.raw`\\pL+.md`, '(?i)A.MD', '(?P<name>a).md', '*.md', '!b.md'])(
  'reads %s as Go does',
  (pattern) => expect(ownersOf(`${pattern} @ann`, 'a.md')).toEqual(['ann']),
);

it.each(['(?=a).*', '(a.md', '!(a.md'])('skips %s, which Go cannot read', (pattern) => {
  expect(ownersOf(`${pattern} @ann\n.* @bo`, 'a.md')).toEqual(['bo']);
});
