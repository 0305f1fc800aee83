import { z } from 'zod';
import { oneLine } from '../../../domain/markdown.js';
import { type Check, CHECK_NAME } from '../../../domain/pull-request.js';
import { shorten } from '../../../domain/words.js';
import type { GithubClient } from './client.js';
import { accountSchema, text } from './payloads.js';

const DESCRIPTION_LENGTH = 140;
/** For one commit and name. The last one stays for ever, so it must not be a success. */
const MAX_STATUSES = 1000;
const LAST_STATUS: Check = {
  state: 'pending',
  description: 'GitHub takes no more statuses for this commit. Push another.',
};

const statusPayload = z.object({
  context: z.string(),
  state: z.string(),
  description: text,
  target_url: text,
  creator: accountSchema,
});

export async function setStatus(client: GithubClient, commit: string, check: Check): Promise<void> {
  const isPlenum = await client.isPlenum();
  const { items } = await client.list(
    `${client.repoPath}/commits/${commit}/statuses`,
    statusPayload,
  );
  // Newest first. GitHub ignores case in the name.
  const earlier = items.filter(({ context }) => context.toLowerCase() === CHECK_NAME);
  const { state, url, ...said } = earlier.length < MAX_STATUSES - 1 ? check : LAST_STATUS;
  const description = fitDescription(said.description);
  const [last] = earlier;
  const saysSo =
    last?.state === state && last.description === description && last.target_url === (url ?? '');
  if (saysSo && isPlenum(last.creator)) return;
  const request = { context: CHECK_NAME, state, description, target_url: url };
  await client.post(`${client.repoPath}/statuses/${commit}`, z.object({}), request);
}

/** GitHub refuses characters that take four bytes, such as most emoji. */
function fitDescription(description: string): string {
  const plain = oneLine(description.replace(/[\u{10000}-\u{10FFFF}]/gu, '\uFFFD'));
  return plain.length <= DESCRIPTION_LENGTH ? plain : shorten(plain, DESCRIPTION_LENGTH - 1);
}
