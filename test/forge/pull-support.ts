import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect } from 'vitest';
import type { Round } from '../../domain/round/schemas.js';
import { rfc, RFC_KIND } from '../fixtures/round/pulls.js';
import { runCli } from '../support/cli.js';
import { tempFolder } from '../support/folder.js';
import { startGitea } from '../support/gitea.js';
import type { GithubOptions } from '../support/github-emulator.js';
import { startGithubForge } from '../support/github-forge.js';
import { startService, type TestService } from '../support/service.js';
import type { NewPull, TestForge } from '../support/test-forge.js';

export type StartForge = (options: GithubOptions) => Promise<TestForge>;

export const FORGES: { name: string; start: StartForge }[] = [
  { name: 'Gitea', start: startGitea },
  { name: 'GitHub', start: startGithubForge },
];

export const ADMIN = 'admin-of-acme';

interface Setup {
  forge?: GithubOptions;
  config?: object;
  webhooks?: boolean;
  prepare?(forge: TestForge): Promise<unknown>;
}

/** A forge with a service on it, for all the tests of one `describe`. */
export function withPulls(start: StartForge, setup: Setup = {}) {
  let forge: TestForge;
  let service: TestService;
  let count = 0;

  beforeAll(async () => {
    forge = await start({ users: ['ann', 'bo', 'cy', 'dee', 'eve'], ...setup.forge });
    await setup.prepare?.(forge);
    const poll_every = setup.webhooks ? 'PT1H' : 'PT3S';
    const config = {
      store: forge.key,
      [forge.key]: { ...forge.config, poll_every },
      admins: [ADMIN],
      rounds: { agents: [] },
      kinds: { rfc: RFC_KIND },
      ...setup.config,
    };
    service = await startService({ config, env: forge.env });
    if (setup.webhooks) await forge.sendWebhooksTo(service.url);
  });
  afterAll(async () => {
    await service?.stop();
    await forge?.close();
  });

  const round = async (number: number | string): Promise<Round> =>
    (await service.get(`/v1/rounds/pr:${number}`)).body;
  const check = async (number: number) => (await forge.statuses(await forge.headOf(number))).at(-1);
  const untilCheck = (number: number, state: string, words = '') =>
    expect
      .poll(() => check(number))
      .toMatchObject({ state, description: expect.stringContaining(words) });
  const untilRound = (number: number | string, wanted: object) =>
    expect.poll(() => round(number)).toMatchObject(wanted);

  return {
    get forge() {
      return forge;
    },
    get service() {
      return service;
    },
    as: (login: string) => forge.as(login),
    round,
    check,
    untilCheck,
    untilRound,

    /** Ann proposes a new RFC, and its round is open. */
    async propose({ files, ...more }: Partial<NewPull> = {}, text = rfc) {
      const [path, title] = [`text/${(count += 1)}00-kites.md`, `Kites ${count}`];
      const pull = { files: { [path]: text(title), ...files }, ...more };
      const number = await forge.as('ann').openPull(pull);
      if (!more.draft && !more.base) await untilRound(number, { stage: 'feedback' });
      return { number, path, title };
    },

    async approve(number: number, ...logins: string[]) {
      const ids = [];
      for (const login of logins) ids.push(await forge.as(login).review(number, 'approve'));
      return ids;
    },

    /** Returns once the round has taken in all that was done before the call. */
    async caughtUp(number: number) {
      const text = randomUUID();
      await forge.as('eve').comment(number, `/feedback suggestion ${text}`);
      await expect
        .poll(async () => (await round(number)).items?.map((one) => one.text))
        .toContain(text);
    },

    async expectNeverPassed(commit: string) {
      const states = (await forge.statuses(commit)).map(({ state }) => state);
      expect(states).not.toContain('success');
    },

    /** `plenum verify`, in a checkout of these files. */
    async verify(...paths: string[]) {
      const texts = await Promise.all(paths.map((path) => forge.readFile(path)));
      const folder = tempFolder(Object.fromEntries(paths.map((path, at) => [path, texts[at]!])));
      return runCli(['verify', paths[0]!], { cwd: folder.root }).finally(folder.remove);
    },
  };
}
