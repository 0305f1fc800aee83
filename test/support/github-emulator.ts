import { createHmac, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createEmulator } from 'emulate';
import getPort from 'get-port';
import { type Fault, startFaultProxy } from './fault-proxy.js';
import { type Births, githubRules } from './github-rules.js';

export const REPO = 'acme/docs';
/** The account that Plenum's token belongs to. */
export const BOT = 'plenum-bot';
export const ADMIN = 'admin-of-acme';
export const WEBHOOK_SECRET = 'a-secret-for-webhooks';
/** An OAuth app, whose callback is `GithubOptions.callback`. */
export const OAUTH_APP = { client_id: 'plenum-client', client_secret: 'a-secret-of-the-client' };

export interface GithubOptions {
  /** Members of the organisation, who may all write. */
  users?: string[];
  /** Team slugs and their members. */
  teams?: Record<string, string[]>;
  files?: Record<string, string | Uint8Array>;
  /** Installs a GitHub App with this key, as `plenum-app` with the id 7. */
  appKey?: string;
  callback?: string;
}

export type TestGithub = Awaited<ReturnType<typeof startGithub>>;

export const tokenOf = (login: string) => `token-of-${login}`;

export const signatureOf = (body: string, secret = WEBHOOK_SECRET) =>
  `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;

const REQUESTS_PER_TOKEN = 4000;
const spareTokens = (login: string) =>
  Array.from({ length: 100 }, (_, n) => `${tokenOf(login)}-${n}`);

/**
 * The emulator gives a token 5,000 requests an hour, and counts a 304 too. A long test that polls
 * every second would use them up, so requests arrive under one token after another.
 */
function tokensInTurn(login: string) {
  const tokens = spareTokens(login);
  let sent = 0;
  return () => tokens[Math.floor(sent++ / REQUESTS_PER_TOKEN)];
}

function onSpareTokens(rules: Fault): Fault {
  const spare = tokensInTurn(BOT);
  return (request, forward) =>
    rules(request, async () => {
      const { headers } = request;
      if (!headers.authorization?.endsWith(` ${tokenOf(BOT)}`)) return forward();
      request.headers = { ...headers, authorization: `Bearer ${spare()}` };
      return forward().finally(() => (request.headers = headers));
    });
}

function seedFor(logins: string[], { appKey, callback }: GithubOptions) {
  const app = {
    app_id: 7,
    slug: 'plenum-app',
    name: 'Plenum',
    private_key: appKey,
    permissions: {
      issues: 'write',
      contents: 'write',
      pull_requests: 'write',
      statuses: 'write',
      members: 'read',
    },
    installations: [{ installation_id: 70, account: 'acme' }],
  };
  return {
    tokens: Object.fromEntries([
      ...logins.map((login) => [tokenOf(login), { login }]),
      ...[BOT, ADMIN].flatMap((login) => spareTokens(login).map((token) => [token, { login }])),
    ]),
    github: {
      users: logins.map((login) => ({ login })),
      orgs: [{ login: 'acme', members: logins.map((login) => ({ login, role: 'admin' })) }],
      repos: [{ owner: 'acme', name: 'docs' }],
      apps: appKey ? [app] : [],
      oauth_apps: callback ? [{ ...OAUTH_APP, name: 'Plenum', redirect_uris: [callback] }] : [],
    },
  };
}

/**
 * The `emulate` server with one repository. Plenum reaches it through `proxy`, people directly.
 * `more` answers what the emulator cannot.
 */
export async function startGithub(
  options: GithubOptions = {},
  more: Fault = (_, forward) => forward(),
) {
  const { users = ['ann', 'ann-lee', 'bo', 'cy', 'dee'], teams = {}, files = {} } = options;
  const logins = [...new Set([BOT, ADMIN, ...users, ...Object.values(teams).flat()])];
  const port = await getPort({ host: '127.0.0.1' });
  const emulator = await createEmulator({
    service: 'github',
    hostname: '127.0.0.1',
    port,
    baseUrl: `http://127.0.0.1:${port}`,
    seed: seedFor(logins, options),
  });
  const adminToken = tokensInTurn(ADMIN);
  const births: Births = new Map();
  const rules = githubRules(logins.map(tokenOf), births);
  const proxy = await startFaultProxy(
    emulator.url,
    onSpareTokens((request, forward) =>
      rules(request, async () => (await more(request, forward))!),
    ),
  );

  /** A path without a leading slash is within the repository. A 404 on a GET gives undefined. */
  async function call(login: string, method: string, path: string, body?: object) {
    const url = emulator.url + (path.startsWith('/') ? path : `/repos/${REPO}/${path}`);
    const token = login === ADMIN ? adminToken() : tokenOf(login);
    const headers = {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
    };
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (method === 'GET' && response.status === 404) return undefined;
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
    return text === '' ? undefined : JSON.parse(text);
  }
  const admin = (method: string, path: string, body?: object) => call(ADMIN, method, path, body);

  async function all(path: string) {
    const items = [];
    for (let page = 1; items.length === (page - 1) * 100; page += 1) {
      items.push(...(await admin('GET', `${path}per_page=100&page=${page}`)));
    }
    return items;
  }

  async function writeFile(path: string, content: string | Uint8Array) {
    const sha = (await admin('GET', `contents/${path}`))?.sha;
    const encoded = Buffer.from(content).toString('base64');
    await admin('PUT', `contents/${path}`, { message: `Edit ${path}`, content: encoded, sha });
  }

  for (const [name, members] of Object.entries(teams)) {
    await admin('POST', '/orgs/acme/teams', { name });
    for (const login of members) {
      await admin('PUT', `/orgs/acme/teams/${name}/memberships/${login}`, {});
    }
  }
  for (const [path, content] of Object.entries(files)) await writeFile(path, content);

  return {
    /** The emulator's own address, without the proxy. */
    url: emulator.url,
    proxy,
    /** The `github` key of plenum.yaml. */
    config: { repo: REPO, base_url: proxy.url, poll_every: 'PT1S', writes_per_minute: 6000 },
    env: { GITHUB_TOKEN: tokenOf(BOT), GITHUB_WEBHOOK_SECRET: WEBHOOK_SECRET },
    call,
    admin,
    all,
    as: (login: string) => ({
      async comment(issue: number, body: string) {
        const comment = await call(login, 'POST', `issues/${issue}/comments`, { body });
        births.set(comment.id, comment.updated_at);
        return comment;
      },
      async editComment(id: number, body: string) {
        // The emulator has no GraphQL, so only an edit after more than a second shows as one.
        const { created_at } = await call(login, 'GET', `issues/comments/${id}`);
        await sleep(Math.max(0, Date.parse(created_at) + 1050 - Date.now()));
        return call(login, 'PATCH', `issues/comments/${id}`, { body });
      },
      deleteComment: (id: number) => call(login, 'DELETE', `issues/comments/${id}`),
      openIssue: (issue: { title: string; body?: string; labels?: string[] }) =>
        call(login, 'POST', 'issues', issue),
      editIssue: (issue: number, changes: object) =>
        call(login, 'PATCH', `issues/${issue}`, changes),
    }),
    /** GitHub's own JSON, with `labels` and `assignees` as names. */
    async issue(number: number) {
      const issue = await admin('GET', `issues/${number}`);
      const labels: string[] = issue.labels.map(({ name }: { name: string }) => name);
      const assignees: string[] = issue.assignees.map(({ login }: { login: string }) => login);
      return { ...issue, labels, assignees };
    },
    issues: (label = '') => all(`issues?state=all&direction=asc&labels=${label}&`),
    comments: (issue: number) => all(`issues/${issue}/comments?`),
    /** The texts of Plenum's comments. */
    async botComments(issue: number): Promise<string[]> {
      const comments = await all(`issues/${issue}/comments?`);
      return comments.filter(({ user }) => user.login === BOT).map(({ body }) => body);
    },
    writeFile,
    async readFile(path: string, branch = 'main') {
      const file = await admin('GET', `contents/${path}?ref=${branch}`);
      return file && Buffer.from(file.content, 'base64').toString();
    },
    commits: (branch = 'main') => all(`commits?sha=${branch}&`),
    /** Gives the function that lifts the protection again. */
    async protect(branch = 'main') {
      await admin('PUT', `branches/${branch}/protection`, {
        enforce_admins: true,
        required_pull_request_reviews: { required_approving_review_count: 1 },
      });
      return () => admin('DELETE', `branches/${branch}/protection`);
    },
    /** Turns signed webhooks on, and gives the function that turns them off. */
    async sendWebhooksTo(serviceUrl: string) {
      const url = `${serviceUrl}/v1/webhooks/github`;
      const hook = await admin('POST', 'hooks', {
        events: ['issues', 'issue_comment'],
        config: { url, content_type: 'json', secret: WEBHOOK_SECRET },
      });
      return () => admin('DELETE', `hooks/${hook.id}`);
    },
    /** Delivers the event for a comment by hand: late, twice or out of order. Gives the status. */
    async deliver(
      serviceUrl: string,
      issue: number,
      comment: { user: object },
      action = 'created',
    ) {
      const body = JSON.stringify({
        action,
        issue: await admin('GET', `issues/${issue}`),
        comment,
        repository: { full_name: REPO },
        sender: comment.user,
      });
      const headers = {
        'content-type': 'application/json',
        'x-github-event': 'issue_comment',
        'x-github-delivery': randomUUID(),
        'x-hub-signature-256': signatureOf(body),
      };
      const url = `${serviceUrl}/v1/webhooks/github`;
      return (await fetch(url, { method: 'POST', headers, body })).status;
    },
    async close() {
      await proxy.close();
      await emulator.close();
    },
  };
}
