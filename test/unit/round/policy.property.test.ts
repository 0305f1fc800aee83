import fc from 'fast-check';
import { expect, it } from 'vitest';
import { verifyRecord } from '../../../domain/round/verify.js';
import { at, FINAL_SECONDS, period, testRound } from './support.js';

const SEED = { seed: 16016, numRuns: 300 };
const OWN = ['ann', 'bo', 'cy'];
const FRIENDS = ['pal', 'chum'];
const EVERYONE = [...OWN, ...FRIENDS, 'mara'];
const teams = { 'acme/security': ['ann', 'mara'], codeowners: ['ann', 'bo', 'cy'] };

/** Each binding rule, with its arithmetic written out again. */
const POLICIES = [
  { signoff: { type: 'count', minimum_approvals: 2 }, isMet: (yes) => yes.length >= 2 },
  {
    signoff: { type: 'percentage', percentage: 100 },
    isMet: (yes, abstaining) => yes.length > 0 && yes.length + abstaining.length === 3,
  },
  {
    signoff: { type: 'required_approvers', required_approvers: ['ann'] },
    isMet: (yes) => yes.includes('ann'),
  },
  {
    signoff: { type: 'groups', groups: [{ from: ['acme/security'] }, { from: ['codeowners'] }] },
    isMet: (yes) => yes.includes('ann') && yes.length >= 2,
  },
];

const someone = fc.constantFrom(...EVERYONE);
const some = fc.uniqueArray(someone, { minLength: 1, maxLength: 3 });
const is = (kind: string, more = {}) => fc.record({ kind: fc.constant(kind), ...more });
const owner_counts = fc.option(fc.boolean(), { nil: undefined });
const anyRule = fc.oneof(
  fc.record({
    type: fc.constant('count'),
    minimum_approvals: fc.integer({ min: 1, max: 3 }),
    owner_counts,
  }),
  fc.record({
    type: fc.constant('percentage'),
    percentage: fc.constantFrom(1, 50, 100),
    owner_counts,
  }),
  fc.record({ type: fc.constant('required_approvers'), required_approvers: some, owner_counts }),
  fc.record({ type: fc.constant('groups'), groups: some.map((from) => [{ from }]), owner_counts }),
);
const constant = fc.constant;
const reason = constant('Because.');

/** All that the owner can ask for. She is an admin too. */
const request = fc.oneof(
  is('request-signoff', {
    when: constant({}),
    reason,
    rule: fc.option(anyRule, { nil: undefined, freq: 2 }),
  }),
  is('stakeholders', { add: some, remove: constant([]) }),
  is('stakeholders', { add: constant([]), remove: fc.tuple(someone) }),
  is('reuse', {
    period: constant(period(5)),
    roster: fc.option(
      some.map((logins) => logins.map((login) => ({ login }))),
      { nil: undefined },
    ),
  }),
  is('overrule', { login: someone, reason }),
  is('delegate', { to: someone }),
  is('vote', { decision: fc.constantFrom('approve', 'withdraw') }),
  fc.constantFrom(
    { kind: 'reopen-feedback', when: {} },
    { kind: 'extend', when: { days: 1 } },
    { kind: 'replace' },
    { kind: 'cancel' },
    { kind: 'reject', reason: 'Again.' },
    { kind: 'postpone', until: 'P1D', reason: 'Later.' },
  ),
);
const command = fc
  .tuple(
    fc.constantFrom(
      '/stakeholders remove @%',
      '/stakeholders add @%',
      '/overrule @% Mine.',
      '/delegate @%',
      '/reopen-feedback\n/request-signoff Go.',
      '/close-feedback',
      '/cancel',
    ),
    someone,
  )
  .map(([line, login]) => line.replace('%', login));

const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ request, nextRoster: some }) },
  { weight: 3, arbitrary: fc.record({ command, nextRoster: some }) },
  { weight: 4, arbitrary: constant({ command: '/request-signoff Go.' }) },
  {
    weight: 1,
    arbitrary: fc.record({ edit: fc.constantFrom('first', 'second'), isNoticed: fc.boolean() }),
  },
  {
    weight: 4,
    arbitrary: fc.record({ voter: fc.constantFrom(...FRIENDS), decision: constant('approve') }),
  },
  {
    weight: 9,
    arbitrary: fc.record({ voter: fc.constantFrom(...OWN), decision: constant('approve') }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      voter: fc.constantFrom(...OWN, 'pal'),
      decision: fc.constantFrom('block', 'block', 'reject', 'abstain', 'withdraw'),
    }),
  },
  { weight: 1, arbitrary: fc.record({ unclear: fc.constantFrom(...OWN, 'pal') }) },
  { weight: 3, arbitrary: constant({ waits: true }) },
);

/** Plays on through the document's later rounds, and keeps its own account of who said what. */
function play(kind, roster, steps, seen) {
  const options = { kind, teams, accounts: EVERYONE, settings: { admins: ['mara'] } };
  let round = testRound({ ...options, roster });
  const said = new Map<string, { decision: string; saw: string; second: number }>();
  const unclearUntil = new Map<string, string>();
  let [second, lastBlocked] = [0, 0];
  for (const next of steps) {
    second += next.waits ? FINAL_SECONDS : 2;
    round.take({ kind: 'time_passed' }, second);
    if (next.request && round.act('mara', next.request) === 'policy_binding') seen.refused += 1;
    if (next.command) round.say('mara', next.command, second);
    if (next.edit && next.isNoticed) round.edit(next.edit, second);
    else if (next.edit) round.save(next.edit, second);
    if (next.unclear) {
      round.drain();
      round.say(next.unclear, '`/signoff block`', second);
      if (/verdict waits/.test(round.replies().join()))
        unclearUntil.set(next.unclear, round.state.period.deadline);
      else unclearUntil.delete(next.unclear);
    }
    const { voter, decision } = next;
    if (voter && !round.act(voter, { kind: 'vote', decision, note: 'So.' }))
      said.set(voter, { decision, saw: round.world.content!.hash, second });
    if (said.get(voter)?.second === second) unclearUntil.delete(voter);
    if ([...said.values()].some(({ decision }) => /block|reject/.test(decision)))
      lastBlocked = second;
    round.catchUp(second);

    const outcome = round.state.closing?.outcome;
    if (!outcome) continue;
    const record = round.record();
    expect(verifyRecord(record, record.document.content_hash).problems).toEqual([]);
    if (outcome === 'approved') {
      expect([...unclearUntil.values()].filter((until) => until > at(second))).toEqual([]);
      return { said, hash: round.world.content!.hash, record, unblocked: second - lastBlocked };
    }
    round = testRound({ ...options, roster: next.nextRoster ?? roster, after: record });
    if (round.view().stakeholders.some(({ decision }) => decision)) seen.carried += 1;
    for (const [login, { decision }] of said)
      if (!/block|reject/.test(decision)) said.delete(login);
  }
  return undefined;
}

it("lets no owner reach approval without the policy's own people, or over a block", () => {
  const seen = { approved: 0, refused: 0, carried: 0, waited: 0 };
  const steps = fc.array(step, { minLength: 20, maxLength: 50, size: 'max' });
  fc.assert(
    fc.property(
      fc.constantFrom(...POLICIES),
      fc.boolean(),
      some,
      steps,
      ({ signoff, isMet }, hasPeriod, roster, story) => {
        const kind = {
          signoff,
          stakeholders: OWN,
          final_comment_period: hasPeriod ? 'PT100S' : undefined,
        };
        const approval = play(kind, roster, story, seen);
        if (!approval) return;
        const { said, hash, record, unblocked } = approval;
        seen.approved += 1;
        const who = (decision) => OWN.filter((login) => said.get(login)?.decision === decision);
        const yes = who('approve').filter((login) => said.get(login)!.saw === hash);
        expect(isMet(yes, who('abstain'))).toBe(true);
        expect([...said].filter(([, { decision }]) => /block|reject/.test(decision))).toEqual([]);
        if (!hasPeriod) return;
        seen.waited += 1;
        const waited =
          Date.parse(record.closed_at) - Date.parse(record.final_comment_period!.started_at!);
        expect(Math.min(waited / 1000, unblocked)).toBeGreaterThanOrEqual(FINAL_SECONDS);
      },
    ),
    SEED,
  );
  // The stories must reach each of these, or the property would hold for no reason.
  expect(Math.min(...Object.values(seen)), JSON.stringify(seen)).toBeGreaterThan(15);
});
