import type { ApiClient } from '../../client/client.js';

/** The token's login; without tokens, the name that the user gave, if any. */
export async function ownLogin(api: ApiClient, author?: string): Promise<string | undefined> {
  const { login } = await api.get('/v1/me');
  return login ?? (author?.trim() || undefined);
}
