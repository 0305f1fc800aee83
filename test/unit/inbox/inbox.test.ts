import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Inboxes } from '../../../domain/inbox/inbox.js';
import { closedRoundDuties } from '../../../domain/inbox/round-duties.js';
import { inboxSchema } from '../../../domain/inbox/schemas.js';
import { describeItem } from '../../../domain/inbox/wording.js';
import { openWork, type OpenWork } from '../../../domain/inbox/work.js';
import { discussion, roundRow } from '../../fixtures/inbox/work.js';

const NOW = Date.parse('2030-01-10T09:00:00Z');
const people = { Ann: { aliases: ['Ann Lee', 'alee'] } };
const voting = { phase: 'consensus_vote', participants: 'architect, ann, bo' };

function inboxes(work: Partial<OpenWork>) {
  return new Inboxes({ rounds: [], discussions: [], actions: [], warnings: [], ...work }, people);
}

function itemsOf(name: string, work: Partial<OpenWork>) {
  return inboxSchema.parse(inboxes(work).of(name, NOW)).items;
}

function kindsIn(comments: [string, string][], header = {}, name = 'ann') {
  const discussions = [discussion(comments, header, people)];
  return itemsOf(name, { discussions }).map(({ kind }) => kind);
}

describe('a pull request', () => {
  const [first, second] = ['text/0001-kites.md', 'text/0002-lines.md'];
  const pull_request = { number: 12, url: 'https://x.example/pulls/12', paths: [first, second] };

  it.each(['owes_feedback', 'owes_signoff', 'stale_approvals'])(
    'is named and linked for %s',
    (field) => {
      const [item] = itemsOf('bo', { rounds: [roundRow('12', { [field]: ['bo'], pull_request })] });
      expect(item?.detail).toContain('pull request #12');
      expect(describeItem(item!, { timeZone: 'UTC' })).toContain(pull_request.url);
    },
  );

  it('is never overdue for its merge', () => {
    const row = roundRow('12', {
      ...{ pull_request, stage: 'signoff', deadline: '2029-01-01T00:00:00.000Z' },
      verdict: {
        state: 'approved',
        reason: '',
        approvals: 2,
        needed: 2,
        missing: [],
        blocked_by: [],
      },
      waits_on_owner: [{ kind: 'merge', detail: 'Merge it.' }],
    });
    expect(itemsOf('olga', { rounds: [row] })).toMatchObject([{ deadline: null, overdue: false }]);
  });

  it('takes up any of its documents that was postponed', () => {
    const document = { ...roundRow('lines').document, path: second };
    const postponed = roundRow('lines', { document, postponed_until: '2029-01-01T00:00:00.000Z' });
    const left = { actions: closedRoundDuties(postponed, []), warnings: [] };
    expect(openWork([], [], left).actions).toHaveLength(1);
    expect(openWork([roundRow('12', { pull_request })], [], left).actions).toEqual([]);
  });
});

describe('rounds', () => {
  it.each([
    ['owes_feedback', 'feedback'],
    ['owes_signoff', 'signoff'],
    ['stale_approvals', 'stale_approval'],
  ])('%s gives a %s item to those named, and to nobody else', (field, kind) => {
    const issue = { number: 7, url: 'https://github.example/acme/docs/issues/7' };
    const rounds = [roundRow('auth', { [field]: ['bo'], issue })];
    expect(itemsOf('bo', { rounds })).toEqual([
      {
        kind,
        source: 'round',
        id: 'prd:auth',
        title: 'About auth',
        detail: expect.any(String),
        from: 'olga',
        deadline: '2030-01-15T12:00:00.000Z',
        overdue: false,
        issue_url: issue.url,
      },
    ]);
    expect(inboxes({ rounds }).logins()).toEqual(['bo']);
  });

  it("gives the owner one item for a round's tasks, which is not overdue in synthesis", () => {
    const round = roundRow('auth', {
      stage: 'synthesis',
      deadline: '2030-01-02T00:00:00.000Z',
      waits_on_owner: [
        { kind: 'synthesis', detail: 'Request sign-off.' },
        { kind: 'proposals', detail: 'Consider 2 proposals.' },
      ],
    });
    expect(itemsOf('olga', { rounds: [round] })).toMatchObject([
      {
        kind: 'decision',
        detail: 'Request sign-off. Consider 2 proposals.',
        deadline: null,
        overdue: false,
      },
    ]);
  });
});

describe('discussions', () => {
  it.each<[string, [string, string][], string[]]>([
    ['a mention', [['Bo', '@ann is this right?']], ['mention']],
    [
      'a mention answered under an alias',
      [
        ['Bo', '@ann is this right?'],
        ['Ann Lee', 'Yes.'],
      ],
      [],
    ],
    ['a mention in code', [['Bo', 'Try `@ann`.']], []],
    ['an action, without its mention', [['Bo', 'ACTION: @ann book the beach']], ['action']],
    ['an action on two lines', [['Bo', 'ACTION: book the\nbeach, @ann']], ['action']],
    [
      'a question beside an action',
      [['Bo', '@ann is it free? ACTION: @ann book the beach']],
      ['mention', 'action'],
    ],
    ["a mention in someone else's action", [['Bo', 'ACTION: @cy book it with @ann']], ['mention']],
    [
      'an action that she has only answered',
      [
        ['Bo', 'ACTION: @ann book the beach'],
        ['Ann', 'Soon.'],
      ],
      ['action'],
    ],
    [
      'an action that someone else has done',
      [
        ['Bo', 'ACTION: @ann book the beach'],
        ['Cy', 'DONE: A1'],
      ],
      [],
    ],
    [
      'an action that she has taken',
      [
        ['Bo', 'ACTION: book the beach'],
        ['alee', 'ASSIGNED: A1'],
      ],
      ['action'],
    ],
    [
      'an action that someone else has taken over',
      [
        ['Bo', 'ACTION: @ann book the beach'],
        ['Cy', 'ASSIGNED: A1'],
      ],
      [],
    ],
  ])('%s', (_name, comments, kinds) => {
    expect(kindsIn(comments)).toEqual(kinds);
  });

  it('says where an action stands, who asked, and its id', () => {
    const discussions = [discussion([['Bo', 'ACTION: @ann book the beach']])];
    expect(itemsOf('ann', { discussions })).toEqual([
      {
        kind: 'action',
        source: 'discussion',
        id: 'kites.discussion.md',
        title: 'Kite rentals',
        detail: '@ann book the beach',
        from: 'Bo',
        action_id: 'A1',
        line: 13,
        deadline: null,
        overdue: false,
      },
    ]);
  });

  it('asks a listed person for a vote only while it can decide something', () => {
    const passed: [string, string][] = ['Bo', 'Cy', 'AI-Architect'].map((name) => [
      name,
      'VOTE: READY',
    ]);
    expect(kindsIn([], voting)).toEqual(['vote']);
    expect(kindsIn([], voting, 'architect')).toEqual([]);
    expect(kindsIn([], voting, 'cy')).toEqual([]);
    expect(kindsIn([['Ann Lee', 'VOTE: CHANGES']], voting)).toEqual([]);
    expect(kindsIn([], { ...voting, phase: 'detailed_review' })).toEqual([]);
    expect(kindsIn([], { ...voting, status: 'READY_FOR_DESIGN' })).toEqual([]);
    expect(kindsIn(passed, voting)).toEqual([]);
  });

  it('cuts a long action short', () => {
    const discussions = [discussion([['Bo', `ACTION: @ann ${'pack '.repeat(2000)}`]])];
    const items = itemsOf('ann', { discussions });
    expect(items.map(({ kind, detail }) => [kind, detail.length])).toEqual([['action', 400]]);
  });
});

describe('names', () => {
  const work = {
    rounds: [roundRow('auth', { owes_feedback: ['ANN'] })],
    discussions: [discussion([['Bo', '@alee is this right?']], {}, people)],
  };

  it.each(['ann', '@Ann', 'ann  lee', 'ALEE'])('%s gets everything of that person', (name) => {
    expect(inboxes(work).of(name, NOW)).toMatchObject({
      login: 'Ann',
      items: [{ kind: 'feedback' }, { kind: 'mention' }],
    });
  });

  it('counts a person once, by their configured login', () => {
    expect(inboxes(work).logins()).toEqual(['Ann']);
  });

  it.each(['an', 'constructor', '__proto__'])('%s gets nothing', (name) => {
    expect(inboxes(work).of(name, NOW)).toEqual({ login: name, items: [], warnings: [] });
  });
});

describe('order', () => {
  const synthesis = [{ kind: 'synthesis' as const, detail: 'Request sign-off.' }];
  const rounds = [
    roundRow('late', { owes_signoff: ['ann'], deadline: '2030-01-09T00:00:00.000Z' }),
    roundRow('stalled', { stage: 'synthesis', owner: 'ann', waits_on_owner: synthesis }),
    roundRow('today', { owes_feedback: ['ann'], deadline: '2030-01-10T17:00:00.000Z' }),
    roundRow('stale', { stale_approvals: ['ann'] }),
    roundRow('signoff', { owes_signoff: ['ann'] }),
    roundRow('a', { owes_feedback: ['ann'] }),
    roundRow('b', { owes_feedback: ['ann'] }),
  ];
  const comments: [string, string][] = [
    ['Bo', 'ACTION: @ann book the beach'],
    ['Cy', '@ann is this right?'],
  ];

  it('is by deadline, then by kind, however the rounds are listed', () => {
    const discussions = [discussion(comments, voting)];
    const anyOrder = fc.shuffledSubarray(rounds, { minLength: rounds.length });
    const property = fc.property(anyOrder, (shuffled) => {
      const items = itemsOf('ann', { rounds: shuffled, discussions });
      expect(items.map(({ source, id, kind }) => (source === 'round' ? id : kind))).toEqual([
        ...rounds.map(({ id }) => id),
        'vote',
        'mention',
        'action',
      ]);
      expect(items.filter(({ overdue }) => overdue).map(({ id }) => id)).toEqual(['prd:late']);
    });
    fc.assert(property, { seed: 8, numRuns: 25 });
  });
});

it("keeps one inbox for a configured agent, and an agent's apart from a person's", () => {
  const discussions = [discussion([['Bo', '@AI-Architect and @AI-Ann, look.']], {}, people)];
  const all = new Inboxes({ rounds: [], discussions, actions: [], warnings: [] }, people, [
    'architect',
  ]);
  expect(all.logins()).toEqual(['ai-ann', 'architect']);
  expect(all.of('ann', NOW).items).toEqual([]);
});
