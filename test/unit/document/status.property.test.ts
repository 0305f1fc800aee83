import fc from 'fast-check';
import { expect, it } from 'vitest';
import { kindsOf } from '../../../config/kinds.js';
import { parseConfig } from '../../../config/load.js';
import { fingerprint } from '../../../domain/document/fingerprint.js';
import { readDocument } from '../../../domain/document/read.js';
import { writeFields } from '../../../domain/document/write.js';

const SEED = { seed: 20315, numRuns: 150 };
/** Stands for the status word, so that the test knows its place without the reader's help. */
const WORD = '\u0001';

const KINDS = kindsOf(
  parseConfig('kinds: { memo: { paths: a/*.md, statuses: { approved: Settled } } }', 'plenum.yaml'),
);
const MARKDOWN_HEADS = [
  '# 7. Lamps\n\nDate: 2030-01-20\n\n## Status\n\nV\n\nAmends [Wicks](0004-wicks.md)',
  '# Lamps\n\n- Status: V\n- Deciders: @ann',
  '# Lamps\n\n**Version:** 2 · **Status:** V',
  '# Lamps\n\n> Status · V',
  '# Lamps\n\n| Field | Value |\n|---|---|\n| **Status** | V |',
  '# Lamps\n\n| Date | Status |\n|---|---|\n| 2030-01-20 | V |',
  '# Lamps\n\n## Status: V',
];
const MARKDOWN_VALUES = [
  WORD,
  `**${WORD}**`,
  `🟡 ${WORD} (second pass)`,
  `${WORD} on 2030-01-20 by the [board](board.md), after review`,
  `~~Rejected~~ ${WORD} <!-- ask Ann -->`,
];
const YAML_VALUES = [WORD, `"${WORD}"`, `'${WORD} (alpha)'`, `${WORD} # or rejected`];
const BODY = [
  '## Design\n\n### Lighting\n\n**Status:** The lamps that failed have been replaced.',
  '## Rollout\n\n### Harbour\n\n**Status:** Draft',
  '## Data model\n\n| Field | Value |\n|---|---|\n| Status | Proposed |',
  '## Example\n\n```yaml\nstatus: draft\n```',
  '## Timing\n\n**Review deadline:** whenever the tide allows',
  '## Consequences\n\nProposed lamps are accepted by most.',
];

const withValue = (forms: string[], values: string[]) =>
  fc
    .tuple(fc.constantFrom(...forms), fc.constantFrom(...values))
    .map(([form, value]) => form.replace(/\bV\b/, value));

function documents(kind: (typeof KINDS)[number]) {
  const label = kind.name === 'rfc' ? 'stage' : 'status';
  const inDetails = withValue(['title: Lamps\nstatus: V\nreviewers:\n  - "@bo"\n'], YAML_VALUES);
  const head = fc.oneof(
    withValue(MARKDOWN_HEADS, MARKDOWN_VALUES),
    withValue([`---\ntitle: Lamps\n${label}: V\nowner: ann\n---\n\n# Lamps`], YAML_VALUES),
  );
  return fc
    .record({
      top: kind.convention.details
        ? inDetails.map((details) => ({ head: '# KEP-7: Lamps', details }))
        : head.map((text) => ({ head: text, details: undefined })),
      body: fc.shuffledSubarray(BODY, { minLength: 1 }),
      eol: fc.constantFrom('\n', '\r\n'),
      word: fc.constantFrom('Proposed', 'draft', 'In Review', 'PROVISIONAL', 'Borrador'),
    })
    .map(({ top, body, eol, word }) => ({
      text: [top.head, '## Summary\n\nLight the quay.', ...body].join('\n\n').replaceAll('\n', eol),
      details: top.details?.replaceAll('\n', eol),
      word,
    }));
}

const filled = ({ text, details }: { text: string; details?: string }, word: string) => ({
  text: text.replace(WORD, word),
  details: details?.replace(WORD, word),
});

it.each(KINDS)('a status write in a $name changes its word and no other byte', (kind) => {
  const { convention } = kind;
  const [status] = convention.statuses.approved!;
  fc.assert(
    fc.property(documents(kind), (document) => {
      const before = filled(document, document.word);
      const { missing, ...after } = writeFields(before.text, { status }, { convention, ...before });
      const spellings = [
        status,
        status.toLowerCase(),
        status.toUpperCase(),
        status[0].toUpperCase() + status.slice(1),
      ];
      expect(missing).toEqual([]);
      expect(spellings.map((word) => filled(document, word))).toContainEqual(after);
      expect(readDocument(after.text, { convention, ...after }).state).toBe('approved');
      expect(fingerprint(after.text, 2, { convention, ...after })).toEqual(
        fingerprint(before.text, 2, { convention, ...before }),
      );
    }),
    SEED,
  );
});

it.each(KINDS)('the content hash of a $name changes with any other word', (kind) => {
  const hashOf = (texts: { text: string; details?: string }) =>
    fingerprint(texts.text, 2, { convention: kind.convention, ...texts }).hash;
  fc.assert(
    fc.property(documents(kind), (document) => {
      const signed = hashOf(filled(document, document.word));
      for (const part of ['text', 'details'] as const) {
        const source = document[part] ?? '';
        for (const { 0: word, index } of source.matchAll(/[\p{L}\d]+/gu)) {
          const edited = `${source.slice(0, index)}gull${source.slice(index + word.length)}`;
          expect(hashOf(filled({ ...document, [part]: edited }, document.word)), word).not.toBe(
            signed,
          );
        }
      }
    }),
    { ...SEED, numRuns: 20 },
  );
});
