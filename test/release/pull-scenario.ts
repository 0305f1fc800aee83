import { setTimeout as sleep } from 'node:timers/promises';
import { rfc } from '../fixtures/round/pulls.js';
import type { TestForge } from '../support/test-forge.js';

export const PULL_RECORD = 'docs/reviews/pr-1-1.md';
export const PULL_DOCUMENT = 'text/0001-kites.md';

/** Takes one pull request to its merged follow-up, and leaves a blocked one and a draft open. */
export async function playPulls(forge: TestForge) {
  const ann = forge.as('ann');
  async function untilCheck(number: number, words: string) {
    const latest = async () => (await forge.statuses(await forge.headOf(number))).at(-1);
    while (!(await latest())?.description.includes(words)) await sleep(200);
  }

  await forge.requireCheck();
  const number = await ann.openPull({ files: { [PULL_DOCUMENT]: rfc('Kites') } });
  await forge.as('bo').review(number, 'approve');
  await forge
    .as('cy')
    .review(number, 'comment', { lines: [{ path: PULL_DOCUMENT, line: 7, body: 'Why?' }] });
  await untilCheck(number, 'It needs 1 more');
  await ann.replyOnLine(number, PULL_DOCUMENT, 7, 'By the day, then.');
  await ann.push(number, { [PULL_DOCUMENT]: rfc('Kites', 'day') });
  for (const login of ['bo', 'cy']) await forge.as(login).review(number, 'approve');
  await untilCheck(number, 'Approved');
  await ann.merge(number);
  while ((await forge.pulls()).length < 2) await sleep(200);
  await untilCheck(number + 1, 'exactly what Plenum wrote');
  await ann.merge(number + 1);

  const blocked = await ann.openPull({ files: { 'text/0002-sails.md': rfc('Sails') } });
  const draft = await ann.openPull({ files: { 'text/0003-lines.md': rfc('Lines') }, draft: true });
  await forge.as('dee').review(blocked, 'request_changes', { body: 'Too dear.' });
  await untilCheck(blocked, 'Blocked');
  await untilCheck(draft, 'draft');
}
