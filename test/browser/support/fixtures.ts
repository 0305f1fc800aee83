import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type BrowserContextOptions, type Page } from '@playwright/test';
import { startModelServer, type ModelServer } from '../../support/model-server.js';
import { startPlenum, type Plenum } from './plenum.js';

export { expect };

interface Watch {
  /** Fails the test on a console error, an exception, an alert or a request to another origin. */
  page(page: Page, origin: string): void;
  /** Chromium logs each request that fails. A test names the failures that it causes. */
  allow(message: RegExp): void;
}

interface TestFixtures {
  watch: Watch;
  /** Opens the dashboard in a browser of that person's own; with a null name, as a stranger. */
  visit(name: string | null, address: string, options?: BrowserContextOptions): Promise<Page>;
}

export const test = base.extend<TestFixtures, { models: ModelServer; plenum: Plenum }>({
  models: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, use) => {
      const models = await startModelServer();
      await use(models);
      await models.close();
    },
    { scope: 'worker' },
  ],

  plenum: [
    async ({ models }, use) => {
      const providers = { local: models.providers.local };
      const plenum = await startPlenum({
        providers,
        default_model: 'local/test-model',
        people: { mara: { aliases: ['Mara Voss'] }, bo: { aliases: ['Bo Lind'] } },
      });
      await use(plenum);
      await plenum.stop();
    },
    { scope: 'worker', timeout: 240_000 },
  ],

  // eslint-disable-next-line no-empty-pattern -- As above.
  watch: async ({}, use) => {
    const faults: string[] = [];
    const allowed: RegExp[] = [];
    await use({
      allow: (message) => void allowed.push(message),
      page(page, origin) {
        page.on('console', (message) => {
          if (message.type() === 'error') faults.push(message.text());
        });
        page.on('pageerror', (error) => faults.push(error.message));
        page.on('dialog', (dialog) => {
          faults.push(`A script opened a dialog: ${dialog.message()}`);
          void dialog.dismiss();
        });
        page.on('request', (request) => {
          if (!request.url().startsWith(origin)) faults.push(`A request for ${request.url()}`);
        });
      },
    });
    expect(faults.filter((fault) => !allowed.some((message) => message.test(fault)))).toEqual([]);
  },

  visit: async ({ browser, plenum, watch }, use) => {
    await use(async (name, address, options) => {
      const localStorage = name === null ? [] : [{ name: 'plenum.name', value: name }];
      const context = await browser.newContext({
        baseURL: plenum.url,
        storageState: { cookies: [], origins: [{ origin: plenum.url, localStorage }] },
        ...options,
      });
      const page = await context.newPage();
      watch.page(page, options?.baseURL ?? plenum.url);
      await page.goto(address);
      return page;
    });
    for (const context of browser.contexts()) await context.close();
  },
});

export function card(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

export function button(scope: Pick<Page, 'getByRole'>, name: string) {
  return scope.getByRole('button', { name, exact: true });
}

/** Fills fields by their labels. `true` ticks a box, and a list's option goes by its text. */
export async function fill(scope: Pick<Page, 'getByLabel'>, fields: Record<string, string | true>) {
  for (const [label, value] of Object.entries(fields)) {
    const field = scope.getByLabel(label, { exact: true });
    const isList = await field.evaluate(({ tagName }) => tagName === 'SELECT');
    if (value === true) await field.check();
    else if (isList) await field.selectOption({ label: value });
    else await field.fill(value);
  }
}

/** Opens a dialog by its button, fills it in and sends it. */
export async function sendDialog(page: Page, opener: string, fields = {}) {
  await button(page, opener).click();
  const dialog = page.getByRole('dialog');
  await fill(dialog, fields);
  await dialog.getByRole('button').last().click();
  return dialog;
}

/** As `sendDialog`, and waits until the service has taken it. */
export async function completeDialog(page: Page, opener: string, fields = {}) {
  await expect(await sendDialog(page, opener, fields)).toBeHidden();
}

/** What axe finds, of any impact, and whether the page scrolls sideways. */
export async function expectAccessible(page: Page) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  const { violations } = await new AxeBuilder({ page }).analyze();
  const findings = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(findings, page.url()).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect.soft(overflow, `Sideways scrolling on ${page.url()}`).toBeLessThanOrEqual(0);
}

export async function exportedCsv(page: Page) {
  const download = page.waitForEvent('download');
  await button(page, 'Export as CSV').click();
  expect((await download).suggestedFilename()).toBe('decisions.csv');
  return readFile(await (await download).path(), 'utf8');
}

/** The service takes the next such request, and its answer never reaches the page. */
export async function loseNextAnswer(page: Page, url: string) {
  await page.route(
    url,
    async (route) => {
      await route.fetch();
      await route.abort('connectionreset');
    },
    { times: 1 },
  );
}
