import { configFor, FORGE, KITES, LINES, PROPOSAL } from '../fixtures/decision/pull-story.js';
import { startGithubForge, type TestGithubForge } from '../support/github-forge.js';
import {
  button,
  card,
  completeDialog,
  expect,
  expectAccessible,
  test as usual,
} from './support/fixtures.js';
import { startPlenum } from './support/plenum.js';

const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' } as const;
const PASSAGE = 'We rent kites by the hour.';

const test = usual.extend<object, { forge: TestGithubForge }>({
  forge: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const forge = await startGithubForge(FORGE);
      await use(forge);
      await forge.close();
    },
    { scope: 'worker' },
  ],
  plenum: [
    async ({ forge }, use) => {
      const plenum = await startPlenum(configFor(forge), forge.env);
      await use(plenum);
      await plenum.stop();
    },
    { scope: 'worker', timeout: 240_000 },
  ],
});

test('a pull request is reviewed, approved, changed and merged without approval', async ({
  forge,
  plenum,
  visit,
}) => {
  const mara = forge.as('mara');
  const number = await mara.openPull(PROPOSAL);
  const route = `/v1/rounds/pr:${number}`;
  await expect.poll(async () => (await plenum.api.get(route)).body.stage).toBe('feedback');

  const page = await visit('ann', '/rounds');
  await page.getByLabel('Find a round').fill(LINES);
  await expect(page.getByText(`Pull request #${number}, 3 documents`)).toBeVisible();
  await expect(page.getByText('0 of 3 approve')).toBeVisible();
  await page.locator('.row-link').click();
  await expect(card(page, 'The check is pending')).toContainText('Waiting for');
  await expect(
    card(page, 'In this pull request').getByRole('listitem').filter({ hasText: LINES }),
  ).toContainText('Deleted');
  await expect(card(page, 'Sign-off')).toContainText('Rule for ADR');
  await expect(card(page, 'Sign-off')).toContainText('Rule for RFC');
  await expect(page.getByRole('link', { name: 'Review on the pull request' })).toHaveAttribute(
    'href',
    new RegExp(`/${number}/files$`),
  );
  await expect(button(page, 'Approve')).toHaveCount(0);
  await expectAccessible(page);

  await completeDialog(page, 'Give feedback', { 'Your feedback': 'Say who pays.' });
  await forge.as('bo').review(number, 'request_changes', {
    body: 'An hour is too short.',
    lines: [{ path: KITES, line: 5, body: 'Why not by the day?' }],
  });
  await mara.replyOnLine(number, KITES, 5, 'The wind turns <b>too often</b>.');
  await expect(card(page, 'The check fails')).toContainText('Blocked by bo.');
  await page.getByRole('tab', { name: 'Feedback' }).click();
  await expect(card(page, 'The whole pull request')).toContainText('Say who pays.');
  const item = page.getByRole('listitem').filter({ hasText: 'Why not by the day?' }).last();
  await expect(item.getByRole('blockquote')).toHaveText(PASSAGE);
  await expect(item).toContainText(`${KITES}:5`);
  await expect(item).toContainText('The wind turns <b>too often</b>.');
  await expectAccessible(page);
  await expectAccessible(await visit('mara', page.url(), PHONE));

  for (const login of ['ann', 'bo', 'cy']) await forge.as(login).review(number, 'approve');
  await expect(card(page, 'The check passes')).toContainText('Approved by');
  await expect(card(page, 'Sign-off')).not.toContainText('1 of 1 approval');
  await expect(card(page, 'Deadline')).toHaveCount(0);

  await mara.push(number, { [KITES]: PROPOSAL.files[KITES]!.replace('hour', 'week') });
  await expect(card(page, 'Changed since the approval').getByRole('insertion')).toHaveText([
    'week',
  ]);
  await forge.as('admin-of-acme').merge(number, { force: true });
  await expect(card(page, 'Merged without approval')).toContainText(
    'admin-of-acme merged the pull request',
  );
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Documents' }).click();
  await page.getByRole('listitem').filter({ hasText: KITES }).getByRole('link').click();
  await expect(card(page, 'Who signed')).toContainText('merged without approval');
  await expect(card(page, 'Rounds')).toContainText(`Pull request #${number}`);
  await expect(card(page, 'Who objected, and why')).toContainText('An hour is too short.');
});
