import * as oauth from 'openid-client';
import type { Profile } from '../../domain/admission.js';
import {
  authorizationUrl,
  type ClientSettings,
  type Provider,
  SignInError,
  TIMEOUT_SECONDS,
} from './provider.js';

export interface OidcSettings extends ClientSettings {
  loginClaim: string;
  groupsClaim: string;
  scopes?: string[];
  clientAuth?: 'basic' | 'post';
}

type Claims = Record<string, unknown> & { sub: string };

/** `sources` are the ID token's claims, and then the user info, if the former lacked something. */
export function profileFrom(
  sources: [Claims, ...Claims[]],
  { loginClaim, groupsClaim }: Pick<OidcSettings, 'loginClaim' | 'groupsClaim'>,
): Profile {
  const name = sources.map((claims) => claims[loginClaim]).find(Boolean);
  if (typeof name !== 'string') {
    throw new SignInError('provider_refused', `The provider gave no \`${loginClaim}\` claim.`);
  }
  // Some providers send the flag as a string.
  const verifies = (claims: Claims): boolean =>
    claims.email === name && String(claims.email_verified) === 'true';
  if (loginClaim === 'email' && !sources.some(verifies)) {
    throw new SignInError('unverified_email', 'The address is not verified.', name);
  }
  const groups = [sources.map((claims) => claims[groupsClaim]).find(Boolean)].flat();
  return {
    subject: sources[0].sub,
    name,
    groups: groups.filter((group) => typeof group === 'string'),
  };
}

export function oidcProvider(settings: OidcSettings): Provider {
  const { url, clientId, clientSecret, loginClaim, groupsClaim } = settings;

  const authenticate: oauth.ClientAuth = (server, client, body, headers) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    if (settings.clientAuth ? settings.clientAuth === 'post' : takesPost) {
      return oauth.ClientSecretPost(clientSecret)(server, client, body, headers);
    }
    // The library's Basic escapes even `-` and `_`, and not every provider undoes that.
    const pair = [clientId, clientSecret].map(encodeURIComponent).join(':');
    headers.set('authorization', `Basic ${btoa(pair)}`);
  };

  /** Asked for each step, so that nobody is sent to a provider that is down. */
  const discover = (): Promise<oauth.Configuration> =>
    oauth.discovery(new URL(url), clientId, undefined, authenticate, {
      timeout: TIMEOUT_SECONDS,
      execute: url.startsWith('http:') ? [oauth.allowInsecureRequests] : [],
    });

  return {
    async authorizationUrl(challenge) {
      const client = await discover();
      const hasGroups = client.serverMetadata().scopes_supported?.includes('groups');
      const scopes = settings.scopes ?? ['profile', 'email', ...(hasGroups ? ['groups'] : [])];
      return authorizationUrl(client, challenge, {
        redirect_uri: settings.callbackUrl,
        scope: [...new Set(['openid', ...scopes])].join(' '),
        nonce: challenge.nonce,
      });
    },

    async profile(callback, { state, verifier, nonce }, groups) {
      const client = await discover();
      const tokens = await oauth.authorizationCodeGrant(client, callback, {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: verifier,
      });
      // With a nonce to check, the library refuses an answer that has no ID token.
      const claims = tokens.claims() as Claims;
      const needed = [
        loginClaim,
        ...(loginClaim === 'email' ? ['email_verified'] : []),
        ...(groups.length > 0 ? [groupsClaim] : []),
      ];
      if (needed.every((claim) => claim in claims) || !client.serverMetadata().userinfo_endpoint) {
        return profileFrom([claims], settings);
      }
      const info = await oauth.fetchUserInfo(client, tokens.access_token, claims.sub);
      return profileFrom([claims, info], settings);
    },
  };
}

/** Gitea is an OpenID Connect provider, whose groups are `organisation` and `organisation:team`. */
export function giteaProvider(settings: ClientSettings): Provider {
  const provider = oidcProvider({
    ...settings,
    // Gitea's versions differ on whether the issuer ends in a slash.
    url: `${settings.url}/.well-known/openid-configuration`,
    loginClaim: 'preferred_username',
    groupsClaim: 'groups',
    // Without a scope of its API, Gitea would grant all that the person may do.
    scopes: ['profile', 'groups', 'read:user'],
    clientAuth: 'post',
  });
  return {
    ...provider,
    async profile(...answer) {
      const profile = await provider.profile(...answer);
      return { ...profile, groups: profile.groups.map((group) => group.replace(':', '/')) };
    },
  };
}
