import { Octokit } from '@octokit/rest';
import { z } from 'zod';
import { TransientError } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import { type Credentials, credentialsFrom, type GithubEnvironment } from './credentials.js';
import { classifyFailure, refusal, refusedWith } from './failures.js';
import type { IsPlenum } from './payloads.js';
import { githubFetch, type GithubMetrics } from './transport.js';

export const PAGE_SIZE = 100;
const TIMEOUT_MS = 20_000;

export interface GithubSettings {
  repo: string;
  base_url: string;
  branch?: string;
}

export interface GithubOptions {
  metrics?: GithubMetrics;
  timeoutMs?: number;
}

export type Query = Record<string, string | number>;

interface Listing<Item> {
  items: Item[];
  /** GitHub's own clock when it gave the first page. */
  readAtMs: number;
  pages: number;
}

/** It never retries: that is Temporal's job, and a repeated POST would be a second issue. */
export interface GithubClient {
  /** `/repos/owner/name`. */
  repoPath: string;
  login(): Promise<string | undefined>;
  isPlenum(): Promise<IsPlenum>;
  /** Undefined unless Plenum is an App. */
  app(): ReturnType<Credentials['app']>;
  /** Undefined unless the token is a classic one. */
  scopes(): Promise<string[] | undefined>;
  get<Data>(path: string, schema: z.ZodType<Data>, query?: Query): Promise<Data>;
  list<Item>(path: string, item: z.ZodType<Item>, query?: Query): Promise<Listing<Item>>;
  /** For a list that grows at its end. One that a deletion may have shifted is a passing fault. */
  listWhole<Item>(path: string, item: z.ZodType<Item>, query?: Query): Promise<Item[]>;
  post<Data>(path: string, schema: z.ZodType<Data>, body: object): Promise<Data>;
  patch<Data>(path: string, schema: z.ZodType<Data>, body: object): Promise<Data>;
  delete(path: string, body: object): Promise<void>;
  /** `schema` is that of the whole answer, since GraphQL reports its errors with a 200. */
  graphql<Data>(query: string, variables: object, schema: z.ZodType<Data>): Promise<Data>;
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

function idOf(item: unknown): unknown {
  return (item as { id?: unknown } | undefined)?.id;
}

export function createGithubClient(
  settings: GithubSettings,
  env: GithubEnvironment,
  options: GithubOptions = {},
): GithubClient {
  const silent = (): void => undefined;
  const octokit = new Octokit({
    baseUrl: settings.base_url,
    userAgent: 'plenum',
    request: { fetch: githubFetch(options.timeoutMs ?? TIMEOUT_MS, options.metrics) },
    // Failures are thrown, and logged by whoever catches them.
    log: { debug: silent, info: silent, warn: silent, error: silent },
  });
  octokit.hook.after('request', ({ status }, { method, url }) => {
    if (status >= 300) throw refusal(status, `GitHub answered ${method} ${url} with ${status}.`);
  });
  const credentials = credentialsFrom(env, octokit, settings.repo);
  // An Enterprise server has it at /api/graphql, beside /api/v3.
  const graphqlUrl = `${settings.base_url.replace(/\/v3$/, '')}/graphql`;
  let limitedUntil = 0;

  /** Once GitHub has named a wait, no request goes out until it is over. */
  async function guarded<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const waitMs = limitedUntil - Date.now();
    if (waitMs > 0) throw new TransientError(`${name} waits for GitHub's rate limit.`, waitMs);
    try {
      return await work();
    } catch (error) {
      const failure = classifyFailure(error, name);
      if (failure instanceof TransientError && failure.retryAfterMs) {
        limitedUntil = Date.now() + failure.retryAfterMs;
      }
      throw failure;
    }
  }

  async function send<Data>(
    method: 'GET' | 'POST' | 'PATCH' | 'DELETE',
    path: string,
    schema: z.ZodType<Data>,
    parameters: object,
  ): Promise<{ data: Data; headers: { date?: string; link?: string; 'x-oauth-scopes'?: string } }> {
    const name = `${method} ${path}`;
    const authorization = await guarded('the sign-in', credentials.authorization);
    const { data, headers } = await guarded(name, () =>
      octokit.request(name, { ...parameters, headers: { authorization } }),
    ).catch((error: unknown) => {
      if (!credentials.renew || !refusedWith(error, 401)) throw error;
      credentials.renew();
      throw new TransientError(`GitHub no longer takes the App's token for ${name}.`);
    });
    const parsed = schema.safeParse(data);
    if (parsed.success) return { data: parsed.data, headers };
    const issues = describeIssues(parsed.error).slice(0, 200);
    throw new TransientError(`The answer to ${name} is not GitHub's (${issues}). Check base_url.`);
  }

  async function list<Item>(
    path: string,
    item: z.ZodType<Item>,
    query: Query = {},
  ): Promise<Listing<Item>> {
    const items: Item[] = [];
    let readAtMs: number | undefined;
    for (let page = 1; ; page += 1) {
      const askedAtMs = Date.now();
      const parameters = { ...query, per_page: PAGE_SIZE, page };
      const { data, headers } = await send('GET', path, z.array(item), parameters);
      readAtMs ??= Date.parse(headers.date ?? '') || askedAtMs;
      items.push(...data);
      // A page is short of what the credentials may not see, and only its link says that more follow.
      const hasMore = data.length >= PAGE_SIZE || headers.link?.includes('rel="next"');
      if (!hasMore) return { items, readAtMs, pages: page };
    }
  }

  async function listWhole<Item>(
    path: string,
    item: z.ZodType<Item>,
    query?: Query,
  ): Promise<Item[]> {
    const { items, pages } = await list(path, item, query);
    if (pages === 1) return items;
    // A deletion between two pages shifts an item out of both, and it might be a block.
    const again = (await list(path, item, query)).items;
    if (items.every((one, index) => idOf(one) === idOf(again[index]))) return items;
    throw new TransientError(`The list at ${path} changed while it was read.`);
  }

  const repoPath = `/repos/${settings.repo}`;
  const login = (): Promise<string | undefined> => guarded('the sign-in', credentials.login);
  return {
    repoPath,
    login,
    async isPlenum() {
      const own = (await login())?.toLowerCase();
      return (author) => (own ? author.login.toLowerCase() === own : author.type === 'Bot');
    },
    app: () => guarded('the sign-in', credentials.app),
    async scopes() {
      const { headers } = await send('GET', repoPath, z.unknown(), {});
      return headers['x-oauth-scopes']?.split(/,\s*/);
    },
    get: async (path, schema, query = {}) => (await send('GET', path, schema, query)).data,
    list,
    listWhole,
    post: async (path, schema, data) => (await send('POST', path, schema, { data })).data,
    patch: async (path, schema, data) => (await send('PATCH', path, schema, { data })).data,
    delete: async (path, data) => void (await send('DELETE', path, z.unknown(), { data })),
    graphql: async (query, variables, schema) =>
      (await send('POST', graphqlUrl, schema, { data: { query, variables } })).data,
  };
}
