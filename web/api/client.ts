import { ApiClient, type Connection, problemOf, unreachable } from '../../client/client.js';
import { requestKey } from './request-keys.js';

const TOO_MANY_REQUESTS = 429;
const UNREACHABLE = 'Plenum cannot be reached. Check your connection and that it is running.';

let shownLogin: string | undefined;

/** From now on the service refuses this page's requests if the cookie has become another's. */
export function actOnlyAs(login: string): void {
  shownLogin ??= login;
}

/** The service said no. Any other failure may pass, and the request may have taken effect. */
export function isRefusal(error: unknown): boolean {
  const status = problemOf(error)?.status ?? 500;
  return status < 500 && status !== TOO_MANY_REQUESTS;
}

const connection: Omit<Connection, 'withKey'> = {
  // The browser sends the cookie.
  token: () => undefined,
  fetch(path, init) {
    const headers = new Headers(init.headers);
    if (shownLogin) headers.set('plenum-login', encodeURIComponent(shownLogin));
    return fetch(path, { ...init, headers }).catch(() => unreachable(UNREACHABLE));
  },
  describeStatus: (status) => `The server answered with status ${status}. Try again in a moment.`,
};

/** Exchanges a token for the cookie. A repeat does no harm, so it needs no key. */
export async function signInWith(token: string): Promise<void> {
  const client = new ApiClient({ ...connection, token: () => token, withKey: (send) => send('') });
  await client.post('/v1/session', {});
}

export const api = new ApiClient({
  ...connection,
  async withKey(send, path, body) {
    const { key, forget } = requestKey(path, body);
    try {
      const result = await send(key);
      forget();
      return result;
    } catch (error) {
      // Whoever must sign in again has not learnt what became of an earlier try.
      if (isRefusal(error) && !hasLostSignIn(error)) forget();
      throw error;
    }
  },
});

/** The sign-in has ended, or has become another's. */
export function hasLostSignIn(error: unknown): boolean {
  const problem = problemOf(error);
  return problem?.status === 401 || problem?.code === 'signed_in_as_another';
}
