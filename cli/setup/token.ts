import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Document, isMap, isSeq, parseAllDocuments, stringify } from 'yaml';
import { writeDurably } from '../../adapters/durable-file.js';
import { acquireFileLock } from '../../adapters/file-lock.js';
import { configPath, parseConfig } from '../../config/load.js';
import type { Config } from '../../config/schema.js';
import { loginSchema, newToken, tokenHash } from '../../config/tokens.js';
import { badRequest, conflict } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { describeIssues } from '../../domain/schema-issues.js';
import { decodeText, encodeText, withLineEnds } from '../../domain/text.js';
import { hasContent } from '../../domain/yaml.js';
import { openWorkspace } from '../open-workspace.js';
import type { WorkspaceOptions } from '../options.js';

export interface TokenOptions extends WorkspaceOptions {
  ifNone?: boolean;
}

export interface NewToken {
  login: string;
  /** Null when `ifNone` found a way in already. */
  token: string | null;
}

/** Edits the YAML in place, so that the user's comments stay. */
function withToken(text: string, entry: { login: string; hash: string }): string {
  const documents: Document[] = parseAllDocuments(text);
  const document = documents.find(hasContent);
  if (!document)
    return `${text}${/[^\n]$/.test(text) ? '\n' : ''}${stringify({ tokens: [entry] })}`;
  if (isSeq(document.get('tokens'))) document.addIn(['tokens'], document.createNode(entry));
  else document.set('tokens', document.createNode([entry]));
  return textOf(documents);
}

function withoutToken(text: string, hash: string): string {
  const documents: Document[] = parseAllDocuments(text);
  const tokens = documents.find(hasContent)?.get('tokens');
  if (isSeq(tokens)) {
    tokens.items = tokens.items.filter((entry) => !isMap(entry) || entry.get('hash') !== hash);
  }
  return textOf(documents);
}

function textOf(documents: Document[]): string {
  return documents.map((each) => each.toString({ lineWidth: 0 })).join('');
}

/** Gives the configuration as `edit` left it. A file that would not be valid is not written. */
async function editConfig(
  options: WorkspaceOptions,
  edit: (text: string, config: Config) => string | undefined,
): Promise<Config> {
  const named = configPath(options.workspace, options.config);
  const path = existsSync(named) ? await realpath(named) : resolve(named);
  // Not on the config itself, which each write replaces.
  const lock = await acquireFileLock(
    join(tmpdir(), `plenum-${sha256(`${process.getuid?.()} ${path}`).slice(0, 16)}.lock`),
  );
  try {
    const { config } = await openWorkspace(options);
    const exists = existsSync(path);
    const { text, format } = decodeText(exists ? await readFile(path) : new Uint8Array(), path);
    const edited = edit(withLineEnds(text, '\n'), config);
    if (edited === undefined) return config;
    const changed = parseConfig(edited, path);
    const bytes = encodeText(withLineEnds(edited, format.eol), format);
    await writeDurably(path, bytes, exists ? (await stat(path)).mode : undefined);
    return changed;
  } finally {
    lock.release();
  }
}

export async function createToken(name: string, options: TokenOptions): Promise<NewToken> {
  const parsed = loginSchema.safeParse(name.replace(/^@/, ''));
  if (!parsed.success)
    throw badRequest('invalid_login', `${name}: ${describeIssues(parsed.error)}`);
  const token = newToken();
  const entry = { login: parsed.data, hash: tokenHash(token) };
  const { tokens } = await editConfig(options, (text, config) =>
    options.ifNone && (config.sign_in || config.tokens.length > 0)
      ? undefined
      : withToken(text, entry),
  );
  return {
    login: entry.login,
    token: tokens.some(({ hash }) => hash === entry.hash) ? token : null,
  };
}

export async function removeToken(hash: string, options: WorkspaceOptions): Promise<Config> {
  const config = await editConfig(options, (text) => withoutToken(text, hash));
  if (!config.tokens.some((entry) => entry.hash === hash)) return config;
  throw conflict(
    'token_not_removed',
    'The entry is written with a YAML alias, so the token still works. Delete it by hand.',
  );
}
