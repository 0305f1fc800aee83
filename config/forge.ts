import { z } from 'zod';
import { isoDuration } from '../domain/duration.js';

export function baseUrl(example: string): z.ZodType<string, string> {
  return z
    .url({ protocol: /^https?$/, error: `expected a URL, such as ${example}` })
    .transform((url) => url.replace(/\/+$/, ''));
}

export const githubSchema = z.strictObject({
  repo: z
    .string()
    .regex(/^[\w.-]+\/(?!\.\.?$)[\w.-]+$/, 'expected owner/name, such as acme/docs')
    .refine((repo) => !repo.startsWith('.'), 'expected owner/name, such as acme/docs'),
  base_url: baseUrl('https://HOST/api/v3').default('https://api.github.com'),
  /** The repository's default branch if absent. */
  branch: z.string().min(1).optional(),
  poll_every: isoDuration.default('PT1M'),
  /** For all workers together. GitHub allows 80. */
  writes_per_minute: z.number().positive().default(60),
});

export const giteaSchema = githubSchema.extend({
  /** The site's own address. That of its API means the same. */
  base_url: baseUrl('https://git.example.com').transform((url) => url.replace(/\/api\/v1$/, '')),
  writes_per_minute: z.number().positive().default(600),
});

export type ForgeConfig = z.infer<typeof githubSchema>;

/** The settings of the one forge that a service has, if it has one. */
export function forgeConfigOf(config: {
  github?: ForgeConfig;
  gitea?: ForgeConfig;
}): ForgeConfig | undefined {
  return config.github ?? config.gitea;
}
