import * as oauth from 'openid-client';
import { z } from 'zod';
import {
  authorizationUrl,
  type ClientSettings,
  type Provider,
  SignInError,
  TIMEOUT_SECONDS,
} from './provider.js';

const userSchema = z.object({ id: z.number(), login: z.string() });
const membershipSchema = z.object({ state: z.string() });

function isRateLimited({ headers }: Response): boolean {
  return headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0';
}

async function bodyOf(response: Response): Promise<unknown> {
  if (response.ok) return response.json();
  const isDown = response.status >= 500 || isRateLimited(response);
  throw new SignInError(
    isDown ? 'provider_down' : 'provider_refused',
    `${response.url} answered ${response.status}.`,
  );
}

/** GitHub has OAuth without OpenID Connect, so its API says who has signed in. */
export function githubProvider(settings: ClientSettings & { apiUrl: string }): Provider {
  const issuer = `${settings.url}/login/oauth`;
  const client = new oauth.Configuration(
    {
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/access_token`,
    },
    settings.clientId,
    settings.clientSecret,
  );
  client.timeout = TIMEOUT_SECONDS;
  if (settings.url.startsWith('http:')) oauth.allowInsecureRequests(client);

  const get = (token: string, path: string): Promise<Response> =>
    oauth.fetchProtectedResource(client, token, new URL(settings.apiUrl + path), 'GET');

  /** Someone who is only invited has a membership too, whose state is `pending`. */
  async function isMember(token: string, login: string, group: string): Promise<boolean> {
    const [organisation, team] = group.split('/').map(encodeURIComponent);
    const within = team ? `${organisation}/teams/${team.toLowerCase()}` : organisation;
    const response = await get(token, `/orgs/${within}/memberships/${encodeURIComponent(login)}`);
    if ([403, 404].includes(response.status) && !isRateLimited(response)) return false;
    return membershipSchema.parse(await bodyOf(response)).state === 'active';
  }

  return {
    authorizationUrl: (challenge, groups) =>
      authorizationUrl(client, challenge, {
        redirect_uri: settings.callbackUrl,
        ...(groups.length > 0 && { scope: 'read:org' }),
      }),

    async profile(callback, { state, verifier }, groups) {
      const { access_token: token } = await oauth.authorizationCodeGrant(client, callback, {
        expectedState: state,
        pkceCodeVerifier: verifier,
      });
      const { id, login } = userSchema.parse(await bodyOf(await get(token, '/user')));
      const found = await Promise.all(groups.map((group) => isMember(token, login, group)));
      return { subject: String(id), name: login, groups: groups.filter((_, at) => found[at]) };
    },
  };
}
