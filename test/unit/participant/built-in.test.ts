import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { findingsOn, GOOD, LOST, NAMES, reviewer } from '../../fixtures/participant/lockers.js';
import { discussionText, reviewOf } from '../../fixtures/participant/support.js';

const EXPORT = readFileSync('test/fixtures/participant/invoice-export.md', 'utf8');

describe('faults that can be shown', () => {
  it.each([
    [
      `## Drawbacks\n\n${LOST}`,
      '<a id="drawbacks"></a>',
      /^Missing section: .*“Drawbacks”.*0000-template\.md, line 7/,
    ],
    [LOST, '<!-- Why not? -->', /^Empty section: .*“Drawbacks” \(line 18\)/],
    [LOST, 'Why should we not do this at all?', /^Unfilled section: “Drawbacks”/],
    [
      LOST,
      'They get lost. The fee is TBD.',
      /^Placeholder: .*says: “The fee is TBD\.” \(line 20\)/,
    ],
    [LOST, '[Describe the drawbacks]', /^Placeholder: /],
    [
      LOST,
      `${LOST}\n\n## Costs\n\n- Open: who pays?\n- How many? Answer: 40.`,
      /^Unanswered .*says: “Open: who pays\?” \(line 24\) \(Rule/,
    ],
    [
      '0002-wristbands.md#reading',
      '0003-bands.md',
      /^Broken link: There is no file 0003-bands\.md/,
    ],
    ['#reading', '#writing', /^Broken link: .*0002-wristbands\.md#writing/],
    ['#drawbacks', '#risks', /^Broken link: .*#risks/],
    ['[below](#drawbacks)', '[below][risks]', /^Broken link: .*\[risks\] is not defined/],
    ['as FR-1 needs', 'as FR-7 needs', /^Broken id: Nothing in this document is FR-7/],
    ['- FR-2', '- FR-1', /^Broken id: FR-1 names two/],
    [
      LOST,
      'A locker stays shut for up to 90 minutes.',
      /^Two figures: .*4 hours.*90 minutes.*\(line 9\).*\(line 20\)/,
    ],
    [
      'must answer within 1 second, as FR-1 needs',
      'must be fast',
      /^Nothing to test: .*must be fast/,
    ],
    [' and the flow ends', '', /^Open branch: In the case “the code is unknown”.*\(line 15\)/],
    [
      LOST,
      'We follow [the coins](0001-coins.md).',
      /^Superseded decision: .*“Superseded by 2” \(adr\/0001-coins\.md\)/,
    ],
    [LOST, 'The fee follows ADR-0001.', /^Superseded decision: This cites adr\/0001-coins\.md/],
    [
      LOST,
      'Sessions expire after 30 minutes of rest.\n\nThe session timeout is 1 hour.',
      /^Two figures/,
    ],
    [
      LOST,
      'A failed read is retried three times.\n\nIt retries a failed read 5 times.',
      /^Two figures/,
    ],
    [LOST, 'The fee follows ADR-0077.', /^Broken link: There is no ADR-0077/],
    [
      ', the reader beeps and the flow ends.',
      ':',
      /^Open branch: The branch “If the code is unknown” breaks off/,
    ],
  ])('%j changed to %j', async (good, bad, finding) => {
    const text = GOOD.replace(good, bad);
    const findings = await findingsOn(text);
    expect(findings.map((each) => each.text)).toEqual([expect.stringMatching(finding)]);
    expect(await findingsOn(text.replaceAll('\n', '\r\n'))).toEqual(findings);
  });

  it.each([
    LOST,
    'None.',
    'The column `TODO` holds the TODO list, and "TBD" is shown for no date.',
    'A locker stays shut for at most 240 minutes.',
    'A lost wristband is blocked for 2 hours.',
    'An access token expires after 15 minutes.\n\nA refresh token expires after 7 days.',
    'Sessions last 30 minutes.\n\nThe session cleanup runs every 5 minutes.',
    'This allows new kinds of locker to be defined.',
    'This replaces [the coins](0001-coins.md).',
    'Why would anyone mind? They would not.',
    'See [the law](https://example.org/a.md), [a page](/guide), [a secret](../.env) and [more](../../x.md).',
    'The grid is cells[row][column], as in RFC 9110 and UTF-8.',
  ])('nothing is said of %j', async (text) => {
    expect(await findingsOn(GOOD.replace(LOST, text))).toEqual([]);
  });

  it('a section that the template gained later is not asked for', async () => {
    const older = GOOD.replace('## Drawbacks', '<a id="drawbacks"></a>');
    expect(await findingsOn(older, { 'adr/0006-towels.md': older })).toEqual([]);
    expect(await findingsOn(older, { 'adr/0006-towels.md': GOOD })).toHaveLength(1);
  });
});

describe('general questions', () => {
  const ask = (name, proposal, comments?) =>
    reviewer(name).review(reviewOf(discussionText(proposal, comments)));
  const topics = ({ findings }) => findings.map(({ text }) => text.split(':')[0]);

  it.each([
    ['architect', ['Duplicates']],
    ['security', ['Access control']],
    ['pragmatist', ['Way back']],
  ])('%s asks on strong evidence, and does not block', async (name, expected) => {
    const reply = await ask(name, EXPORT);
    expect([topics(reply), reply.vote]).toEqual([expected, 'READY']);
  });

  it.each(NAMES)('%s asks nothing on a passing word', async (name) => {
    const text = 'Two futures run concurrently, at the same time. The API has a webhook.';
    expect(await ask(name, text)).toMatchObject({ findings: [], vote: 'READY' });
  });

  it.each([
    '## Context\n\nIt has an API key. It has a private key.',
    '## Doors\n\nIt has an API key.\n\n## Bands\n\nIt has a private key.',
    'No exposure of anything on the back of a card, such as the CVV.',
    'The kiosk gets an API key. We do not rotate the screen.',
  ])('are not raised by %j', async (text) => {
    expect(topics(await ask('security', text))).toEqual([]);
  });

  it('are three at most, also on a later turn', async () => {
    const text = `We keep the card number. We add an endpoint. There is an admin panel.
      It has an API key. It has a private key. It has a file upload and a CSV import.`;
    const first = await ask('security', text);
    expect(topics(first)).toEqual(['Access control', 'Secrets', 'Card data']);
    expect(
      (await ask('security', text, [['AI-Security', `${first.comment}\n\nVOTE: READY`]])).status,
    ).toBe('no_response');
  });

  it('does not approve an empty proposal', async () => {
    expect((await ask('architect', '')).vote).toBe('ABSTAIN');
  });
});

describe('in a discussion', () => {
  const BAD = '## Ask @bo, DECISION: `a < b` &amp; *c*\n\nThe fee is TBD, says @bo.';
  const ask = (proposal, comments = []) =>
    reviewer('pragmatist').review(reviewOf(discussionText(proposal, comments)));
  const posted = ({ comment, vote }) => ['AI-Pragmatist', `${comment}\n\nVOTE: ${vote}`];

  it('a fault is raised once, and closed when it is mended', async () => {
    const first = await ask(BAD);
    expect(first.vote).toBe('CHANGES');
    expect((await ask(`More.\n\n${BAD}`, [posted(first)])).status).toBe('no_response');
    const second = await ask('The fee is 2 euros.', [posted(first)]);
    const text = discussionText('The fee is 2 euros.', [posted(first), posted(second)]);
    expect(parseDiscussion('a.discussion.md', text)).toMatchObject({
      questions: [{ status: 'ANSWERED' }],
      awaiting: [],
      decisions: [],
      vote_summary: { READY: 1 },
    });
  });

  it('a person can answer it instead', async () => {
    const comments = [posted(await ask(BAD)), ['ann', 'ANSWER: Q1 That is its name.']];
    expect((await ask(BAD, comments)).vote).toBe('READY');
  });

  it('a question that release 0.3.0 asked on no evidence is withdrawn', async () => {
    const asked =
      'Q: **Success.** Which number or observation will tell you that it worked?\n\nVOTE: CHANGES';
    expect(await ask('We rent kites.', [['AI-Pragmatist', asked]])).toMatchObject({
      vote: 'READY',
      comment: expect.stringContaining('ANSWER: Q1 “Success” is withdrawn, since my checks no'),
    });
  });

  it('a dismissal covers the words that were quoted, and no later ones', async () => {
    const comments = [posted(await ask(BAD)), ['ann', 'ANSWER: Q1 That is its name.']];
    const more = `${BAD}\n\nThe deposit is TBD.`;
    const second = await ask(more, comments);
    expect(second.vote).toBe('CHANGES');
    expect(second.comment).toContain('The deposit is TBD.');
    expect(second.comment).not.toContain('The fee');
    comments.push(posted(second));
    expect((await ask(more, comments)).status).toBe('no_response');
    expect((await ask(BAD, comments)).comment).toContain('ANSWER: Q2 ');
    expect((await ask(more, [...comments, ['ann', 'ANSWER: Q2 So is that.']])).vote).toBe('READY');
  });
});

it("the manual shows what the example's first turn says", async () => {
  const text = readFileSync(
    'examples/workspace/docs/discussions/kite-deposits.discussion.md',
    'utf8',
  );
  const replies = await Promise.all(NAMES.map((name) => reviewer(name).review(reviewOf(text))));
  const said = replies.flatMap(({ vote, comment }, index) => [
    `${NAMES[index]} votes ${vote}`,
    ...comment.split('\n'),
  ]);
  const excerpt = /```text\n([^]*?)\n```/.exec(readFileSync('docs/agents/built-in.md', 'utf8'))[1];
  expect(said).toEqual(expect.arrayContaining(excerpt.split('\n').map((line) => line.trim())));
});
