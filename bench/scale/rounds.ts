import assert from 'node:assert/strict';
import pLimit from 'p-limit';
import { roundsAmong } from './mailbox.js';
import type { Site } from './site.js';
import { untilCount } from './waiting.js';
import { writeProposal } from './workspace.js';

const REQUESTS_AT_ONCE = 8;
const HOUR_MS = 3_600_000;

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, index) => from + index);
}

function deadlineFor(reminderDue: number): string {
  return new Date(reminderDue + HOUR_MS).toISOString();
}

/** Opens rounds whose one reminder falls at `due`. By default that has passed, and none is planned. */
export async function openRounds(
  site: Site,
  from: number,
  to: number,
  due = Date.now(),
): Promise<void> {
  const deadline = deadlineFor(due);
  await pLimit(REQUESTS_AT_ONCE).map(range(from, to), async (n) => {
    const document_key = writeProposal(site.folder, n);
    const request = { document_key, deadline, reminders: ['PT1H'] };
    const { status, body } = await site.api.post('/v1/rounds', request);
    assert.ok(status === 201 || status === 202, JSON.stringify(body));
  });
  await untilCount('rounds have announced themselves', to, () => roundsAmong(site.mailbox.others));
}

/** Extends the first `count` rounds, so that their reminders fall at `due` too. */
export async function moveReminders(site: Site, count: number, due: number): Promise<void> {
  await pLimit(REQUESTS_AT_ONCE).map(range(0, count), async (n) => {
    const request = { author: 'olga', deadline: deadlineFor(due) };
    const { body } = await site.api.post(`/v1/rounds/prd:proposal-${n}/extend`, request);
    assert.equal(Date.parse(body.next_reminder), due, JSON.stringify(body));
  });
}
