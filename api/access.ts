import cookie from '@fastify/cookie';
import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { participantNames } from '../config/participants.js';
import { knownPeople } from '../config/people.js';
import type { Config } from '../config/schema.js';
import { badRequest, conflict, forbidden, PlenumError, unauthorized } from '../domain/errors.js';
import { personFinder, samePerson } from '../domain/people.js';
import type { ApiContext } from './context.js';
import { Cookies } from './sign-in/cookies.js';
import { type Holder, Keyring } from './sign-in/keyring.js';

const SAFE_METHODS = ['GET', 'HEAD'];
export const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function assertSafeToListen(host: string, config: Config): void {
  if (config.sign_in || config.tokens.length > 0 || LOOPBACK.test(host)) return;
  throw badRequest(
    'tokens_required',
    `Listening on ${host} would let anyone act as anyone. First configure \`sign_in\` or run \`plenum token create LOGIN\`, or listen on 127.0.0.1.`,
  );
}

function loopbackPort(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && LOOPBACK.test(parsed.hostname) ? parsed.port : undefined;
}

/** Keeps out other sites' pages, which a browser would let post here or rebind a name to here. */
function assertLocal({ headers: { host, origin } }: FastifyRequest): void {
  const advice = 'Without tokens or `sign_in`, Plenum serves only its own loopback address.';
  const port = loopbackPort(`http://${host}`);
  if (port === undefined) throw forbidden('foreign_host', `Host ${host} is refused. ${advice}`);
  if (origin !== undefined && loopbackPort(origin) !== port) {
    throw forbidden('foreign_origin', `Origin ${origin} is refused. ${advice}`);
  }
}

function actorOf(config: Config): FastifyRequest['actor'] {
  const find = personFinder(knownPeople(config), participantNames(config));
  return function actor(this: FastifyRequest, author) {
    const name = this.login ?? author?.trim();
    if (!name) throw badRequest('author_required', 'Say who acts: give `author`.');
    const [caller, claimed] = [find(name), find(author ?? name)];
    if (caller.agent || claimed.agent) {
      throw forbidden(
        'agent_as_author',
        `${author ?? name} is an agent's name. Use your own. If it is yours, have it listed under \`people\` in plenum.yaml.`,
      );
    }
    if (!samePerson(caller, claimed)) {
      throw forbidden(
        'not_your_name',
        `You are known here as ${name}, and cannot act as ${author}. Leave out \`author\`.`,
      );
    }
    return name;
  };
}

export function bearerOf({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** A page says whom it shows, since someone else may have signed in from another tab. */
export function assertSamePerson({ headers }: FastifyRequest, holder: Holder | undefined): void {
  const shown = headers['plenum-login'];
  if (!holder || shown === undefined || shown === encodeURIComponent(holder.login)) return;
  throw conflict(
    'signed_in_as_another',
    `This browser is now signed in as ${holder.login}, so nothing was done. Reload the page.`,
  );
}

function refusalOf(token: string | undefined, holder: Holder | undefined): PlenumError {
  const code = token ? 'invalid_token' : 'token_required';
  if (holder) {
    const { login, bar } = holder;
    const detail =
      bar === 'stale'
        ? `${login} has not signed in for some time. Sign in through the provider, and your tokens work again.`
        : `${login} is no longer allowed to use this Plenum.`;
    return unauthorized(code, detail, { holder: login });
  }
  return unauthorized(
    code,
    "Sign in, or send a valid token as `Authorization: Bearer …` (for the CLI, in PLENUM_TOKEN). The dashboard's account page and `plenum token create LOGIN` make one.",
  );
}

export async function guardAccess(app: FastifyInstance, context: ApiContext): Promise<void> {
  const { config } = context;
  const keyring = new Keyring(context, (message) => app.log.warn(message));
  const cookies = new Cookies(keyring, config.public_url);
  await app.register(cookie);
  await app.register(rateLimit, { global: false });
  const count = app.createRateLimit({
    max: config.requests_per_minute,
    timeWindow: '1 minute',
    keyGenerator: (request) => (request.login ? `login:${request.login}` : request.ip),
  });

  async function countRequest(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const counted = await count(request);
    if (counted.isAllowed || !counted.isExceeded) return;
    reply.header('retry-after', counted.ttlInSeconds);
    throw new PlenumError({
      status: 429,
      code: 'rate_limited',
      detail: `Over the limit of ${counted.max} requests a minute. Try again in ${counted.ttlInSeconds} s.`,
    });
  }

  function cookieHolder(request: FastifyRequest, reply: FastifyReply): Holder | undefined {
    const value = cookies.read(request, 'session');
    if (!value) return undefined;
    if (!SAFE_METHODS.includes(request.method)) cookies.assertOwnPage(request);
    // A shared cache knows to keep away from an Authorization header, but not from a cookie.
    reply.header('cache-control', 'private, no-cache');
    const holder = keyring.cookieHolder(value);
    assertSamePerson(request, holder);
    return holder;
  }

  async function assertKnown(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const token = bearerOf(request);
    const holder = token ? keyring.tokenHolder(token) : cookieHolder(request, reply);
    request.holder = holder?.bar ? undefined : holder;
    request.login = request.holder?.login;
    await countRequest(request, reply);
    if (request.login) return;
    reply.header('www-authenticate', 'Bearer');
    throw refusalOf(token, holder);
  }

  app.decorate('guard', { keyring, cookies, countRequest });
  app.decorateRequest('holder', undefined);
  app.decorateRequest('login', undefined);
  app.decorateRequest('actor', actorOf(config));
  app.addHook('onClose', async () => keyring.store.close());
  app.addHook('onRequest', async (request, reply) => {
    const { access } = request.routeOptions.config;
    if (access === 'signed') return;
    if (!keyring.access().isGuarded) assertLocal(request);
    else if (access !== 'public') await assertKnown(request, reply);
  });
}
