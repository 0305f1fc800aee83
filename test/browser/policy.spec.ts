import type { Page } from '@playwright/test';
import {
  button,
  card,
  completeDialog,
  expect,
  expectAccessible,
  fill,
  sendDialog,
  test as usual,
} from './support/fixtures.js';
import { type Plenum, startPlenum } from './support/plenum.js';

const YEAR = new Date().getFullYear() + 2;
const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' } as const;
const MARKUP = '<img src=x onerror=alert(1)>';
const TEXT = `# Tethers

**Status:** Proposed

## Power kites

### Deposit

The deposit is 40 euros.

## Small kites

### Deposit

There is none.
`;

/** A policy binds the ADRs, and none the PRDs. Eli stands in for Gus, who is away. */
const test = usual.extend({
  plenum: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const signoff = { type: 'groups', groups: [{ from: ['ann'] }, { from: ['bo', 'cy'] }] };
      const plenum = await startPlenum({
        admins: ['root'],
        people: { gus: { away: [{ until: `${YEAR}-01-01`, delegate: 'eli' }] } },
        kinds: { adr: { paths: ['docs/adr/*.md'], signoff, final_comment_period: 'P3D' } },
      });
      await use(plenum);
      await plenum.stop();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
});

async function boundRound({ folder, api }: Plenum, key: string, fields = {}) {
  const path = `docs/adr/${key}.md`;
  folder.write(path, TEXT);
  expect((await api.post('/v1/rounds', { path, author: 'mara', ...fields })).status).toBe(201);
  return {
    path,
    page: `/rounds/adr:${key}`,
    async act(action: string, author: string, body = {}) {
      const answer = await api.post(`/v1/rounds/adr:${key}/${action}`, { author, ...body });
      expect(answer.status, answer.body.detail).toBe(200);
    },
  };
}

/** Checks the page with axe, and leaves a picture of it among the test's results. */
async function inspect(page: Page, name: string) {
  await expectAccessible(page);
  await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true });
}

test('a policy takes added conditions, and keeps its people', async ({ visit, plenum, watch }) => {
  watch.allow(/status of 403/);
  const round = await boundRound(plenum, 'conditions', { stakeholders: ['dee'] });
  const mara = await visit('mara', round.page);
  await expect(card(mara, 'Sign-off')).toContainText(
    /1 approval from ann and 1 approval from bo or cy, and no block \(the binding policy\).*3 days/,
  );

  await button(mara, 'Change the stakeholders').click();
  const dialog = mara.getByRole('dialog');
  await expect(dialog.getByRole('checkbox')).toHaveAccessibleName('dee');
  await expect(dialog).toContainText('on the roster: ann, bo, cy.');
  await button(dialog, 'Back').click();

  await sendDialog(mara, 'Request sign-off', {
    'Added condition': 'A number of approvals…',
    'Approvals needed': '1',
  });
  await expect(dialog.getByRole('alert')).toContainText('The policy for adr documents is binding.');
  await fill(dialog, { 'Added condition': 'Approvals from groups…', 'Group 1': 'ann, bo, cy' });
  await button(dialog, 'Add a group').click();
  await fill(dialog, { 'Approvals from group 1': '2', 'Group 2': 'dee' });
  await inspect(mara, 'groups');
  await button(dialog, 'Request sign-off').click();
  await expect(card(mara, 'Sign-off')).toContainText(
    'Added for this round: 2 approvals from among ann, bo, cy and 1 approval from dee.',
  );
});

test('a concern and a block stop the final comment period', async ({ visit, plenum }) => {
  const round = await boundRound(plenum, 'period');
  await round.act('request-signoff', 'mara');
  for (const login of ['ann', 'bo']) await round.act('votes', login, { decision: 'approve' });
  const cy = await visit('cy', round.page);
  const period = card(cy, 'Final comment period');
  await expect(period).toBeVisible();
  const { verdict } = (await plenum.api.get(`/v1${round.page}`)).body;
  await expect(period.locator('time')).toHaveAttribute('datetime', verdict.final_at);
  await expect(cy.locator('.badge', { hasText: 'Approved' })).toHaveCount(0);
  await expect(card(cy, 'Deadline')).toHaveCount(0);
  await inspect(cy, 'final-period');

  await completeDialog(cy, 'Give feedback', { 'Your feedback': 'The fees?', Type: 'Concern' });
  await expect(card(cy, 'The verdict is held')).toContainText('F1 by cy');
  await expect(period).toHaveCount(0);
  await button(cy, 'Show the feedback').click();
  await expect(cy.getByRole('tabpanel')).toContainText('Holds the verdict');
  await completeDialog(cy, 'Block', { Reason: MARKUP });
  await inspect(cy, 'held');
  await completeDialog(cy, 'Resolve F1');

  const mara = await visit('mara', round.page);
  await expect(card(mara, 'Blocked by cy')).toBeVisible();
  await expect(button(mara, 'Overrule the block by cy')).toHaveCount(0);
  const root = await visit('root', round.page, PHONE);
  await expect(card(root, 'As an admin')).toBeVisible();
  await inspect(root, 'blocked');
  await completeDialog(root, 'Overrule the block by cy', { Reason: 'The fees are settled.' });
  await expect(card(mara, 'Lifted blocks')).toContainText(
    `root overruled the block by cy.The block: “${MARKUP}”Reason: “The fees are settled.”`,
  );
  await expect(card(mara, 'Final comment period')).toBeVisible();
  await inspect(mara, 'overruled');
  await mara.goto('/rounds');
  await expect(mara.getByRole('tabpanel')).toContainText('Final comment period');
});

test('a stale signer sees the diff, and a block outlasts sign-off', async ({ visit, plenum }) => {
  const round = await boundRound(plenum, 'stale');
  await round.act('request-signoff', 'mara');
  await round.act('votes', 'ann', { decision: 'approve' });
  plenum.folder.write(round.path, TEXT.replace('40 euros', `90 euros ${MARKUP}`));
  await round.act('votes', 'bo', { decision: 'reject', note: 'Too dear.' });
  const ann = await visit('ann', round.page);
  const changes = card(ann, 'Changed since the approval');
  await expect(changes.getByRole('deletion')).toHaveText(['40']);
  await expect(changes.getByRole('insertion')).toHaveText(['90', MARKUP]);
  await inspect(ann, 'stale');

  await round.act('reopen-feedback', 'mara');
  await round.act('feedback', 'cy', { type: 'none', text: `Reads well. ${MARKUP}` });
  await expect(card(ann, 'Blocked by bo')).toContainText('will stop the next one too');
  await ann.getByRole('tab', { name: 'Comments' }).click();
  await expect(ann.getByRole('tabpanel')).toContainText(`Reads well. ${MARKUP}`);
  await inspect(ann, 'standing-block');
  const bo = await visit('bo', round.page);
  await button(card(bo, 'Your block stands'), 'Withdraw').click();
  await expect(card(ann, 'Blocked by bo')).toHaveCount(0);
});

test('delegates respond and decide in the seats of others', async ({ visit, plenum }) => {
  const round = await plenum.round('delegated', { stakeholders: ['ann', 'gus'] });
  const ann = await visit('ann', round.page);
  await completeDialog(ann, 'Delegate your seat', { Login: 'kim' });
  await expect(card(ann, 'Stakeholders')).toContainText('Delegated to kim');
  await button(ann, 'Take my seat back').click();
  await completeDialog(ann, 'Delegate your seat', { Login: 'dee' });

  const [dee, eli] = [await visit('dee', round.page), await visit('eli', round.page)];
  const asked = 'mara asks for your feedback';
  await expect(card(dee, asked)).toContainText('You stand in for ann.');
  await expect(card(eli, asked)).toContainText('You stand in for gus.');
  await button(eli, 'I have nothing to add').click();
  await expect(card(ann, 'Stakeholders')).toContainText(/gus\s*Responded/);

  await round.act('request-signoff', { author: 'mara' });
  await expect(card(eli, 'Your sign-off is needed')).toContainText('You stand in for gus.');
  await completeDialog(eli, 'Approve');
  await expect(card(eli, 'You have approved')).toContainText('in the seat of gus.');
  await button(dee, 'Abstain').click();
  await expect(card(ann, 'dee has decided for you')).toBeVisible();
  await inspect(ann, 'delegated');

  await completeDialog(ann, 'Block', { Reason: 'Wait for me.' });
  await expect(card(dee, 'ann has decided')).toContainText('A delegate cannot lift that block.');
  await expect(button(dee, 'Approve')).toHaveCount(0);
  await completeDialog(ann, 'Approve');
  await expect(card(ann, 'Approved')).toBeVisible();
  await ann.getByRole('link', { name: 'In the decision log' }).click();
  await expect(card(ann, 'Who signed')).toContainText(/eli.*As the delegate of gus/);
});

test('stakeholders reject a document, as many as the rule needs', async ({ visit, plenum }) => {
  const round = await plenum.round('voted-down');
  await round.act('request-signoff', { author: 'mara' });
  const ann = await visit('ann', round.page);
  await completeDialog(ann, 'Reject', { Reason: 'Nobody wants it.' });
  await expect(card(ann, 'You reject this document')).toBeVisible();
  await expect(card(ann, 'Sign-off')).toContainText('Blocked by ann.');
  await round.act('votes', { author: 'bo', decision: 'reject', note: 'Nor do I.' });
  await expect(card(ann, 'Rejected')).toBeVisible();
  await inspect(ann, 'rejected');
  await ann.getByRole('link', { name: 'In the decision log' }).click();
  await expect(card(ann, 'Who objected, and why')).toContainText(
    /ann.*Rejection.*Nobody wants it/s,
  );
  await expect(card(ann, 'Who signed')).toContainText('No approval stood when its round closed.');
});

test('the owner rejects or postpones, and says why', async ({ visit, plenum }) => {
  const mara = await visit('mara', (await plenum.round('dropped')).page);
  await completeDialog(mara, 'Close as rejected', { Reason: MARKUP });
  await expect(card(mara, 'Rejected')).toContainText(`“${MARKUP}”`);

  plenum.folder.write('docs/prd/later.md', TEXT.replace('Proposed', 'Draft'));
  await mara.goto('/rounds');
  await button(mara, 'Open a round').click();
  const dialog = mara.getByRole('dialog');
  await dialog.getByText('More options').click();
  await fill(dialog, { Document: 'later', Stakeholders: 'ann', 'Final comment period': '2' });
  await button(dialog, 'Open round').click();
  await expect(card(mara, 'Sign-off')).toContainText(/1 approval and no block.*period: 2 days/);
  await completeDialog(mara, 'Postpone', { Until: `${YEAR}-03-01`, Reason: 'After the season.' });
  await expect(card(mara, 'Postponed')).toContainText(
    new RegExp(`mara closed this round.*until \\w+, 1 Mar ${YEAR}.*After the season`),
  );
  await inspect(mara, 'postponed');
  await mara.getByRole('link', { name: 'In the decision log' }).click();
  await completeDialog(mara, 'Open a round', { Stakeholders: 'ann' });
  await expect(mara.getByRole('main')).toContainText('PRD later, round 2');
});

test('feedback goes to the section that was chosen, or warns', async ({ visit, plenum }) => {
  const round = await boundRound(plenum, 'sections');
  const ann = await visit('ann', `${round.page}?tab=feedback`);
  await button(ann, 'Give feedback').click();
  const dialog = ann.getByRole('dialog');
  await expect(dialog.getByRole('option', { name: 'Power kites > Deposit' })).toBeAttached();
  await fill(dialog, { 'Your feedback': 'Ask for one.', Section: 'Small kites > Deposit' });

  plenum.folder.write(round.path, TEXT.replace(/## Small kites.*/s, '## Storms\n\nWe close.\n'));
  await round.act('feedback', 'bo', { type: 'scope', text: 'Say when.', section: 'Storms' });
  await expect(dialog.getByRole('option', { name: 'Storms' })).toBeAttached();
  await button(dialog, 'Send').click();
  await expect(dialog.getByRole('alert')).toContainText('F2 is recorded, but it names a section');
  await inspect(ann, 'unknown-section');
  await ann.keyboard.press('Enter');
  await expect(dialog).toBeHidden();

  for (const section of ['1.1 Scope', '2.1 Scope'])
    await round.act('feedback', 'bo', { type: 'scope', text: `On ${section}.`, section });
  await expect(card(ann, '2.1 Scope').getByRole('listitem')).toHaveText([/On 2\.1 Scope/]);
});
