import { SignInError } from '../../adapters/sign-in/provider.js';
import {
  type Account,
  type Credential,
  CredentialStore,
} from '../../adapters/store/credentials.js';
import { type Access, followAccess } from '../../config/access-file.js';
import { participantNames } from '../../config/participants.js';
import { knownPeople } from '../../config/people.js';
import type { Config } from '../../config/schema.js';
import { providerUrl } from '../../config/sign-in.js';
import { newSecret, tokenHash, tokenId, type TokenRow } from '../../config/tokens.js';
import { type Denial, denialOf, loginFor, type Profile } from '../../domain/admission.js';
import { durationMs } from '../../domain/duration.js';
import { messageOf } from '../../domain/errors.js';
import { samePerson } from '../../domain/people.js';

const TOKEN_COOKIE_LIFETIME = 'P30D';
const USE_NOTED_EVERY_MS = 60_000;

/** Who stands behind a cookie or a token. */
export interface Holder {
  login: string;
  /** What a cookie or a token that this holder makes would come from. */
  from: Credential['from'];
  /** Why the account may not act now. `stale` wants a new sign-in through the provider. */
  bar?: Denial | 'stale';
  /** When an account goes stale. */
  due?: Date;
}

export interface Cookie {
  value: string;
  expires: Date;
}

function after(start: number, duration: string): Date {
  return new Date(start + (durationMs(duration) ?? 0));
}

/**
 * Says whose a cookie or a token is. Each leads back to an entry in plenum.yaml or to an account
 * that the allow list admits, and that path is followed anew for every request.
 */
export class Keyring {
  readonly store: CredentialStore;
  readonly access: () => Access;
  private readonly config: Config;
  private readonly provider: string;

  constructor(
    { config, configFile, dataDir }: { config: Config; configFile: string; dataDir: string },
    warn: (message: string) => void,
  ) {
    this.config = config;
    // A name that was taken from one claim says nothing about another.
    const claim = config.sign_in?.provider === 'oidc' ? ` ${config.sign_in.login_claim}` : '';
    this.provider = (providerUrl(config) ?? '') + claim;
    this.access = followAccess(configFile, config, warn);
    const onUnwritable = (error: unknown): void =>
      warn(`The data folder cannot be written, so sign-ins end at a restart. ${messageOf(error)}`);
    // Accounts must last, or a restart would free each login for whoever has taken its name.
    this.store = new CredentialStore(dataDir, config.sign_in ? undefined : onUnwritable);
  }

  tokenHolder(token: string): Holder | undefined {
    const hash = tokenHash(token);
    const holder = this.holderFrom({ token: hash });
    if (holder && !holder.bar && !this.access().tokens.has(hash)) this.noteUse(hash);
    return holder;
  }

  cookieHolder(value: string): Holder | undefined {
    const cookie = this.store.credential(tokenHash(value));
    const isLive = cookie?.kind === 'cookie' && Date.parse(cookie.expiresAt ?? '') > Date.now();
    return isLive ? this.holderFrom(cookie.from) : undefined;
  }

  /** Takes the provider's word on someone. A refusal also ends what they had from earlier. */
  admit(profile: Profile): Holder {
    const { provider, store } = this;
    const { holder, failure } = store.atomically(() => {
      const known = store.account(provider, profile.subject);
      const name = known?.name ?? profile.name;
      const account = { ...profile, provider, name, signedInAt: new Date().toISOString() };
      const holder = this.holderOf(account);
      const isTaken = !known && this.accountsOf(holder.login).length > 0;
      const failure = this.denialOf(account) ?? (isTaken ? ('login_taken' as const) : undefined);
      if (known || !failure) store.saveAccount(account);
      return { holder, failure };
    });
    if (!failure) return holder;
    throw new SignInError(failure, `The account ${profile.subject} is refused.`, holder.login);
  }

  accountsOf(login: string): Account[] {
    return this.store
      .accounts(this.provider)
      .filter(({ name }) => samePerson(loginFor(name, this.config.people), login));
  }

  newCookie({ from }: Holder): Cookie {
    const lifetime = 'token' in from ? undefined : this.config.sign_in?.lifetime;
    const expires = after(Date.now(), lifetime ?? TOKEN_COOKIE_LIFETIME);
    const value = newSecret();
    this.store.add({
      hash: tokenHash(value),
      kind: 'cookie',
      from,
      createdAt: new Date().toISOString(),
      expiresAt: expires.toISOString(),
    });
    return { value, expires };
  }

  /** An own token makes no more, or whoever found one could outlast its revocation. */
  mayMakeTokens({ from }: Holder): boolean {
    return !('token' in from) || this.access().tokens.has(from.token);
  }

  /** The tokens of plenum.yaml, and then those that people have made, oldest first. */
  tokens(): (TokenRow & { hash: string; requestId?: string })[] {
    const configured = [...this.access().tokens].map(([hash, login]) => ({
      hash,
      id: tokenId(hash),
      login,
      source: 'config' as const,
      name: null,
      created_at: null,
      last_used_at: null,
      made_with: null,
      works: true,
    }));
    const own = this.store.tokens().flatMap((token) => {
      const holder = this.holderFrom({ token: token.hash });
      if (!holder) return [];
      return {
        hash: token.hash,
        requestId: token.requestId,
        id: tokenId(token.hash),
        login: holder.login,
        source: 'own' as const,
        name: token.name ?? null,
        created_at: token.createdAt,
        last_used_at: token.usedAt ?? null,
        made_with: 'token' in token.from ? tokenId(token.from.token) : null,
        works: !holder.bar,
      };
    });
    return [...configured, ...own];
  }

  private holderFrom(from: Credential['from']): Holder | undefined {
    if (!('token' in from)) {
      const account = this.store.account(from.provider, from.subject);
      return account && account.provider === this.provider ? this.holderOf(account) : undefined;
    }
    const login = this.access().tokens.get(from.token);
    if (login) return { login, from };
    const token = this.store.credential(from.token);
    const maker = token?.kind === 'token' ? this.holderFrom(token.from) : undefined;
    return maker && { ...maker, from };
  }

  private holderOf(account: Account): Holder {
    const { provider, subject, name, signedInAt } = account;
    const due = after(Date.parse(signedInAt), this.config.sign_in?.recheck_after ?? '');
    return {
      login: loginFor(name, this.config.people),
      from: { provider, subject },
      due,
      bar: this.denialOf(account) ?? (due.getTime() < Date.now() ? 'stale' : undefined),
    };
  }

  private denialOf(account: Account): Denial | undefined {
    const { config } = this;
    return denialOf(account, {
      allow: this.access().allow,
      people: knownPeople(config),
      agents: participantNames(config),
      admins: config.admins,
      groupsIgnoreCase: config.sign_in?.provider !== 'oidc',
    });
  }

  private noteUse(hash: string): void {
    const last = Date.parse(this.store.credential(hash)?.usedAt ?? '') || 0;
    if (Date.now() - last > USE_NOTED_EVERY_MS) this.store.noteUse(hash, new Date().toISOString());
  }
}
