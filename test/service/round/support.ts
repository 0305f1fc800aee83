import { expect, vi } from 'vitest';
import type { Round } from '../../../domain/round/schemas.js';
import type { Http } from '../../support/http.js';

export const PATIENTLY = { timeout: 60_000, interval: 150 };

export const roundAt = (http: Pick<Http, 'get' | 'post'>, key: string) =>
  roundNamed(http, `prd:${key}`);

/** One document's round, through the API. Every call but `attempt` must succeed. */
export function roundNamed(http: Pick<Http, 'get' | 'post'>, id: string) {
  const [url, [, key]] = [`/v1/rounds/${id}`, id.split(':')];
  const attempt = (action: string, author: string, body: object = {}) =>
    http.post(`${url}/${action}`, { author, ...body });
  const succeeded = ({ status, body }: { status: number; body: Round }, expected: number) => {
    expect(status, JSON.stringify(body)).toBe(expected);
    return body;
  };
  const act = async (action: string, author: string, body?: object) =>
    succeeded(await attempt(action, author, body), 200);
  const read = async () => succeeded(await http.get(url), 200);
  return {
    attempt,
    act,
    read,
    open: async (request: object = {}) =>
      succeeded(await http.post('/v1/rounds', { document_key: key, ...request }), 201),
    vote: (author: string, decision: string, note?: string) =>
      act('votes', author, { decision, note }),
    /** Waits until the round has these values, and gives it. */
    until: (expected: object) =>
      vi.waitFor(async () => {
        const round = await read();
        expect(round).toMatchObject(expected);
        return round;
      }, PATIENTLY),
  };
}

export const decisionsOf = ({ stakeholders }: Round) =>
  Object.fromEntries(
    stakeholders.map(({ login, decision, stale }) => [login, stale ? 'stale' : decision]),
  );

/** The heading of each of Plenum's comments; a reply has none. */
export const headingsOf = (comments: string[]) =>
  comments.map((comment) => /^## (.*)$/m.exec(comment)?.[1] ?? 'reply');

/** Whom a text would notify on GitHub, code and all. */
export const mentionsIn = (text: string) =>
  [...text.matchAll(/@([\w/-]+)/g)].map(([, login]) => login);
