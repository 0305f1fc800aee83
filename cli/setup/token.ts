import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { isSeq, parseDocument } from 'yaml';
import { writeDurably } from '../../adapters/durable-file.js';
import { configPath, parseConfig } from '../../config/load.js';
import { loginSchema, tokenHash } from '../../config/tokens.js';
import { badRequest } from '../../domain/errors.js';
import { describeIssues } from '../../domain/schema-issues.js';
import { decodeText, encodeText, withLineEnds } from '../../domain/text.js';
import { openWorkspace } from '../open-workspace.js';
import type { WorkspaceOptions } from '../options.js';

export interface TokenOptions extends WorkspaceOptions {
  ifNone?: boolean;
}

export interface NewToken {
  login: string;
  /** Null when `ifNone` found a token already. */
  token: string | null;
}

/** Edits the YAML in place, so that the user's comments stay. */
function withToken(yaml: string, entry: { login: string; hash: string }): string {
  const document = parseDocument(withLineEnds(yaml, '\n'));
  if (isSeq(document.get('tokens'))) document.addIn(['tokens'], document.createNode(entry));
  else document.set('tokens', document.createNode([entry]));
  return document.toString({ lineWidth: 0 });
}

export async function createToken(name: string, options: TokenOptions): Promise<NewToken> {
  const parsed = loginSchema.safeParse(name.replace(/^@/, ''));
  if (!parsed.success)
    throw badRequest('invalid_login', `${name}: ${describeIssues(parsed.error)}`);
  const login = parsed.data;
  const { config } = await openWorkspace(options);
  if (options.ifNone && config.tokens.length > 0) return { login, token: null };

  const named = configPath(options.workspace, options.config);
  const exists = existsSync(named);
  const path = exists ? await realpath(named) : named;
  const { text, format } = decodeText(exists ? await readFile(path) : new Uint8Array(), path);
  const token = `plenum_${randomBytes(32).toString('base64url')}`;
  const edited = withToken(text, { login, hash: tokenHash(token) });
  // Refuses an agent's name before anything is written.
  parseConfig(edited, path);
  const bytes = encodeText(withLineEnds(edited, format.eol), format);
  await writeDurably(path, bytes, exists ? (await stat(path)).mode : undefined);
  return { login, token };
}
