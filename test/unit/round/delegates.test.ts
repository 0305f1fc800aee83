import { describe, expect, it } from 'vitest';
import { Whereabouts } from '../../../domain/calendar/absence.js';
import { nextAlarm } from '../../../domain/round/rules/timing.js';
import { withStandIns } from '../../../domain/round/stand-ins.js';
import { verifyRecord } from '../../../domain/round/verify.js';
import { at, roundInSignoff, testRound } from './support.js';

const approval = { kind: 'vote', decision: 'approve' } as const;
const seatsOf = (round) =>
  round
    .view()
    .stakeholders.flatMap(({ login, decision, decided_by }) =>
      decision ? `${login}: ${decision}${decided_by ? ` by ${decided_by}` : ''}` : [],
    );
const problemsOf = (record) => verifyRecord(record, record.document.content_hash).problems;

describe('a delegate', () => {
  it("decides in the person's seat, and is recorded as doing so", () => {
    const round = roundInSignoff({
      kind: { signoff: { type: 'required_approvers', required_approvers: ['ann'] } },
    });
    expect(round.act('dee', approval)).toBe('not_a_stakeholder');
    round.say('ann', '/delegate @dee');
    expect(round.notices().at(-1)).toMatchObject({ kind: 'delegated', to: ['dee'] });
    round.say('dee', '/signoff approve');
    round.catchUp();
    const record = round.record();
    expect(seatsOf(round)).toEqual(['ann: approve by dee']);
    expect(record.verdict).toMatchObject({
      state: 'approved',
      reason: expect.stringContaining('dee decided for ann.'),
    });
    expect(problemsOf(record)).toEqual([]);
    expect(problemsOf({ ...record, owner: 'dee' })).toEqual([
      expect.stringContaining('as a delegate'),
    ]);
  });

  it('of two people fills one seat', () => {
    const round = roundInSignoff();
    round.act('dee', approval, ['ann', 'bo']);
    round.act('dee', approval, ['ann', 'bo']);
    round.catchUp();
    expect(seatsOf(round)).toEqual(['ann: approve by dee']);
    // Ann decides for herself, which frees Dee for Bo.
    round.act('ann', approval);
    round.catchUp();
    expect(seatsOf(round)).toEqual(['ann: approve', 'bo: approve by dee']);
    const record = round.record();
    const stakeholders = record.stakeholders.with(0, {
      ...record.stakeholders[0]!,
      decided_by: 'dee',
    });
    expect(problemsOf({ ...record, stakeholders })).toEqual([
      'More than one seat is filled by dee.',
    ]);
  });

  it('who is a stakeholder too fills one seat, the one that the rule needs', () => {
    const rule = { type: 'required_approvers', required_approvers: ['ann'], minimum_optional: 1 };
    const round = roundInSignoff({ rule });
    round.say('ann', '/delegate @bo');
    round.say('bo', '/signoff approve');
    round.catchUp();
    expect(round.view().verdict).toMatchObject({ state: 'pending', approvals: 1 });
    round.say('cy', '/signoff approve');
    round.catchUp();
    expect(seatsOf(round)).toEqual(['ann: approve by bo', 'cy: approve']);
    expect(round.record().verdict).toMatchObject({ state: 'approved', missing: [] });
  });

  it.each([
    ['dee', 'eve'],
    ['eve', 'dee'],
  ])('takes the seat that is needed, whether %s or %s decides first', (...order) => {
    const groups = [{ from: ['ann', 'cy'] }, { from: ['bo'] }];
    const round = roundInSignoff({ kind: { signoff: { type: 'groups', groups } } });
    for (const login of order) round.act(login, approval, login === 'dee' ? ['ann', 'bo'] : ['cy']);
    expect(seatsOf(round)).toEqual(['bo: approve by dee', 'cy: approve by eve']);
  });

  it("has a block lifted by the person's withdrawal, which is recorded and brings the verdict", () => {
    const round = roundInSignoff();
    round.act('dee', { kind: 'vote', decision: 'block', note: 'No.' }, ['ann']);
    expect(round.act('eve', approval, ['ann'])).toBe('seat_blocked');
    for (const login of ['bo', 'cy']) round.act(login, approval);
    const { asked } = round.state.readings;
    round.act('ann', { kind: 'vote', decision: 'withdraw' });
    expect(round.state.readings.asked).toBe(asked + 1);
    expect(round.events().at(-1)).toBe('Withdrew their decision');
  });

  it('gains no second seat by joining the roster', () => {
    const round = roundInSignoff();
    round.act('dee', approval, ['ann']);
    round.act('mara', { kind: 'stakeholders', add: ['dee'], remove: [] });
    round.act('dee', approval, ['ann']);
    expect(round.view().verdict!.approvals).toBe(1);
  });

  it('is never the owner, and is named only by the holder of the seat', () => {
    const round = roundInSignoff();
    expect(round.act('ann', { kind: 'delegate', to: 'mara' })).toBe('owner_as_delegate');
    expect(round.act('mara', approval, ['ann'])).toBe('not_a_stakeholder');
    expect(round.act('mara', { kind: 'delegate', to: 'pal' })).toBe('not_a_stakeholder');
    expect(round.act('ann', { kind: 'delegate', to: 'ann' })).toBe('invalid_delegate');
    round.say('ann', '/delegate @dee');
    expect(round.act('dee', { kind: 'delegate', to: 'pal' })).toBe('not_a_stakeholder');
    round.say('ann', '/delegate none');
    expect(round.act('dee', approval)).toBe('not_a_stakeholder');
  });

  it("lifts no block of the person's own, while the person lifts the delegate's", () => {
    const round = roundInSignoff();
    round.say('ann', '/signoff block: No.\n/delegate @dee');
    expect(round.act('dee', approval)).toBe('seat_blocked');
    round.say('ann', '/signoff approve', 10);
    round.say('dee', '/signoff block: I found more.', 11);
    expect(seatsOf(round)).toEqual(['ann: block by dee']);
    round.say('mara', '/reopen-feedback\n/request-signoff', 12);
    expect(seatsOf(round)).toEqual(['ann: block by dee']);
    round.say('ann', '/signoff abstain', 13);
    round.say('mara', '/reopen-feedback', 14);
    expect(seatsOf(round)).toEqual([]);
  });

  it.each(['dee', 'ann'])(
    "has a block that %s can take back in the document's next round",
    (login) => {
      const first = roundInSignoff();
      first.act('dee', { kind: 'vote', decision: 'block', note: 'No.' }, ['ann']);
      first.act('mara', { kind: 'replace' });
      const round = testRound({ after: first.record() });
      expect(seatsOf(round)).toEqual(['ann: block by dee']);
      round.say(login, '/signoff withdraw');
      expect(seatsOf(round)).toEqual([]);
    },
  );

  it('responds for the person, and an edit lapses their approval', () => {
    const round = testRound();
    round.say('ann', '/delegate @dee');
    round.say('dee', '/feedback none');
    expect(round.view().stakeholders[0]).toMatchObject({ responded: true, delegate: 'dee' });
    round.say('mara', '/request-signoff');
    round.deliver({ ...round.say('dee', '/signoff approve'), altered: true });
    expect(seatsOf(round)).toEqual([]);
  });
});

describe('a message for someone who is away', () => {
  const away = [{ from: '2030-01-01', until: '2030-01-02', delegate: 'dee' }];
  const people = {
    ann: { aliases: [], time_zone: 'Asia/Tokyo', away },
    mara: { aliases: [], away },
  };
  const sent = (kind, now, round = testRound()) =>
    withStandIns(
      { kind, to: ['mara', 'ann', 'bo'] },
      round.view(),
      new Whereabouts(people, 'UTC'),
      now,
    ).to;

  it.each([
    ['reminder', '2029-12-31T14:59:59Z', ['mara', 'ann', 'bo']],
    ['reminder', '2029-12-31T15:00:00Z', ['mara', 'bo', 'dee']],
    ['reminder', '2030-01-02T14:59:59Z', ['mara', 'bo', 'dee']],
    ['reminder', '2030-01-02T15:00:00Z', ['mara', 'ann', 'bo']],
    ['signoff_requested', '2030-01-02T00:00:00Z', ['mara', 'ann', 'bo', 'dee']],
  ])('a %s at %s goes to %j', (kind, now, to) => {
    expect(sent(kind, now)).toEqual(to);
  });

  it("goes to the round's own delegate first", () => {
    const round = testRound();
    round.say('ann', '/delegate @eve');
    expect(sent('reminder', '2030-01-02T00:00:00Z', round)).toEqual(['mara', 'bo', 'eve']);
  });
});

it('reminds each person at their own time', () => {
  const round = testRound({ settings: { hasOwnHours: true } });
  round.world.ownReminders = { ann: [at(1500)] };
  round.say('mara', '/request-signoff');
  const remindedAt = (second) => {
    expect(nextAlarm(round.state)).toBe(at(second));
    round.drain();
    round.take({ kind: 'time_passed' }, second);
    return round.notices().flatMap(({ to }) => to);
  };
  expect(remindedAt(1500)).toEqual(['ann']);
  expect(remindedAt(1800)).toEqual(['bo', 'cy']);
  expect(nextAlarm(round.state)).toBe(at(2000));
});
