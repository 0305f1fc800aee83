import { blockForm } from '../fixtures/discussion/files.js';
import { byPersona } from '../support/model-server.js';
import {
  button,
  card,
  completeDialog,
  expect,
  fill,
  loseNextAnswer,
  sendDialog,
  test,
} from './support/fixtures.js';

const READY = { json: { comment: 'This is sound.', vote: 'READY' } };

test('a discussion goes from its proposal to consensus', async ({ visit, plenum, models }) => {
  let releaseSecurity = () => {};
  const securityMayAnswer = new Promise<void>((resolve) => (releaseSecurity = resolve));
  models.respond(async ({ persona }) => {
    if (persona === 'security') await securityMayAnswer;
    return persona === 'architect' ? { json: { comment: 'Q: Who holds the deposit?' } } : READY;
  });

  const page = await visit('ann', '/');
  await completeDialog(page, 'New discussion', {
    Title: 'Kite rentals: 100% online?',
    Proposal: 'Visitors reserve a kite **on their phone**.',
  });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Kite rentals: 100% online?');
  await expect(card(page, 'Proposal').locator('strong')).toHaveText('on their phone');
  await expect(card(page, 'Thread')).toContainText('No comments yet');

  await test.step('each participant is seen to finish', async () => {
    await completeDialog(page, 'Run a turn');
    const speakers = card(page, 'Turn').getByRole('listitem');
    await expect(speakers).toHaveText([/Architect.*Replied/, /Security.*Reading/, /Replied/]);
    releaseSecurity();
    await expect(card(page, 'Turn')).toContainText('Completed');
    await expect(card(page, 'Thread').getByRole('listitem')).toHaveCount(3);
    const link = await page.getByRole('link', { name: 'View in Temporal' }).getAttribute('href');
    expect(link).toMatch(new RegExp(`^${plenum.temporalUrl}/namespaces/default/workflows/.`));
  });

  await test.step('a question is answered', async () => {
    await button(page, 'Answer Q1').click();
    await page.keyboard.type('The shop does.\n\nDECISION: Deposits stay with the shop.');
    await button(page, 'Comment').click();
    await expect(card(page, 'Questions')).toContainText('Answered');
    await expect(card(page, 'Decisions')).toContainText('Deposits stay with the shop.');
  });

  await test.step("the agents' votes are not enough, and a person's is", async () => {
    models.respond(() => READY);
    await completeDialog(page, 'Change phase', { 'Move to': 'Consensus vote (voting)' });
    await completeDialog(page, 'Run a turn');
    await expect(card(page, 'Votes')).toContainText('3 ready');
    await expect(card(page, 'Votes')).toContainText(/ann\s*No vote/);
    await fill(page, { Ready: true });
    await button(page, 'Vote').click();
    await expect(card(page, 'Votes').getByText('Consensus', { exact: true })).toBeVisible();
  });

  await button(page, 'Change phase').click();
  await expect(page.getByLabel('Move to')).toHaveValue('');
  await page.keyboard.press('Escape');

  const file = plenum.folder.read('docs/discussions/kite-rentals-100-online.discussion.md');
  expect(file).toContain('<!-- Status: READY_FOR_DESIGN -->');
  await page.getByRole('link', { name: 'Home' }).click();
  await expect(card(page, 'Discussions')).toContainText(/Decided.*100% online.*Ready for design/);
});

test('a kept vote stays, and a READY is for what its sender has read', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/409/);
  const path = 'docs/price.discussion.md';
  const file = blockForm({ phase: 'consensus_vote', participants: 'ann, bo' }, [
    'ann',
    'VOTE: REJECT',
  ]);
  plenum.folder.write(path, file);
  const edit = (from: string, to: string) =>
    plenum.folder.write(path, plenum.folder.read(path).replace(from, to));
  const page = await visit('ann', `/discussions/${encodeURIComponent(path)}`);
  await fill(page, { 'Your comment': 'I still object. VOTE: READY' });
  await button(page, 'Comment').click();
  await expect(card(page, 'Thread')).toContainText('The vote in this text does not count');
  await expect(card(page, 'Votes')).toContainText('1 reject');

  edit('by the hour', 'for 20 euros');
  await expect(card(page, 'Proposal')).toContainText('20 euros');
  await fill(page, { Ready: true });
  await button(page, 'Vote').click();
  await expect(page.getByRole('alert')).toContainText('The proposal has changed since you read it');
  await button(page, 'I have read it').click();
  await button(page, 'Vote').click();
  await expect(card(page, 'Votes')).toContainText('1 ready');

  edit('20 euros', '2,000 euros');
  await expect(card(page, 'Votes')).toContainText('Ready (stale)');
});

test('a deliberation says why it stopped, and who failed', async ({ visit, plenum, models }) => {
  models.respond(
    byPersona({ architect: [READY], pragmatist: [READY], security: [{ fault: 'unauthorized' }] }),
  );
  const page = await visit('ann', (await plenum.discussion('deliberated')).page);
  await completeDialog(page, 'Deliberate', { 'Most turns': '2' });
  const run = card(page, 'Deliberation');
  await expect(run).toContainText('The limit on turns is reached, after 2 turns');
  await expect(run.getByRole('heading', { name: 'Turn 2' })).toBeVisible();
  await expect(run).toContainText(/Security.*Failed/);
  await expect(run).toContainText(/Security: \w/);
  // The deliberation ended by moving to a new phase, in which nobody has been asked yet.
  await expect(card(page, 'Votes')).not.toContainText('Failed');
  await completeDialog(page, 'Run a turn');
  await expect(card(page, 'Votes')).toContainText(/Failed.*model unauthorized/);
});

test("an agent's failure is warned of only until it answers", async ({ visit, plenum, models }) => {
  const discussion = await plenum.discussion('recovered');
  const page = await visit('ann', discussion.page);
  const failing = byPersona({
    architect: [READY],
    pragmatist: [READY],
    security: [{ fault: 'unauthorized' }],
  });
  models.respond(failing);
  await completeDialog(page, 'Run a turn');
  const warning = page.locator('.notice', { hasText: /Security: \w/ });
  await expect(warning).toBeVisible();

  // The next turn is over before the page looks again.
  await page.goto('about:blank');
  models.respond(() => READY);
  await plenum.api.run(`${discussion.route}/turns`, {});
  await page.goBack();
  await expect(card(page, 'Turn')).toContainText(/Security.*Replied/);
  await expect(warning).toHaveCount(0);
  await expect(card(page, 'Votes')).not.toContainText('Failed');
});

test('a running turn is seen by a colleague, and can be stopped', async ({
  visit,
  plenum,
  models,
}) => {
  models.respond(({ persona }) => (persona === 'architect' ? { hang: true } : READY));
  const discussion = await plenum.discussion('stopped');
  await completeDialog(await visit('ann', discussion.page), 'Run a turn', {
    'A question for the agents': 'Is it safe?',
    Architect: true,
    Security: true,
  });

  const bo = await visit('bo', discussion.page);
  const speakers = card(bo, 'Turn').getByRole('listitem');
  await expect(speakers).toHaveText([/Architect.*Reading/, /Security.*Replied/]);
  await button(bo, 'Stop').click();
  await expect(card(bo, 'Turn')).toContainText('Cancelled');
  await expect(speakers).toHaveText([/Architect.*Stopped/, /Security.*Reply not saved/]);
  await expect(card(bo, 'Thread')).toContainText(/ann.*asked Architect, Security.*Is it safe/);
  expect((await discussion.read()).comments).toEqual([]);

  const [run] = (await plenum.api.get(`${discussion.route}/runs`)).body.items;
  await bo.goto(`/runs/${run.id}`);
  await expect(bo.getByRole('heading', { level: 1 })).toHaveText('A turn on “stopped”');
  await bo.getByRole('link', { name: 'Go to the discussion' }).click();
  await expect(card(bo, 'Proposal')).toBeVisible();
});

test('a wrong id and a wrong name are refused in the words of the form', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/status of 4(00|22)/);
  const discussion = await plenum.discussion('slips');
  const page = await visit('ann', discussion.page);
  await fill(page, { 'Your comment': 'ANSWER: Q7 The shop does.' });
  await button(page, 'Comment').click();
  await expect(page.getByRole('alert')).toContainText('names Q7, but there is no question');
  expect((await discussion.read()).comments).toEqual([]);

  await page.goto('/discussions');
  const fields = { Title: 'Boats', Proposal: 'Rent boats.', People: 'ann, <bo>' };
  const dialog = await sendDialog(page, 'New discussion', fields);
  await expect(dialog.getByRole('alert')).toContainText('“<bo>” in “People” must be a name');
});

test('a comment whose answer was lost is kept, and counts once', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/ERR_CONNECTION_RESET/);
  const discussion = await plenum.discussion('Größe 100% #1?');
  const page = await visit('ann', '/discussions');
  await page.getByRole('searchbox').fill('größe');
  await card(page, 'By phase').getByRole('link').click();

  await fill(page, { 'Your comment': 'Say this once.' });
  await page.reload();
  await loseNextAnswer(page, '**/comments');
  await button(page, 'Comment').click();
  await expect(page.getByRole('alert')).toContainText('Plenum cannot be reached');
  await button(page, 'Comment').click();
  await expect(page.getByLabel('Your comment')).toHaveValue('');
  expect((await discussion.read()).comments).toMatchObject([{ body: 'Say this once.' }]);
});
