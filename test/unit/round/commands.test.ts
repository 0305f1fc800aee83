import { describe, expect, it } from 'vitest';
import { parseCommands } from '../../../domain/round/commands.js';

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
    '/signoff',
    '/sign-off approve',
    '/singoff approve',
    '/approve',
    '/feedback worry Too dear.',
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
