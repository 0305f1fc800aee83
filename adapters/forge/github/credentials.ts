import { createAppAuth } from '@octokit/auth-app';
import { RequestError } from '@octokit/request-error';
import type { Octokit } from '@octokit/rest';
import { type PlenumError, upstreamRefused } from '../../../domain/errors.js';
import { remembered } from '../remembered.js';

export type GithubEnvironment = Record<string, string | undefined>;

export interface Credentials {
  authorization(): Promise<string>;
  /** Undefined for an installation token given as GITHUB_TOKEN, which may not ask who it is. */
  login(): Promise<string | undefined>;
  /** Present if a token that GitHub has stopped taking can be replaced. */
  renew?(): void;
}

/** An App wins over a token, since CI systems set GITHUB_TOKEN unasked. */
export function credentialsFrom(
  env: GithubEnvironment,
  octokit: Octokit,
  repo: string,
): Credentials {
  const [appId, privateKey] = [env.GITHUB_APP_ID?.trim(), env.GITHUB_APP_PRIVATE_KEY?.trim()];
  if (appId && privateKey) return appCredentials({ appId, privateKey }, octokit, repo);

  async function authorization(): Promise<string> {
    const token = env.GITHUB_TOKEN?.trim();
    if (token && /^[!-~]+$/.test(token)) return `Bearer ${token}`;
    throw unusable(
      token
        ? 'GITHUB_TOKEN holds characters that no token has. Copy it again.'
        : 'GitHub is configured, but has no credentials. Set GITHUB_TOKEN, or both GITHUB_APP_ID and GITHUB_APP_PRIVATE_KEY.',
    );
  }

  const login = remembered(async () => {
    try {
      const headers = { authorization: await authorization() };
      return (await octokit.request('GET /user', { headers })).data.login;
    } catch (error) {
      if (error instanceof RequestError && /by integration/i.test(error.message)) return undefined;
      throw error;
    }
  });
  return { authorization, login };
}

function appCredentials(
  app: { appId: string; privateKey: string },
  octokit: Octokit,
  repo: string,
): Credentials {
  const auth = createAppAuth({ ...app, request: octokit.request });
  let refresh = false;

  async function asApp(path: string): Promise<{ id: number; slug: string }> {
    const { token } = await auth({ type: 'app' }).catch(() => {
      throw unusable(
        'GITHUB_APP_PRIVATE_KEY is not a private key. Give the content of the PEM file.',
      );
    });
    return (await octokit.request(`GET ${path}`, { headers: { authorization: `Bearer ${token}` } }))
      .data;
  }

  const findInstallation = (): ReturnType<typeof asApp> => asApp(`/repos/${repo}/installation`);
  let installation = remembered(findInstallation);
  return {
    async authorization(): Promise<string> {
      const installationId = (await installation()).id;
      const { token } = await auth({ type: 'installation', installationId, refresh });
      refresh = false;
      return `Bearer ${token}`;
    },
    login: remembered(async () => `${(await asApp('/app')).slug}[bot]`),
    renew(): void {
      installation = remembered(findInstallation);
      refresh = true;
    },
  };
}

function unusable(detail: string): PlenumError {
  return upstreamRefused('github_unauthorized', detail);
}
