import { describe, expect, it } from 'vitest';
import {
  documentAt,
  documentName,
  parseRoundId,
  recordNumber,
  usualPath,
} from '../../../domain/round/ids.js';
import { followIssueId, roundWorkflowId } from '../../../workflows/contracts/round.js';

describe('names of rounds', () => {
  it.each([
    ['prd:User-Auth', { type: 'prd', key: 'user-auth' }],
    ['epic:4:12', { type: 'epic', key: '4', number: 12 }],
    ['prd:a:0', undefined],
    ['security-adr:0007-a', { type: 'security-adr', key: '0007-a' }],
    ['prd:../a', undefined],
  ])('reads the id %s', (id, name) => {
    expect(parseRoundId(id)).toEqual(name);
  });

  it.each(['', '-a', 'a b', 'a/b', 'a'.repeat(46)])('refuses the key %j', (key) => {
    expect(() => documentName('prd', key)).toThrow(/not a document key/);
  });

  it.each(['docs', '', 'a/b'])('finds a document by its usual path under %j', (docsDir) => {
    for (const name of [documentName('prd', 'epic-1'), documentName('epic', '1.2')]) {
      expect(documentAt(docsDir, { path: usualPath(docsDir, name)! })).toEqual(name);
    }
    expect(documentAt(docsDir, { path: 'notes/a.md' })).toBeUndefined();
  });

  it('keeps apart the same key, path or issue number in two repositories', () => {
    const ids = [undefined, 'acme/docs', 'acme/specs'].flatMap((repository) => [
      roundWorkflowId({ repository, type: 'prd', key: 'kites' }),
      roundWorkflowId({ repository, path: 'notes/kites.md' }),
      followIssueId({ repository, number: 7, labels: [] }),
    ]);
    expect(new Set(ids).size).toBe(9);
    expect(ids.slice(0, 3)).toEqual([
      'round:prd:kites',
      'round-file:notes/kites.md',
      'round-issue:7',
    ]);
  });

  it('tells a key that ends in a number from the number of its round', () => {
    const numberFor = (key: string, path: string) =>
      recordNumber('docs', { type: 'prd', key }, path);
    expect(numberFor('auth-2', 'docs/reviews/prd-auth-2-1.md')).toBe(1);
    expect(numberFor('auth', 'docs/reviews/prd-auth-2-1.md')).toBeUndefined();
    expect(numberFor('auth', 'docs/reviews/prd-auth-1/items.2.md')).toBeUndefined();
  });
});
