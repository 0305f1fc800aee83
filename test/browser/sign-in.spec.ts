import type { Page } from '@playwright/test';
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

async function signIn(page: Page, token: string) {
  await fill(page, { Token: token });
  await button(page, 'Sign in').click();
}

const readableByScripts = (page: Page) =>
  page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));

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
    locked = await startPlenum({
      tokens: [
        { login: 'ann', hash: tokenHash(TOKEN) },
        { login: 'bo', hash: tokenHash('the-token-of-bo') },
      ],
    });
  });
  test.afterAll(() => locked.stop());

  test('a person signs in, and acts under the login of their token', async ({ visit }) => {
    const page = await visit(null, '/', { baseURL: locked.url });
    await signIn(page, 'a wrong ✓');
    await expect(page.getByRole('alert')).toContainText('does not know this token');
    await expectAccessible(page);
    await signIn(page, ` ${TOKEN} `);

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

    expect(await readableByScripts(page)).not.toContain(TOKEN);
    await button(page, 'Sign out').click();
    await expect(page.getByLabel('Token')).toBeVisible();
    expect(await page.context().cookies()).toEqual([]);
  });

  test('a token that the dashboard of 0.3.0 kept is exchanged for the cookie', async ({
    visit,
  }) => {
    const origins = [
      { origin: locked.url, localStorage: [{ name: 'plenum.token', value: TOKEN }] },
    ];
    const page = await visit(null, '/decisions?kind=prd', {
      baseURL: locked.url,
      storageState: { cookies: [], origins },
    });
    expect(await exportedCsv(page)).toContain('docs/prd/kite-rentals.md,Online Kite Rentals,prd');
    expect(await readableByScripts(page)).not.toMatch(/a-token|plenum_session/);
  });

  test('a person makes a token, and revoking it ends the sign-in made with it', async ({
    visit,
    watch,
  }) => {
    watch.allow(/status of 401/);
    const page = await visit(null, '/account', { baseURL: locked.url });
    await signIn(page, TOKEN);
    await completeDialog(page, 'New token', { Name: 'Laptop' });
    const token = await card(page, 'Your new token').locator('code').first().innerText();
    await expectAccessible(page);
    expect(await readableByScripts(page)).not.toContain(token);

    const laptop = await visit(null, '/diagrams', { baseURL: locked.url });
    await signIn(laptop, token);
    await expect(laptop.getByRole('heading', { level: 1 })).toHaveText('Diagrams');
    await laptop.evaluate(() => localStorage.setItem('plenum.unsent', 'Half a thought'));
    await completeDialog(page, 'Revoke Laptop');
    await expect(page.getByText('Laptop')).toHaveCount(0);
    await laptop.getByRole('link', { name: 'Home' }).click();
    await expect(laptop.getByText('Your sign-in has ended')).toBeVisible();
    await signIn(laptop, TOKEN);
    await expect(laptop.getByText('Nothing waits on you')).toBeVisible();
    expect(await readableByScripts(laptop)).toContain('Half a thought');
  });

  test('a tab does not act for someone who has signed in elsewhere', async ({ visit, watch }) => {
    watch.allow(/status of 409/);
    const page = await visit(null, '/account', { baseURL: locked.url });
    await signIn(page, TOKEN);
    await button(page, 'New token').click();
    await fill(page, { Name: "Ann's" });
    const asBo = { authorization: 'Bearer the-token-of-bo' };
    await page.request.post('/v1/session', { headers: asBo });
    await button(page, 'Make token').click();
    await expect(page.getByText('Signed in as bo')).toBeVisible();
    expect((await locked.api.get('/v1/tokens', asBo)).body.items).toHaveLength(1);

    const other = await page.context().newPage();
    await other.goto('/');
    await button(other, 'Sign out').click();
    await expect(page.getByLabel('Token', { exact: true })).toBeVisible();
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
