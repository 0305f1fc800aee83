import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { adr, codeowners, rfc, TWO_KINDS } from '../fixtures/round/pulls.js';
import { FORGES, withPulls } from './pull-support.js';

/** Forges stamp whole seconds. */
const nextSecond = () => sleep(1100);

describe.each(FORGES)('what happened on $name while Plenum was away', ({ start, name }) => {
  const on = withPulls(start, {
    forge: { files: { CODEOWNERS: codeowners(name, 'eve') } },
    config: { kinds: TWO_KINDS },
  });

  it('is recorded as it happened', async () => {
    const ann = on.as('ann');
    const [emptied, cancelled, lower] = [
      await on.propose(),
      await on.propose(),
      await on.propose(),
    ];
    const upper = await ann.openTwin(lower.number);
    await ann.push(upper, { 'text/0900-upper.md': rfc('Upper') });
    for (const number of [lower.number, upper]) await on.approve(number, 'bo', 'cy');
    for (const number of [lower.number, upper]) await on.untilCheck(number, 'success');
    await on.service.stopWorker();

    await on.as('dee').review(emptied.number, 'request_changes', { body: 'No.' });
    await ann.push(emptied.number, { [emptied.path]: null, 'other.txt': 'Other.' });
    await ann.comment(cancelled.number, '/cancel Let us skip this.');
    await nextSecond();
    const quick = await ann.openPull({ files: { 'text/0901-quick.md': rfc('Quick') } });
    const formerOwners = await ann.openPull({ files: { 'adr/0001-queue.md': adr('Use a queue') } });
    await on.forge.writeFile('CODEOWNERS', codeowners(name, 'dee'));
    await on.approve(formerOwners, 'eve');
    for (const number of [cancelled.number, lower.number, upper, formerOwners])
      await ann.merge(number);
    await ann.merge(quick, { how: 'squash' });
    await on.service.startWorker();

    // It records a pull request that was opened and merged.
    await on.untilRound(quick, { outcome: 'bypassed', closed_by: 'ann' });

    // It records a merge that followed a cancellation.
    await on.untilRound(cancelled.number, { number: 2, outcome: 'bypassed' });
    expect((await on.round(`${cancelled.number}:1`)).outcome).toBe('cancelled');

    // It counts no approval by someone who owned the path only where the branch began.
    await on.untilRound(formerOwners, { outcome: 'bypassed', stakeholders: [{ login: 'dee' }] });

    // It keeps the approvals of a pull request once the one below it is merged.
    await on.untilRound(lower.number, { outcome: 'approved' });
    const documents = [{ path: 'text/0900-upper.md' }];
    await on.untilRound(upper, { outcome: 'approved', pull_request: { documents } });

    // It keeps a block that came just before a push took the proposal out.
    await on.untilRound(emptied.number, { outcome: 'cancelled' });
    await on.as('ann').push(emptied.number, { [emptied.path]: rfc(emptied.title) });
    await on.untilCheck(emptied.number, 'failure', 'Blocked by dee.');
  });
});
