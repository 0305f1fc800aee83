import { tokenHash } from '../../config/tokens.js';
import {
  button,
  card,
  completeDialog,
  expect,
  expectAccessible,
  exportedCsv,
  fill,
  test,
} from './support/fixtures.js';
import { startPlenum, type Plenum } from './support/plenum.js';

test("without tokens, it asks for a name and refuses an agent's", async ({ visit }) => {
  const page = await visit(null, '/rounds');
  await expect(page.getByLabel('Your name')).toBeFocused();
  await expectAccessible(page);
  await fill(page, { 'Your name': 'Architect' });
  await button(page, 'Continue').click();
  await expect(page.getByRole('alert')).toContainText("an agent's name");

  await fill(page, { 'Your name': '@ann' });
  await button(page, 'Continue').click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Rounds');
  await button(page, 'Sign out').click();
  await expect(page.getByLabel('Your name')).toBeVisible();
});

test.describe('with tokens', () => {
  const TOKEN = 'a-token-for-this-test';
  let locked: Plenum;

  test.beforeAll(async () => {
    locked = await startPlenum({ tokens: [{ login: 'ann', hash: tokenHash(TOKEN) }] });
  });
  test.afterAll(() => locked.stop());

  test('a person signs in, and acts under the login of their token', async ({ visit, watch }) => {
    watch.allow(/status of 401/);
    const page = await visit(null, '/', { baseURL: locked.url });
    await fill(page, { Token: 'a wrong ✓' });
    await button(page, 'Sign in').click();
    await expect(page.getByRole('alert')).toContainText('does not know this token');
    await expectAccessible(page);
    await fill(page, { Token: ` ${TOKEN} ` });
    await button(page, 'Sign in').click();

    for (const empty of ['Nothing waits on you', 'No open rounds']) {
      await expect(page.getByText(empty)).toBeVisible();
    }
    await expectAccessible(page);

    await completeDialog(page, 'New discussion', { Title: 'Tokens', Proposal: 'Use them.' });
    await completeDialog(page, 'Run a turn');
    await expect(card(page, 'Turn')).toContainText('Completed');
    await fill(page, { 'Your comment': 'Signed.' });
    await button(page, 'Comment').click();
    await expect(card(page, 'Thread').getByRole('listitem').last()).toHaveText(/^ann.*Signed/s);

    await button(page, 'Sign out').click();
    await expect(page.getByLabel('Token')).toBeVisible();
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(TOKEN);
  });

  test('the export of the decision log carries the token', async ({ visit, watch }) => {
    watch.allow(/status of 401/);
    const page = await visit(null, '/decisions?kind=prd', { baseURL: locked.url });
    await fill(page, { Token: TOKEN });
    await button(page, 'Sign in').click();
    expect(await exportedCsv(page)).toContain('docs/prd/kite-rentals.md,Online Kite Rentals,prd');
  });

  test('a token that stops working leads back to the sign-in page', async ({ visit, watch }) => {
    watch.allow(/status of 401/);
    const page = await visit(null, '/diagrams', { baseURL: locked.url });
    await fill(page, { Token: TOKEN });
    await button(page, 'Sign in').click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Diagrams');
    await page.evaluate(() => localStorage.setItem('plenum.token', 'withdrawn'));
    await page.getByRole('link', { name: 'Home' }).click();
    await expect(page.getByText('Your token no longer works')).toBeVisible();
  });

  test("only the dashboard's own files are served without one", async () => {
    const home = await locked.api.get('/rounds/prd:any');
    expect(home.headers.get('content-type')).toContain('text/html');
    const script = await locked.api.get(/src="([^"]+)"/.exec(home.body)![1]!);
    expect(script.headers.get('cache-control')).toContain('immutable');

    for (const path of ['/v1/rounds', '/v1/absent', '/assets/..%2F..%2Fcli%2Fmain.js']) {
      const { status, headers } = await locked.api.get(path);
      expect([401, 403, 404], path).toContain(status);
      expect(headers.get('content-type'), path).toContain('problem+json');
    }
    const absent = await locked.api.get('/v1/absent', { authorization: `Bearer ${TOKEN}` });
    expect(absent.body.code).toBe('route_not_found');
  });
});
