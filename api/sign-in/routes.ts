import { z } from 'zod';
import { tokenId } from '../../config/tokens.js';
import { badRequest } from '../../domain/errors.js';
import { assertSamePerson, bearerOf } from '../access.js';
import type { Routes } from '../context.js';
import type { Holder } from './keyring.js';
import { addProviderRoutes } from './provider-routes.js';
import { configuredProvider, START_ROUTE } from './provider.js';
import { holderOf, tokenRoutes } from './token-routes.js';

const tags = ['access'];

const sessionSchema = z.object({
  required: z.boolean().describe('False while names are taken on trust.'),
  login: z.string().nullable().describe('Whose the cookie is, if it works.'),
  token: z.string().nullable().describe('The id of the token that the cookie was made from.'),
  may_make_tokens: z.boolean(),
  tokens_until: z
    .string()
    .nullable()
    .describe('When own tokens pause, unless the person signs in again.'),
  provider: z
    .object({
      label: z.string(),
      url: z.string().describe('Starts a sign-in. `?next=` names the page to come back to.'),
    })
    .nullable(),
});

export const signInRoutes: Routes = async (app, { context }) => {
  const { keyring, cookies } = app.guard;
  const provider = configuredProvider(context.config, context.env);
  const open = { config: { access: 'public' } } as const;
  const response = { 200: sessionSchema };

  function sessionOf(found?: Holder): z.infer<typeof sessionSchema> {
    const holder = found?.bar ? undefined : found;
    return {
      required: keyring.access().isGuarded,
      login: holder?.login ?? null,
      token: holder && 'token' in holder.from ? tokenId(holder.from.token) : null,
      may_make_tokens: holder !== undefined && keyring.mayMakeTokens(holder),
      tokens_until: holder?.due?.toISOString() ?? null,
      provider: provider
        ? { label: provider.label, url: new URL(START_ROUTE, provider.callbackUrl).href }
        : null,
    };
  }

  app.addHook('onRequest', async (_, reply) => void reply.header('cache-control', 'no-store'));
  if (provider) addProviderRoutes(app, provider);
  await app.register(tokenRoutes, { context });

  app.get(
    '/v1/session',
    { ...open, schema: { tags, summary: 'Who is signed in, and how to sign in', response } },
    (request) => {
      const cookie = keyring.access().isGuarded && cookies.read(request, 'session');
      return sessionOf(cookie ? keyring.cookieHolder(cookie) : undefined);
    },
  );

  app.post(
    '/v1/session',
    { schema: { tags, summary: "Exchange the request's token for a cookie", response } },
    (request, reply) => {
      const holder = holderOf(request);
      // A cookie that could be exchanged for a new one would never expire.
      if (!bearerOf(request)) {
        throw badRequest('token_required', 'Send the token as `Authorization: Bearer …`.');
      }
      cookies.replaceSession(reply, keyring.newCookie(holder));
      return sessionOf(holder);
    },
  );

  app.delete(
    '/v1/session',
    { ...open, schema: { tags, summary: 'Sign out', response } },
    (request, reply) => {
      const cookie = keyring.access().isGuarded && cookies.read(request, 'session');
      if (!cookie) return sessionOf();
      cookies.assertOwnPage(request);
      assertSamePerson(request, keyring.cookieHolder(cookie));
      cookies.replaceSession(reply);
      return sessionOf();
    },
  );
};
