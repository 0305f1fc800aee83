import { describe, expect, it } from 'vitest';
import { githubMarkup } from '../../../adapters/forge/github/markup.js';
import { findSection } from '../../../domain/document/sections.js';
import { briefOf } from '../../../domain/round/brief.js';
import { itemsToAnswer } from '../../../domain/round/rules/proposals.js';
import { nextAlarm } from '../../../domain/round/rules/timing.js';
import { issueBody } from '../../../domain/round/templates/issue.js';
import { commentFor } from '../../../domain/round/templates/messages.js';
import { verifyRecord } from '../../../domain/round/verify.js';
import { rowOf } from '../../../domain/round/view.js';
import { at, period, roundInSignoff, testRound, VENUE } from './support.js';

const markup = githubMarkup({ base_url: 'https://github.example/api/v3', repo: 'acme/docs' });
const approvedBut = (body: string) => {
  const round = roundInSignoff();
  round.say('cy', body);
  round.say('ann', '/signoff approve');
  round.say('bo', '/signoff approve');
  round.catchUp();
  return round;
};

it("takes no approval from what Outlook quotes below Cy's own words", () => {
  const round = roundInSignoff();
  round.say(
    'cy',
    'I do not agree\n\nFrom: Bo <notifications@github.example>\nSent: Monday, 7 January 2030 09:12\nTo: acme/docs\nSubject: Re: PRD Review: Kites\n\n/signoff approve\n',
  );
  expect(round.decisions()).toEqual({});
  expect(round.view().items).toMatchObject([{ author: 'cy', text: 'I do not agree' }]);
});

it('takes a block from before sign-off as a concern', () => {
  const round = testRound();
  round.say('ann', '/signoff block: The price is unlawful.');
  expect(round.view().items).toMatchObject([{ type: 'concern', text: 'The price is unlawful.' }]);
  expect(round.replies()).toEqual([expect.stringMatching(/does not count.*the concern F1/)]);
  expect(round.act('mara', { kind: 'request-signoff', when: {} })).toBe('open_concerns');
});

it.each([
  '\nBut only if the price is fixed.',
  'Once the price is fixed.',
  '\nIf legal agrees.',
  'But not the price.',
  '👎',
])('takes no approval with %j below it', (below) => {
  const round = roundInSignoff();
  round.say('ann', `/signoff approve\n${below}`);
  expect(round.decisions()).toEqual({});
  expect(round.replies()).toEqual([expect.stringContaining('may be a condition')]);
});

it.each(['If you need me, call.', '`/hold` should be idempotent.', '- /block', '/hold cancel'])(
  'takes an approval with %j below it',
  (below) => {
    const round = roundInSignoff();
    round.say('ann', `/signoff approve\n\n${below}`);
    expect(round.decisions()).toEqual({ ann: 'approve' });
    expect(round.view().verdict!.held_by).toBeUndefined();
  },
);

describe('a concern in sign-off', () => {
  it('holds the verdict until it is resolved', () => {
    const round = approvedBut('/feedback concern The price is wrong.');
    expect(round.view().verdict).toMatchObject({ state: 'pending', held_by: ['F1'] });
    expect(rowOf(round.view()).waits_on_owner).toMatchObject([{ kind: 'held' }]);
    expect(round.notices()).toContainEqual(expect.objectContaining({ kind: 'held', to: ['mara'] }));
    round.catchUp(2000);
    expect(round.view().verdict!.state).toBe('pending');
    const { asked } = round.state.readings;
    round.say('mara', '/resolve F1 declined It is the list price.', 2001);
    expect(round.state.readings.asked).toBe(asked + 1);
    expect(round.notices().at(-1)).toMatchObject({ kind: 'concern_resolved', to: ['cy'] });
    round.catchUp();
    const record = round.record();
    expect(record.outcome).toBe('approved');
    const items = [{ ...record.items[0]!, status: 'open' as const }];
    expect(verifyRecord({ ...record, items }, 'first').ok).toBe(false);
  });

  it('does not, if the owner started sign-off over it with a reason', () => {
    const round = testRound();
    round.say('cy', '/feedback concern The price is wrong.');
    round.say('mara', '/request-signoff We differ.');
    round.say('ann', '/signoff approve');
    round.say('bo', '/signoff approve');
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
  });
});

describe('a near miss of a block', () => {
  it.each([
    'This is too dear. /signoff block: the price',
    '`/signoff block: the price`',
    '**/signoff block: the price**',
    '> The price is 40 euros.\n/signoff block: the price',
    '/signoff block',
    '/block the price',
    '/hold',
    'On reflection I have to /block this.',
    '@mara /block too dear',
    '/concern The price.',
    '/signoff request-changes: the price',
    '/reject The price.',
  ])("%j gets one hint, and holds the verdict until its writer's next comment", (body) => {
    const round = approvedBut(body);
    expect(round.replies()).toEqual([expect.stringContaining('the verdict waits')]);
    expect(round.view().verdict).toMatchObject({ state: 'pending', held_by: ['cy'] });
    round.say(
      'cy',
      'Automatic reply: I am out of the office until 14 January, with no access to e-mail.',
    );
    round.catchUp();
    expect(round.state.closing).toBeUndefined();
    round.say('cy', 'Never mind.');
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
  });

  it.each([
    '/signof whatever',
    'Thank you for your email. I am out of the office on Tuesday and Wednesday. Unfortunately, while I am away, I will not have access to email. Kites fly high. I will reply when I return.',
    '您的来信我已经收到。 You got this because the recipient set up an auto-response.',
  ])('is not ended by %j', (body) => {
    const round = approvedBut('`/signoff block`');
    round.say('cy', body);
    expect(round.view().verdict!.held_by).toEqual(['cy']);
  });

  it('holds until the deadline, which the owner cannot bring forward', () => {
    const round = approvedBut('`/signoff block`');
    round.act('mara', { kind: 'reuse', period: period(100) });
    round.catchUp(100);
    expect(nextAlarm(round.state)).toBe(at(2000));
    round.catchUp(1999);
    expect(round.state.closing).toBeUndefined();
    round.catchUp(2000);
    expect(round.state.closing?.outcome).toBe('approved');
  });

  it('delays the end of a final comment period, without undoing it', () => {
    const round = roundInSignoff({ kind: { final_comment_period: 'PT100S' } });
    round.say('ann', '/signoff approve');
    round.say('bo', '/signoff approve');
    round.catchUp(10);
    round.say('cy', '`/signoff block`', 20);
    round.catchUp(110);
    expect(round.state.closing).toBeUndefined();
    round.say('cy', '/signoff abstain', 120);
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
  });

  it("outlasts the owner's removing its writer, and a replacement", () => {
    const kind = { signoff: { type: 'count' }, stakeholders: ['ann', 'bo'] } as const;
    const first = roundInSignoff({ kind });
    first.say('cy', '`/signoff block`');
    expect(first.act('mara', { kind: 'stakeholders', add: [], remove: ['cy'] })).toBe(
      'policy_binding',
    );
    first.act('mara', { kind: 'replace' });
    const round = roundInSignoff({ kind, roster: ['ann', 'bo'], after: first.record() });
    expect(round.view().verdict!.held_by).toEqual(['cy']);
    round.deliver({ id: 5, author: 'cy', account: 3, body: '/signoff block: The price.' });
    expect(round.view().verdict).toMatchObject({
      blocked_by: ['cy'],
      reason: expect.not.stringContaining('Held'),
    });
  });

  it("holds nothing if it is a stranger's", () => {
    const round = roundInSignoff();
    round.say('pal', 'I would /signoff block this.');
    expect(round.view().verdict!.held_by).toBeUndefined();
  });
});

it.each(['LGTM', '👍', '+1'])(
  '%s is a response and no item, and gets a hint only where a decision is owed',
  (body) => {
    const round = testRound();
    round.say('ann', body);
    expect(round.view()).toMatchObject({ items: [], comments: [{ author: 'ann', text: body }] });
    expect(round.view().stakeholders[0]!.responded).toBe(true);
    round.say('mara', '/request-signoff');
    round.say('ann', '/signoff approve');
    for (const login of ['ann', 'pal', 'bo']) round.say(login, body);
    expect(round.notices().filter(({ kind }) => kind === 'reply')).toMatchObject([
      { author: 'bo', text: expect.stringContaining('not counted as an approval') },
    ]);
    expect(round.decisions()).toEqual({ ann: 'approve' });
  },
);

it('takes an out-of-office reply for no response', () => {
  const round = testRound();
  round.say('ann', 'I am out of the office until 14 January and will reply when I return.');
  expect(round.view()).toMatchObject({ items: [], comments: { length: 1 } });
  expect(round.view().stakeholders[0]!.responded).toBe(false);
});

describe('feedback', () => {
  it('that starts with "none" and goes on is an item', () => {
    const round = testRound();
    round.say('ann', '/feedback none of this works');
    expect(round.view().items).toMatchObject([{ text: 'none of this works' }]);
  });

  it.each([
    ['„Prices“', 'Prices', undefined],
    ['"goals"', 'goals', '2. Goals'],
    ['2.1', '2.1', '2.1 Requirements'],
    ['§2', '§2', '2. Goals'],
    ['#2-goals', '#2-goals', '2. Goals'],
    ['Open', 'Open', 'Open questions (for now)'],
  ])('on the section %s is filed under it', (typed, section, heading) => {
    const round = testRound();
    round.say('ann', `/feedback concern section:${typed} Too vague.`);
    expect(round.view().items).toMatchObject([{ section, heading, text: 'Too vague.' }]);
    expect(round.replies()).toEqual([]);
  });

  it.each([
    ['Refunds', 'does not have'],
    ['3.1 Requirements', 'does not have'],
    ['Requirements', 'could be any of: 1.1 Requirements, 2.1 Requirements'],
  ])('on the section %j is kept, with a warning', (section, doubt) => {
    const round = testRound();
    round.say('ann', `/feedback concern section:"${section}" Too vague.`);
    expect(round.view()).toMatchObject({
      items: [{ section }],
      warnings: [expect.stringContaining(doubt)],
    });
    expect(round.replies()).toEqual([expect.stringContaining(doubt)]);
  });

  it('on "2.1 Requirements" stays apart from "1.1 Requirements", also in its proposal', () => {
    const round = testRound();
    round.say('ann', '/feedback concern section:"1.1 Requirements" One.');
    round.say('bo', '/feedback concern section:"2.1 Requirements" Two.');
    round.say('mara', '/close-feedback');
    expect(round.view().digest).toMatchObject({
      sections: [{ items: ['F1'] }, { section: '2.1 Requirements', items: ['F2'] }],
      conflicts: [],
    });
    expect(itemsToAnswer(round.state, '2.1 Requirements')).toMatchObject([{ id: 'F2' }]);
    const text = '# Kites\n\n## 1.1 Requirements\n\nRent.\n\n## 2.1 Requirements\n\nReturn.\n';
    expect(findSection(text, '2.1 requirements')?.body).toBe('Return.');
    expect(findSection(text, 'Requirements')).toBeUndefined();
    expect(
      findSection(text.replace('2.1 Requirements', '2.1 Risks'), '2.1 Requirements'),
    ).toBeUndefined();
  });
});

describe('what a person wrote', () => {
  const LONG = `${'The deposit is too high. '.repeat(20)}And that is the end.`;
  const bodyOf = (round, more = {}) =>
    issueBody({ ...briefOf(round.state, { kind: 'show' }), ...more }, markup);

  it('through the API is whole on the issue, and its excerpt says where', () => {
    const round = testRound();
    round.act('ann', { kind: 'feedback', type: 'concern', text: LONG });
    const notice = round.notices().at(-1)!;
    const brief = briefOf(round.state, { kind: 'notify', channel: 'venue', notice });
    expect(commentFor(brief, notice, markup)).toContain(LONG);
    expect(bodyOf(round)).toContain('… (in full in a comment below)');
    expect(bodyOf(round, { dashboard: 'https://plenum.example/r' })).toContain(
      '… ([in full](https://plenum.example/r))',
    );
  });

  it('in a comment is linked from its excerpt, and not repeated', () => {
    const round = testRound();
    round.drain();
    const { id } = round.say('ann', `/feedback concern ${LONG}`);
    expect(bodyOf(round)).toContain(`([in full](${VENUE.url}#issuecomment-${id}))`);
    expect(round.notices()).toEqual([]);
  });

  it("leaves room for a stakeholder's reason, however much strangers write", () => {
    const round = roundInSignoff();
    for (let count = 0; count < 6; count += 1) round.say('pal', 'word '.repeat(12_000));
    round.say('ann', `/signoff block: ${LONG}`);
    expect(round.view().stakeholders[0]!.note).toBe(LONG);
  });

  it('is in the record, though it is neither an item nor a decision', () => {
    const round = roundInSignoff({ roster: ['ann', 'bo', 'mara'] });
    round.say('mara', LONG);
    round.say('pal', 'We tried this in 2028.');
    round.say('ann', 'I read it twice.\n\n/signoff approve');
    round.say('pal', '/signoff block: Not on the roster.');
    round.act('bo', { kind: 'feedback', type: 'none', text: 'All good.' });
    round.act('mara', { kind: 'cancel' });
    expect(round.record()).toMatchObject({
      items: [],
      comments: [
        LONG,
        'We tried this in 2028.',
        'I read it twice.',
        'Not on the roster.',
        'All good.',
      ].map((text) => ({ text })),
    });
  });
});

it('tells the owner once that the document cannot be read, and approves nothing meanwhile', () => {
  const round = roundInSignoff();
  round.say('ann', '/signoff approve');
  round.say('bo', '/signoff approve');
  round.world.content = undefined;
  round.catchUp();
  round.take({ kind: 'document_touched' });
  expect(round.view().verdict).toMatchObject({
    state: 'pending',
    reason: expect.stringContaining('cannot be read'),
  });
  expect(round.notices().filter(({ kind }) => kind === 'document_problem')).toMatchObject([
    { to: ['mara'] },
  ]);
  round.edit('first', 50);
  round.catchUp();
  expect(round.state.closing?.outcome).toBe('approved');
});
