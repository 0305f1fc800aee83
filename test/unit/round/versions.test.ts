import { describe, expect, it } from 'vitest';
import { decisionOf } from '../../../domain/decision/decision.js';
import { bareFacts, recordReading } from '../../../domain/decision/facts.js';
import { DECISION, PRODUCT } from '../../../domain/document/convention.js';
import { withLineEndsOf, withRoundFields } from '../../../domain/document/edit.js';
import { wantedFields } from '../../../domain/round/rules/content.js';
import { verifyRecord } from '../../../domain/round/verify.js';
import { roundInSignoff, testRound } from './support.js';

const edit = (round, hash, author = 'mara') =>
  round.act(author, { kind: 'edit', textId: hash, contentHash: round.state.content.hash });

it('keeps the first version, the signed ones and the latest hundred', () => {
  const round = roundInSignoff();
  edit(round, 'signed');
  round.act('ann', { kind: 'vote', decision: 'approve' });
  for (let second = 1; second <= 120; second += 1) round.edit(`by hand ${second}`, second);
  const { versions } = round.view();
  expect(versions.map(({ number, by }) => [number, by]).slice(0, 3)).toEqual([
    [1, undefined],
    [2, 'mara'],
    [23, undefined],
  ]);
  expect(versions).toHaveLength(102);
  round.act('mara', { kind: 'cancel' });
  expect(round.record().versions.at(-1)).toMatchObject({ number: 122, revision: 'by hand 120' });
});

describe('a document that stood approved', () => {
  const plan = { earlierStatus: 'Approved', wasApproved: true, stoodApproved: true };

  it.each([
    [['other'], 'Draft'],
    [['other', 'first'], 'Approved'],
  ])('after the edits %j and a cancel says %s', (hashes, status) => {
    const round = testRound({ plan });
    for (const hash of hashes) edit(round, hash);
    round.act('mara', { kind: 'cancel' });
    expect(wantedFields(round.state)).toEqual({ status });
  });

  it('stops saying so with the first edit, also if its Status shows no stages', () => {
    const settings = { convention: DECISION };
    const round = testRound({ plan: { ...plan, earlierStatus: 'Accepted' }, settings });
    const statuses = [wantedFields(round.state).status];
    for (const hash of ['other', 'first']) {
      edit(round, hash);
      statuses.push(wantedFields(round.state).status);
    }
    round.act('mara', { kind: 'cancel' });
    statuses.push(wantedFields(round.state).status);
    expect(statuses).toEqual([undefined, 'Proposed', 'Proposed', 'Accepted']);
  });

  it.each([
    [['other'], 'open', []],
    [['other', 'first'], 'approved', ['ann']],
    [[], 'approved', ['ann']],
  ])('by its record alone is, after the edits %j and a cancel, %s', (hashes, state, signers) => {
    const [first, second] = [roundInSignoff({ roster: ['ann'] }), testRound({ plan })];
    first.act('ann', { kind: 'vote', decision: 'approve' });
    first.catchUp(10);
    for (const hash of hashes) edit(second, hash);
    second.say('mara', '/cancel', 20);
    const records = [first, second].map((one) => recordReading(one.record(), 'a.md').about[0]);
    const { path } = records[0];
    const { heading, deciding } = decisionOf(path, [
      bareFacts(path, 'prd'),
      ...records.map(({ facts }) => facts),
    ]);
    expect(heading.state).toBe(state);
    expect(deciding?.signed.map(({ login }) => login) ?? []).toEqual(signers);
  });

  it('under a binding policy is edited by an admin alone', () => {
    const round = testRound({ plan, kind: { signoff: { type: 'count' } } });
    expect([edit(round, 'other'), edit(round, 'other', 'root')]).toEqual([
      'policy_binding',
      undefined,
    ]);
  });
});

describe('an edit', () => {
  const PRD =
    '# Kites\n\n- Status: Sign-off\n- Feedback deadline: 2030-01-09\n\n## Goals\n\nFly.\n';
  const ADR = '# 1. Kites\n\n## Status\n\nProposed\n\n## Context\n\nFly.\n';
  const kept = (old, text, version = 2) =>
    withRoundFields(old, text, version, { convention: old === PRD ? PRODUCT : DECISION });

  it.each([
    [PRD, 'Sign-off', 'Approved', 2],
    [PRD, 'Sign-off', 'Feedback', 2],
    [PRD, ' Sign-off', '', 2],
    [PRD, '2030-01-09', '2031-01-01', 2],
    [PRD, 'Sign-off', 'Sign-off, approved by all', 1],
    [ADR, 'Proposed', 'ACCEPTED', 2],
  ])("%# keeps the round's own values", (old, from, to, version) => {
    const text = old.replace('Fly', 'Soar');
    expect(kept(old, text.replace(from, to), version)).toBe(text);
  });

  it.each([
    [PRD, '- Status: Sign-off\n', ''],
    [PRD, 'Sign-off', 'Green light'],
    [PRD, '- Status: Sign-off', '<!-- Status: Sign-off -->'],
    [PRD, 'Sign-off\n', 'Sign-off\n- Status: Approved\n'],
    [PRD, /^([^]*)Sign-off/, '---\nstatus: Sign-off\n---\n$1Approved'],
    [PRD, /- Status: Sign-off\n([^]*)/, '$1\n## Annex\n\n### Old\n\n**Status:** Approved\n'],
    [ADR, 'Proposed', 'Proposed\n\nAccepted on 2030-01-01'],
    [ADR, 'Proposed', 'Proposed\n\nSuperseded by [2. Sails](0002-sails.md)'],
    ['# Kites\n\nFly.\n', '\nFly', '\nStatus: Accepted\n\nFly'],
  ])('%# is refused if it adds, moves or removes one', (old, from, to) => {
    expect(() => kept(old, old.replace(from, to))).toThrow(/Put them back/);
  });

  it('leaves each line its end', () => {
    expect(withLineEndsOf('a\r\nb\nc\r\n', 'new\na\nb\nc\n')).toBe('new\r\na\r\nb\nc\r\n');
    expect(withLineEndsOf('a\rb\r', 'a\nnew\nb\n')).toBe('a\rnew\rb\r');
  });

  it('may end in a long line, as an embedded picture makes it', () => {
    const picture = `[image]: data:image/png;base64,${'A'.repeat(1_000_000)}`;
    expect(withLineEndsOf(`a\r\n${picture}`, `b\n${picture}`)).toBe(`b\r\n${picture}`);
  });
});

it('drops the warnings about a model when a new synthesis asks it again', () => {
  const round = testRound();
  round.say('ann', '/feedback concern section:Prices Dear.');
  round.say('mara', '/close-feedback');
  round.take({
    kind: 'warned',
    warnings: ['No wording was proposed for "Prices": down', 'Other.'],
  });
  round.say('mara', '/reopen-feedback\n/close-feedback');
  expect(round.state.awaitedSections).toEqual(['Prices']);
  expect(round.view().warnings).toEqual(['Other.']);
});

it('counts no approval toward a rule that has no use for it', () => {
  const round = roundInSignoff({
    rule: { type: 'required_approvers', required_approvers: ['cy'] },
  });
  for (const login of ['ann', 'bo']) round.say(login, '/signoff approve');
  expect(round.view().verdict).toMatchObject({ state: 'pending', approvals: 0, needed: 1 });

  // Records of 0.3.0 hold the 2, and must still verify.
  round.say('mara', '/cancel');
  const record = round.record();
  const verifies = (approvals) =>
    verifyRecord({ ...record, verdict: { ...record.verdict, approvals } }, 'first').ok;
  expect([0, 1, 2].map(verifies)).toEqual([true, false, true]);
});
