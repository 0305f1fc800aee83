import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { githubMarkup } from '../../../adapters/forge/github/markup.js';
import { markdown, splitFrontMatter } from '../../../domain/markdown.js';
import { briefOf } from '../../../domain/round/brief.js';
import { parseRecord, recordedRound, renderRecord } from '../../../domain/round/record.js';
import type { RoundRecord } from '../../../domain/round/record-schema.js';
import { issueBody } from '../../../domain/round/templates/issue.js';
import { commentFor } from '../../../domain/round/templates/messages.js';
import { verifyRecord } from '../../../domain/round/verify.js';
import { roundInSignoff } from './support.js';

const PATH = 'docs/reviews/prd-kites-1.md';

/** An approved round in which every text that a user gives is `text`. */
function approvedRound(text = 'Plain words.') {
  const round = roundInSignoff();
  round.world.content = { ...round.state.content, title: text, summary: text, version: text };
  round.act('ann', { kind: 'feedback', type: 'scope', text, section: text });
  round.act('mara', { kind: 'resolve', item: 'F1', status: 'declined', reason: text });
  round.act('cy', { kind: 'vote', decision: 'block', note: text });
  round.act('cy', { kind: 'vote', decision: 'abstain' });
  round.act('ann', { kind: 'vote', decision: 'approve-note', note: text });
  round.act('bo', { kind: 'vote', decision: 'approve' });
  round.catchUp(9);
  round.take({ kind: 'recorded', path: PATH, number: 1 });
  return { ...round, text: renderRecord({ ...round.state, record: PATH })[0]!.text };
}

const pieces = [
  '\n---\n',
  '\r\n',
  '\n# ',
  '|',
  '`',
  '```',
  '<b>',
  '<!--',
  '@all',
  '#1',
  '[a](b)',
  '![a](b)',
  '*',
  '"',
  '\\',
  '\u2028',
  '\u0085',
  '\ufeff',
  '\0',
  '🪁',
  '    ',
  '&lt;',
  ': ',
];
const hardText = fc
  .array(fc.constantFrom(...pieces, 'word'), { maxLength: 8 })
  .map((parts) => `a${parts.join('')}z`);
const markup = githubMarkup({
  repo: 'acme/docs',
  base_url: 'https://github.example',
  branch: 'a (b)',
});
const SEED = { seed: 20302, numRuns: 100 };

/** The kinds of everything in a Markdown text but its words and paragraphs. */
const structureOf = (text: string) =>
  markdown
    .parse(text, {})
    .flatMap((token) => token.children ?? token)
    .map(({ type }) => type)
    .filter((type) => !/^(text|softbreak|paragraph)/.test(type));

describe("users' text", () => {
  it('comes back from a record as it went in, with either line end', () => {
    fc.assert(
      fc.property(hardText, (text) => {
        const round = approvedRound(text);
        for (const saved of [round.text, round.text.replaceAll('\n', '\r\n')]) {
          expect(recordedRound(parseRecord(saved, PATH), PATH)).toEqual(round.view());
        }
      }),
      SEED,
    );
  });

  it('adds no structure and no mention to the issue, a comment or the record', () => {
    const pagesOf = (text?: string) => {
      const { state, notices, text: record } = approvedRound(text);
      const comments = notices().map((notice) =>
        commentFor(briefOf(state, { kind: 'notify', channel: 'venue', notice }), notice, markup),
      );
      const onGithub = [issueBody(briefOf(state, { kind: 'show' }), markup), ...comments];
      return { onGithub, all: [...onGithub, splitFrontMatter(record).body] };
    };
    const plain = pagesOf();
    fc.assert(
      fc.property(hardText, (text) => {
        const { all, onGithub } = pagesOf(text);
        expect(all.map(structureOf)).toEqual(plain.all.map(structureOf));
        expect(onGithub.join()).not.toMatch(/@all|(?<!&)#1/);
      }),
      SEED,
    );
  });
});

describe('the history in a record', () => {
  it('holds whole reasons as facts, beside a short wording', () => {
    const reason = 'Too dear. '.repeat(100).trim();
    const { history } = parseRecord(approvedRound(reason).text, PATH);
    expect(history).toContainEqual(
      expect.objectContaining({
        kind: 'resolved',
        by: 'mara',
        item: 'F1',
        status: 'declined',
        reason,
      }),
    );
    expect(history.find(({ kind }) => kind === 'decided')).toMatchObject({
      decision: 'block',
      reason,
      event: expect.stringMatching(/^Blocked: Too dear.{1,200}…$/),
    });
  });

  it('moves the items to a file of their own when it is long', () => {
    const { state } = approvedRound();
    const history = Array(1000).fill({
      at: state.openedAt,
      kind: 'signoff_requested',
      reason: 'x'.repeat(500),
    });
    const files = renderRecord({ ...state, history, record: PATH });
    expect(parseRecord(files[1]!.text, PATH)).toMatchObject({ items: [], item_files: 2 });
  });

  it('has the version of the content hash beside it', () => {
    expect(parseRecord(approvedRound().text, PATH).document.content_hash_version).toBe(1);
  });

  it('is wording alone if 0.3.0 wrote it', () => {
    const record = parseRecord(
      readFileSync('test/fixtures/round/record-format-1.md', 'utf8'),
      PATH,
    );
    expect(recordedRound(record, PATH).history.at(-1)).toMatchObject({
      kind: 'text',
      event: 'Closed as approved',
    });
  });
});

describe('verifyRecord', () => {
  const sample = () =>
    parseRecord(readFileSync('test/fixtures/round/record-format-1.md', 'utf8'), PATH);
  const verify = (record: RoundRecord) => verifyRecord(record, record.document.content_hash);

  it('passes a record of format 1', () => {
    expect(verify(sample())).toMatchObject({
      ok: true,
      verdict: { state: 'approved' },
      problems: [],
    });
  });

  it.each<[string, (record: RoundRecord) => unknown, RegExp]>([
    ['a missing approval', ({ stakeholders }) => delete stakeholders[0]!.decision, /give pending/],
    ['a block', ({ stakeholders }) => (stakeholders[2]!.decision = 'block'), /Blocked by cy/],
    [
      'an approval of another content',
      ({ stakeholders }) => (stakeholders[0]!.content_hash = 'x'),
      /changed since ann approved/,
    ],
    ["the owner's approval", (record) => (record.owner = 'ann'), /owner's own/],
    [
      'a stricter rule',
      (record) => (record.rule = { type: 'count', minimum_approvals: 3 }),
      /needs 3/,
    ],
    ['one person twice', ({ stakeholders }) => (stakeholders[1]!.login = 'ANN'), /more than once/],
    ['a wrong count', ({ verdict }) => (verdict!.approvals = 3), /3 approvals/],
    ['no verdict', (record) => delete record.verdict, /verdict \(none\)/],
    ['another outcome', (record) => (record.outcome = 'cancelled'), /does not follow/],
  ])('fails on %s, saying why', (_, change, why) => {
    const record = sample();
    change(record);
    expect(verify(record)).toMatchObject({ ok: false, problems: [expect.stringMatching(why)] });
  });

  it('fails on a changed or missing document', () => {
    expect(verifyRecord(sample(), 'other').problems).toEqual([
      expect.stringContaining('has changed'),
    ]);
    expect(verifyRecord(sample(), undefined).problems).toEqual([
      expect.stringContaining('missing'),
    ]);
  });

  it.each([
    ['# Notes', /no front matter/],
    ['---\ntitle: [\n---\n', /not YAML/],
    ['---\nformat: 2\n---\n', /Upgrade/],
    ['---\nformat: 1\n---\n', /uid/],
  ])('cannot start on %j', (text, why) => {
    expect(() => parseRecord(text, PATH)).toThrow(why);
  });
});
