export type Visitor = ReturnType<typeof visitorOf>;

/** Keeps cookies as a browser does, by host and not by port, and follows no redirect by itself. */
export function visitorOf(site: string) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar].map((pair) => pair.join('=')).join('; ');

  async function open(address: string, init: RequestInit = {}) {
    const url = new URL(address, site);
    const headers = { cookie: cookie(), ...init.headers };
    const response = await fetch(url, { ...init, headers, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      if (value) jar.set(name!, value);
      else jar.delete(name!);
    }
    const text = await response.text();
    const location = response.headers.get('location');
    return {
      status: response.status,
      headers: response.headers,
      body: response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text,
      /** Where a redirect leads. */
      to: new URL(location ?? url, url),
    };
  }

  return {
    jar,
    cookie,
    open,
    submit: (address: string, fields: Record<string, string>) =>
      open(address, { method: 'POST', body: new URLSearchParams(fields) }),
    /** A request from the dashboard's own page, unless `headers` say otherwise. */
    send: (method: string, path: string, body: object = {}, headers: object = { origin: site }) =>
      open(path, {
        method,
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json', ...headers },
      }),
    login: async (): Promise<string | undefined> => (await open('/v1/me')).body.login,
  };
}

export const failureOf = ({ to }: { to: URL }) =>
  to.pathname === '/sign-in' ? to.searchParams.get('failure') : undefined;
