import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { participantNames } from '../config/participants.js';
import { knownPeople } from '../config/people.js';
import type { Config } from '../config/schema.js';
import { tokenHash } from '../config/tokens.js';
import { badRequest, forbidden, PlenumError, unauthorized } from '../domain/errors.js';
import { personFinder, samePerson } from '../domain/people.js';

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i;

export function assertSafeToListen(host: string, config: Config): void {
  if (config.tokens.length > 0 || LOOPBACK.test(host)) return;
  throw badRequest(
    'tokens_required',
    `Listening on ${host} would let anyone act as anyone. Run \`plenum token create LOGIN\` first, or listen on 127.0.0.1.`,
  );
}

function loopbackPort(url: string): string | undefined {
  const parsed = URL.parse(url);
  return parsed && LOOPBACK.test(parsed.hostname) ? parsed.port : undefined;
}

/** Keeps out other sites' pages, which a browser would let post here or rebind a name to here. */
function assertLocal({ headers: { host, origin } }: FastifyRequest): void {
  const advice = 'Without tokens, Plenum serves only its own loopback address.';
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
        `This token belongs to ${name}, and cannot act as ${author}. Leave out \`author\`.`,
      );
    }
    return name;
  };
}

export async function guardAccess(app: FastifyInstance, config: Config): Promise<void> {
  const logins = new Map(config.tokens.map(({ hash, login }) => [hash, login]));
  await app.register(rateLimit, { global: false });
  const countRequest = app.createRateLimit({
    max: config.requests_per_minute,
    timeWindow: '1 minute',
    keyGenerator: (request) => (request.login ? `login:${request.login}` : request.ip),
  });

  async function assertToken(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    request.login = token && logins.get(tokenHash(token));
    const count = await countRequest(request);
    if (!count.isAllowed && count.isExceeded) {
      reply.header('retry-after', count.ttlInSeconds);
      throw new PlenumError({
        status: 429,
        code: 'rate_limited',
        detail: `Over the limit of ${count.max} requests a minute. Try again in ${count.ttlInSeconds} s.`,
      });
    }
    if (request.login) return;
    reply.header('www-authenticate', 'Bearer');
    throw unauthorized(
      token ? 'invalid_token' : 'token_required',
      'Send a valid token as `Authorization: Bearer …` (for the CLI, in PLENUM_TOKEN). `plenum token create LOGIN` makes one.',
    );
  }

  app.decorateRequest('login', undefined);
  app.decorateRequest('actor', actorOf(config));
  app.addHook('onRequest', async (request, reply) => {
    const { access } = request.routeOptions.config;
    if (access === 'signed') return;
    if (logins.size === 0) assertLocal(request);
    else if (access !== 'public') await assertToken(request, reply);
  });
}
