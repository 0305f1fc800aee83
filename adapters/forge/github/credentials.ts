import { createAppAuth } from '@octokit/auth-app';
import { RequestError } from '@octokit/request-error';
import type { Octokit } from '@octokit/rest';
import { type PlenumError, upstreamRefused } from '../../../domain/errors.js';
import { remembered } from '../remembered.js';

export type GithubEnvironment = Record<string, string | undefined>;

/** What an App was granted on the repository, and where its own webhook goes. */
export interface App {
  id: number;
  permissions: Record<string, string | undefined>;
  events: string[];
  webhookUrl?: string;
}

type Installation = Pick<App, 'id' | 'permissions' | 'events'> & { app_id: number };

export interface Credentials {
  authorization(): Promise<string>;
  /** Undefined for an installation token given as GITHUB_TOKEN, which may not ask who it is. */
  login(): Promise<string | undefined>;
  app(): Promise<App | undefined>;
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
  return { authorization, login, app: async () => undefined };
}

function appCredentials(
  app: { appId: string; privateKey: string },
  octokit: Octokit,
  repo: string,
): Credentials {
  const auth = createAppAuth({ ...app, request: octokit.request });
  let refresh = false;

  async function asApp<Data>(path: string): Promise<Data> {
    const { token } = await auth({ type: 'app' }).catch(() => {
      throw unusable(
        'GITHUB_APP_PRIVATE_KEY is not a private key. Give the content of the PEM file.',
      );
    });
    return (await octokit.request(`GET ${path}`, { headers: { authorization: `Bearer ${token}` } }))
      .data;
  }

  const findInstallation = (): Promise<Installation> => asApp(`/repos/${repo}/installation`);
  let installation = remembered(findInstallation);
  return {
    async authorization(): Promise<string> {
      const installationId = (await installation()).id;
      const { token } = await auth({ type: 'installation', installationId, refresh });
      refresh = false;
      return `Bearer ${token}`;
    },
    login: remembered(async () => `${(await asApp<{ slug: string }>('/app')).slug}[bot]`),
    async app(): Promise<App> {
      const { app_id: id, permissions, events } = await findInstallation();
      const hook = await asApp<{ url?: string }>('/app/hook/config').catch((error: unknown) => {
        // An App whose webhook is turned off has no such settings.
        if (!(error instanceof RequestError) || error.status !== 404) throw error;
      });
      return { id, permissions, events, webhookUrl: hook?.url };
    },
    renew(): void {
      installation = remembered(findInstallation);
      refresh = true;
    },
  };
}

function unusable(detail: string): PlenumError {
  return upstreamRefused('github_unauthorized', detail);
}
