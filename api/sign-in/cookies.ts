import type { FastifyReply, FastifyRequest } from 'fastify';
import { tokenHash } from '../../config/tokens.js';
import { forbidden } from '../../domain/errors.js';
import type { Cookie, Keyring } from './keyring.js';

/** `attempt` ties a sign-in that is under way to the browser that began it. */
type Purpose = 'session' | 'attempt';

function forwarded({ headers }: FastifyRequest, name: 'host' | 'proto'): string | undefined {
  return headers[`x-forwarded-${name}`]?.toString().split(',')[0]?.trim();
}

export class Cookies {
  private readonly site: URL | undefined;

  constructor(
    private readonly keyring: Keyring,
    publicUrl: string | undefined,
  ) {
    this.site = publicUrl ? new URL(publicUrl) : undefined;
  }

  /** Over HTTPS only the `__Host-` name counts, since a sibling subdomain can set the other. */
  read(request: FastifyRequest, purpose: Purpose): string | undefined {
    if (!this.keyring.store.exists) return undefined;
    const secure = request.cookies[this.name(purpose, true)];
    if (secure || this.isHttps(request)) return secure;
    return request.cookies[this.name(purpose, false)];
  }

  /** Lax, because a provider and a link in an e-mail both lead here from another site. */
  write(reply: FastifyReply, purpose: Purpose, { value, expires }: Cookie): void {
    const { request } = reply;
    // Only a sign-in through the provider sets a cookie with no Origin, and that is at `public_url`.
    const page = request.headers.origin ?? this.site?.origin;
    const secure = this.isHttps(request) || Boolean(page?.startsWith('https:'));
    const options = { path: '/', httpOnly: true, sameSite: 'lax', secure, expires } as const;
    reply.setCookie(this.name(purpose, secure), value, options);
  }

  /** Ends the browser's sign-in on the server, and gives it another or none. */
  replaceSession(reply: FastifyReply, cookie: Cookie = { value: '', expires: new Date(0) }): void {
    const old = this.read(reply.request, 'session');
    const hash = old && tokenHash(old);
    const { store } = this.keyring;
    if (hash && store.credential(hash)?.kind === 'cookie') store.remove(hash);
    this.write(reply, 'session', cookie);
  }

  /** SameSite lets a sibling subdomain or another port through, so each write is checked here. */
  assertOwnPage(request: FastifyRequest): void {
    const { origin, 'sec-fetch-site': relation } = request.headers;
    // A browser says how the page relates to the site, but only over HTTPS and on loopback.
    if (relation ? relation === 'same-origin' : this.isOwnOrigin(request)) return;
    throw forbidden(
      'cross_site_request',
      `This request came from ${origin ?? 'an unknown page'}, and a sign-in counts only on Plenum's own pages. If that is Plenum's address, set it as \`public_url\`. A script sends a token instead.`,
    );
  }

  private isOwnOrigin(request: FastifyRequest): boolean {
    const page = URL.parse(request.headers.origin ?? '');
    if (!page) return false;
    if (page.origin === this.site?.origin) return true;
    if (this.isHttps(request) && page.protocol !== 'https:') return false;
    return page.host === (forwarded(request, 'host') ?? request.host);
  }

  private isHttps(request: FastifyRequest): boolean {
    const isAtSite = this.site?.host === (forwarded(request, 'host') ?? request.host);
    return (
      forwarded(request, 'proto') === 'https' || (isAtSite && this.site?.protocol === 'https:')
    );
  }

  /** Cookies know no ports, so two services on one host need names of their own. */
  private name(purpose: Purpose, secure: boolean): string {
    return `${secure ? '__Host-' : ''}plenum_${purpose}_${this.keyring.store.serviceId}`;
  }
}
