import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'libsql';
import { hasCode } from '../../../domain/errors.js';

/** Another process holds the file only for one batch of writes. */
const BUSY_MS = 10_000;
/** A new index removes those of other settings that were not written to for this long. */
const ABANDONED_MS = 24 * 3600 * 1000;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    path TEXT PRIMARY KEY, stamp TEXT, role TEXT, recorded TEXT, problem TEXT, listed TEXT
  );
  CREATE INDEX IF NOT EXISTS files_by_role ON files (role, path, stamp, recorded);
  CREATE TABLE IF NOT EXISTS about (path TEXT, role TEXT, subject TEXT, facts TEXT, text TEXT);
  CREATE INDEX IF NOT EXISTS about_by_path ON about (path);
  CREATE INDEX IF NOT EXISTS about_by_subject ON about (subject);
  CREATE INDEX IF NOT EXISTS files_with_problems ON files (path) WHERE problem IS NOT NULL;
  CREATE TABLE IF NOT EXISTS decisions (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, kind TEXT, state TEXT, time REAL, people TEXT,
    entry TEXT
  );
  CREATE INDEX IF NOT EXISTS decisions_by_time ON decisions (time DESC, path DESC);
  CREATE TABLE IF NOT EXISTS actions (path TEXT, person TEXT, duty TEXT);
  CREATE INDEX IF NOT EXISTS actions_by_path ON actions (path);
  CREATE INDEX IF NOT EXISTS actions_by_person ON actions (person);
  CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5 (title, name, body, said, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co Mc Mn'");
`;

type Values = Record<string, string | number | null>;

/** Whether an error says that the file is no longer a sound index. */
export function isDamage(error: unknown): boolean {
  const isPassing = hasCode(error, 'SQLITE_BUSY', 'SQLITE_FULL');
  return error instanceof Sqlite.SqliteError && !isPassing;
}

/**
 * The index's SQLite file, which other processes write to as well, and anyone may delete. It has
 * no write-ahead log, whose files could be deleted apart from it.
 */
export class IndexDatabase {
  private connection: Sqlite.Database | undefined;
  private inode: number | undefined;
  private version: number | undefined;
  private readonly statements = new Map<string, Sqlite.Statement<[Values]>>();

  constructor(
    private file: string | undefined,
    private readonly onUnwritable: (error: unknown) => void,
  ) {}

  /** Call it before other use. True if the content may differ from what this process last saw. */
  changedElsewhere(): boolean {
    if (this.inodeNow() !== this.inode) this.close();
    const [row] = this.all<{ data_version: number }>('PRAGMA data_version');
    const changed = row?.data_version !== this.version;
    this.version = row?.data_version;
    return changed;
  }

  all<Row>(sql: string, values: Values = {}): Row[] {
    return this.statement(sql).all(values) as Row[];
  }

  run(sql: string, values: Values): void {
    this.statement(sql).run(values);
  }

  write(work: () => void): void {
    this.open().transaction(work).immediate();
  }

  discard(): void {
    // If the file is another by now, some other process has already replaced it.
    if (this.file && this.inodeNow() === this.inode) rmSync(this.file, { force: true });
    this.close();
  }

  close(): void {
    this.statements.clear();
    this.connection?.close();
    this.connection = this.version = undefined;
  }

  private inodeNow(): number | undefined {
    return this.file && existsSync(this.file)
      ? statSync(this.file, { throwIfNoEntry: false })?.ino
      : undefined;
  }

  private statement(sql: string): Sqlite.Statement<[Values]> {
    const statement = this.statements.get(sql) ?? this.open().prepare<[Values]>(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private open(): Sqlite.Database {
    if (this.connection) return this.connection;
    try {
      if (this.file) prepareFile(this.file);
    } catch (error) {
      // Lists have always worked where the API may only read.
      this.file = undefined;
      this.onUnwritable(error);
    }
    this.inode = this.inodeNow();
    const connection = new Sqlite(this.file ?? ':memory:');
    connection.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA synchronous = NORMAL; ${SCHEMA}`);
    return (this.connection = connection);
  }
}

function prepareFile(file: string): void {
  const folder = dirname(file);
  if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
  accessSync(folder, constants.W_OK);
  if (existsSync(file)) return;
  for (const other of readdirSync(folder).filter((name) => name.endsWith('.db'))) {
    const writtenAt = statSync(join(folder, other), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt > ABANDONED_MS) rmSync(join(folder, other), { force: true });
  }
  writeFileSync(file, '', { flag: 'a' });
}
