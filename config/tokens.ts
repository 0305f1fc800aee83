import { randomBytes } from 'node:crypto';
import { z } from 'zod';
import { sha256 } from '../domain/hash.js';

export const loginSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, 'expected a login, such as ann or ann-lee');

export const tokenSchema = z.strictObject({
  login: loginSchema,
  hash: z.string().regex(/^sha256:[0-9a-f]{64}$/, 'expected a hash from `plenum token create`'),
});

export const tokensSchema = z.array(tokenSchema).default([]);

/** A token as it is listed. */
export const tokenRowSchema = z.object({
  id: z.string(),
  login: z.string(),
  source: z.enum(['config', 'own']).describe('plenum.yaml has it, or the person made it.'),
  name: z.string().nullable(),
  created_at: z.string().nullable(),
  last_used_at: z.string().nullable().describe('To the minute, and only for an own token.'),
  made_with: z.string().nullable().describe('The id of the token that this one ends with.'),
  works: z.boolean().describe('False while its holder is not allowed, or must sign in again.'),
});

export type TokenRow = z.infer<typeof tokenRowSchema>;

const TOKEN_PREFIX = 'plenum_';

export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

export function newToken(): string {
  return TOKEN_PREFIX + newSecret();
}

/** A token is 256 random bits, so a fast hash is enough. */
export function tokenHash(token: string): string {
  return `sha256:${sha256(token)}`;
}

/** The start of the hash, so that an entry of plenum.yaml can be found by its id. */
export function tokenId(hash: string): string {
  return hash.replace('sha256:', '').slice(0, 12);
}

/** Someone may give a token in place of its id, and it must reach no URL and no log. */
export function tokenIdOf(idOrToken: string): string {
  return idOrToken.startsWith(TOKEN_PREFIX) ? tokenId(tokenHash(idOrToken)) : idOrToken;
}
