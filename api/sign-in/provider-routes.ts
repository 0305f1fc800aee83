import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { asSignInError, SignInError } from '../../adapters/sign-in/provider.js';
import { newSecret, tokenHash } from '../../config/tokens.js';
import { messageOf, PlenumError } from '../../domain/errors.js';
import { returnPath } from '../../domain/return-path.js';
import { CALLBACK_ROUTE, type NamedProvider, START_ROUTE } from './provider.js';

const ATTEMPT_MS = 15 * 60_000;

type Visit = { Querystring: Record<string, unknown> };

function refuse(error: unknown): never {
  throw asSignInError(error);
}

function failureOf(error: unknown): SignInError {
  if (error instanceof SignInError) return error;
  const isLimit = error instanceof PlenumError && error.code === 'rate_limited';
  return new SignInError(isLimit ? 'busy' : 'failed', messageOf(error));
}

/** The two addresses that a browser passes on its way to the provider and back. */
export function addProviderRoutes(app: FastifyInstance, provider: NamedProvider): void {
  const { keyring, cookies, countRequest } = app.guard;
  const options = {
    config: { access: 'public' },
    schema: { hide: true },
    exposeHeadRoute: false,
    // The log of requests would hold the provider's code.
    logLevel: 'warn',
  } as const;

  function showFailure(reply: FastifyReply, error: unknown, next: string): FastifyReply {
    const { failure, message, login } = failureOf(error);
    const { code } = (reply.request as FastifyRequest<Visit>).query;
    // A provider may repeat the code in its complaint.
    const reason = typeof code === 'string' && code ? message.replaceAll(code, '…') : message;
    if (failure !== 'busy') app.log.warn({ failure, login, reason }, 'A sign-in failed');
    const query = new URLSearchParams({ failure, ...(login && { login }), next });
    return reply.redirect(`/sign-in?${query}`, 303);
  }

  app.get<Visit>(START_ROUTE, options, async (request, reply) => {
    const next = returnPath(request.query.next);
    try {
      await countRequest(request, reply);
      const [state, verifier, nonce] = [newSecret(), newSecret(), newSecret()];
      const url = await provider
        .authorizationUrl({ state, verifier, nonce }, keyring.access().allow.groups)
        .catch(refuse);
      // A browser keeps its secret, so that attempts in two tabs do not undo each other.
      const value = cookies.read(request, 'attempt') || newSecret();
      const expires = new Date(Date.now() + ATTEMPT_MS);
      const attempt = { verifier, nonce, next };
      keyring.store.addAttempt(tokenHash(`${state} ${value}`), attempt, expires.toISOString());
      cookies.write(reply, 'attempt', { value, expires });
      return reply.redirect(url.href, 303);
    } catch (error) {
      return showFailure(reply, error, next);
    }
  });

  app.get<Visit>(CALLBACK_ROUTE, options, async (request, reply) => {
    let next = '/';
    try {
      await countRequest(request, reply);
      // Behind a proxy, the request's own address is not the one that the provider was given.
      const callback = new URL(provider.callbackUrl);
      callback.search = new URL(request.url, callback).search;
      const state = callback.searchParams.get('state') ?? '';
      const browser = cookies.read(request, 'attempt');
      const attempt = browser && keyring.store.takeAttempt(tokenHash(`${state} ${browser}`));
      if (!attempt) {
        throw new SignInError('expired', 'The attempt is used, too old, or from another browser.');
      }
      next = attempt.next;
      const profile = await provider
        .profile(callback, { ...attempt, state }, keyring.access().allow.groups)
        .catch(refuse);
      const holder = keyring.admit(profile);
      cookies.replaceSession(reply, keyring.newCookie(holder));
      app.log.info({ login: holder.login }, 'Signed in');
      return reply.redirect(next, 303);
    } catch (error) {
      return showFailure(reply, error, next);
    }
  });
}
