import { samePerson } from '../../../domain/people.js';
import type { PullRequest } from '../../../domain/pull-request.js';
import type { PullDocument, RoundRow } from '../../../domain/round/schemas.js';
import type { CarriedBlock } from '../../../domain/round/state.js';
import { isBlock } from '../../../domain/round/vocabulary.js';
import type { RoundContext } from '../context.js';
import { byClosing } from '../earlier-rounds.js';
import type { Proposed } from './documents.js';

/**
 * The blocks that the same proposal has in other rounds, open or closed, so that a new pull request
 * sheds none.
 */
export async function blocksElsewhere(
  { rounds, decisions }: RoundContext,
  pull: PullRequest,
  { documents, hash }: Proposed,
): Promise<CarriedBlock[]> {
  // The open ones first, since one may close between the two looks.
  const open = (await rounds.list()).flatMap(({ row }) => row ?? []);
  const found = new Set<RoundRow>();
  for (const { entry } of documents) {
    const { path, title, content_hash = hash } = entry;
    const isOther = (row: RoundRow): boolean =>
      row.pull_request?.number !== pull.number &&
      ((row.pull_request?.content_hashes ?? []).includes(content_hash) ||
        [hash, content_hash].includes(row.document.content_hash) ||
        isRetry(row, pull, entry));
    const closed = await decisions.roundsLike({ path, title, content_hash }, true);
    const last = closed.filter(isOther).sort(byClosing).at(-1);
    if (last) found.add(last);
    for (const row of open.filter(isOther)) found.add(row);
  }
  return [...found].flatMap(({ stakeholders, permanent_id: from }) =>
    stakeholders.filter(({ decision }) => isBlock(decision)).map(({ login }) => ({ login, from })),
  );
}

/** Two pull requests that edit one document may well be about different things. */
function isRetry(
  row: RoundRow,
  { author }: PullRequest,
  { path, title, change }: PullDocument,
): boolean {
  const { owner, document, pull_request: other } = row;
  const isAlike = (other?.paths ?? [document.path]).includes(path) || document.title === title;
  return isAlike && samePerson(owner, author) && (change === 'added' || !other);
}
