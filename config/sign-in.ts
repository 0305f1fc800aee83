import { z } from 'zod';
import { isoDuration } from '../domain/duration.js';
import { baseUrl, type ForgeConfig } from './forge.js';

export const CLIENT_SECRET_VARIABLE = 'SIGN_IN_CLIENT_SECRET';

const word = z.string().trim().min(1);
/** YAML reads a login or an id that has only digits as a number. */
const name = z.union([word, z.int().transform(String)], 'expected a name, in quotation marks');
const names = z.array(name.transform((text) => text.replace(/^@/, ''))).default([]);

export const allowSchema = z.strictObject({ logins: names, groups: names }).prefault({});

const common = {
  client_id: name,
  allow: allowSchema,
  /** What the button calls the provider. */
  label: word.optional(),
  lifetime: isoDuration.default('P7D'),
  /** A person's own tokens work for this long after the provider last vouched for them. */
  recheck_after: isoDuration.default('P30D'),
};

export const signInSchema = z.discriminatedUnion(
  'provider',
  [
    z.strictObject({
      provider: z.literal('github'),
      base_url: baseUrl('https://github.example.com').optional(),
      api_url: baseUrl('https://github.example.com/api/v3').optional(),
      ...common,
    }),
    z.strictObject({
      provider: z.literal('gitea'),
      base_url: baseUrl('https://git.example.com').optional(),
      ...common,
    }),
    z.strictObject({
      provider: z.literal('oidc'),
      issuer: z.url({ protocol: /^https?$/, error: "expected the provider's issuer URL" }),
      login_claim: word.default('email'),
      groups_claim: word.default('groups'),
      scopes: z.array(word).optional(),
      client_auth: z.enum(['basic', 'post']).optional(),
      ...common,
    }),
  ],
  'expected github, gitea or oidc',
);

export type SignInConfig = z.infer<typeof signInSchema>;

interface WithSignIn {
  sign_in?: SignInConfig;
  public_url?: string;
  github?: ForgeConfig;
  gitea?: ForgeConfig;
}

/** The provider's address. A forge's is by default that of the service's own repository. */
export function providerUrl({ sign_in, github, gitea }: WithSignIn): string | undefined {
  if (!sign_in) return undefined;
  if (sign_in.provider === 'oidc') return sign_in.issuer;
  if (sign_in.provider === 'gitea') {
    return sign_in.base_url?.replace(/\/api\/v1$/, '') ?? gitea?.base_url;
  }
  return (sign_in.base_url ?? github?.base_url ?? 'https://github.com')
    .replace(/\/api\/v3$/, '')
    .replace(/^https:\/\/api\.(?=(github|[\w-]+\.ghe)\.com$)/, 'https://');
}

export function githubApiUrl(site: string): string {
  const isHosted = /^https:\/\/(github|[\w-]+\.ghe)\.com$/.test(site);
  return isHosted ? site.replace('//', '//api.') : `${site}/api/v3`;
}

export function signInIssues(config: WithSignIn): string[] {
  const { sign_in, public_url } = config;
  if (!sign_in) return [];
  const { logins, groups } = sign_in.allow;
  const issues = [];
  if (logins.length + groups.length === 0) {
    issues.push('sign_in.allow: name the `logins` or the `groups` that may sign in');
  }
  if ([...logins, ...groups].includes('*')) {
    issues.push('sign_in.allow: there is no wildcard, so name each login or group');
  }
  if (!public_url || new URL(public_url).pathname !== '/') {
    issues.push("sign_in needs `public_url`: the dashboard's address, with no path");
  }
  if (!providerUrl(config)) issues.push("sign_in.base_url: give Gitea's address");
  for (const group of sign_in.provider === 'oidc' ? [] : groups) {
    if (/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(group)) continue;
    issues.push(`sign_in.allow.groups: write "${group}" as organisation or organisation/team`);
  }
  return issues;
}
