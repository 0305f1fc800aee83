import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { newToken, tokenHash, tokenId, tokenRowSchema } from '../../config/tokens.js';
import { conflict, forbidden, notFound } from '../../domain/errors.js';
import { pageOf, pageQuerySchema, pageSchema } from '../../domain/page.js';
import { samePerson } from '../../domain/people.js';
import type { Routes } from '../context.js';
import type { Holder, Keyring } from './keyring.js';

const tags = ['access'];
const MOST_TOKENS = 50;

export function holderOf({ holder }: FastifyRequest): Holder {
  if (holder) return holder;
  throw conflict(
    'no_accounts',
    'This Plenum takes names on trust, and needs no token. Configure `sign_in`, or run `plenum token create LOGIN`.',
  );
}

export const tokenRoutes: Routes = async (app) => {
  const { keyring } = app.guard;

  function tokensOf(request: FastifyRequest): ReturnType<Keyring['tokens']> {
    const { login } = holderOf(request);
    return keyring.tokens().filter((token) => samePerson(token.login, login));
  }

  app.get(
    '/v1/tokens',
    {
      schema: {
        tags,
        summary: "List the caller's tokens",
        querystring: pageQuerySchema,
        response: { 200: pageSchema(tokenRowSchema) },
      },
    },
    (request) =>
      pageOf(tokensOf(request), (token) => `${token.created_at ?? 0} ${token.id}`, request.query),
  );

  app.post(
    '/v1/tokens',
    {
      schema: {
        tags,
        summary: 'Make a token for the caller',
        description: 'A repeat with the same Idempotency-Key replaces the token that it made.',
        body: z.strictObject({
          name: z.string().trim().min(1).max(100).describe('What it is for, such as Laptop.'),
        }),
        response: {
          201: tokenRowSchema.extend({ token: z.string().describe('Shown only this once.') }),
        },
      },
    },
    (request, reply) => {
      const { requestId } = request;
      const holder = holderOf(request);
      if (!keyring.mayMakeTokens(holder)) {
        throw forbidden(
          'token_cannot_make_tokens',
          'A token that you made yourself cannot make another. Sign in as you did to make it.',
        );
      }
      if (!keyring.store.isLasting) {
        throw forbidden(
          'write_refused',
          'Plenum cannot write to its data folder, so it could not keep a token. Tell whoever runs it.',
        );
      }
      const token = newToken();
      const hash = tokenHash(token);
      const made = keyring.store.atomically(() => {
        const lost = tokensOf(request).find((earlier) => earlier.requestId === requestId);
        if (lost) keyring.store.remove(lost.hash);
        if (tokensOf(request).length >= MOST_TOKENS) {
          throw conflict('too_many_tokens', `You have ${MOST_TOKENS} tokens. Revoke one first.`);
        }
        const { name } = request.body;
        const createdAt = new Date().toISOString();
        keyring.store.add({ hash, kind: 'token', from: holder.from, name, requestId, createdAt });
        return tokenRowSchema.parse(tokensOf(request).find((one) => one.hash === hash));
      });
      request.log.info({ login: holder.login, id: tokenId(hash) }, 'Made a token');
      reply.code(201);
      return { ...made, token };
    },
  );

  app.delete(
    '/v1/tokens/:id',
    {
      schema: {
        tags,
        summary: "Revoke one of the caller's own tokens",
        params: z.object({ id: z.string() }),
        response: { 200: tokenRowSchema },
      },
    },
    (request) => {
      const token = tokensOf(request).find(({ id }) => id === request.params.id);
      if (!token) {
        throw notFound('token_not_found', 'You have no such token. It may be revoked already.');
      }
      if (token.source === 'config') {
        throw conflict(
          'token_in_config',
          `This token is in plenum.yaml. Whoever runs Plenum revokes it with \`plenum token revoke ${token.id}\`.`,
        );
      }
      keyring.store.remove(token.hash);
      request.log.info({ login: token.login, id: token.id }, 'Revoked a token');
      return { ...token, works: false };
    },
  );
};
