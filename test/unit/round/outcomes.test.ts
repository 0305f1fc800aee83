import { describe, expect, it } from 'vitest';
import { wantedFields } from '../../../domain/round/rules/content.js';
import { nextAlarm } from '../../../domain/round/rules/timing.js';
import { verifyRecord } from '../../../domain/round/verify.js';
import { at, FINAL_SECONDS, roundInSignoff, testRound } from './support.js';

const problemsOf = (record) => verifyRecord(record, record.document.content_hash).problems;
const kinds = (round) => round.notices().map(({ kind }) => kind);

describe('rejection', () => {
  it('takes as many as approval does, and one alone is a block', () => {
    const round = roundInSignoff();
    round.say('ann', '/signoff reject: No market.');
    round.say('bo', '/signoff approve');
    round.say('cy', '/signoff approve');
    round.catchUp();
    expect(round.view().verdict).toMatchObject({ state: 'blocked', blocked_by: ['ann'] });
    round.say('bo', '/signoff reject: Ann is right.');
    expect(round.view().verdict!.state).toBe('blocked');
    round.catchUp();
    expect(wantedFields(round.state)).toEqual({ status: 'Rejected' });
    const record = round.record();
    expect(record).toMatchObject({ outcome: 'rejected', verdict: { state: 'rejected' } });
    expect(problemsOf(record)).toEqual([]);
    const stakeholders = record.stakeholders.with(1, {
      ...record.stakeholders[1]!,
      decision: 'block',
    });
    expect(problemsOf({ ...record, stakeholders })).toEqual([
      expect.stringContaining('verdict (rejected)'),
    ]);
  });

  it("counts only the policy's own people", () => {
    const kind = {
      signoff: { type: 'count', minimum_approvals: 1 },
      stakeholders: ['ann'],
    } as const;
    const round = roundInSignoff({ kind });
    round.say('bo', '/signoff reject: No.');
    round.catchUp();
    expect(round.state.closing).toBeUndefined();
  });

  it.each([
    ['of an earlier text', (round) => round.edit('second', 10)],
    [
      'from an earlier sign-off',
      (round) => round.say('mara', '/reopen-feedback\n/request-signoff', 10),
    ],
  ])('%s only blocks', (_, change) => {
    const round = roundInSignoff();
    round.say('ann', '/signoff reject: No market.');
    change(round);
    round.say('bo', '/signoff reject: No.', 20);
    round.catchUp();
    expect(round.decisions()).toEqual({ ann: 'block', bo: 'reject' });
    expect(round.state.closing).toBeUndefined();
  });

  it('is refused for a text that its sender has not seen', () => {
    const round = roundInSignoff();
    round.save('second', 5);
    const rejection = { kind: 'vote', decision: 'reject', note: 'No.', contentHash: 'first' };
    expect(round.act('ann', rejection)).toBe('content_changed');
  });

  it('that an edit put into a comment only blocks', () => {
    const round = roundInSignoff({ rule: { type: 'count', minimum_approvals: 1 } });
    round.deliver({ id: 5, author: 'ann', body: '/signoff reject: No.', altered: true });
    round.catchUp();
    expect(round.decisions()).toEqual({ ann: 'block' });
  });

  it('of what a policy has approved takes more than its owner', () => {
    const round = testRound({ kind: { owner_counts: false }, plan: { wasApproved: true } });
    expect(round.act('mara', { kind: 'reject', reason: 'No.' })).toBe('policy_binding');
    expect(round.act('mara', { kind: 'postpone', until: 'P1D', reason: 'No.' })).toBe(
      'policy_binding',
    );
    expect(round.act('root', { kind: 'reject', reason: 'No.' })).toBeUndefined();
  });

  it.each(['mara', 'root'])('by %s needs only a reason, in any stage', (login) => {
    const round = testRound();
    expect(round.act(login, { kind: 'reject', reason: '' })).toBe('reason_required');
    expect(round.act('ann', { kind: 'reject', reason: 'No.' })).toBe('not_owner');
    round.say(login, '/reject We bought one instead.');
    const record = round.record();
    expect(record).toMatchObject({
      outcome: 'rejected',
      closed_by: login,
      reason: 'We bought one instead.',
    });
    expect(problemsOf(record)).toEqual([]);
    expect(problemsOf({ ...record, closed_by: undefined })).toHaveLength(1);
  });
});

it('postpones until a date, on which the owner is told', () => {
  const round = testRound();
  expect(round.act('mara', { kind: 'postpone', until: '2030-06-01', reason: '' })).toBe(
    'reason_required',
  );
  round.say('mara', '/postpone 2030-06-01 After the season.');
  expect(wantedFields(round.state)).toEqual({ status: 'Postponed' });
  const record = round.record();
  expect(record).toMatchObject({
    outcome: 'postponed',
    postponed_until: at(9000),
    reason: 'After the season.',
  });
  expect(problemsOf(record)).toEqual([]);
  expect(problemsOf({ ...record, postponed_until: undefined })).toHaveLength(1);
  round.take({ kind: 'postponement_ended' });
  expect(round.notices().at(-1)).toMatchObject({ kind: 'postponement_ended', to: ['mara'] });
});

describe('the final comment period', () => {
  const END = 10 + FINAL_SECONDS;
  function started() {
    const round = roundInSignoff({ kind: { final_comment_period: 'PT100S' } });
    round.say('ann', '/signoff approve');
    round.say('bo', '/signoff approve');
    round.drain();
    round.catchUp(10);
    return round;
  }

  it('starts when the rule is met, tells everyone, and approves at its end', () => {
    const round = started();
    expect(round.view().verdict).toMatchObject({
      state: 'final_comment_period',
      final_at: at(END),
    });
    expect(round.notices()).toMatchObject([
      { kind: 'final_period', to: ['mara', 'ann', 'bo', 'cy'] },
    ]);
    expect(nextAlarm(round.state)).toBe(at(END));
    round.say('cy', '/feedback suggestion Add gloves.', 20);
    round.say('pal', '/feedback concern I am not a stakeholder.', 21);
    round.catchUp(END - 1);
    expect(round.state.closing).toBeUndefined();
    round.catchUp(END);
    const record = round.record();
    expect(record).toMatchObject({
      outcome: 'approved',
      final_comment_period: { started_at: at(10), ends_at: at(END) },
    });
    expect(problemsOf(record)).toEqual([]);
    expect(problemsOf({ ...record, closed_at: at(END - 1) })).toEqual([
      expect.stringContaining('had not run'),
    ]);
    expect(problemsOf({ ...record, final_comment_period: { duration: 'PT100S' } })).toHaveLength(1);
  });

  it.each([
    [
      'a block',
      (r) => r.say('cy', '/signoff block: No.', END - 1),
      (r) => r.say('cy', '/signoff withdraw', 200),
    ],
    [
      'a concern',
      (r) => r.say('cy', '/feedback concern Hm.', END - 1),
      (r) => r.say('cy', '/resolve F1 incorporated', 200),
    ],
    [
      'a withdrawal',
      (r) => r.say('bo', '/signoff withdraw', END - 1),
      (r) => r.say('cy', '/signoff approve', 200),
    ],
    ['an edit', (r) => r.edit('second', END - 1), (r) => r.edit('first', 200)],
  ])('is stopped by %s in its last second, and starts afresh', (_, stop, mend) => {
    const round = started();
    stop(round);
    round.catchUp(END);
    expect(round.state.closing).toBeUndefined();
    expect(round.view().verdict!.final_at).toBeUndefined();
    expect(kinds(round)).toContain('final_period_stopped');
    mend(round);
    round.catchUp(200);
    expect(round.view().verdict!.final_at).toBe(at(200 + FINAL_SECONDS));
  });

  it('is not stopped by a plain comment, whose writer is told how to stop it', () => {
    const round = started();
    round.say('cy', 'Wait, I object.', 20);
    expect(round.view().verdict!.state).toBe('final_comment_period');
    expect(round.replies()).toEqual([expect.stringContaining('/feedback concern TEXT')]);
  });

  it('approves no edit that nothing had announced', () => {
    const round = started();
    round.save('second', 50);
    round.catchUp(END);
    expect(round.state.closing).toBeUndefined();
    expect(round.view().verdict!.state).toBe('pending');
  });

  it('waits for news that came while the venue was read', () => {
    const round = started();
    const { asked } = round.state.readings;
    round.take({ kind: 'news' }, END);
    round.take({ kind: 'caught_up', startedAt: at(END), asked });
    expect(round.state.closing).toBeUndefined();
    round.catchUp();
    expect(round.state.closing?.outcome).toBe('approved');
  });

  it('runs past the deadline of sign-off, which then is no lack of quorum', () => {
    const round = roundInSignoff({ kind: { final_comment_period: 'PT100S' } });
    round.say('ann', '/signoff approve');
    round.say('bo', '/signoff approve');
    round.catchUp(1950);
    round.catchUp(2000);
    expect(kinds(round)).not.toContain('no_quorum');
    expect(nextAlarm(round.state)).toBe(at(2050));
  });
});
