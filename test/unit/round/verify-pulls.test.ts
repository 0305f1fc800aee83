import { expect, it } from 'vitest';
import type { RoundRecord } from '../../../domain/round/record-schema.js';
import { verifyWith } from '../../../domain/round/verify.js';
import { type Change, pullRecord, rfcText } from '../../fixtures/decision/pulls.js';
import { at } from './support.js';

const CHANGES: Change[] = [['added', 'text/0001-kites.md', rfcText('Kites', 'By the hour.')]];
const approved = pullRecord(1, CHANGES);
const problemsOf = (record: RoundRecord) => verifyWith(record, []).problems.join(' ');

it('wants the hash to follow from the documents, and an approval to be merged', () => {
  const pull = approved.pull_request!;
  const documents = [{ ...pull.documents[0]!, content_hash: 'another' }];
  expect(problemsOf(approved)).toBe('');
  expect(problemsOf({ ...approved, pull_request: { ...pull, documents } })).toContain(
    'does not follow from the documents',
  );
  expect(problemsOf({ ...approved, pull_request: { ...pull, state: 'closed' } })).toContain(
    'its pull request as closed',
  );
});

it('never gives a bypassed merge the verdict approved, and sees one that was relabelled', () => {
  const early = { ...approved, outcome: 'bypassed' } as const;
  const pending = { ...early, verdict: { ...early.verdict, state: 'pending' } } as const;
  expect(verifyWith(pending, [])).toMatchObject({ ok: true, verdict: { state: 'pending' } });
  expect(problemsOf(early)).toContain('verdict (approved) does not follow');
  const bypassed = pullRecord(1, CHANGES, { outcome: 'bypassed' });
  expect(problemsOf({ ...bypassed, outcome: 'approved' })).toContain('does not follow');
  expect(problemsOf(pullRecord(1, CHANGES, { outcome: 'bypassed', objection: 'No.' }))).toBe('');
});

it('lets a block be dismissed without a reason, but not by the owner', () => {
  const dismissedBy = (by: string) =>
    pullRecord(1, CHANGES, { lifted_blocks: [{ login: 'cy', how: 'dismissed', by, at: at(5) }] });
  expect(problemsOf(dismissedBy('root'))).toBe('');
  expect(problemsOf(dismissedBy('mara'))).toContain('not allowed');
});

it('wants each further policy to be met', () => {
  const alsoNeeding = (login: string): RoundRecord => ({
    ...approved,
    stakeholders: ['ann', 'bo', 'cy'].map((name, index) => ({
      ...(approved.stakeholders[index] ?? { responded: false }),
      login: name,
    })),
    further_policies: [
      {
        rule: { type: 'count', minimum_approvals: 1 },
        policy: { kind: 'adr', stakeholders: [login] },
      },
    ],
  });
  expect(problemsOf(alsoNeeding('bo'))).toBe('');
  expect(problemsOf(alsoNeeding('cy'))).toContain('verdict (approved) does not follow');
});
