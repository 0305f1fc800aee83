import { z } from 'zod';
import { isoDuration } from '../domain/duration.js';

export const githubSchema = z.strictObject({
  repo: z.string().regex(/^[\w-]+\/(?!\.\.?$)[\w.-]+$/, 'expected owner/name, such as acme/docs'),
  base_url: z
    .url({ protocol: /^https?$/, error: 'expected a URL, such as https://HOST/api/v3' })
    .transform((url) => url.replace(/\/+$/, ''))
    .default('https://api.github.com'),
  /** The repository's default branch if absent. */
  branch: z.string().min(1).optional(),
  poll_every: isoDuration.default('PT1M'),
  /** For all workers together. GitHub allows 80. */
  writes_per_minute: z.number().positive().default(60),
});

export type GithubConfig = z.infer<typeof githubSchema>;
