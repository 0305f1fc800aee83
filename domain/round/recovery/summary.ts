import { unescapeMarkdown } from '../../markdown.js';
import type { Item } from '../schemas.js';
import { RECOVERY_MARK } from '../templates/text.js';
import { ITEM_TYPES, PRIORITIES, RESOLUTIONS } from '../vocabulary.js';

const RESPONSE = /^- \[.\] @?(\S+) - (✅ Responded|⏳)/u;
const SEAT =
  /^- (?:\[.\]|✅|❌|⬜) @?(\S+) - (Blocks|Rejects|Approves|Approved an|Abstains|No decision)(.*)/u;
const DELEGATE = /^(?: through their delegate,|; delegated to) ([^\s:]+)/;
const ITEM = /^- (F\d{1,4})(?: \((\w+)\))?, (.+?) \(([^()]*)\): ?(.*)/;
const COUNTS = /^(\d+) items?, (\d+) open\.$/m;
const LAST_LINE = /^_(?:Round \d+ was opened by|Plenum keeps this comment)/m;
const HEAD = /^(?:## 👥 Stakeholder Feedback Status|- \*\*Rule:\*\*)/mu;
const APPROVED = /^## 🟢/mu;
const OMISSION = /^_… shortened/m;
/** What the templates put after a person's words. */
const ASIDE = / \((?:\[in full\]\(\S*\)|in full [^()]*|their approval does not count[^()]*)\)$/;

export interface ShownSeat {
  login: string;
  /** `other` is a decision that is no block. */
  says?: 'block' | 'other';
  note: string;
  delegate?: string;
}

export type ShownItem = Pick<
  Item,
  'id' | 'author' | 'agent' | 'type' | 'priority' | 'late' | 'status' | 'section' | 'text'
>;

/** What an issue's body or a status comment shows of a round. Any writer may have edited it. */
export interface Summary {
  /** It has the form that Plenum gives it, from its head to its last line. */
  isWhole: boolean;
  /** The headline of a status comment says that the check passes. */
  showsApproval: boolean;
  roster: string[];
  responded: string[];
  seats: ShownSeat[];
  items: ShownItem[];
  /** How many items it counts and does not list. */
  unlisted: { all: number; open: number };
}

function wordsOf(escaped: string): string {
  return unescapeMarkdown(escaped.replace(ASIDE, ''));
}

function seatIn(line: string): ShownSeat[] {
  const [, login, verb, rest = ''] = SEAT.exec(line) ?? [];
  if (!login) return [];
  const [through = '', delegate] = DELEGATE.exec(rest) ?? [];
  const decided = verb === 'Blocks' || verb === 'Rejects' ? 'block' : 'other';
  return [
    {
      login: unescapeMarkdown(login),
      says: verb === 'No decision' ? undefined : decided,
      note: wordsOf(rest.slice(through.length)).replace(/^: /, ''),
      delegate: delegate && unescapeMarkdown(delegate),
    },
  ];
}

function itemsIn(lines: string[]): ShownItem[] {
  const items = new Map<string, ShownItem>();
  let heading = 'General';
  for (const line of lines) {
    if (line.startsWith('### ')) heading = unescapeMarkdown(line.slice(4));
    const [, id, status, author = '', listed = '', text = ''] = ITEM.exec(line) ?? [];
    if (!id) continue;
    const marks = listed.split(', ');
    items.set(id, {
      id,
      author: unescapeMarkdown(author),
      agent: marks.includes('from an agent') || marks.includes(RECOVERY_MARK),
      type: ITEM_TYPES.find((type) => marks.includes(type)) ?? 'comment',
      priority: PRIORITIES.find((priority) => marks.includes(priority)),
      late: marks.includes('late'),
      status: RESOLUTIONS.find((one) => one === status) ?? 'open',
      section: heading === 'General' ? undefined : heading,
      text: wordsOf(text),
    });
  }
  return [...items.values()].sort((a, b) => Number(a.id.slice(1)) - Number(b.id.slice(1)));
}

/** The reverse of `issueBody` and `statusComment`, also as 0.3.0 wrote the first. */
export function readSummary(body: string): Summary {
  const lines = body.split('\n').map((line) => line.trimEnd());
  const text = lines.join('\n');
  const responses = lines.flatMap((line) => {
    const [, login, mark] = RESPONSE.exec(line) ?? [];
    return login ? { login: unescapeMarkdown(login), hasResponded: mark !== '⏳' } : [];
  });
  const [seats, items] = [lines.flatMap(seatIn), itemsIn(lines)];
  const [, all = 0, open = 0] = COUNTS.exec(text) ?? [];
  return {
    isWhole: HEAD.test(text) && LAST_LINE.test(text) && !OMISSION.test(text),
    showsApproval: APPROVED.test(text),
    roster: [...new Set([...responses, ...seats].map(({ login }) => login))],
    responded: responses.filter(({ hasResponded }) => hasResponded).map(({ login }) => login),
    seats,
    items,
    unlisted: {
      all: Math.max(0, Number(all) - items.length),
      open: Math.max(0, Number(open) - items.filter(({ status }) => status === 'open').length),
    },
  };
}
