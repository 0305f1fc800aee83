import { expect, it } from 'vitest';
import { giteaCodeowners } from '../../../adapters/forge/gitea/codeowners.js';

const { ownersOf } = giteaCodeowners;

it('reads lines that end in CRLF, and names each owner once', () => {
  expect(ownersOf('.* @ann @bo\r\n\r\na.md bo a@example.com\r\n', 'a.md')).toEqual(['ann', 'bo']);
});

it('gives up on a path that is made to stall a pattern', () => {
  expect(() => ownersOf('(a+)+b @ann', 'a'.repeat(100))).toThrow('takes too long');
});

it.each(['[[:alpha:]]+', String.raw`\\pL+`, '(?s).*', '(?P<name>a)'])(
  'refuses %s rather than read it otherwise than Gitea',
  (pattern) => expect(() => ownersOf(`${pattern} @ann`, 'a')).toThrow('Plenum cannot read'),
);
