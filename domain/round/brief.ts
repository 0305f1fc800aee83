import { digestOf, itemsBySection } from './digest.js';
import type { Effect } from './effects.js';
import type { Digest, Item } from './schemas.js';
import { fitBytes } from '../words.js';
import type { RoundState } from './state.js';
import { outlineOf, type RoundOutline } from './view.js';

const SHOWN_ITEMS = 100;
const SHOWN_CONFLICTS = 20;
const EXCERPT_BYTES = 200;

/** As much of a round as an issue or a message has room for. It keeps workflow histories short. */
export interface Brief extends Omit<RoundOutline, 'items' | 'warnings'> {
  uid: string;
  venue: RoundState['venue'];
  deadlineShown: string;
  itemCount: number;
  openItemCount: number;
  /** Excerpts, the open items first when there is no room for all. */
  sections: { section: string | null; items: Item[] }[];
  conflicts: Digest['conflicts'];
}

/** Items and proposals are left out unless the effect shows them. */
export function briefOf(state: RoundState, effect: Effect): Brief {
  const notice = effect.kind === 'notify' ? effect.notice : undefined;
  const { items, warnings, proposals, stakeholders, ...round } = outlineOf(state);
  const open = items.filter(({ status }) => status === 'open');
  const showsItems = effect.kind === 'show' || notice?.kind === 'feedback_closed';
  const ranked = items.length > SHOWN_ITEMS ? open : items;
  const excerpts = ranked.slice(0, showsItems ? SHOWN_ITEMS : 0).map(({ reason, ...item }) => ({
    ...item,
    text: fitBytes(item.text, EXCERPT_BYTES),
  }));
  return {
    ...round,
    uid: state.uid,
    venue: state.venue,
    deadlineShown: state.period.shown,
    stakeholders: stakeholders.map(({ note, changed_sections, ...stakeholder }) => ({
      ...stakeholder,
      note: note && fitBytes(note, EXCERPT_BYTES),
    })),
    itemCount: items.length,
    openItemCount: open.length,
    sections: itemsBySection(excerpts),
    conflicts: showsItems ? digestOf(stakeholders, items).conflicts.slice(0, SHOWN_CONFLICTS) : [],
    proposals:
      notice?.kind === 'proposals'
        ? proposals.filter(({ number }) => notice.numbers.includes(number))
        : [],
  };
}
