import { button, card, expect, expectAccessible, test } from './support/fixtures.js';

test('a list shows that it is loading, that it failed, and then its rows', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/ERR_CONNECTION_REFUSED/);
  await plenum.round('listed');
  const page = await visit('ann', '/diagrams');
  let fail = () => {};
  const failing = new Promise<void>((resolve) => (fail = resolve));
  await page.route('**/v1/rounds?*', (route) =>
    failing.then(() => route.abort('connectionrefused')),
  );

  await page.getByRole('link', { name: 'Rounds' }).click();
  const list = card(page, 'By deadline');
  await expect(list.getByRole('status', { name: 'Loading' })).toBeVisible();
  fail();
  await expect(list.getByRole('alert')).toContainText('Plenum cannot be reached');
  await expectAccessible(page);

  await page.unrouteAll();
  await button(list, 'Try again').click();
  await expect(list.getByRole('link', { name: 'listed' })).toBeVisible();
  await page.getByRole('searchbox').fill('no such round');
  await expect(list).toContainText('Nothing matches');
});

test('a page stays while the service is away, and then catches up', async ({
  visit,
  plenum,
  watch,
}) => {
  watch.allow(/ERR_CONNECTION_REFUSED/);
  const discussion = await plenum.discussion('outage');
  const page = await visit('ann', discussion.page);
  await expect(card(page, 'Proposal')).toBeVisible();

  await page.route('**/v1/**', (route) => route.abort('connectionrefused'));
  await expect(page.getByText('This may be out of date')).toBeVisible();
  await expect(card(page, 'Proposal')).toBeVisible();
  await discussion.act('comments', { author: 'bo', text: 'Written meanwhile.' });
  await page.unrouteAll();
  await expect(card(page, 'Thread')).toContainText('Written meanwhile.');
  await expect(page.getByText('This may be out of date')).toBeHidden();
});

test('a link to something that is not there says so', async ({ visit, watch }) => {
  watch.allow(/status of 404/);
  const page = await visit('ann', '/rounds/prd:absent');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('There is no such round');
  await expect(page.getByRole('main')).toContainText('look for it under Rounds');
  await page.goto('/discussions/absent.discussion.md');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('There is no such discussion');
  for (const address of ['/nowhere', '/diagrams/more', '/files/100%']) {
    expect((await page.goto(address))?.status()).toBe(404);
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('There is no such page');
  }
});

test('open rounds are listed by deadline', async ({ visit, plenum }) => {
  for (const days of [9, 2, 5]) await plenum.round(`ordered-${10 - days}`, { days });
  const page = await visit('ann', '/rounds');
  await page.getByRole('searchbox').fill('ordered');
  await expect(card(page, 'By deadline').getByRole('link')).toHaveText([/-8/, /-5/, /-1/]);
});
