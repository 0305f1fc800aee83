import { describe, expect, it } from 'vitest';
import { wantedFields } from '../../../domain/round/rules/content.js';
import { nextAlarm } from '../../../domain/round/rules/timing.js';
import { at, roundInSignoff, testRound } from './support.js';

describe('comments', () => {
  it("count a stakeholder's plain comment, and anyone's /feedback", () => {
    const round = testRound();
    round.say('ANN', 'Fine.');
    round.say('dee', 'Passing by.');
    round.say('dee', '/feedback addition Gloves.');
    round.say('bo', '/feedback none');
    expect(round.view()).toMatchObject({
      items: [
        { id: 'F1', type: 'comment' },
        { id: 'F2', author: 'dee' },
      ],
      stakeholders: [{ responded: true }, { responded: true }, { responded: false }],
    });
    expect(round.replies()).toEqual([]);
  });

  it('keep an item as it was first read, whatever is edited', () => {
    const round = testRound();
    const concern = round.say('ann', '/feedback concern Too dear.');
    round.deliver({ ...concern, body: '/feedback none', altered: true });
    round.deliver(concern);
    expect(round.view().items).toMatchObject([{ text: 'Too dear.' }]);
  });

  it("take no owner's command from an edited comment", () => {
    const round = testRound();
    round.deliver({ id: 1, author: 'mara', body: '/cancel', altered: true });
    expect(round.state.closing).toBeUndefined();
    expect(round.replies()).toEqual([expect.stringContaining('was edited')]);
  });

  it.each([
    ['ann', '/close-feedback\n/cancel', 'Only the owner, mara, or an admin can do that.'],
    ['cy', '/resolve F1 deferred', 'Only the owner or its author can resolve F1.'],
    ['mara', '/resolve F1 declined', 'Declining F1 needs a reason.'],
    ['mara', '/resolve F9 deferred', 'This round has no item F9. Its items are F1 to F1.'],
    ['mara', '/request-signoff', /^Concerns are still open: F1/],
    ['mara', '/reopen-feedback', /but the round is in feedback/],
    ['mara', '/stakeholders remove @ann @bo @cy', /at least one stakeholder/],
    ['mara', '/stakeholders remove @dee', /Not a stakeholder/],
    ['bo', '/signoff approve', /Sign-off had not started/],
    ['bo', '/feedback concern', /its text is missing/],
  ])('from %s saying %j get one reply and change nothing', (author, body, reply) => {
    const round = testRound();
    round.say('bo', '/feedback concern Too dear.');
    const before = structuredClone(round.view());
    round.deliver(round.say(author, body));
    expect(round.replies()).toEqual([expect.stringMatching(reply)]);
    expect(round.view()).toEqual(before);
  });
});

describe('time', () => {
  it('reminds only those who have not responded, and only of the latest missed reminder', () => {
    const round = testRound();
    round.say('ann', 'Fine.');
    round.take({ kind: 'time_passed' }, 900);
    round.take({ kind: 'time_passed' }, 901);
    expect(round.notices().filter(({ kind }) => kind === 'reminder')).toMatchObject([
      { to: ['bo', 'cy'] },
    ]);
    expect(nextAlarm(round.state)).toBe(at(1000));
  });

  it('drops a reminder that still waits at the deadline, and marks what came after', () => {
    const round = testRound();
    round.take({ kind: 'time_passed' }, 700);
    round.catchUp(999);
    expect(round.state.stage).toBe('feedback');
    round.catchUp(5000);
    round.catchUp(5001);
    expect(round.notices().map(({ kind }) => kind)).toEqual(['opened', 'feedback_closed']);
    round.say('ann', 'In time, and read late.', 1000);
    round.say('bo', 'Late.', 1001);
    expect(round.view().items.map(({ late }) => late)).toEqual([false, true]);
  });

  it('reminds in sign-off those with no decision, and tells the owner of no quorum', () => {
    const round = roundInSignoff();
    round.say('ann', '/signoff approve');
    round.take({ kind: 'time_passed' }, 1800);
    expect(round.notices().at(-1)).toMatchObject({ kind: 'reminder', to: ['bo', 'cy'] });
    round.catchUp(2000);
    expect(round.notices().at(-1)).toMatchObject({ kind: 'no_quorum', to: ['mara'] });
    expect(nextAlarm(round.state)).toBeUndefined();
  });

  it('spreads the mentions of a large roster over several comments', () => {
    const roster = Array.from({ length: 120 }, (_, index) => `p${index}`);
    const notices = testRound({ roster }).notices();
    expect(notices.map(({ to }) => to.length)).toEqual([50, 50, 20]);
    expect(new Set(notices.map(({ key }) => key)).size).toBe(3);
  });
});

describe('synthesis', () => {
  const on = (type: string, section: string) => `/feedback ${type} section:"${section}" Text.`;

  it.each([
    [['ann', on('concern', '2. Goals')], ['bo', on('concern', 'goals')], 1],
    [['ann', on('suggestion', 'Goals')], ['bo', on('concern', 'Goals')], 1],
    [['ann', on('concern', 'Goals')], ['ann', on('concern', 'Goals')], 0],
    [['ann', on('concern', 'Goals')], ['bo', on('concern', 'Users')], 0],
    [['ann', on('suggestion', 'Goals')], ['bo', on('suggestion', 'Goals')], 0],
    [['ann', on('concern', 'Goals')], ['AI-Security', on('concern', 'Goals')], 0],
  ])('finds between %j and %j %i conflicts', (first, second, conflicts) => {
    const round = testRound();
    for (const [author, body] of [first, second]) round.say(author!, body!);
    round.say('root', '/close-feedback');
    expect(round.view().digest?.conflicts).toHaveLength(conflicts);
  });

  it("lets no agent's concern hold up sign-off, and records the reason for going past a person's", () => {
    const round = testRound();
    const feedback = { type: 'concern', text: 'Risky.' } as const;
    const finding = { id: 'a', by: { login: 'AI-Security', agent: true }, at: at(1), feedback };
    round.take({ kind: 'reviewed', agent: 'security', findings: [finding] });
    round.say('mara', '/request-signoff');
    expect(round.state.stage).toBe('signoff');
    round.say('mara', '/reopen-feedback');
    round.say('ann', '/feedback concern Too dear.');
    round.say('mara', '/request-signoff The season starts.');
    expect(round.view()).toMatchObject({ stage: 'signoff', signoff_reason: 'The season starts.' });
  });

  it('marks the open items of an accepted proposal incorporated, once', () => {
    const round = testRound();
    round.say('ann', `${on('concern', 'Goals')}\n${on('scope', 'Goals')}`);
    round.say('mara', '/close-feedback\n/resolve F2 deferred');
    const wording = {
      section: 'Goals',
      old_text: 'A',
      new_text: 'B',
      rationale: '',
      items: ['F1', 'F2'],
    };
    round.take({ kind: 'worded', section: 'Goals', wording });
    round.say('mara', '/accept 1\n/accept 1');
    expect(round.view().items.map(({ status }) => status)).toEqual(['incorporated', 'deferred']);
    expect(round.replies()).toEqual([expect.stringContaining('already')]);
  });
});

describe('the owner', () => {
  it('cannot shrink the roster below the frozen rule', () => {
    const round = roundInSignoff({ roster: ['ann', 'bo'] });
    round.say('mara', '/stakeholders remove @bo');
    expect(round.replies()).toEqual([expect.stringMatching(/cannot be met.*reopen feedback/)]);
    expect(round.view().stakeholders).toHaveLength(2);
    round.say('mara', '/reopen-feedback');
    round.say('mara', '/stakeholders remove @bo');
    expect(round.view().stakeholders).toHaveLength(1);
  });

  it("restores the document's earlier Status by cancelling", () => {
    const round = roundInSignoff();
    expect(wantedFields(round.state)).toEqual({ status: 'Sign-off' });
    round.say('mara', '/cancel');
    expect(wantedFields(round.state)).toEqual({ status: 'Draft' });
  });
});
