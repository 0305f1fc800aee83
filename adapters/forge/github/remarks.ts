import { z } from 'zod';
import { fitBody } from '../limits.js';
import { ownText, withMarker } from '../marker.js';
import type { Remarks } from '../pulls.js';
import type { GithubClient } from './client.js';
import { noneIf } from './failures.js';
import { listReviews } from './feedback.js';
import { plainText } from './markup.js';
import { text } from './payloads.js';

const HUNK_HEADER = /^@@ -\S+ \+(\d+)(?:,(\d+))? @@/gm;

const filePayload = z.object({ filename: z.string(), patch: text });

type Lines = Remarks['lines'];

/** GitHub refuses a whole review for one line that it cannot place, and does not say which. */
export async function postRemarks(
  client: GithubClient,
  number: number,
  key: string,
  remarks: Remarks,
): Promise<void> {
  const isPlenum = await client.isPlenum();
  const earlier = await listReviews(client, number);
  if (earlier.some((review) => ownText(review, isPlenum).ownKey === key)) return;
  const pullPath = `${client.repoPath}/pulls/${number}`;

  function post(placed: Lines, commit_id?: string): Promise<object> {
    const others = remarks.lines
      .filter((one) => !placed.includes(one))
      .map(({ path, line, body }) => `**${plainText(path)}, line ${line}**\n\n${body}`);
    return client.post(`${pullPath}/reviews`, z.object({}), {
      event: 'COMMENT',
      commit_id,
      body: withMarker(key, fitBody([remarks.body, ...others].join('\n\n'))),
      comments: placed.map(({ key, path, line, body }) => ({
        path,
        line,
        side: 'RIGHT',
        body: withMarker(key, fitBody(body)),
      })),
    });
  }

  if (await post(remarks.lines, remarks.commit).catch(noneIf(422))) return;
  const { items: files } = await client.list(`${pullPath}/files`, filePayload);
  const inDiff = remarks.lines.filter(({ path, line }) =>
    files.some(({ filename, patch }) => filename === path && shows(patch, line)),
  );
  const isWorthTrying = inDiff.length < remarks.lines.length;
  if (isWorthTrying && (await post(inDiff, remarks.commit).catch(noneIf(422)))) return;
  // A forced push has taken the commit out of the pull request.
  await post([]);
}

function shows(patch: string, line: number): boolean {
  return [...patch.matchAll(HUNK_HEADER)].some(
    ([, start, count = 1]) => line >= Number(start) && line < Number(start) + Number(count),
  );
}
