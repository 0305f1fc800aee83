import { z } from 'zod';
import { messageOf, TransientError, upstreamRefused } from '../../../domain/errors.js';
import { describeIssues } from '../../../domain/schema-issues.js';
import type { Metrics } from '../../metrics.js';
import { remembered } from '../remembered.js';
import { failureOf, refusedWith } from './failures.js';
import { type Account, accountSchema, type IsPlenum, repositoryPayload } from './payloads.js';

/** Gitea gives at most its MAX_RESPONSE_ITEMS, which is 50 unless an admin has changed it. */
const PAGE_SIZE = 100;
const TIMEOUT_MS = 30_000;

export interface GiteaSettings {
  repo: string;
  /** The site's address, without `/api/v1`. */
  base_url: string;
  branch?: string;
}

export type GiteaEnvironment = Record<string, string | undefined>;

export interface GiteaOptions {
  metrics?: Pick<Metrics, 'giteaRequests'>;
  timeoutMs?: number;
}

export type Query = Record<string, string | number | boolean>;
type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

interface Listing<Item> {
  items: Item[];
  /** Gitea's own clock when it gave the first page. */
  readAtMs: number;
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/**
 * It never retries: that is Temporal's job, and a repeated POST would be a second issue.
 * A path without a leading slash is within the repository.
 */
export class GiteaClient {
  /** The account that Plenum writes as. */
  readonly account: () => Promise<Account> = remembered(() => this.get('/user', accountSchema));

  constructor(
    private readonly settings: GiteaSettings,
    private readonly env: GiteaEnvironment,
    private readonly options: GiteaOptions = {},
  ) {}

  get owner(): string {
    return this.settings.repo.replace(/\/.*/, '');
  }

  async isPlenum(): Promise<IsPlenum> {
    const own = await this.account();
    return ({ id }) => id === own.id;
  }

  repository(): Promise<z.infer<typeof repositoryPayload>> {
    return this.get(`/repos/${this.settings.repo}`, repositoryPayload);
  }

  async get<Data>(path: string, schema: z.ZodType<Data>, query?: Query): Promise<Data> {
    return (await this.send('GET', path, schema, { query })).data;
  }

  /** Undefined if the repository has no such thing. */
  async find<Data>(
    path: string,
    schema: z.ZodType<Data>,
    query?: Query,
  ): Promise<Data | undefined> {
    try {
      return await this.get(path, schema, query);
    } catch (error) {
      if (!refusedWith(error, 404)) throw error;
      // A repository that is out of reach answers 404 too, and must not read as empty.
      await this.repository();
      return undefined;
    }
  }

  async write<Data>(
    method: Exclude<Method, 'GET'>,
    path: string,
    body?: object,
    schema?: z.ZodType<Data>,
  ): Promise<Data> {
    return (await this.send(method, path, schema ?? z.any(), { body })).data;
  }

  /** A short page proves nothing, as the server has a limit of its own. Its count says when to stop. */
  async list<Item>(path: string, item: z.ZodType<Item>, query?: Query): Promise<Listing<Item>> {
    const items = new Map<string, Item>();
    let [readAtMs, counted] = [0, 0];
    for (let page = 1; ; page += 1) {
      const askedAtMs = Date.now();
      const paged = { query: { ...query, limit: PAGE_SIZE, page } };
      const { data, headers } = await this.send('GET', path, z.array(z.unknown()), paged);
      readAtMs ||= Date.parse(headers.get('date') ?? '') || askedAtMs;
      const [total, had] = [Number(headers.get('x-total-count') ?? Infinity), items.size];
      for (const raw of data) items.set(identityOf(raw), parse(`GET ${path}`, item, raw));
      // An entry that left between two pages has shifted another out of both.
      if (total < counted || (data.length > 0 && items.size === had)) {
        throw new TransientError(`Gitea's list ${path} changed while it was read.`);
      }
      if (items.size >= total || data.length === 0) return { items: [...items.values()], readAtMs };
      counted = total;
    }
  }

  /**
   * For the lists from which Gitea drops entries after it has cut the pages, so that neither a count
   * nor an empty page marks the end. Asked for no page, it gives them whole, whatever the limit.
   */
  async unpaged<Item>(path: string, item: z.ZodType<Item>): Promise<Item[]> {
    const schema = z.array(item).nullable();
    const whole = (await this.get(path, schema, { limit: 1 })) ?? [];
    if (whole.length !== 1) return whole;
    // This server may have kept to the limit after all.
    const items: Item[] = [];
    for (let page = 1; ; page += 1) {
      const more = await this.get(path, schema, { limit: PAGE_SIZE, page });
      if (!more?.length) return items;
      items.push(...more);
    }
  }

  private async send<Data>(
    method: Method,
    given: string,
    schema: z.ZodType<Data>,
    { query = {}, body }: { query?: Query; body?: object },
  ): Promise<{ data: Data; headers: Headers }> {
    const { base_url, repo } = this.settings;
    const { metrics, timeoutMs = TIMEOUT_MS } = this.options;
    const path = given.startsWith('/') ? given : `/repos/${repo}/${given}`;
    const url = new URL(`${base_url}/api/v1${path}`);
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, String(value));
    const headers = { authorization: this.authorization(), 'content-type': 'application/json' };
    const name = `${method} ${path}`;
    let response: Response, text: string;
    try {
      // A redirect would turn a POST into a GET that looks like success.
      const request = { method, headers, body: JSON.stringify(body), redirect: 'manual' } as const;
      response = await fetch(url, { ...request, signal: AbortSignal.timeout(timeoutMs) });
      text = await response.text();
    } catch (error) {
      metrics?.giteaRequests.inc({ method, status: 'none' });
      const cause = (error as Error).cause ?? error;
      throw new TransientError(`Gitea did not answer ${name}: ${messageOf(cause)}`);
    }
    metrics?.giteaRequests.inc({ method, status: response.status });
    const json = jsonIn(text);
    if (response.ok) return { data: parse(name, schema, json), headers: response.headers };
    const said = z.object({ message: z.string() }).safeParse(json).data?.message;
    throw failureOf(name, response, said ?? '');
  }

  private authorization(): string {
    const token = this.env.GITEA_TOKEN?.trim();
    if (token && /^[!-~]+$/.test(token)) return `token ${token}`;
    throw upstreamRefused(
      'gitea_unauthorized',
      token
        ? 'GITEA_TOKEN holds characters that no token has. Copy it again.'
        : 'Gitea is configured, but has no credentials. Set GITEA_TOKEN.',
    );
  }
}

function parse<Data>(request: string, schema: z.ZodType<Data>, json: unknown): Data {
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const issues = describeIssues(parsed.error).slice(0, 200);
  throw new TransientError(`The answer to ${request} is not Gitea's (${issues}). Check base_url.`);
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function identityOf(entry: unknown): string {
  const { id, sha } = (entry ?? {}) as { id?: unknown; sha?: unknown };
  return String(id ?? sha);
}
