import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DECISION, PRODUCT } from '../../../domain/document/convention.js';
import { fingerprint } from '../../../domain/document/fingerprint.js';
import { CURRENT_HASH_VERSION } from '../../../domain/document/hash-version.js';
import { writeFields } from '../../../domain/document/write.js';
import { sha256 } from '../../../domain/hash.js';
import { CORPUS, digestOf } from './hash-corpus.js';

/** Computed by the build of release 0.3.0. Records hold such hashes, so never compute them anew. */
const RELEASED: Record<string, string> = JSON.parse(
  readFileSync(new URL('../../fixtures/document/hashes-v1.json', import.meta.url), 'utf8'),
);

/** The first few documents whose version-1 hashes differ from the released ones. */
function moved(group: string, hash = fingerprint): string[] {
  const digests = RELEASED[group]!.split(' ');
  expect(CORPUS[group]).toHaveLength(digests.length);
  return CORPUS[group]!.filter((text, index) => digestOf(hash(text, 1)) !== digests[index]).slice(
    0,
    5,
  );
}

describe('version 1', () => {
  it.each(Object.keys(RELEASED))('gives the hashes of release 0.3.0: %s', (group) => {
    expect(moved(group)).toEqual([]);
  });

  it('takes no label that the reader has learnt since', () => {
    const [draft, approved] = ['Borrador', 'Aprobado'].map(
      (word) => `# K\n\n**Estado:** ${word}\n`,
    );
    expect(fingerprint(draft!, 1).hash).not.toBe(fingerprint(approved!, 1).hash);
    expect(fingerprint(draft!, 2).hash).toBe(fingerprint(approved!, 2).hash);
  });
});

it('version 2 gives the hashes that it gave when it was made', () => {
  const digests = [PRODUCT, DECISION].map((convention) =>
    sha256(
      Object.values(CORPUS)
        .flat()
        .map((text) => digestOf(fingerprint(text, 2, { convention })))
        .join(),
    ).slice(0, 16),
  );
  expect(digests).toMatchInlineSnapshot(`
    [
      "441095d9651f83f8",
      "4628371f9f76a818",
    ]
  `);
});

it('the current version is the default, and leaves out every field that a round writes', () => {
  for (const text of CORPUS.labels!) {
    const written = writeFields(text, { status: 'Sign-off', deadline: '2030-01-15' }).text;
    expect(fingerprint(written), text).toEqual(fingerprint(text, CURRENT_HASH_VERSION));
  }
});

it('an unknown version is refused', () => {
  expect(() => fingerprint('# Kites', 99)).toThrow('no version 99');
});
