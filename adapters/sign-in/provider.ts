import * as oauth from 'openid-client';
import type { Profile, SignInFailure } from '../../domain/admission.js';
import { messageOf } from '../../domain/errors.js';

export const TIMEOUT_SECONDS = 15;

export interface ClientSettings {
  /** The provider's address. */
  url: string;
  clientId: string;
  clientSecret: string;
  callbackUrl: string;
}

/** What ties the provider's answer to the request that asked for it. */
export interface Challenge {
  state: string;
  verifier: string;
  nonce: string;
}

/** `groups` are those that the allow list names, for a provider that must be asked about each. */
export interface Provider {
  authorizationUrl(challenge: Challenge, groups: string[]): Promise<URL>;
  profile(callback: URL, challenge: Challenge, groups: string[]): Promise<Profile>;
}

/** The message is for the log, and holds no code or token. */
export class SignInError extends Error {
  constructor(
    readonly failure: SignInFailure,
    message: string,
    readonly login?: string,
  ) {
    super(message);
  }
}

export async function authorizationUrl(
  client: oauth.Configuration,
  { state, verifier }: Challenge,
  parameters: Record<string, string>,
): Promise<URL> {
  return oauth.buildAuthorizationUrl(client, {
    ...parameters,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: 'S256',
  });
}

interface LibraryError {
  code?: string;
  error?: string;
  error_description?: string;
  status?: number;
  /** GitHub reports a refusal in the body of a 200. */
  cause?: LibraryError & { message?: string; body?: { error?: string } };
}

/** Takes only the words from the library's error, whose causes hold whole requests and answers. */
export function asSignInError(error: unknown): SignInError {
  if (error instanceof SignInError) return error;
  const { code, error: said, error_description, status, cause } = error as LibraryError;
  if (error instanceof oauth.AuthorizationResponseError && said === 'access_denied') {
    return new SignInError('cancelled', 'The person or the provider declined.');
  }
  const answered = status ?? cause?.status;
  const isDown =
    code === 'OAUTH_TIMEOUT' ||
    (error instanceof TypeError && error.message === 'fetch failed') ||
    (answered ?? 0) >= 500;
  const reasons = [
    messageOf(error),
    cause?.message,
    said ?? cause?.cause?.body?.error,
    error_description,
    answered && `status ${answered}`,
  ];
  return new SignInError(
    isDown ? 'provider_down' : 'provider_refused',
    reasons.filter(Boolean).join(': '),
  );
}
