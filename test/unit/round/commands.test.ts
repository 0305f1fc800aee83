import { describe, expect, it } from 'vitest';
import { parseCommands, readBody } from '../../../domain/round/commands.js';

const approve = { kind: 'vote', decision: 'approve' };

describe('parseCommands', () => {
  it.each([
    ['/feedback concern Too dear.', { type: 'concern', text: 'Too dear.' }],
    [
      '/feedback concern high section:"Goals & Risks" Why?',
      { priority: 'high', section: 'Goals & Risks', text: 'Why?' },
    ],
    [
      '/feedback scope section:“Goals” low\r\nFirst.\r\n\r\nSecond.',
      { priority: 'low', section: 'Goals', text: 'First.\n\nSecond.' },
    ],
    [
      '/Feedback Technical-Risk: High latency hurts.',
      { type: 'technical-risk', priority: undefined, text: 'High latency hurts.' },
    ],
    ['/feedback none', { type: 'none' }],
    ['/signoff approve', approve],
    ['Read it all.\n\n  /SIGNOFF Approve! 🎉', approve],
    ['/signoff approve\nthanks for the work', approve],
    ['/signoff approve\nbest regards\nAnn', approve],
    ['/signoff approve\nann', approve],
    ['/signoff approve\nAnn Lee', approve],
    ['/signoff approve\n\nnice work, all', approve],
    ['> Shall we?\n\n/reject No.', { kind: 'reject' }],
    ['Moot by now.\n/cancel', { kind: 'cancel' }],
    ['> What do you say?\n\n/signoff approve', approve],
    ['- a list\n/signoff block: No.', { decision: 'block', note: 'No.' }],
    ['/signoff block:\nNot legal.', { decision: 'block', note: 'Not legal.' }],
    ['/signoff approve-note: Mind the tide.', { decision: 'approve-note', note: 'Mind the tide.' }],
    ['/signoff approve\n\nACTION: @cy call', { decision: 'approve', note: 'ACTION: @cy call' }],
    ['/signoff approve\n/signoff withdraw', { decision: 'withdraw' }],
    [
      '/resolve f3 declined Out of scope.',
      { item: 'F3', status: 'declined', reason: 'Out of scope.' },
    ],
    ['/extend 3', { kind: 'extend', when: { days: 3 } }],
    ['/extend 2030-01-31', { kind: 'extend', when: { deadline: '2030-01-31' } }],
    ['/reopen-feedback', { kind: 'reopen-feedback', when: {} }],
    ['/accept 2', { kind: 'accept', proposal: 2 }],
    ['/stakeholders add @ann, @acme/qa', { add: ['@ann', '@acme/qa'], remove: [] }],
    ['/signoff block：太贵', { decision: 'block', note: '太贵' }],
    ['/signoff reject: No.\nNever.', { decision: 'reject', note: 'No.\nNever.' }],
    ['/reject Too dear.\nAnd late.', { kind: 'reject', reason: 'Too dear.\nAnd late.' }],
    ['/reject', { kind: 'reject', reason: '' }],
    [
      '/postpone 2030-01-31 No money.',
      { kind: 'postpone', until: '2030-01-31', reason: 'No money.' },
    ],
    [
      '/postpone until 2030-01-31T09:00:00+01:00: Later',
      { until: '2030-01-31T09:00:00+01:00', reason: 'Later' },
    ],
    ['/postpone 2030-01-31 09:00 Later', { until: '2030-01-31 09:00', reason: 'Later' }],
    ['/postpone p2w', { until: 'p2w', reason: '' }],
    ['/delegate @ann-lee', { kind: 'delegate', to: '@ann-lee' }],
    ['/overrule @bo: Legal agrees.', { kind: 'overrule', login: '@bo', reason: 'Legal agrees.' }],
    ['/overrule @bo', { login: '@bo', reason: '' }],
  ])('reads %j', (body, command) => {
    expect(parseCommands(body)).toMatchObject([command]);
  });

  it.each([
    '> /signoff approve',
    '> She wrote:\n/signoff approve',
    '```\n/signoff approve\n```',
    '~~~text\n/signoff approve',
    '    /signoff approve',
    '`/signoff approve`',
    'Type `\n/signoff approve\n` to agree.',
    '<!--\n/signoff approve\n-->',
    'See <!-- this\n/signoff approve\n--> here',
    '<blockquote>\n\n/signoff approve\n\n</blockquote>',
    '<pre>\n/signoff approve\n</pre>',
    '~~no\n/signoff approve~~',
    'I would /signoff approve',
    '/usr/bin/node is missing',
    '/assign @bo',
    '/constructor',
    '/eject',
    '/relegate @bo',
    '/delegate+',
    '/override ci/lint',
    '/project Roadmap',
    '/lock',
  ])('finds no command in %j', (body) => {
    expect(parseCommands(body)).toEqual([]);
  });

  it('is not fooled by a copy of its own tag', () => {
    expect(parseCommands('&#xE000;3&#xE001;\n\n```\n/signoff approve\n```')).toEqual([]);
  });

  it.each([
    '/signoff aprove',
    '/signoff approved-ish',
    '/signoff approve once the prices are fixed',
    '/signoff approve?',
    '/signoff approve 👎',
    '/signoff approve\nonce the price is fixed',
    '/signoff approve\nassuming that Legal agrees',
    '/signoff approve\nthanks, but fix the price first',
    '/signoff approve\n\nbut only if the price is fixed',
    '/signoff',
    '/sign-off approve',
    '/singoff approve',
    '/approve',
    '/feedback',
    '/postpone soon, please',
    '/postpone 2030-01-31x No money.',
    '/delegate bo',
    '/delegate @bo or @cy',
    '/overrule Too late.',
    '/rejct No.',
    '/feedback concern section:"Goals Too dear.',
    '/resolve 3',
    '/extend',
    '/accept 1 2',
    '/stakeholders add the whole team',
  ])('takes %j for a mistake', (body) => {
    expect(parseCommands(body)).toEqual([{ kind: 'mistake', advice: expect.any(String) }]);
  });

  it('gives each command the lines up to the next', () => {
    const body = 'Hello\n/feedback concern A\n```\n/cancel\n```\n/feedback addition\nB';
    expect(parseCommands(body)).toMatchObject([{ text: 'A\n```\n/cancel\n```' }, { text: 'B' }]);
  });
});

it('gives a seat back for /delegate none', () => {
  expect(parseCommands('/delegate none')).toEqual([{ kind: 'delegate' }]);
});

describe('/feedback', () => {
  it.each(['none', 'none.', 'none, thanks', 'None - LGTM!', 'none from me'])(
    '%s is none',
    (rest) => {
      expect(readBody(`/feedback ${rest}`)).toMatchObject({
        commands: [{ type: 'none' }],
        text: '',
      });
    },
  );

  it.each([
    'none of this works',
    'none, but the price is too high',
    'nonetheless odd',
    'worry Too dear.',
    'high prices put people off',
  ])('%s is a comment with all its words', (text) => {
    expect(readBody(`/feedback ${text}`)).toEqual({
      commands: [{ kind: 'feedback', type: 'comment', text }],
      text: '',
    });
  });

  it.each([
    'concren Too dear.',
    'technical risk It leaks.',
    '**concern** Why?',
    'high concern No.',
  ])('%s keeps its words, with a hint', (text) => {
    expect(readBody(`/feedback ${text}`)).toMatchObject({
      commands: [{ type: 'comment', text }],
      hint: expect.stringContaining('not a type'),
    });
  });

  it.each(['„“', '»«', '«»', '‘’', '‚‘', '「」', '``', '""', "''", '“"', '"”', '„"', '”“', `"'`])(
    'takes a section between %s',
    ([open, close]) => {
      const body = `/feedback concern section：${open}Ann's refund policy${close} Too short.`;
      expect(parseCommands(body)).toMatchObject([
        { section: "Ann's refund policy", text: 'Too short.' },
      ]);
    },
  );

  it.each([
    ['concern section:"The “Pro” plan" Why "Pro"?', 'The “Pro” plan', 'Why "Pro"?'],
    ['concern section:“Goals" The “aim” is vague.', 'Goals', 'The “aim” is vague.'],
    ['concern section : « Buts » Non.', 'Buts', 'Non.'],
    ['concern section:「目标」太贵', '目标', '太贵'],
    ['section:Goals Vague.', 'Goals', 'Vague.'],
  ])('finds the section in %s', (rest, section, text) => {
    expect(parseCommands(`/feedback ${rest}`)).toMatchObject([{ section, text }]);
  });
});

it.each([
  ['I read it all.\n\n/signoff approve\n\nMind the tide.', 'I read it all.\n\nMind the tide.'],
  ['/extend 3\nBo is ill.', 'Bo is ill.'],
  ['/cancel Moot.\nSee the new plan.', 'See the new plan.'],
  ['/feedback none\nBut ask Legal.', 'But ask Legal.'],
  ['/feedback none. Ask Legal.', 'Ask Legal.'],
  ['/signof block: Too dear.\nAnd late.', '/signof block: Too dear.\nAnd late.'],
  ['/signoff approve-note: Dear.\n/signoff abstain', '/signoff approve-note: Dear.'],
  ['/feedback concern Too dear.\nAnd late.', ''],
  ['/extend 1\n'.repeat(201), '/extend 1\n'.repeat(201).trim()],
])('keeps the words that no command holds (%#)', (body, text) => {
  expect(readBody(body).text).toBe(text);
});

it.each([
  '/signoff block: too dear\n\nOnce that is fixed I will write:\n\n/signoff approve',
  '/signoff reject: too dear\n\n/signoff approve-note: if it were not',
  '/signoff block: too dear\n\n/signoff abstain',
  '**/signoff block**: too dear\n\n/signoff approve',
])('counts no decision in %j, and keeps its words', (body) => {
  const hint = expect.stringContaining('no decision was counted');
  expect(readBody(body)).toEqual({ commands: [], text: body, hint, meantBlock: true });
});

it.each([
  ['Endpoints:\n/reject - declines the order', true],
  ['Endpoints:\n/postpone 2030-01-31 moves the order', undefined],
])('closes no round by a later line of %j', (body, meantBlock) => {
  const hint = expect.stringContaining('first words');
  expect(readBody(body)).toEqual({ commands: [], text: body, hint, meantBlock });
});

describe('near misses', () => {
  it.each([
    ['I must /signoff block: too dear', 'start of a line'],
    ['Too dear./signoff block', 'start of a line'],
    ['太贵了/signoff block', 'start of a line'],
    ['`/signoff block: no`', 'backticks'],
    ['<code>/signoff block</code>', 'backticks'],
    ['    /signoff block: no', 'indented'],
    ['**/signoff block**: no', 'formatting'],
    ['_/signoff reject: no_', 'formatting'],
    ['- /signoff block: no', 'bullet'],
    ['1. /signoff block: no', 'bullet'],
    ['<div>\n/signoff block: no\n</div>', 'formatting'],
    ['- **/block** too dear', 'bullet'],
    ['`/reject` Too dear.', 'backticks'],
    ['> Well?\n/signoff block: no', 'under a quote'],
  ])('hints at the block in %j', (body, words) => {
    const hint = expect.stringContaining(words);
    expect(readBody(body)).toEqual({ commands: [], text: body.trim(), hint, meantBlock: true });
  });

  it.each(['So I /signoff approve.', '`/feedback concern Why?`', 'Please /extend 3'])(
    'hints at %j, which is no block',
    (body) => {
      expect(readBody(body)).toEqual({ commands: [], text: body, hint: expect.any(String) });
    },
  );

  it.each([
    '> /signoff block',
    '- > Bo: `/signoff block`',
    '```\n/signoff block\n```',
    '<!-- /signoff block -->',
    'See <!-- /signoff block --> this',
    '~~/signoff block~~',
    '<blockquote>/signoff block</blockquote>',
    'Call `/api/feedback`, and see docs/cancel or https://example.com/reject.',
    'The /feedback page is slow, and `POST /reject` fails, as does the `/block` route.',
    'Users can call `/block` to mute someone.',
    'Here `/block` rejects a user.',
    '`/orders/*/reject` needs auth',
    'the **approve**/reject flow',
    '承認/reject の流れ',
    'одобрить/reject',
    'We accept/reject each, see [this](/cancel) and `/cancel/all` or ./reject.sh',
  ])('gives no hint for %j', (body) => {
    expect(readBody(body)).toEqual({ commands: [], text: body });
  });

  it.each([
    ['/block', true],
    ['/signof block', true],
    ['/sign off block: no', true],
    ['/signoff blocked', true],
    ['/signoff blok: no', true],
    ['/signoff **block**', true],
    ['/signoff\nblock: no', true],
    ['/signoff I reject this', true],
    ['/signoff approve, nothing blocks it', undefined],
    ['/singoff approve', undefined],
  ])('knows whether the mistake %j was meant as a block', (body, meantBlock) => {
    const said = readBody(body);
    expect([said.commands[0]?.kind, said.meantBlock]).toEqual(['mistake', meantBlock]);
  });

  it('misses no block beside a real one', () => {
    const said = readBody('I must /signoff block.\n/block\n/signoff block: No.');
    expect([said.hint, said.meantBlock]).toEqual([undefined, undefined]);
  });

  it('counts no approval beside a block in mid-sentence, and holds the verdict', () => {
    const body = '/signoff approve\n\nNo, wait: /signoff block';
    expect(readBody(body)).toMatchObject({ commands: [], text: body, meantBlock: true });
  });
});

describe('assent', () => {
  it.each([
    '+1',
    'LGTM',
    '👍🏽',
    ':+1:',
    'Looks good to me, thanks!',
    'lgtm 👍 @mara',
    'Thanks!\nLGTM',
    '> Is it ready?\n\n+1',
    'LGTM\n\nThanks,\nAnn Lee\nHead of Legal',
    'LGTM\n\nSent from my iPhone',
  ])('%j stands alone', (body) => {
    expect(readBody(body)).toEqual({ commands: [], text: body, assent: 'alone' });
  });

  it.each([
    'LGTM, but fix the price.',
    'Thanks! Looks good overall, though it is long.',
    '+1 to the second plan',
    '**Approved.**',
    'The price is odd, otherwise LGTM',
    'I read it twice. Approved, thanks!',
    'LGTM\n\nThanks\nDO NOT SHIP BEFORE MAY',
    'LGTM\n\nThanks\nFIX THE PRICE',
    'LGTM\n\nThanks,\nAnn\nand do fix the price',
  ])('%j has more to say', (body) => {
    expect(readBody(body).assent).toBe('with_text');
  });

  it.each([
    'not LGTM',
    'This is not yet LGTM',
    "I can't say it looks good to me",
    'LGTM?',
    '~~LGTM~~',
    'Not approved.',
    'I do not agree',
    'Approved vendors are missing.',
    '+1 day for shipping',
    '+10',
    '-1',
    'Thanks!',
    '> LGTM\n\nWhy?',
    'LGTM\n/signoff approve',
  ])('%j is none', (body) => {
    expect(readBody(body).assent).toBeUndefined();
  });
});
