import type { Page } from '@playwright/test';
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
import { dragOver } from './support/hands.js';

const notes = (page: Page) => page.getByRole('list', { name: 'Feedback on this passage' });
const marked = (page: Page) =>
  page.evaluate(() => [...(CSS.highlights.get('passage') ?? [])].map(String));

async function replaceInEditor(page: Page, text: string) {
  await page.getByRole('textbox', { name: 'Text' }).press('Control+a');
  await page.keyboard.insertText(text);
}

test('suggested wording stands beside its passage, is applied, and a deleted passage says so', async ({
  visit,
  plenum,
}) => {
  const round = await plenum.round('suggested');
  const edit = (from: string, to: string) =>
    plenum.folder.write(round.path, plenum.folder.read(round.path).replace(from, to));
  edit(
    '## Problem Statement\n',
    '## Problem Statement\n\nWe rent kites by the hour. Nobody flies them in a storm.\n',
  );
  const [ann, mara] = [await visit('ann', round.page), await visit('mara', round.page)];

  await dragOver(ann, '40 euros');
  await button(ann, 'Suggest wording').click();
  await fill(ann, { 'New wording': '90 euros' });
  await ann.keyboard.press('Escape');
  await dragOver(ann, 'by the hour');
  await button(ann, 'Comment').click();
  await fill(ann, { 'Your feedback': 'Another point.' });
  await ann.reload();
  await button(card(ann, 'Not sent: New wording for “40 euros”'), 'Continue').click();
  await expect(ann.getByLabel('New wording', { exact: true })).toHaveValue('90 euros');
  await button(ann, 'Send').click();
  await expect(notes(mara).getByRole('insertion')).toHaveText('90');
  expect((await round.read()).items).toMatchObject([
    { quote: '40 euros', replacement: '90 euros', section: 'Deposits' },
  ]);
  const [note, passage] = [
    await notes(mara).boundingBox(),
    await mara.getByText('The deposit is').boundingBox(),
  ];
  expect(Math.abs(note!.y - passage!.y)).toBeLessThan(30);
  expect(note!.x).toBeGreaterThan(passage!.x + passage!.width);

  await completeDialog(mara, 'Apply F1');
  expect(plenum.folder.read(round.path)).toContain('The deposit is 90 euros');
  await expect(notes(ann)).toHaveCount(0);
  await ann.getByLabel('Show resolved').check();
  await expect.poll(() => marked(ann)).toEqual(['90 euros']);
  await button(ann, 'Sign out').click();
  await expect(ann.getByRole('dialog')).toContainText('1 text that you have not sent');

  const quote = 'Nobody flies them in a storm.';
  await round.act('feedback', { author: 'bo', type: 'concern', quote, text: 'Some do.' });
  await expect.poll(() => marked(mara)).toEqual([quote]);
  edit(` ${quote}`, '');
  await expect(card(mara, 'Feedback without a place in the text')).toContainText(
    `This passage is no longer in the document:${quote}`,
  );
  expect(await marked(mara)).toEqual([]);

  await mara.getByRole('tab', { name: 'Changes' }).click();
  await expect(mara.getByRole('deletion')).toHaveText([quote]);
  await mara.getByLabel('From').selectOption('2');
  await mara.getByLabel('To', { exact: true }).selectOption('3');
  await expect(mara.getByRole('deletion')).toHaveText(['40']);
});

test('two edits that clash both survive, also past a reload', async ({ visit, plenum }) => {
  const discussion = await plenum.discussion('clash', {
    body: 'We open at nine.\n\nKites cost five euros.\n\nWe close at six.',
  });
  const [ann, bo] = [await visit('ann', discussion.page), await visit('bo', discussion.page)];
  for (const page of [ann, bo]) await page.getByRole('link', { name: 'Edit' }).click();
  await replaceInEditor(ann, 'We open at eight.\n\nKites cost six euros.\n\nWe close at six.');
  await replaceInEditor(bo, 'We open at nine.\n\nKites cost ten euros.\n\nWe close at dusk.');
  await fill(ann, { Participants: 'ann, cy' });
  await fill(bo, { Title: 'Opening hours', Participants: 'ann, dee' });
  await discussion.act('comments', { author: 'cy', text: 'Meanwhile.', vote: 'CHANGES' });
  await button(bo, 'Save').click();
  await expect(bo.getByRole('heading', { level: 1 })).toHaveText('Opening hours');

  await ann.goto(discussion.page);
  await card(ann, 'Not saved: Your edit of the proposal')
    .getByRole('link', { name: 'Continue' })
    .click();
  await expect(card(ann, 'Another edit')).toContainText(
    /Title is now “Opening hours”.*Yours.*six euros.*Theirs.*ten euros/s,
  );
  await button(ann, 'Save').click();
  await expect(ann.getByText('Merge the other edit first.')).toBeVisible();
  await button(ann, 'Merge the two edits').click();
  await expect(ann.getByRole('alert')).toHaveCount(0);
  await button(ann, 'Save').click();
  await expect(card(ann, 'Proposal')).toBeVisible();
  expect(await discussion.read()).toMatchObject({
    body: 'We open at eight.\n\nKites cost ten euros.\n\nKites cost six euros.\n\nWe close at dusk.',
    metadata: { title: 'Opening hours', participants: ['ann', 'dee', 'cy'] },
    comments: [{ author: 'cy', vote: 'CHANGES' }],
  });
  await expect(ann.getByText('Not saved')).toHaveCount(0);
});

test("typed text outlives a reload, a lost answer and its round, and is nobody else's", async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/ERR_CONNECTION_RESET/);
  const round = await plenum.round('typed');
  const page = await visit('ann', round.page);
  const becomes = async (name: string) => {
    await page.evaluate((next) => localStorage.setItem('plenum.name', next), name);
    await page.reload();
    await expect(card(page, 'Stakeholders')).toBeVisible();
  };

  await loseNextAnswer(page, '**/feedback');
  const dialog = await sendDialog(page, 'Give feedback', {
    'Your feedback': 'Too dear.',
    Section: 'Deposits',
    Type: 'Scope',
  });
  await expect(dialog.getByRole('alert')).toBeVisible();
  plenum.folder.write(round.path, plenum.folder.read(round.path).replace('## Deposits', '## Fees'));
  await becomes('bo');
  await expect(page.getByText('Not sent')).toHaveCount(0);
  await button(page, 'Give feedback').click();
  await expect(page.getByRole('textbox', { name: 'Your feedback' })).toHaveValue('');

  await becomes('ann');
  await expect(card(page, 'Not sent: Give feedback')).toBeVisible();
  await completeDialog(page, 'Give feedback');
  expect((await round.read()).items).toMatchObject([
    { text: 'Too dear.', type: 'scope', section: 'Deposits' },
  ]);
  await expect(page.getByText('Not sent')).toHaveCount(0);

  await round.act('request-signoff', { author: 'mara' });
  await button(page, 'Approve').click();
  await fill(page, { Note: 'If the fees are checked.' });
  await round.act('cancel', { author: 'mara' });
  await page.getByText('Not sent: Approve').click();
  await expect(page.getByText('If the fees are checked.')).toBeVisible();

  await page.getByRole('link', { name: 'Home' }).click();
  await button(page, 'New discussion').click();
  await fill(page, { Title: 'Night flying', Proposal: 'With lamps.' });
  await page.goBack();
  await page.goto('/discussions');
  await button(page, 'New discussion').click();
  await expect(page.getByLabel('Proposal')).toHaveValue('With lamps.');
  await expect(page.getByLabel('File')).toHaveValue('docs/discussions/night-flying.discussion.md');
});

test('a declined item stays declined, and the count waits for a named approver', async ({
  visit,
  plenum,
  models,
}) => {
  models.respond(() => ({
    json: { new_text: 'No deposit.', rationale: 'Simpler.', items: ['F1'] },
  }));
  const round = await plenum.round('declined');
  await round.act('feedback', {
    author: 'ann',
    type: 'scope',
    section: 'Deposits',
    text: 'Drop it.',
  });
  await round.act('close-feedback', { author: 'mara' });
  await expect.poll(async () => (await round.read()).proposals.length).toBe(1);
  await round.act('items/F1/resolve', {
    author: 'mara',
    status: 'declined',
    reason: 'We need it.',
  });
  const rule = { type: 'required_approvers', required_approvers: ['cy'] };
  await round.act('request-signoff', { author: 'mara', rule });
  for (const author of ['ann', 'bo']) await round.act('votes', { author, decision: 'approve' });

  const page = await visit('mara', `${round.page}?tab=feedback`);
  await expect(card(page, 'Sign-off')).toContainText('0 of 1 approval');
  await completeDialog(page, 'Change F1');
  expect((await round.read()).items).toMatchObject([{ status: 'declined', reason: 'We need it.' }]);
  await page.getByRole('tab', { name: 'Proposals' }).click();
  await button(page, 'Accept proposal 1').click();
  await expect(page.getByRole('dialog')).toContainText('It leaves F1 resolved as before.');
  await expect(page.getByRole('dialog')).not.toContainText('incorporated');
});

test('the Open form finds a file that it offers', async ({ visit, plenum }) => {
  plenum.folder.write('docs/prd/Checkout-Flow.md', '# Checkout flow\n\n**Status:** Draft\n');
  const page = await visit('mara', '/');
  await completeDialog(page, 'Open a round', { Document: 'Checkout-Flow.md', Stakeholders: 'bo' });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Checkout flow');
});

test('Apply changes only the words that were meant, or leaves them to the editor', async ({
  visit,
  plenum,
}) => {
  const round = await plenum.round('applied');
  const text =
    '# Fees\n\n## Days\n\n<!-- The late fee is low. -->\nThe *late* fee is low.\n\n## Weeks\n\nThe *late* fee is low.\n\n| Kite | Fee |\n|---|---|\n| Small | five |\n';
  plenum.folder.write(round.path, text);
  const suggestion = { author: 'ann', type: 'suggestion', section: 'Weeks' };
  await round.act('feedback', {
    ...suggestion,
    quote: 'The late fee is low.',
    replacement: 'The late fee is high.',
  });
  await round.act('feedback', { ...suggestion, quote: 'five', replacement: 'five | six' });
  const page = await visit('mara', round.page);
  await completeDialog(page, 'Apply F1');
  expect(plenum.folder.read(round.path)).toBe(text.replace('low.\n\n|', 'high.\n\n|'));

  await completeDialog(page, 'Apply F2');
  await expect(card(page, 'ann suggests, in F2')).toContainText('six');
  await expect(page.getByRole('textbox', { name: 'Text' })).toBeFocused();
  await page.keyboard.type('seven');
  await button(page, 'Find').click();
  await page.keyboard.type('Small');
  await page.keyboard.press('Enter');
  await expect(page.locator('.cm-searchMatch')).toHaveText('Small');
  await button(page, 'Save').click();
  await expect(page.getByRole('cell', { name: 'seven' })).toBeVisible();
});

test('the editor says at once that a file cannot be saved', async ({ visit, plenum }) => {
  plenum.folder.write('NOTES.md', '# Notes\n\nOf no kind.\n');
  const opening = { path: 'NOTES.md', document_type: 'prd', author: 'mara', stakeholders: ['bo'] };
  const { id } = (await plenum.api.post('/v1/rounds', opening)).body;
  const page = await visit('mara', `/edit/rounds/${id}`);
  await expect(page.getByRole('main')).toContainText('NOTES.md is of no kind');
});
