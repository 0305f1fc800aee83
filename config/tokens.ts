import { z } from 'zod';
import { sha256 } from '../domain/hash.js';

export const loginSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u, 'expected a login, such as ann or ann-lee');

export const tokensSchema = z
  .array(
    z.strictObject({
      login: loginSchema,
      hash: z.string().regex(/^sha256:[0-9a-f]{64}$/, 'expected a hash from `plenum token create`'),
    }),
  )
  .default([]);

/** A token is 256 random bits, so a fast hash is enough. */
export function tokenHash(token: string): string {
  return `sha256:${sha256(token)}`;
}
