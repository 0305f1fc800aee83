import { describe, expect, it } from 'vitest';
import {
  documentAt,
  documentName,
  parseRoundId,
  roundOfRecord,
  usualPath,
} from '../../../domain/round/ids.js';

describe('names of rounds', () => {
  it.each([
    ['prd:User-Auth', { type: 'prd', key: 'user-auth' }],
    ['epic:4:12', { type: 'epic', key: '4', number: 12 }],
    ['prd:a:0', undefined],
    ['rfc:a', undefined],
    ['prd:../a', undefined],
  ])('reads the id %s', (id, name) => {
    expect(parseRoundId(id)).toEqual(name);
  });

  it.each(['', '-a', 'a b', 'a/b', 'a'.repeat(46)])('refuses the key %j', (key) => {
    expect(() => documentName('prd', key)).toThrow(/not a document key/);
  });

  it.each(['docs', '', 'a/b'])('finds a document by its usual path under %j', (docsDir) => {
    for (const name of [documentName('prd', 'epic-1'), documentName('epic', '1.2')]) {
      expect(documentAt(docsDir, usualPath(docsDir, name))).toEqual(name);
    }
    expect(documentAt(docsDir, 'notes/a.md')).toBeUndefined();
  });

  it('tells a key that ends in a number from the number of its round', () => {
    expect(roundOfRecord('docs/reviews/prd-auth-2-1.md')).toEqual({
      type: 'prd',
      key: 'auth-2',
      number: 1,
    });
    expect(roundOfRecord('docs/reviews/prd-auth-1/items.2.md')).toBeUndefined();
  });
});
