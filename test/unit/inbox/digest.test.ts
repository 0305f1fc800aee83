import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { createDigestActivities, type DigestParts } from '../../../activities/inbox/digest.js';
import type { Notification } from '../../../adapters/notifiers/notifier.js';
import { discussion, roundRow } from '../../fixtures/inbox/work.js';

/** Friday 08:00 in Auckland, while it is still Thursday in UTC. */
const FRIDAY = '2030-01-10T19:00:00Z';
const ANN = { login: 'ann', date: '2030-01-11' };

function digest(changes: Partial<DigestParts> = {}) {
  const work = {
    rounds: [roundRow('auth', { owes_feedback: ['ann', 'cy'] })],
    discussions: [discussion([['Bo', '@architect is this sound?']])],
    actions: [],
    warnings: [],
  };
  const sent: Notification[] = [];
  const openWork = vi.fn(async () => structuredClone(work));
  const activities = createDigestActivities({
    openWork,
    mail: { channel: 'email', send: async (mail) => (sent.push(mail), { warnings: [] }) },
    people: {
      ann: { email: 'ann@example.com', aliases: [] },
      bo: { email: 'bo@example.com', aliases: [] },
    },
    agents: ['architect'],
    calendar: {
      timeZone: 'Pacific/Auckland',
      workingWeek: ['mon', 'tue', 'wed', 'thu', 'fri'],
      holidays: ['2030-01-14'],
    },
    publicUrl: 'https://plenum.example',
    ...changes,
  });
  return { ...activities, work, sent, openWork };
}

beforeEach(() => void vi.setSystemTime(FRIDAY));
afterEach(() => void vi.useRealTimers());

describe('the plan', () => {
  it('names those on whom something waits, and warns of a person without an address', async () => {
    expect(await digest().planDigest()).toEqual({
      date: '2030-01-11',
      workingDay: true,
      recipients: ['ann'],
      warnings: ['cy gets no daily digest. Set people.cy.email in plenum.yaml.'],
    });
  });

  it.each([
    ['a Saturday that is still Friday in UTC', '2030-01-11T19:00:00Z'],
    ['a holiday', '2030-01-13T19:00:00Z'],
  ])('names nobody on %s', async (_day, now) => {
    vi.setSystemTime(now);
    expect(await digest().planDigest()).toMatchObject({ workingDay: false, recipients: [] });
  });

  it('warns if the worker has no mail server', async () => {
    expect(await digest({ mail: undefined }).planDigest()).toMatchObject({
      recipients: [],
      warnings: [expect.stringContaining('SMTP_URL')],
    });
  });
});

describe('the e-mail', () => {
  it('gives each item with its deadline in the configured zone, and a link', async () => {
    const { mailDigest, sent } = digest();
    expect(await mailDigest(ANN)).toBe(true);
    expect(sent).toMatchObject([{ to: ['ann'], subject: 'Daily digest: 1 thing waits on you' }]);
    expect(sent[0]?.text.split('\n')).toEqual([
      'Feedback: About auth',
      '  Give feedback on PRD v2, or say you have none.',
      '  prd:auth, from olga, due 2030-01-16 01:00 Pacific/Auckland',
      '  https://plenum.example/rounds/prd:auth',
    ]);
  });

  it('shows the fifty most urgent, and counts the rest', async () => {
    const { mailDigest, sent, work } = digest();
    work.rounds = Array.from({ length: 60 }, (_, n) =>
      roundRow(`r${n}`, { owes_feedback: ['ann'] }),
    );
    work.rounds.push(roundRow('z', { owes_signoff: ['ann'], deadline: '2030-01-01T00:00:00Z' }));
    await mailDigest(ANN);
    expect(sent[0]?.subject).toBe('Daily digest: 61 things wait on you, 1 overdue');
    expect(sent[0]?.text).toMatch(/^Sign-off: About z\n.*\n.*OVERDUE since 2030-01-01 13:00/);
    expect(sent[0]?.text.match(/^Feedback: /gm)).toHaveLength(49);
    expect(sent[0]?.text).toContain('And 11 more.');
  });

  it("uses the plan's reading, and a fresh one when it is retried later", async () => {
    const { planDigest, mailDigest, work, openWork } = digest();
    await planDigest();
    expect(await mailDigest(ANN)).toBe(true);
    expect(openWork).toHaveBeenCalledTimes(1);

    work.rounds = [];
    vi.setSystemTime(Date.now() + 5 * 60_000);
    expect(await mailDigest(ANN)).toBe(false);
  });

  it('is dropped once its day is over', async () => {
    const { mailDigest, sent } = digest();
    expect(await mailDigest({ ...ANN, date: '2030-01-10' })).toBe(false);
    expect(sent).toEqual([]);
  });
});
