import { createServer, type IncomingHttpHeaders } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface SeenRequest {
  method: string;
  /** Without the query. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: any; // eslint-disable-line @typescript-eslint/no-explicit-any
  at: number;
  /** What the client got; absent if it got nothing. */
  status?: number;
}

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Answers in the server's place, or calls `forward`. Undefined cuts the connection. */
export type Fault = (
  request: SeenRequest,
  forward: () => Promise<Answer>,
) => Answer | undefined | Promise<Answer | undefined>;

export const answer =
  (status: number, message = 'Refused', headers?: Record<string, string>): Fault =>
  () => ({ status, headers, body: { message } });

export const faults = {
  /** The server acts, and its reply never arrives. */
  lostReply: (async (_, forward) => void (await forward())) as Fault,
  badGateway: answer(502, 'Bad Gateway'),
  /** The server acts, and a gateway reports a failure all the same. */
  badGatewayAfterActing: (async (_, forward) => ({ ...(await forward()), status: 502 })) as Fault,
  rateLimit: (seconds: number) =>
    answer(403, 'You have exceeded a secondary rate limit.', { 'retry-after': String(seconds) }),
  /** Fails every request that would assign this login. */
  unassignable:
    (login: string): Fault =>
    (request, forward) =>
      request.body?.assignees?.includes(login)
        ? { status: 422, body: { message: 'Validation Failed' } }
        : forward(),
};

const HOP_HEADERS =
  /^(host|connection|content-length|content-encoding|transfer-encoding|keep-alive)$/;

function passedOn(headers: Iterable<[string, unknown]>) {
  const kept = [...headers].filter(([name]) => !HOP_HEADERS.test(name));
  return Object.fromEntries(kept) as Record<string, string>;
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;

/** Stands before a JSON server on loopback. Routes are matched against `METHOD /path`. */
export async function startFaultProxy(target: string, always: Fault = (_, forward) => forward()) {
  const requests: SeenRequest[] = [];
  const rules = new Set<{ route: RegExp; fault: Fault; left: number; hits: number }>();
  const fits = (route: RegExp, { method, path }: SeenRequest) => route.test(`${method} ${path}`);

  async function forward({ method, path, query, headers, body }: SeenRequest): Promise<Answer> {
    const response = await fetch(`${target}${path}?${query}`, {
      method,
      headers: passedOn(Object.entries(headers)),
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const content = await response.text();
    const parsed = content === '' ? undefined : JSON.parse(content);
    return { status: response.status, headers: passedOn(response.headers), body: parsed };
  }

  function decide(request: SeenRequest) {
    const usual = async () => (await always(request, () => forward(request))) as Answer;
    const rule = [...rules].find(({ route, left }) => left > 0 && fits(route, request));
    if (!rule) return usual();
    rule.left -= 1;
    rule.hits += 1;
    return rule.fault(request, usual);
  }

  const server = createServer(async (incoming, outgoing) => {
    try {
      const url = new URL(incoming.url ?? '/', target);
      const content = await text(incoming);
      const request: SeenRequest = {
        method: incoming.method ?? 'GET',
        path: url.pathname,
        query: url.searchParams,
        headers: incoming.headers,
        body: content === '' ? undefined : JSON.parse(content),
        at: Date.now(),
      };
      requests.push(request);
      const reply = await decide(request);
      if (!reply) return void outgoing.destroy();
      request.status = reply.status;
      outgoing.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      outgoing.end(JSON.stringify(reply.body));
    } catch {
      outgoing.destroy();
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    seen: (route: RegExp) => requests.filter((request) => fits(route, request)),
    /** The next `times` requests on the route meet the fault. `hits` says how many did. */
    inject(route: RegExp, fault: Fault, times = 1) {
      const rule = { route, fault, left: times, hits: 0 };
      rules.add(rule);
      return { hits: () => rule.hits, remove: () => void rules.delete(rule) };
    },
    /** Forgets all faults and requests. */
    reset() {
      rules.clear();
      requests.length = 0;
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
