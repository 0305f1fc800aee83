import { itemsBySection } from './digest.js';
import type { Notice } from './notices.js';
import type { Digest, Item, Round } from './schemas.js';
import { fitBytes } from '../words.js';
import type { RoundState } from './state.js';
import { viewOf } from './view.js';

const SHOWN_ITEMS = 100;
const SHOWN_CONFLICTS = 20;
const EXCERPT_BYTES = 200;

/** As much of a round as an issue or a message has room for. It keeps workflow histories short. */
export interface Brief extends Omit<Round, 'items' | 'history' | 'warnings' | 'digest'> {
  deadlineShown: string;
  itemCount: number;
  openItemCount: number;
  /** Excerpts, the open items first when there is no room for all. */
  sections: { section: string | null; items: Item[] }[];
  conflicts: Digest['conflicts'];
}

/** For the body, or with a notice for the message that tells it. */
export function briefOf(state: RoundState, notice?: Notice): Brief {
  const { items, history, warnings, digest, proposals, stakeholders, ...round } = viewOf(state);
  const open = items.filter(({ status }) => status === 'open');
  const showsItems = !notice || notice.kind === 'feedback_closed';
  const ranked = items.length > SHOWN_ITEMS ? open : items;
  const excerpts = ranked.slice(0, showsItems ? SHOWN_ITEMS : 0).map(({ reason, ...item }) => ({
    ...item,
    text: fitBytes(item.text, EXCERPT_BYTES),
  }));
  return {
    ...round,
    deadlineShown: state.period.shown,
    stakeholders: stakeholders.map(({ note, changed_sections, ...stakeholder }) => ({
      ...stakeholder,
      note: note && fitBytes(note, EXCERPT_BYTES),
    })),
    itemCount: items.length,
    openItemCount: open.length,
    sections: itemsBySection(excerpts),
    conflicts: digest?.conflicts.slice(0, showsItems ? SHOWN_CONFLICTS : 0) ?? [],
    proposals:
      notice?.kind === 'proposals'
        ? proposals.filter(({ number }) => notice.numbers.includes(number))
        : [],
  };
}
