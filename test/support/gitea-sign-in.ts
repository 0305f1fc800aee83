import { CLIENT_SECRET_VARIABLE } from '../../config/sign-in.js';
import type { TestGitea } from './gitea.js';

/** Registers a Plenum at `url` as an OAuth application, and gives its configuration. */
export async function registerWithGitea(gitea: TestGitea, url: string, allow: object) {
  const { client_id, client_secret } = await gitea.admin('POST', '/user/applications/oauth2', {
    name: 'Plenum',
    confidential_client: true,
    redirect_uris: [`${url}/v1/sign-in/callback`],
  });
  return {
    config: {
      public_url: url,
      sign_in: { provider: 'gitea', base_url: gitea.url, client_id, allow },
    },
    env: { [CLIENT_SECRET_VARIABLE]: client_secret as string },
  };
}
