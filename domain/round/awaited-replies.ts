import { LIMITS } from '../limits.js';
import { mentionedIn } from '../mentions.js';
import { personKey } from '../people.js';
import { fitBytes } from '../words.js';
import type { Item, Round, RoundRow } from './schemas.js';
import { holdsVerdict } from './tally.js';
import { isOnLine } from './templates/text.js';
import { type Remark, threadOf } from './thread.js';

const NAMED_ITEMS = 5;
const EXCERPT_BYTES = 100;

type Call = Remark & { to: string; item: string };

const keyOf = (login: string): string => personKey({ login });

/** One short entry for each person, as an open round keeps these in its memo. */
export function awaitedReplies(
  round: Pick<Round, 'items' | 'stakeholders' | 'owner'>,
): NonNullable<RoundRow['owes_reply']> {
  const { items, stakeholders, owner } = round;
  const logins = [owner, ...stakeholders.map(({ login }) => login)];
  const known = new Set([...logins, ...items.map(({ author }) => author)].map(keyOf));
  const calls = items
    // What is on a line may have been resolved there.
    .filter((item) => item.status === 'open' && (!isOnLine(item) || holdsVerdict(item)))
    .flatMap((item) => callsIn(item, known))
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const byPerson = new Map<string, [Call, ...Call[]]>();
  for (const call of calls) {
    const theirs = byPerson.get(keyOf(call.to));
    if (theirs) theirs.push(call);
    else byPerson.set(keyOf(call.to), [call]);
  }
  return [...byPerson]
    .sort(([a], [b]) => +known.has(b) - +known.has(a))
    .slice(0, LIMITS.roundStakeholders)
    .map(([, theirs]) => ({
      login: theirs[0].to,
      from: theirs[0].author,
      excerpt: fitBytes(theirs[0].text, EXCERPT_BYTES),
      items: theirs.slice(0, NAMED_ITEMS).map(({ item }) => item),
      item_count: theirs.length,
    }));
}

/** For each person on whom the item waits, the last remark that calls on them. */
function callsIn(item: Item, known: Set<string>): Call[] {
  const thread = threadOf(item);
  const calls = new Map<string, Call>();
  for (const remark of thread) {
    const { author, at, text } = remark;
    // Any other name may be an alias, whose bearer replies under their login.
    const named = mentionedIn(text).filter(
      (name) => remark === thread.at(-1) || known.has(keyOf(name)),
    );
    for (const to of item.agent ? named : [...named, item.author])
      calls.set(keyOf(to), { to, item: item.id, author, at, text });
    calls.delete(keyOf(author));
  }
  return [...calls.values()];
}
