import { describe, expect, it } from 'vitest';
import type { LineComment, PullRequest, PullReview } from '../../../domain/pull-request.js';
import { checkOf, strictest, UNREAD } from '../../../domain/round/check.js';
import type { Cursor } from '../../../domain/round/issue-venue.js';
import { pullPolicyOf } from '../../../domain/round/pull-policy.js';
import { seenBy } from '../../../domain/round/pull-state.js';
import { readPull } from '../../../domain/round/pull-venue.js';
import { watchedComments } from '../../../domain/round/rules/ballots.js';
import { at, contentAt, FINAL_SECONDS, type RoundOptions, testRound } from './support.js';

const PATH = 'text/0001-kites.md';
const TWO = { type: 'count', minimum_approvals: 2 } as const;

/** Mara's pull request, which two of ann, bo and cy must approve. A commit's name is its hash. */
function pullRound(kind: RoundOptions['kind'] = {}, plan: object = {}) {
  const pull: PullRequest = {
    ...{ number: 7, url: 'https://forge.example/7', title: 'Kites', author: { login: 'mara' } },
    ...{ isOwn: false, isDraft: false, state: 'open', head: 'first', base: 'main' },
  };
  const content = (second: number) => {
    const { head, base, state } = pull;
    const documents = [{ type: 'rfc', path: PATH, title: 'Kites', change: 'added' as const }];
    return { ...contentAt(head, second), pull: { head, base, state, documents, onBranch: '' } };
  };
  const round = testRound({
    kind: { signoff: TWO, stakeholders: ['ann', 'bo', 'cy'], ...kind },
    plan: {
      document: { type: 'pr', key: '7', path: PATH },
      venue: { kind: 'pull_request', number: 7, url: pull.url },
      content: content(0),
      ...plan,
    },
  });
  const [reviews, lineComments]: [PullReview[], LineComment[]] = [[], []];
  let [cursor, second]: [Cursor | undefined, number] = [undefined, 0];

  function read(now = second) {
    second = now;
    round.world.content = content(second);
    const request = {
      cursor,
      carried: [],
      watched: watchedComments(round.state),
      isReopening: false,
    };
    const thread = { pull, comments: [], reviews, lineComments };
    const reading = readPull(thread, request, seenBy(round.state)!);
    for (const event of reading.events)
      round.take('commit' in event ? { ...event, hash: event.commit } : event, second);
    cursor = reading.cursor;
    round.catchUp(second);
  }
  return Object.assign(round, {
    read,
    check: () => checkOf(round.state)!,
    review(login: string, says: PullReview['says'], more: Partial<PullReview> = {}) {
      const made = { id: reviews.length + 1, author: { login }, commit: pull.head, body: '' };
      reviews.push({ ...made, says, at: at((second += 1)), ...more });
      return reviews.at(-1)!;
    },
    onLine(login: string, body: string, thread = lineComments.length + 1) {
      const place = { path: PATH, commit: pull.head, line: 3, passage: 'By the hour.' };
      const id = lineComments.length + 1;
      lineComments.push({ id, thread, author: { login }, body, at: at((second += 1)), ...place });
    },
    /** The policy names these people from now on, and other rounds have these blocks. */
    seat(stakeholders: string[], blockers: string[] = []) {
      const named = Object.fromEntries(stakeholders.map((login) => [login, [{ login }]]));
      round.world.policies = {
        terms: { rule: TWO, ruleSource: 'policy', policy: { kind: 'rfc', stakeholders }, named },
        blocks: blockers.map((login) => ({ login, from: 'pr:3:1' })),
        ...{ warnings: [], notes: [], invited: [], reviewers: [] },
      };
      round.world.content = content(second);
      round.take({ kind: 'document_touched' });
      read();
    },
    push: (head: string) => void (pull.head = head),
    end(state: 'merged' | 'closed', when = (second += 1)) {
      Object.assign(pull, { state, ended: { at: at(when), by: { login: 'mara' } } });
    },
  });
}

function approved(kind?: RoundOptions['kind']) {
  const round = pullRound(kind);
  round.review('ann', 'approve');
  round.review('bo', 'approve');
  round.read();
  return round;
}

describe('a round on a pull request', () => {
  it('reaches its verdict without closing, and stops reminding', () => {
    const round = approved();
    expect(round.check()).toEqual({ state: 'success', description: 'Approved by ann, bo.' });
    expect(round.view()).toMatchObject({ stage: 'signoff', next_reminder: null });
    expect(round.state.closing).toBeUndefined();
  });

  it('does not pass before one more reading has confirmed the approvals', () => {
    const round = pullRound();
    for (const login of ['ann', 'bo']) round.say(login, '/signoff approve');
    expect(round.check().state).toBe('pending');
    round.catchUp();
    expect(round.check().state).toBe('success');
  });

  it('asks for the check of both commits after a push, and takes the pass off the old one', () => {
    const round = approved();
    round.drain();
    round.push('second');
    round.read();
    expect(round.drain().filter(({ kind }) => kind === 'check')).toEqual([
      { kind: 'check', commit: 'second' },
      { kind: 'check', commit: 'first', otherwise: 'revoke' },
    ]);
    expect(round.decisions()).toEqual({ ann: 'stale', bo: 'stale', cy: undefined });
  });

  it('counts approvals again when a push brings their text back', () => {
    const round = approved();
    for (const head of ['second', 'first']) {
      round.push(head);
      round.read();
    }
    expect(round.check().state).toBe('success');
  });

  it('takes the verdict back for a block, a concern or a venue that cannot be read', () => {
    const [blocked, concerned, unread] = [approved(), approved(), approved()];
    blocked.review('cy', 'request_changes');
    concerned.onLine('cy', '/feedback concern Too dear.');
    for (const round of [blocked, concerned]) round.read();
    unread.take({ kind: 'troubled', topic: UNREAD, warning: 'No answer.' });
    const states = [blocked, concerned, unread].map((round) => round.check().state);
    expect(states).toEqual(['failure', 'pending', 'pending']);
  });

  it.each([
    ['the author', { login: 'mara' }, 'failure'],
    ['nobody that the forge names', undefined, 'failure'],
    ['the one who blocked', { login: 'cy' }, 'success'],
    ['an admin', { login: 'root' }, 'success'],
  ])('after a dismissal of a block by %s', (_, by, state) => {
    const round = approved();
    round.review('cy', 'request_changes').dismissed = { by };
    round.read();
    expect(round.check().state).toBe(state);
  });

  it('does not bring a block back when the approval after it is dismissed', () => {
    const round = approved();
    round.review('cy', 'request_changes');
    const approval = round.review('cy', 'approve');
    round.read();
    approval.dismissed = { by: { login: 'mara' } };
    round.read();
    expect(round.decisions().cy).toBeUndefined();
    expect(round.check().state).toBe('success');
  });

  it('takes no approval and no command of the owner from a text that others can edit', () => {
    const round = pullRound();
    round.review('ann', 'comment', { body: '/signoff approve' });
    round.onLine('bo', '/signoff approve');
    round.onLine('mara', '/cancel');
    round.read();
    expect(round.view().verdict?.approvals).toBe(0);
    expect(round.state.closing).toBeUndefined();
    expect(round.replies()).toHaveLength(3);
  });

  it('takes each review and reply once, however often it is read', () => {
    const round = pullRound();
    round.onLine('ann', 'Why?');
    round.onLine('mara', 'Because.', 1);
    round.review('bo', 'approve');
    round.read();
    const first = round.view();
    round.read();
    expect(round.view()).toEqual(first);
    expect(first.items).toMatchObject([{ quote: 'By the hour.', replies: [{ text: 'Because.' }] }]);
  });

  it.each(['/signoff block', '/signoff reject', '/signoff approve'])(
    'takes a request for changes that says %s for a block',
    (body) => {
      const round = approved();
      round.review('cy', 'request_changes', { body });
      round.read();
      expect(round.check().description).toBe('Blocked by cy.');
    },
  );

  it('asks those who have not decided for sign-off when the feedback deadline passes', () => {
    const round = pullRound();
    round.review('ann', 'approve');
    round.onLine('bo', 'Why?');
    round.read(1001);
    expect(round.view()).toMatchObject({
      stage: 'signoff',
      deadline: at(2000),
      next_reminder: at(1800),
    });
    expect(round.notices().at(-1)).toMatchObject({ kind: 'signoff_requested', to: ['bo', 'cy'] });
    expect(round.decisions().ann).toBe('approve');
  });

  it('takes a request for changes from before the last closing, which an admin can still dismiss', () => {
    const round = pullRound({}, { lastClosedAt: at(5) });
    const block = round.review('ann', 'request_changes', { at: at(2) });
    round.read(7);
    expect(round.check().state).toBe('failure');
    block.dismissed = { by: { login: 'root' }, at: at(8) };
    round.read(9);
    expect(round.check().state).toBe('pending');
  });

  it('leaves an approval from before the last closing to the last round', () => {
    const round = pullRound({}, { lastClosedAt: at(5) });
    round.review('ann', 'approve', { at: at(2) });
    round.review('bo', 'approve', { at: at(6) });
    round.read(7);
    expect(round.decisions()).toEqual({ ann: undefined, bo: 'approve', cy: undefined });
  });
});

describe('someone who becomes a reviewer later', () => {
  const WITH_DEE = ['ann', 'bo', 'cy', 'dee'];
  const reopen = (round) => {
    round.act('mara', { kind: 'close-feedback' });
    round.act('mara', { kind: 'reopen-feedback', when: {} });
  };

  it.each([
    ['an approval', () => {}, 'approve'],
    [
      'a later request for changes',
      (round) => round.review('dee', 'request_changes', { body: '/feedback concern Too dear.' }),
      'block',
    ],
    [
      'a request for changes that they dismissed',
      (round) => (round.review('dee', 'request_changes').dismissed = { by: { login: 'dee' } }),
      undefined,
    ],
    ['an approval from before feedback was reopened', reopen, undefined],
  ])('has their last review counted: %s', (_, then, decision) => {
    const round = pullRound();
    round.review('dee', 'approve');
    round.read(5);
    then(round);
    round.read(9);
    round.seat(WITH_DEE);
    expect(round.decisions()).toHaveProperty('dee', decision);
    expect(round.replies()).toEqual([]);
  });

  it('keeps their block if the owner had added them first', () => {
    const round = pullRound();
    round.review('dee', 'request_changes');
    round.read(5);
    round.act('mara', { kind: 'stakeholders', add: ['dee'], remove: [] });
    round.seat(WITH_DEE);
    expect(round.check().description).toBe('Blocked by dee.');
  });

  it('brings a block from another round past their approval of other words, once', () => {
    const round = pullRound();
    round.review('dee', 'approve');
    round.read();
    round.push('second');
    round.seat(WITH_DEE, ['dee']);
    expect(round.check().description).toBe('Blocked by dee.');
    round.review('dee', 'approve');
    round.read();
    reopen(round);
    round.seat(WITH_DEE, ['dee']);
    expect(round.check().state).toBe('pending');
  });
});

describe('the end of a pull request', () => {
  it('is an approval, even if all is read only after the merge', () => {
    const round = pullRound();
    round.review('ann', 'approve');
    round.review('bo', 'approve');
    round.end('merged');
    round.read();
    const record = round.record();
    expect(record.outcome).toBe('approved');
    expect(record.verdict).toMatchObject({ state: 'approved', approvals: 2 });
  });

  it('is a bypass if the last approval came after the merge, or the text changed before it', () => {
    const [late, changed] = [pullRound(), approved()];
    late.review('ann', 'approve');
    late.end('merged');
    late.review('bo', 'approve');
    changed.push('second');
    changed.end('merged');
    for (const round of [late, changed]) {
      round.read();
      expect(round.record()).toMatchObject({ outcome: 'bypassed', closed_by: 'mara' });
    }
  });

  it.each([
    [FINAL_SECONDS - 10, 'bypassed'],
    [FINAL_SECONDS + 10, 'approved'],
  ])('at second %i of a final comment period is %s', (second, outcome) => {
    const round = approved({ final_comment_period: 'PT100S' });
    expect(round.check().description).toContain('final comment period ends');
    round.end('merged', second);
    round.read(500);
    expect(round.record().outcome).toBe(outcome);
  });

  it('is an approval once the check has passed, whatever the clock of the forge says', () => {
    const round = approved({ final_comment_period: 'PT100S' });
    round.read(FINAL_SECONDS + 5);
    round.end('merged', FINAL_SECONDS);
    round.read();
    expect(round.record().outcome).toBe('approved');
  });

  it('is a cancellation if an approved one is closed', () => {
    const round = approved();
    round.end('closed');
    round.read();
    expect(round.record().outcome).toBe('cancelled');
    expect(round.check().state).toBe('pending');
  });
});

describe("a pull request's policy", () => {
  const policyOf = (rounds) =>
    pullPolicyOf({ name: 'rfc', binding: {}, rounds }).policy.stakeholders;

  it('names its people, by the rule, the kind or the code owners', () => {
    const named = { type: 'required_approvers', required_approvers: ['dee'] };
    expect(policyOf({ signoff: named, stakeholders: ['ann'] })).toContain('dee');
    expect(policyOf({ signoff: TWO, stakeholders: ['@ann'] })).toEqual(['ann']);
    expect(policyOf({ signoff: TWO, stakeholders: [] })).toEqual(['codeowners']);
  });

  it('is met only with those of its other documents', () => {
    const other = { rule: { type: 'count' }, policy: { kind: 'adr', stakeholders: ['cy'] } };
    const round = pullRound({}, { furtherPolicies: [other] });
    round.review('ann', 'approve');
    round.review('bo', 'approve');
    round.read();
    expect(round.check().description).toBe('It needs 1 more approval. Waiting for cy.');
  });

  it('gives a shared commit the strictest of its checks', () => {
    const checks = (['success', 'pending', 'failure'] as const).map((state) => ({
      state,
      description: '',
    }));
    expect([1, 2, 3].map((count) => strictest(checks.slice(0, count)))).toEqual(checks);
  });
});

it('takes a suggested change on a line as new wording, and a /reply there as a reply', () => {
  const round = pullRound();
  round.onLine('ann', 'Longer.\r\n```suggestion\r\nBy the day.\r\n```');
  round.onLine('bo', '/reply F1 Yes.');
  round.read();
  expect(round.state.items).toMatchObject([
    {
      ...{ type: 'suggestion', text: 'Longer.', quote: 'By the hour.', replacement: 'By the day.' },
      replies: [{ author: 'bo', text: 'Yes.' }],
    },
  ]);
});
