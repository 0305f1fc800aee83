import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { discussionText } from '../../test/fixtures/inbox/work.js';
import { heading, target, timed } from '../support/report.js';
import { roundsAmong } from './mailbox.js';
import type { Site } from './site.js';
import { untilCount } from './waiting.js';

const TURNS_ALONE = 7;
const BETWEEN_TURNS_MS = 1500;

/** A turn of three rule-based participants, on a new discussion that is then removed. */
async function timeTurn({ folder, api }: Site): Promise<number> {
  const path = `turns/${randomUUID()}.discussion.md`;
  folder.write(path, discussionText([], { participants: 'architect, security, pragmatist' }));
  const ms = await timed(async () => {
    const { body } = await api.run(`/v1/discussions/${encodeURIComponent(path)}/turns`);
    assert.equal(body.status, 'completed', JSON.stringify(body));
  });
  await rm(folder.path('turns'), { recursive: true });
  return ms;
}

export async function turnsAlone(site: Site): Promise<number[]> {
  const times = [];
  for (let turn = 0; turn < TURNS_ALONE; turn++) times.push(await timeTurn(site));
  return times;
}

/** Runs one turn after another, from now until every round's reminder has arrived. */
export async function turnsDuringReminders(site: Site, rounds: number): Promise<number[]> {
  const times: number[] = [];
  await untilCount('reminders have arrived', rounds, async () => {
    times.push(await timeTurn(site));
    await sleep(BETWEEN_TURNS_MS);
    return roundsAmong(site.mailbox.reminders);
  });
  return times;
}

export function latenessOf({ mailbox }: Site, due: number): number[] {
  return mailbox.reminders.map(({ at }) => at - due);
}

/** A lost or repeated reminder is a fault on any machine, so it fails the benchmark. */
export function reportDelivery({ mailbox }: Site, rounds: number): void {
  const reached = roundsAmong(mailbox.reminders);
  const repeats = mailbox.reminders.length - reached;
  heading('Reminders at the SMTP server');
  target('rounds whose reminder arrived', reached, '', { atLeast: rounds });
  target('reminders that arrived again', repeats, '', { atMost: 0 });
  if (reached < rounds || repeats > 0) process.exitCode = 1;
}
