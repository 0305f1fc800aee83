import { queryOptions } from '@tanstack/react-query';
import { actOnlyAs, api, isRefusal, signInWith } from '../api/client.js';
import type { Me } from '../api/queries.js';
import { stored } from '../storage.js';
import type { SignIn } from './session.js';

/** Who was signed in last, until they sign out. Other tabs watch it. */
export const lastLogin = stored('localStorage', 'login');

const tokenOfOldDashboard = stored('localStorage', 'token');
let firstLogin: string | undefined;

/** Up to 0.3.0 the dashboard kept a token. It stays only while the service cannot answer. */
async function exchangeOldToken(): Promise<void> {
  const token = tokenOfOldDashboard.get();
  if (!token) return;
  await signInWith(token).catch((error: unknown) => {
    if (!isRefusal(error)) throw error;
  });
  tokenOfOldDashboard.set('');
}

/** A fresh page holds nothing of what the last person saw. */
function startAfresh(): Promise<never> {
  location.reload();
  return new Promise(() => {});
}

/** `me` is missing until the visitor has signed in. */
async function findVisitor(): Promise<{ signIn: SignIn; me?: Me }> {
  await exchangeOldToken();
  const signIn = await api.get('/v1/session');
  if (signIn.login) {
    firstLogin ??= signIn.login;
    if (signIn.login !== firstLogin) return startAfresh();
    actOnlyAs(signIn.login);
    lastLogin.set(signIn.login);
  } else if (signIn.required) return { signIn };
  return { signIn, me: await api.get('/v1/me') };
}

export const visitorQuery = queryOptions({
  queryKey: ['me'],
  queryFn: findVisitor,
  // Whoever is not signed in here may have done so in another tab.
  staleTime: ({ state }) => (state.data?.me ? Infinity : 0),
});
