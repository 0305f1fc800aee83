import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { githubMarkup, plainText } from '../../../adapters/forge/github/markup.js';
import { recordReading } from '../../../domain/decision/facts.js';
import { oneLine, unescapeMarkdown } from '../../../domain/markdown.js';
import { briefOf } from '../../../domain/round/brief.js';
import { recovered } from '../../../domain/round/recovery/recover.js';
import { tracesOn } from '../../../domain/round/recovery/traces.js';
import { holdsVerdict } from '../../../domain/round/tally.js';
import { issueBody } from '../../../domain/round/templates/issue.js';
import { commentFor } from '../../../domain/round/templates/messages.js';
import { findingsReview } from '../../../domain/round/templates/pull.js';
import { recordBody } from '../../../domain/round/templates/record.js';
import { at, contentAt, testRound, VENUE } from './support.js';

const markup = githubMarkup({ base_url: 'https://github.example', repo: 'acme/docs' });
const LONG = `The <deposit> is *too* high for @kids.\n\n${'And more. '.repeat(30)}End.`;

/** A round whose page keeps what it showed, to open another on. */
function roundWithPage(round = testRound(), comments = [], second = 0) {
  const lostAt = second + 300;
  const add = (login: string, body: string, ownKey?: string) => {
    const id = (second += 1);
    const times = { createdAt: at(id), updatedAt: at(id) };
    comments.push({ id, author: { login }, body, ownKey, ...times });
    return { id, author: login, body };
  };
  const flush = () => {
    for (const effect of round.drain().filter(({ kind }) => kind === 'notify')) {
      const body = commentFor(briefOf(round.state, effect), effect.notice, markup);
      add('plenum', body, effect.notice.key);
    }
  };
  return {
    comments,
    /** A comment that the round never reads. */
    add,
    say(login: string, body: string) {
      round.deliver(add(login, body));
      flush();
    },
    act(login: string, act: object) {
      round.catchUp(second);
      expect(round.act(login, act)).toBeUndefined();
      flush();
    },
    adopt(edit = (body: string) => body) {
      const body = edit(issueBody(briefOf(round.state, { kind: 'show' }), markup));
      const summary = { body, at: at(lostAt) };
      const plan = { venue: VENUE, openedAt: at(lostAt), content: contentAt('first', lostAt) };
      const next = testRound({ plan, traces: tracesOn({ name: 'issue #7', summary, comments }) });
      for (const { id, author, body } of comments.filter(({ ownKey }) => !ownKey))
        next.deliver({ id, author: author.login, body });
      next.catchUp(lostAt + 1);
      return next;
    },
    /** The same page, with the round that has adopted it. */
    afterLoss(edit?: (body: string) => string) {
      return roundWithPage(this.adopt(edit), comments, lostAt + 2);
    },
  };
}

const vote = (decision: string, note?: string) => ({ kind: 'vote', decision, note });
const signoff = { kind: 'request-signoff', when: {}, reason: 'Time is up.' };

function blockedThroughApi() {
  const page = roundWithPage();
  page.say('mara', '/request-signoff');
  page.act('bo', vote('block', 'No <insurance>, see #12.'));
  page.act('ann', vote('approve'));
  page.say('cy', '/signoff approve');
  return page;
}

function approveAnew(round) {
  round.act('mara', signoff);
  for (const login of ['ann', 'cy']) expect(round.act(login, vote('approve'))).toBeUndefined();
  round.catchUp();
  return round.state.closing?.outcome;
}

describe('a round that adopts the issue of a lost one', () => {
  it('has its block, counts no earlier approval, and says so', () => {
    const round = blockedThroughApi().adopt();
    expect(round.decisions()).toEqual({ ann: undefined, bo: 'block', cy: 'stale' });
    expect(round.view().stakeholders[1].note).toBe('(recovered) No <insurance>, see #12.');
    expect(round.events()).toContain(
      'A block by bo was recovered from the page of a round that was lost: (recovered) No <insurance>, see #12.',
    );
    const { report, to } = round.notices().find(({ kind }) => kind === 'recovered');
    expect(to).toEqual(['mara', 'ann', 'bo', 'cy']);
    expect(report.join(' ')).toMatch(/1 block and 0 items[^]*by ann, cy\..* given again/);
    expect(round.view().warnings).toEqual(expect.arrayContaining(report));

    expect(approveAnew(round)).toBeUndefined();
    round.act('bo', vote('approve'));
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
    const reason = '(recovered) No <insurance>, see #12.';
    const [{ facts, text }] = recordReading(round.record(), 'record.md').about;
    expect(facts.objections).toMatchObject([{ login: 'bo', reason, status: 'lifted' }]);
    expect(text).toContain(reason);
  });

  it('keeps the reason of a block that was given again, once', () => {
    const round = blockedThroughApi().adopt();
    round.act('mara', signoff);
    round.act('bo', vote('block', 'No <insurance>, see #12.'));
    for (const login of ['ann', 'bo']) round.act(login, vote('approve'));
    round.catchUp();
    const [{ facts, text }] = recordReading(round.record(), 'record.md').about;
    const reason = 'No <insurance>, see #12.';
    expect(facts.objections).toMatchObject([{ login: 'bo', reason, status: 'lifted' }]);
    expect(text.split('\n')).toContain(reason);
  });

  it("does not show its own concern as an agent's, nor recover it as a person's", () => {
    const page = roundWithPage().afterLoss(() => '');
    let shown = '';
    const round = page.adopt((body) => (shown = body));
    expect(shown).toContain('F1, plenum (concern, from the recovery)');
    expect(round.view().items).toMatchObject([{ text: expect.stringMatching(/^Blocks or/) }]);
    expect(recordBody(round.view(), [])).toContain('### F1: concern from plenum\n');
  });

  it.each([
    ['turned into an approval', (body) => body.replace(/\[ \] bo - Blocks.*/, '[x] bo - Approves')],
    ['saved with CRLF', (body) => body.replaceAll('\n', '\r\n')],
    ['wiped', () => ''],
  ])('keeps the block if the body was %s', (_how, edit) => {
    const round = blockedThroughApi().adopt(edit);
    expect(round.decisions().bo).toBe('block');
    expect(approveAnew(round)).toBeUndefined();
  });

  it('waits for the owner if nothing is left to read', () => {
    const page = blockedThroughApi();
    page.comments.length = 0;
    const round = page.adopt(() => 'Gone.');
    expect(approveAnew(round)).toBeUndefined();
    expect(round.view().verdict.held_by).toEqual(['F1']);
    round.act('mara', { kind: 'resolve', item: 'F1', status: 'incorporated' });
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
  });

  it('drops a block only if its author lifted it in a comment that nobody edited', () => {
    const page = blockedThroughApi();
    page.say('bo', '/signoff withdraw');
    expect(page.adopt().decisions().bo).toBeUndefined();
    page.comments.findLast(({ ownKey }) => !ownKey).updatedAt = at(400);
    const { blocks } = tracesOn({ summary: { body: '' }, comments: page.comments });
    expect(blocks).toMatchObject([{ login: 'bo', isInDoubt: true }]);
  });

  it('has a block that was written while Plenum was down, also by someone it would leave out', () => {
    const page = roundWithPage();
    page.add('cy', '/signoff block: Too early.');
    page.act('mara', { kind: 'stakeholders', add: ['dee'], remove: [] });
    page.act('mara', signoff);
    for (const login of ['bo', 'dee', 'eve']) page.add(login, '/signoff block: No insurance.');
    const round = page.adopt();
    expect(round.decisions()).toEqual({ ann: undefined, bo: 'block', cy: undefined });
    expect(round.view().warnings).toContain('These blocked, and cannot be put on the roster: dee.');
    expect(round.replies().join()).not.toContain('Sign-off had not started');
  });

  it('lets no comment from before a first loss resolve a concern after a second', () => {
    const first = roundWithPage();
    first.act('ann', { kind: 'feedback', type: 'suggestion', text: 'Rent by the day.' });
    first.say('mara', '/resolve F1 incorporated');
    const second = first.afterLoss((body) => body.replace(/^- F1,?.*$|1 item, 0 open./gm, ''));
    second.act('mara', signoff);
    second.act('bo', { kind: 'feedback', type: 'concern', text: 'Who pays?' });
    const round = second.adopt();
    expect(approveAnew(round)).toBeUndefined();
    expect(round.view().items[0]).toMatchObject({ id: 'F1', author: 'bo', status: 'open' });
  });

  it.each(['add', 'say'])('keeps a block for its author, who is also a delegate (%s)', (how) => {
    const page = roundWithPage();
    page.act('mara', signoff);
    page.say('ann', '/delegate @bo');
    page[how]('bo', '/signoff block: No insurance.');
    const round = page.adopt();
    expect(round.decisions()).toEqual({ ann: undefined, bo: 'block', cy: undefined });
    expect(approveAnew(round)).toBeUndefined();
  });

  it('makes no block of one that was refused for lack of a reason', () => {
    const page = roundWithPage();
    page.act('mara', signoff);
    page.say('bo', '/signoff block');
    expect(page.adopt().decisions().bo).toBeUndefined();
  });

  it('is still held by a concern from sign-off after a second loss', () => {
    const first = roundWithPage();
    first.act('mara', signoff);
    first.act('bo', { kind: 'feedback', type: 'concern', text: 'Who pays?' });
    const second = first.afterLoss();
    second.act('mara', signoff);
    const round = second.adopt();
    round.act('mara', { kind: 'resolve', item: 'F2', status: 'incorporated' });
    expect(approveAnew(round)).toBeUndefined();
    expect(round.view().verdict.held_by).toEqual(['F1']);
  });

  it('still waits for the owner after a second loss', () => {
    const page = roundWithPage().afterLoss(() => 'Gone.');
    page.act('mara', signoff);
    expect(approveAnew(page.adopt())).toBeUndefined();
  });

  it('lets no earlier removal lift a later block', () => {
    const page = roundWithPage();
    page.say('mara', '/stakeholders remove @bo');
    page.act('mara', { kind: 'stakeholders', add: ['bo'], remove: [] });
    page.act('mara', signoff);
    page.act('bo', vote('block', 'No.'));
    expect(page.adopt().decisions().bo).toBe('block');
  });

  it('has each item once, under its number, with its whole text and its thread', () => {
    const page = roundWithPage();
    page.act('ann', { kind: 'feedback', type: 'concern', priority: 'high', text: LONG });
    page.say('bo', `/feedback concern section:"Prices" ${'Too dear. '.repeat(30)}`);
    page.act('cy', { kind: 'feedback', type: 'suggestion', text: 'Rent by the (half) day.' });
    page.act('mara', { kind: 'reply', item: 'F1', text: 'How high?' });
    page.say('mara', '/resolve F2 incorporated');
    page.act('mara', { kind: 'resolve', item: 'F3', status: 'deferred' });
    expect(page.adopt().view().items).toMatchObject([
      {
        ...{ id: 'F1', author: 'ann', priority: 'high', status: 'open' },
        text: `(recovered) ${LONG}`,
        replies: [{ author: 'mara', text: '(recovered) How high?' }],
      },
      { id: 'F2', status: 'incorporated', section: 'Prices', text: 'Too dear. '.repeat(30).trim() },
      { id: 'F3', status: 'deferred', text: '(recovered) Rent by the (half) day.' },
    ]);

    // Without F1, the comment that resolved F2 must not resolve the item that now has that number.
    const { items } = page.adopt((body) => body.replace(/^- F1,.*$/m, '')).view();
    expect(items.map(({ author, status }) => `${author} ${status}`)).toEqual([
      'bo incorporated',
      'cy deferred',
      'plenum open',
    ]);
  });

  it.each([
    ['as it was', (body) => body],
    ['marked as resolved', (body) => body.replace('- F1,', '- F1 (declined),')],
    ['edited out', (body) => body.replace(/^- F1,.*$/m, '').replace('1 item, 1 open.', '')],
  ])('is held by a concern from sign-off that the body shows %s', (_how, edit) => {
    const page = roundWithPage();
    page.act('mara', signoff);
    page.act('bo', { kind: 'feedback', type: 'concern', text: 'Who pays?' });
    const round = page.adopt(edit);
    expect(approveAnew(round)).toBeUndefined();
    expect(round.view().verdict.held_by).toContain('F1');
  });
});

it('holds a pull request that was merged meanwhile, unless its summary is whole and approves', () => {
  const heldAfter = (body: string) => {
    const { state } = testRound();
    const content = { ...state.content, pull: { state: 'merged' } };
    const round = { ...state, content, document: { type: 'pr' }, venue: { kind: 'pull_request' } };
    const traces = tracesOn({ name: 'pull request #7', summary: { body }, comments: [] });
    return recovered(round, traces).items.filter(holdsVerdict).length;
  };
  const whole = (headline: string) =>
    `## ${headline}\n\n- **Rule:** all\n\n_Plenum keeps this comment`;
  const approved = '🟢 Approved by ann, bo.';
  const bodies = ['', `## ${approved}`, whole('🟡 It needs 1 more approval.'), whole(approved)];
  expect(bodies.map(heldAfter)).toEqual([1, 1, 1, 0]);
});

it('counts a block on a pull request as a response, unless feedback was reopened since', () => {
  const respondedAfter = (...bodies: string[]) => {
    const round = { ...testRound().state, venue: { kind: 'pull_request' } };
    const comments = bodies.map((body, id) => ({ body, ownKey: `k${id}`, createdAt: at(id) }));
    const traces = tracesOn({ name: 'pull request #7', summary: { body: '' }, comments });
    return recovered(round, traces).members.map(({ responded }) => responded);
  };
  const block = 'bo blocks “Kites” (pull request 7): Too windy.';
  expect(respondedAfter(block)).toEqual([false, true, false]);
  expect(respondedAfter(block, '## Feedback reopened')).toEqual([false, false, false]);
});

it("points to an agent's finding that is on its line already, and posts the others", () => {
  const finding = (id: string, line: number) => {
    const place = { path: 'a.md', line };
    return { id, author: 'AI-Pragmatist', type: 'concern', text: 'Unfinished.', place };
  };
  const lost = findingsReview({ uid: 'old', findings: [finding('F1', 3)] }, [], markup).lines[0];
  const round = { uid: 'new', findings: [finding('F2', 3), finding('F3', 9)] };
  const { body, lines } = findingsReview(round, [{ ...lost, ownKey: lost.key }], markup);
  expect(lines).toMatchObject([{ key: 'new-F3', line: 9 }]);
  expect(body).toContain('**F2** is already on line 3 of a.md, as F1 of an earlier round.');
  // Anyone can write the same words.
  expect(findingsReview(round, [lost], markup).lines).toHaveLength(2);
});

it('reads back any text that it has escaped', () => {
  const piece = fc.constantFrom(...'\\`*_[]<>&#;@-.1 a\n', '&amp;', '&lt;', '&#8203;', 'GH-1');
  const property = fc.property(fc.string({ unit: piece }), (text) => {
    expect(unescapeMarkdown(plainText(text))).toBe(oneLine(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
