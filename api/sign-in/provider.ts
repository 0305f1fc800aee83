import { githubProvider } from '../../adapters/sign-in/github.js';
import { giteaProvider, oidcProvider } from '../../adapters/sign-in/oidc.js';
import type { Provider } from '../../adapters/sign-in/provider.js';
import type { Config } from '../../config/schema.js';
import type { Environment } from '../../config/secrets.js';
import { CLIENT_SECRET_VARIABLE, githubApiUrl, providerUrl } from '../../config/sign-in.js';
import { badRequest } from '../../domain/errors.js';

export const START_ROUTE = '/v1/sign-in';
export const CALLBACK_ROUTE = '/v1/sign-in/callback';

export interface NamedProvider extends Provider {
  label: string;
  callbackUrl: string;
}

export function configuredProvider(config: Config, env: Environment): NamedProvider | undefined {
  const { sign_in } = config;
  const url = providerUrl(config);
  if (!sign_in || !url) return undefined;
  const clientSecret = env[CLIENT_SECRET_VARIABLE]?.trim();
  if (!clientSecret) {
    throw badRequest(
      'invalid_config',
      `sign_in needs the application's client secret. Set ${CLIENT_SECRET_VARIABLE}.`,
    );
  }
  const callbackUrl = new URL(CALLBACK_ROUTE, config.public_url).href;
  const client = { url, clientId: sign_in.client_id, clientSecret, callbackUrl };
  const named = (usual: string, provider: Provider): NamedProvider => ({
    ...provider,
    label: sign_in.label ?? usual,
    callbackUrl,
  });
  switch (sign_in.provider) {
    case 'github':
      return named(
        'GitHub',
        githubProvider({ ...client, apiUrl: sign_in.api_url ?? githubApiUrl(url) }),
      );
    case 'gitea':
      return named('Gitea', giteaProvider(client));
    case 'oidc':
      return named(
        new URL(url).hostname,
        oidcProvider({
          ...client,
          loginClaim: sign_in.login_claim,
          groupsClaim: sign_in.groups_claim,
          scopes: sign_in.scopes,
          clientAuth: sign_in.client_auth,
        }),
      );
  }
}
