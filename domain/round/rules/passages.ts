import { listed } from '../../words.js';
import type { Feedback } from '../acts.js';
import type { Origin } from '../order.js';
import type { Item } from '../schemas.js';
import { versionsOf } from '../versions.js';
import { lookAtDocument } from './content.js';
import type { Draft } from './draft.js';

const AROUND_BYTES = 2200;

interface Placed extends Pick<Item, 'quote' | 'around' | 'content_hash' | 'place' | 'section'> {
  /** Ends the sentence "F3 is recorded, but…". */
  doubt?: string;
}

/** What an item takes from the passage that it quotes. */
export function placeQuote(round: Draft, feedback: Feedback, { comment, at }: Origin): Placed {
  const { quote, around, place, contentHash } = feedback;
  const section = feedback.section?.trim() || undefined;
  if (!quote?.trim()) return { section, place };
  // The forge has said where a comment on a line is.
  if (place) {
    const isAtHead = place.commit === round.content.pull?.head;
    return { section, quote, place, content_hash: isAtHead ? round.content.hash : undefined };
  }
  // The passage may be newer than the last look. Before a request, the API has looked for edits.
  if (comment !== undefined && round.content.checkedAt <= at) lookAtDocument(round);
  const { hash, pull } = round.content;
  const { content_hash, revision } = versionsOf(round)?.findLast(
    (one) => one.content_hash === contentHash,
  ) ?? { content_hash: hash, revision: round.content.revision };
  const paths = pull?.documents.filter((one) => one.content_hash).map(({ path }) => path);
  const found = round.ask({ kind: 'passage', quote, around, section, revision, paths });
  const given = { section, quote, around, content_hash };
  if ('problem' in found)
    return { ...given, doubt: `its quote could not be looked for: ${found.problem}` };

  const [spot, another] = found.spots;
  if (!spot) return { ...given, doubt: 'it quotes a passage that the document does not have.' };
  if (another) {
    const names = found.spots.map(({ path, section = 'the top of the document' }) =>
      paths && paths.length > 1 ? `${section} in ${path}` : section,
    );
    const doubt = `it quotes a passage that could be in any of: ${listed(names, 5)}.`;
    return { ...given, quote: found.quote, doubt };
  }
  const isModest = JSON.stringify(found.around ?? '').length <= AROUND_BYTES;
  return {
    section: found.isInSection ? section : spot.section,
    quote: found.quote,
    around: around ?? (isModest ? found.around : undefined),
    content_hash,
    place: pull && { path: spot.path, commit: pull.head, line: spot.line },
  };
}
