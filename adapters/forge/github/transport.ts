import { LRUCache } from 'lru-cache';
import type { Metrics } from '../../metrics.js';

const CACHE_CHARACTERS = 16_000_000;

export type GithubMetrics = Pick<Metrics, 'githubRequests' | 'githubBudget'>;

/**
 * The `fetch` under Octokit. It asks with the ETag of the last answer, since a 304 costs no budget,
 * and it follows no redirect, which would turn a POST into a GET that looks like success.
 */
export function githubFetch(timeoutMs: number, metrics?: GithubMetrics): typeof fetch {
  const answers = new LRUCache<string, { etag: string; link: string; body: string }>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ body }, url) => body.length + url.length,
  });

  async function counted(url: string, init: RequestInit): Promise<Response> {
    const method = init.method ?? 'GET';
    try {
      const signal = AbortSignal.timeout(timeoutMs);
      const response = await fetch(url, { ...init, redirect: 'manual', signal });
      metrics?.githubRequests.inc({ method, status: response.status });
      const remaining = response.headers.get('x-ratelimit-remaining');
      // GraphQL has a budget of its own.
      if (remaining && !url.endsWith('/graphql')) metrics?.githubBudget.set(Number(remaining));
      return response;
    } catch (error) {
      metrics?.githubRequests.inc({ method, status: 'none' });
      throw error;
    }
  }

  return async (input, init = {}) => {
    const url = String(input);
    const known = init.method === 'GET' ? answers.get(url) : undefined;
    const headers = new Headers(init.headers);
    if (known) headers.set('if-none-match', known.etag);
    const response = await counted(url, { ...init, headers });
    // Read here, because Octokit takes a body that breaks off for an empty one.
    const body = await response.text();
    if (known && response.status === 304) {
      const fresh = {
        link: known.link,
        ...Object.fromEntries(response.headers),
        'content-type': 'application/json',
      };
      return new Response(known.body, { headers: fresh });
    }
    const [etag, link] = [response.headers.get('etag'), response.headers.get('link') ?? ''];
    if (etag && response.ok && init.method === 'GET') answers.set(url, { etag, link, body });
    return new Response(body || null, response);
  };
}
