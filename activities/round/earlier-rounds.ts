import { permanentId, recordPath } from '../../domain/round/ids.js';
import type { RoundRecord } from '../../domain/round/record-schema.js';
import type { RoundRow } from '../../domain/round/schemas.js';
import type { RoundState } from '../../domain/round/state.js';
import { isDecided } from '../../domain/round/vocabulary.js';
import type { RoundContext } from './context.js';
import { readIfValid } from './records.js';

type Closed = Pick<RoundRow, 'document' | 'number' | 'outcome' | 'closed_at'>;
type Opened = Pick<RoundState, 'document' | 'content'>;

export interface EarlierRounds {
  /** Those whose blocks go on. */
  records: RoundRecord[];
  /** The last round that decided on this path approved. */
  wasApproved: boolean;
  warnings: string[];
}

/**
 * The last round on this path, and any later one on the same document under an earlier path. Only
 * the log knows of rounds under other keys, and only a policy makes that worth waiting for a build.
 */
export async function earlierRounds(
  context: RoundContext,
  opened: Opened,
  [number]: number[],
  isBound: boolean,
): Promise<EarlierRounds> {
  const { document, content } = opened;
  const own = number === undefined ? undefined : await readIfValid(context, document, number);
  const like = { path: document.path, title: content.title, content_hash: content.hash };
  const logged = await context.decisions.roundsLike(like, isBound);
  // A pull request that was not approved is about a text of its own.
  const rounds = [...logged, ...(own ? [own.record] : [])]
    .filter(({ pull_request, outcome }) => !pull_request || outcome === 'approved')
    .sort(byClosing);
  const onPath = rounds.filter((round) => round.document.path === document.path);
  const lastOnEach = new Map(rounds.map((round) => [round.document.path, round]));

  const records: RoundRecord[] = [];
  for (const last of [...lastOnEach.values()].sort(byClosing).reverse()) {
    const isOnPath = last === onPath.at(-1);
    const goesOn =
      isOnPath ||
      (!records.some((later) => settles(later, last)) &&
        (await hasMoved(context, last, opened, last === own?.record)));
    const stored = goesOn && (await readIfValid(context, last.document, last.number));
    if (stored) records.push(stored.record);
    if (isOnPath) break;
  }
  const unread = number !== undefined && !own && recordPath(context.docsDir, document, number);
  return {
    records,
    wasApproved: onPath.findLast(({ outcome }) => isDecided(outcome))?.outcome === 'approved',
    warnings: unread ? [`${unread} cannot be read, so any block in it is not carried over.`] : [],
  };
}

export function byClosing(a: Closed, b: Closed): number {
  return (a.closed_at ?? '').localeCompare(b.closed_at ?? '');
}

/** Whether a later round has had its say on the blocks of an earlier one. */
function settles({ outcome, history }: RoundRecord, { document, number }: Closed): boolean {
  const id = permanentId(document, number);
  return (
    outcome === 'approved' ||
    history.some((one) => one.kind === 'block_carried' && one.round === id)
  );
}

/** Whether a round on another path was about this document. */
async function hasMoved(
  { store }: RoundContext,
  { document: was, outcome }: Closed,
  { document, content }: Opened,
  hasSameKey: boolean,
): Promise<boolean> {
  const isAlike =
    was.content_hash === content.hash ||
    (was.title === content.title && was.type === document.type);
  if (hasSameKey && (isAlike || outcome === 'superseded')) return true;
  return (hasSameKey || isAlike) && !(await store.read(was.path));
}
