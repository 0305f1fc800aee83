import { expect, type Locator, type Page } from '@playwright/test';
import getPort from 'get-port';
import { registerWithGitea } from '../../support/gitea-sign-in.js';
import { PASSWORD, startGitea } from '../../support/gitea.js';
import { startPlenum } from './plenum.js';

const MOST_TABS = 60;

export type PlenumWithGitea = Awaited<ReturnType<typeof startPlenumWithGitea>>;

interface Options {
  /** They may sign in. Gitea also knows `mallory`, who may not. */
  users?: string[];
  /** More of plenum.yaml. */
  config?: object;
  env?: Record<string, string>;
}

/** A real Gitea, and the built `plenum serve` on a folder, which signs people in through it. */
export async function startPlenumWithGitea(options: Options = {}) {
  const { users = ['mara', 'ann', 'bo', 'cy'] } = options;
  const gitea = await startGitea({ users, outsiders: ['mallory'] });
  try {
    const port = await getPort({ host: '127.0.0.1' });
    const url = `http://127.0.0.1:${port}`;
    const { config, env } = await registerWithGitea(gitea, url, { logins: users });
    const plenum = await startPlenum(
      { ...config, ...options.config },
      { ...env, ...options.env },
      port,
    );
    return { ...plenum, gitea, stop: () => plenum.stop().finally(gitea.close) };
  } catch (error) {
    await gitea.close();
    throw error;
  }
}

/** Presses Tab until `target` has the focus. */
export async function tabTo(target: Locator) {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < MOST_TABS; presses += 1) {
    if (await target.evaluate((element) => element.matches(':focus-visible'))) return;
    await target.page().keyboard.press('Tab');
  }
  throw new Error(`The keyboard does not reach ${target}.`);
}

/**
 * From Plenum's sign-in page through Gitea's login and consent pages and back, by keyboard alone.
 * The page's browser must be new to Gitea. `watch` is told to expect the requests to Gitea.
 */
export async function signInThroughGitea(
  page: Page,
  login: string,
  { gitea, url }: PlenumWithGitea,
  watch: { allow(message: RegExp): void },
) {
  watch.allow(new RegExp(`^A request for ${gitea.url}/`));
  await tabTo(page.getByRole('link', { name: 'Sign in with Gitea' }));
  await page.keyboard.press('Enter');

  await page.waitForURL(`${gitea.url}/user/login*`);
  await tabTo(page.locator('#user_name'));
  await page.keyboard.type(login);
  await tabTo(page.locator('#password'));
  await page.keyboard.type(PASSWORD);
  await page.keyboard.press('Enter');

  // Gitea asks each person for their consent only once.
  await page.waitForURL(({ origin, pathname }) => origin === url || pathname.endsWith('authorize'));
  if (page.url().startsWith(gitea.url)) {
    await tabTo(page.getByRole('button', { name: 'Authorize Application' }));
    await page.keyboard.press('Enter');
    await page.waitForURL(({ origin }) => origin === url);
  }
}
