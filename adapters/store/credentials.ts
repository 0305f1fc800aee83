import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'libsql';
import type { Profile } from '../../domain/admission.js';

/** Someone who has signed in through a provider. `name` stays what it was the first time. */
export interface Account extends Profile {
  /** Tells one provider's accounts from another's. */
  provider: string;
  signedInAt: string;
}

/** A cookie or a person's own token. It works only for as long as what it comes from does. */
export interface Credential {
  hash: string;
  kind: 'cookie' | 'token';
  from: { provider: string; subject: string } | { token: string };
  createdAt: string;
  expiresAt?: string;
  name?: string;
  /** Of the request that made it. */
  requestId?: string;
  usedAt?: string;
}

/** A sign-in that has left for the provider. */
export interface Attempt {
  verifier: string;
  nonce: string;
  next: string;
}

/** No write-ahead log, which would not work for processes on several machines. */
const SCHEMA = `
  PRAGMA busy_timeout = 5000;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS service (one INTEGER PRIMARY KEY, id TEXT NOT NULL);
  INSERT OR IGNORE INTO service VALUES (1, lower(hex(randomblob(4))));
  CREATE TABLE IF NOT EXISTS accounts (
    provider TEXT, subject TEXT, data TEXT NOT NULL, PRIMARY KEY (provider, subject));
  CREATE TABLE IF NOT EXISTS credentials (hash TEXT PRIMARY KEY, data TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS attempts (hash TEXT PRIMARY KEY, ends TEXT NOT NULL, data TEXT NOT NULL);
`;

/**
 * Accounts, cookies and own tokens, in a file that all API processes share. It holds the hash of
 * each cookie and token, never the secret. The file is made at the first write.
 */
export class CredentialStore {
  private readonly path: string;
  private opened: Database.Database | undefined;
  private id: string | undefined;

  /** With `onUnwritable`, memory stands in for a file that cannot be made. */
  constructor(
    dataDir: string,
    private readonly onUnwritable?: (error: unknown) => void,
  ) {
    this.path = join(dataDir, 'access', 'access.db');
  }

  get exists(): boolean {
    return this.opened !== undefined || existsSync(this.path);
  }

  /** Whether what is written now outlasts the process. */
  get isLasting(): boolean {
    return !this.db.memory;
  }

  /** Tells this service from another on the same host. It is no secret. */
  get serviceId(): string {
    return (this.id ??= (this.db.prepare('SELECT id FROM service').get() as { id: string }).id);
  }

  account(provider: string, subject: string): Account | undefined {
    const sql = 'SELECT data FROM accounts WHERE provider = ? AND subject = ?';
    return this.rows<Account>(sql, provider, subject)[0];
  }

  accounts(provider: string): Account[] {
    return this.rows('SELECT data FROM accounts WHERE provider = ?', provider);
  }

  saveAccount(account: Account): void {
    const sql = 'INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)';
    this.run(sql, account.provider, account.subject, JSON.stringify(account));
  }

  forgetAccount({ provider, subject }: Account): void {
    const from = "data ->> '$.from.provider' = ? AND data ->> '$.from.subject' = ?";
    this.run(`DELETE FROM credentials WHERE ${from}`, provider, subject);
    this.run('DELETE FROM accounts WHERE provider = ? AND subject = ?', provider, subject);
  }

  credential(hash: string): Credential | undefined {
    return this.rows<Credential>('SELECT data FROM credentials WHERE hash = ?', hash)[0];
  }

  tokens(): Credential[] {
    return this.rows("SELECT data FROM credentials WHERE data ->> 'kind' = 'token' ORDER BY rowid");
  }

  add(credential: Credential): void {
    this.run("DELETE FROM credentials WHERE data ->> 'expiresAt' < ?", credential.createdAt);
    this.run('INSERT INTO credentials VALUES (?, ?)', credential.hash, JSON.stringify(credential));
  }

  noteUse(hash: string, at: string): void {
    this.run(
      "UPDATE credentials SET data = json_set(data, '$.usedAt', ?) WHERE hash = ?",
      at,
      hash,
    );
  }

  /** Also removes what was made with it. */
  remove(hash: string): void {
    this.run("DELETE FROM credentials WHERE hash = ? OR data ->> '$.from.token' = ?", hash, hash);
  }

  addAttempt(hash: string, attempt: Attempt, ends: string): void {
    this.run('DELETE FROM attempts WHERE ends < ?', new Date().toISOString());
    this.run('INSERT INTO attempts VALUES (?, ?, ?)', hash, ends, JSON.stringify(attempt));
  }

  /** Gives an attempt once, whichever process asks. */
  takeAttempt(hash: string): Attempt | undefined {
    const sql = 'DELETE FROM attempts WHERE hash = ? AND ends >= ? RETURNING data';
    return this.rows<Attempt>(sql, hash, new Date().toISOString())[0];
  }

  /** No other process writes between what `work` reads and what it writes. */
  atomically<Result>(work: () => Result): Result {
    return this.db.transaction(work).immediate();
  }

  close(): void {
    this.opened?.close();
  }

  private get db(): Database.Database {
    if (this.opened) return this.opened;
    let place = this.path;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      // The data folder has none of its own if it was there before Plenum.
      writeFileSync(join(dirname(this.path), '.gitignore'), '*\n');
    } catch (error) {
      if (!this.onUnwritable) throw error;
      this.onUnwritable(error);
      place = ':memory:';
    }
    const db = new Database(place);
    db.exec(SCHEMA);
    return (this.opened = db);
  }

  private rows<Row>(sql: string, ...values: string[]): Row[] {
    if (!this.exists) return [];
    const rows = this.db.prepare(sql).all(values) as { data: string }[];
    return rows.map(({ data }) => JSON.parse(data) as Row);
  }

  private run(sql: string, ...values: string[]): void {
    this.db.prepare(sql).run(values);
  }
}
