import { describe, expect, it } from 'vitest';
import { parseDiscussion } from '../../../domain/discussion/parse.js';
import { answerSchema } from '../../../domain/participant/answer.js';
import { quoteSource } from '../../../domain/participant/quotes.js';
import { markUnverifiedQuotes, replyFrom } from '../../../domain/participant/reply.js';
import { discussionText, reviewOf } from '../../fixtures/participant/support.js';

const PROPOSAL = `## Storage

Files stay **unencrypted** for
30 days, see [the policy](policy.md). It’s cheap.

## Release

We ship in May.`;

const reply = (answer, comments = []) =>
  replyFrom(answerSchema.parse(answer), {
    name: 'security',
    review: reviewOf(discussionText(PROPOSAL, comments)),
  });

describe('quotes', () => {
  it.each([
    'files stay unencrypted for 30 days',
    '"Files stay **unencrypted** for 30 days."',
    'see the policy',
    "It's cheap",
    'Files stay … 30 days',
  ])('verifies %j', (quote) => {
    expect(quoteSource(PROPOSAL).check(quote)).toEqual({
      verified: true,
      section: 'Storage',
      line: 3,
    });
  });

  it.each(['for 90 days', 'encrypted for 30 days', '0 days', 'Files stay ... in May', '...'])(
    'does not verify %j',
    (quote) => expect(quoteSource(PROPOSAL).check(quote).verified).toBe(false),
  );

  it('marks an invented quote in the comment and in the finding', () => {
    const { comment, findings } = reply({
      comment: 'Two points.',
      findings: [
        { type: 'concern', text: 'CONCERN: Encrypt them.', quote: 'stay unencrypted' },
        { type: 'question', text: 'Why June?', quote: 'We ship in June', section: '## release' },
        { type: 'suggestion', text: 'Add a chart.', section: 'Nowhere' },
      ],
    });
    expect(comment).toContain('\n\nCONCERN: Encrypt them.\n\n> “stay unencrypted”');
    expect(comment).toContain('> Unverified quote, not found in the proposal: “We ship in June”');
    expect(findings).toEqual([
      { type: 'concern', text: 'Encrypt them. (“stay unencrypted”)', section: 'Storage', line: 3 },
      { type: 'question', text: expect.stringContaining('Unverified'), section: 'Release' },
      { type: 'suggestion', text: 'Add a chart.' },
    ]);
  });

  it('marks an invented block quote in free text', () => {
    const marked = markUnverifiedQuotes(
      '> We ship in May.\n\nFine.\n\n> We ship\n> untested.',
      reviewOf(discussionText(PROPOSAL)),
    );
    expect(marked).toBe(
      '> We ship in May.\n\nFine.\n\n> Unverified quote, not found in the proposal:\n> We ship\n> untested.',
    );
  });
});

describe('a reply', () => {
  const voted = [['AI-Security', 'Fine.\n\nVOTE: READY']];

  it('is silence with the sentinel, or with no text and no new vote', () => {
    expect(reply({ sentinel: 'NO_RESPONSE' })).toEqual({ status: 'no_response' });
    expect(reply({ comment: ' ', vote: 'READY' }, voted)).toEqual({ status: 'no_response' });
    expect(reply({ comment: '', vote: 'REJECT' }, voted)).toMatchObject({ vote: 'REJECT' });
  });

  it('drops reasoning inside the comment field', () => {
    expect(reply({ comment: '<think>Hm.</think> Fine.' }).comment).toBe('Fine.');
  });

  it.each(['```js\nopen', '<!-- open'])('keeps its findings visible after %j', (comment) => {
    const written = reply({ comment, findings: [{ text: 'Encrypt them.' }] }).comment;
    const text = discussionText(PROPOSAL, [['AI-Security', written]]);
    expect(parseDiscussion('a.discussion.md', text).concerns).toHaveLength(1);
  });

  it('gives a round findings even if it lists none', () => {
    expect(reply({ comment: 'Hm.\n\n- **CONCERN:** Slow.\nQ: Why?' }).findings).toEqual([
      { type: 'concern', text: 'Slow.' },
      { type: 'question', text: 'Why?' },
    ]);
    expect(reply({ comment: 'Slow.', vote: 'CHANGES' }).findings).toEqual([
      { type: 'concern', text: 'Slow.' },
    ]);
    expect(reply({ comment: 'Fine.', vote: 'READY' }).findings).toEqual([]);
  });

  it('is refused over the limit', () => {
    expect(() => reply({ comment: 'é'.repeat(40_000) })).toThrow('over the limit of 64 kB');
  });
});
