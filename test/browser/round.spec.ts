import {
  button,
  card,
  completeDialog,
  expect,
  loseNextAnswer,
  sendDialog,
  test,
} from './support/fixtures.js';

const NEW_WORDING = {
  new_text: 'The deposit is 90 euros for every kite, and is refunded within a week of the return.',
  rationale: 'It covers the dearer kites.',
  items: ['F1'],
};

test('a round goes from opening to approval', async ({ visit, plenum, models }) => {
  models.respond(() => ({ json: NEW_WORDING }));
  const mara = await visit('mara', '/');
  await completeDialog(mara, 'Open a round', { Document: 'kite-rentals' });
  await expect(mara.getByRole('heading', { level: 1 })).toHaveText('Online Kite Rentals');
  await expect(mara.getByRole('heading', { name: 'Problem Statement' })).toBeVisible();
  await expect(mara.getByRole('link', { name: 'View in Temporal' })).toBeVisible();

  const ann = await visit('ann', '/');
  const bo = await visit('bo', '/rounds/prd:kite-rentals');
  const inbox = card(ann, 'Waiting on you');

  await test.step('stakeholders respond', async () => {
    await inbox.getByRole('link', { name: 'Online Kite Rentals' }).click();
    await completeDialog(ann, 'Give feedback', {
      'Your feedback': '40 euros does not cover a power kite.',
      Section: 'Deposits',
      Type: 'Concern',
      Priority: 'High',
    });
    await expect(card(ann, 'As the owner')).toHaveCount(0);
    await button(bo, 'I have nothing to add').click();
    await expect(card(mara, 'Stakeholders').getByRole('listitem')).toHaveText([
      /ann\s*Responded/,
      /bo\s*Responded/,
      /cy\s*Waiting/,
    ]);
  });

  await test.step('the owner accepts a proposal', async () => {
    await completeDialog(mara, 'Close feedback');
    await expect(card(mara, 'Deposits')).toContainText(/power kite.*F1.*High priority/s);
    await mara.getByRole('tab', { name: 'Proposals' }).click();
    await expect(mara.getByRole('deletion')).toHaveText('40');
    await expect(mara.getByRole('insertion')).toHaveText('90');
    await completeDialog(mara, 'Accept proposal 1');
    await mara.getByRole('tab', { name: 'Document' }).click();
    await expect(mara.getByRole('tabpanel')).toContainText('The deposit is 90 euros');
  });

  await test.step('a block holds up approval until it is lifted', async () => {
    await completeDialog(mara, 'Request sign-off');
    await completeDialog(bo, 'Block', { Reason: 'Check the card fees first.' });
    await completeDialog(ann, 'Approve', { Note: 'Thank you.' });
    await expect(card(mara, 'Blocked by bo')).toBeVisible();
    await expect(card(mara, 'Sign-off')).toContainText('1 of 2 approvals');
    await completeDialog(bo, 'Approve');
  });

  await mara.getByRole('link', { name: 'Read the record' }).click();
  await expect(mara.getByRole('heading', { level: 1 })).toHaveText('prd-kite-rentals-1.md');
  await expect(mara.getByRole('main')).toContainText('Thank you.');
  expect(plenum.folder.read('docs/prd/kite-rentals.md')).toContain('**Status:** Approved');

  await ann.getByRole('link', { name: 'Home' }).click();
  await expect(inbox.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(inbox).not.toContainText('Online Kite Rentals');
  await ann.goto('/rounds?tab=closed');
  await expect(ann.getByRole('tabpanel')).toContainText(/Online Kite Rentals.*Approved/);
});

test("the deadline and the next reminder are in the reader's time zone", async ({
  visit,
  plenum,
}) => {
  const year = new Date().getFullYear() + 2;
  const { page } = await plenum.round('zones', { deadline: `${year}-01-10T20:00:00Z` });

  const tokyo = card(await visit('ann', page), 'Deadline');
  await expect(tokyo).toContainText(new RegExp(`11 Jan ${year}, 0?5:00 GMT\\+9`));
  await expect(tokyo).toContainText(new RegExp(`Next reminder\\w+, 9 Jan ${year}, 0?5:00`));
  const newYork = card(await visit('ann', page, { timezoneId: 'America/New_York' }), 'Deadline');
  await expect(newYork).toContainText(`10 Jan ${year}, 15:00 GMT-5`);
});

test('an owner can steer a round in every way', async ({ visit, plenum, models }) => {
  models.respond(() => ({ json: NEW_WORDING }));
  const round = await plenum.round('steered');
  await round.act('feedback', { author: 'ann', type: 'concern', text: 'What about storms?' });
  await round.act('feedback', { author: 'bo', type: 'scope', text: 'Add lessons.' });
  const page = await visit('mara', `${round.page}?tab=feedback`);
  const year = new Date().getFullYear() + 2;

  await completeDialog(page, 'Move the deadline', {
    Deadline: 'At an exact time',
    'Your time': `${year}-03-01T18:00`,
  });
  expect(Date.parse((await round.read()).deadline)).toBe(Date.parse(`${year}-03-01T09:00Z`));

  await completeDialog(page, 'Change the stakeholders', { Add: 'Bo Lind @dee', cy: true });
  await expect(card(page, 'Stakeholders').getByRole('listitem')).toHaveText([/ann/, /bo/, /dee/]);

  await completeDialog(page, 'Resolve F2', { Declined: true, Reason: 'Next season.' });
  await expect(page.getByRole('tabpanel')).toContainText('Declined by mara: Next season.');

  await completeDialog(page, 'Request sign-off', {
    'Reason to go on': 'Storms get their own PRD.',
    'Sign-off rule': 'Named approvers…',
    Approvers: 'ann, dee',
  });
  await expect(card(page, 'Sign-off')).toContainText(/Approval by ann, dee.*their own PRD/);

  await completeDialog(page, 'Reopen feedback', { Days: '2' });
  expect((await round.read()).stage).toBe('feedback');

  await completeDialog(page, 'Cancel round', { Reason: 'The season is over.' });
  await expect(card(page, 'Cancelled')).toBeVisible();
  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('The season is over.');
  await expect(button(page, 'Give feedback')).toHaveCount(0);
});

test('a stakeholder can resolve their own item, abstain and withdraw', async ({
  visit,
  plenum,
}) => {
  const round = await plenum.round('abstained');
  await round.act('feedback', { author: 'ann', type: 'suggestion', text: 'Mine.' });
  await round.act('feedback', { author: 'bo', type: 'suggestion', text: 'Not mine.' });
  await round.act('request-signoff', { author: 'mara' });
  const page = await visit('ann', `${round.page}?tab=feedback`);

  await completeDialog(page, 'Resolve F1', { Deferred: true });
  await expect(button(page, 'Resolve F2')).toHaveCount(0);
  await button(page, 'Abstain').click();
  await expect(card(page, 'Stakeholders')).toContainText(/ann\s*Abstains/);
  await button(page, 'Withdraw').click();
  await expect(card(page, 'Stakeholders')).toContainText(/ann\s*No decision/);
});

test('a decision whose answer was lost counts again after another', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/ERR_CONNECTION_RESET/);
  const round = await plenum.round('second-thoughts');
  await round.act('request-signoff', { author: 'mara' });
  const page = await visit('ann', round.page);
  await loseNextAnswer(page, '**/votes');
  await button(page, 'Abstain').click();
  await button(page, 'Withdraw').click();
  await expect(card(page, 'Stakeholders')).toContainText(/ann\s*No decision/);
  await button(page, 'Abstain').click();
  await expect(card(page, 'Stakeholders')).toContainText(/ann\s*Abstains/);
});

test('an owner on the roster is not asked to approve their own document', async ({
  visit,
  plenum,
}) => {
  const round = await plenum.round('own', { stakeholders: ['mara', 'ann', 'bo'] });
  await round.act('request-signoff', { author: 'mara' });
  await expect(card(await visit('mara', round.page), 'No sign-off is asked of you')).toBeVisible();
  await expect(card(await visit('ann', round.page), 'Your sign-off is needed')).toBeVisible();
});

test('nobody approves a text that they have not been shown', async ({ visit, plenum, watch }) => {
  watch.allow(/status of 409/);
  const round = await plenum.round('edited');
  await round.act('request-signoff', { author: 'mara' });
  await round.act('votes', { author: 'bo', decision: 'approve' });
  const page = await visit('ann', round.page);
  await expect(page.getByRole('tabpanel')).toContainText('40 euros');
  await button(page, 'Approve').click();

  plenum.folder.write(round.path, plenum.folder.read(round.path).replace('40 euros', '400 euros'));
  await page.keyboard.press('Control+Enter');
  await expect(button(page, 'Read the new text')).toBeVisible();
  await expect(card(page, 'Stakeholders').getByRole('listitem')).toHaveText([
    /ann\s*No decision/,
    /bo\s*Stale approval.*Changed since: Deposits/,
    /cy/,
  ]);

  await button(page, 'Read the new text').click();
  await expect(page.getByRole('tabpanel')).toContainText('400 euros');
  await completeDialog(page, 'Approve');
  await expect(card(page, 'You have approved')).toBeVisible();
});

test('an alias has the buttons of its person', async ({ visit, plenum }) => {
  const round = await plenum.round('aliased');
  await expect(card(await visit('mara voss', round.page), 'As the owner')).toBeVisible();
  await round.act('request-signoff', { author: 'mara' });

  const bo = await visit('Bo Lind', round.page);
  await expect(button(bo, 'Approve')).toBeVisible();
  await expect(card(bo, 'As the owner')).toHaveCount(0);
  await completeDialog(bo, 'Approve');
  await expect(card(bo, 'You have approved')).toBeVisible();
});

test('a refused opening says why, and keeps what was typed', async ({ visit, watch }) => {
  watch.allow(/status of 404/);
  const page = await visit('mara', '/rounds');
  const dialog = await sendDialog(page, 'Open a round', { Document: 'absent', Stakeholders: 'bo' });
  await expect(dialog.getByRole('alert')).toContainText(
    'docs/prd/absent.md does not exist. Check the spelling',
  );
  await expect(dialog.getByLabel('Stakeholders', { exact: true })).toHaveValue('bo');

  const people = dialog.getByLabel('Stakeholders', { exact: true });
  await people.fill('ann, Pia Smith');
  await expect(dialog.locator('option[value="ann, Bo Lind"]')).toBeAttached();
  await people.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('knows nobody called “Pia Smith”');
});
