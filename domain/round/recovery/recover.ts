import { byteLength, LIMITS } from '../../limits.js';
import { includesPerson, samePerson } from '../../people.js';
import { counted, fitBytes, listed } from '../../words.js';
import { secondOf } from '../order.js';
import { QUOTED_REASON_BYTES } from '../rules/notices.js';
import { likenessOf } from '../rules/recovered.js';
import type { Item } from '../schemas.js';
import { type Ballot, isOnPull, loginsOf, type Member, type RoundState } from '../state.js';
import { threadOf } from '../thread.js';
import type { Announcement } from './announcements.js';
import type { ShownItem } from './summary.js';
import type { TracedBlock, Traces } from './traces.js';

/** These words come from a page that any writer can edit, so they may not be their author's. */
const MARK = '(recovered) ';
const MARK_OF_DOUBT = '(recovered, and perhaps lifted since) ';
const EARLIER_MARK = /^\(recovered[^()]*\) /;
const HOLDER = 'plenum';
const HOLD =
  'Blocks or concerns from before this round was recovered may be missing. Ask the stakeholders, then resolve this.';
/** The rest of a round's room is for the comments, which are read again. */
const WHOLE_TEXTS_BYTES = LIMITS.roundItemBytes / 2;

function marked(words: string, mark = MARK): string {
  return mark + words.replace(EARLIER_MARK, '');
}

/**
 * A new round with what a lost one left on its page. Only what holds a verdict back is taken on
 * trust: nothing here can approve, abstain, lift a block or settle a concern.
 */
export function recovered(round: RoundState, traces: Traces): RoundState {
  const isSamePage = round.venue !== null;
  const former = isSamePage ? itemsOf(round, traces) : [];
  const items = former.map(({ item }, index) => ({ ...item, id: `F${index + 1}` }));
  const strangers = traces.blocks.filter(({ login }) => !includesPerson(round.members, login));
  const mayLackSome =
    !traces.isWhole ||
    strangers.length > 0 ||
    (isSamePage && traces.unlisted.open > 0) ||
    traces.recoveredAt !== undefined ||
    // It may have been lost again before it could say that it was recovered.
    traces.items.some(({ agent, author }) => agent && author === HOLDER);
  // On an issue everyone approves anew. Reviews count at once, before anyone could speak up.
  // After a merge nobody can, so the lost round must have taken those reviews for enough.
  const state = round.content.pull?.state;
  const isHeld = mayLackSome || state === 'open' || (state === 'merged' && !traces.showsApproval);
  const hold = isHeld ? [holdOf(round, `F${items.length + 1}`)] : [];
  const reopening = traces.announcements.findLast(({ kind }) => kind === 'reopened');
  const responded = isOnPull(round) ? objectorsSince(reopening?.at, traces) : traces.responded;
  return {
    ...round,
    members: round.members.map((member) => restored(member, traces, isSamePage ? responded : [])),
    items: [...items, ...hold],
    itemBytes: items.flatMap(threadOf).reduce((sum, { text }) => sum + byteLength(text), 0),
    reopened: isOnPull(round) && reopening ? [secondOf(reopening.at), 0, 0] : undefined,
    recovered: {
      at: round.content.checkedAt,
      numberedAt: traces.recoveredAt,
      statusKey: traces.statusKey,
      items: former.map(({ item, likeness }) => ({ was: item.id, likeness })),
      report: reportOn(round, traces, { former: former.map(({ item }) => item), hold }),
    },
  };
}

/** A status comment does not say who has responded. Reviews and comments are read again. */
function objectorsSince(since: string | undefined, { announcements, seats }: Traces): string[] {
  const logins = loginsOf(
    announcements.filter(
      ({ kind, at }) => (kind === 'blocked' || kind === 'held') && at > (since ?? ''),
    ),
  );
  const represented = seats.filter(({ delegate }) => delegate && includesPerson(logins, delegate));
  return [...logins, ...loginsOf(represented)];
}

function restored(member: Member, { blocks }: Traces, responded: string[]): Member {
  const own = blocks.filter(({ login }) => samePerson(login, member));
  return {
    ...member,
    responded: includesPerson(responded, member),
    ballots: [...member.ballots, ...own.slice(-1).map(ballotOf)],
  };
}

function ballotOf({ note, at, isInDoubt }: TracedBlock): Ballot {
  return {
    decision: 'block',
    note: fitBytes(marked(note, isInDoubt ? MARK_OF_DOUBT : MARK), QUOTED_REASON_BYTES),
    at,
    // After every comment of that second.
    order: [secondOf(at), Number.MAX_SAFE_INTEGER, 0],
    hash: 'unknown',
  };
}

function holdOf({ openedAt: at }: RoundState, id: string): Item {
  const facts = { author: HOLDER, agent: true, at, late: false, in_signoff: true };
  return { id, ...facts, type: 'concern', status: 'open', text: HOLD };
}

/** Under their former ids. Agents' items are left out, since the agents read the document again. */
function itemsOf(round: RoundState, traces: Traces): { item: Item; likeness: string }[] {
  const numberedAt = traces.recoveredAt ?? '';
  const announcements = traces.announcements.filter(({ at }) => at > numberedAt);
  const about = (id: string, kind: Announcement['kind']): Announcement[] =>
    announcements.filter((one) => one.item === id && one.kind === kind);
  const isReleased = (id: string): boolean => about(id, 'released').some((one) => !one.isEdited);
  const shown = traces.items.filter(({ agent }) => !agent);
  const editedOut = announcements
    .filter(({ kind, item = '' }) => kind === 'held' && !isReleased(item))
    .filter(({ item }) => !shown.some(({ id, type }) => id === item && type === 'concern'))
    .map(({ item: id = '', login: author }): ShownItem => {
      const text = 'The text of this concern is lost.';
      return { id, author, agent: false, type: 'concern', late: false, status: 'open', text };
    });

  // Before an earlier loss their concerns had other numbers, so any of theirs may be the one.
  const earlierHolders = traces.announcements.filter(
    ({ kind, at }) => kind === 'held' && at <= numberedAt,
  );

  let room = WHOLE_TEXTS_BYTES;
  const fits = ({ words }: Announcement): boolean =>
    words !== '' && (room -= byteLength(words)) > 0;
  return [...shown, ...editedOut].map((one) => {
    const isConcern = one.type === 'concern';
    const whole = about(one.id, 'item').findLast(fits);
    const replies = about(one.id, 'reply')
      .filter(fits)
      .map(({ login: author, at, words }) => ({ author, at, text: marked(words) }));
    const holds =
      about(one.id, 'held').length > 0 ||
      includesPerson(earlierHolders, one.author) ||
      (isOnPull(round) && includesPerson(round.members, one.author));
    const item: Item = {
      ...one,
      text: marked(whole?.words ?? one.text),
      at: whole?.at ?? round.openedAt,
      status: isConcern && !isReleased(one.id) ? 'open' : one.status,
      in_signoff: (isConcern && holds) || undefined,
      replies: replies.length > 0 ? replies : undefined,
    };
    return { item, likeness: likenessOf(one, one.text) };
  });
}

function reportOn(
  round: RoundState,
  traces: Traces,
  { former, hold }: { former: Item[]; hold: Item[] },
): string[] {
  const naming = (start: string, names: string[], end = ''): string | false =>
    names.length > 0 && `${start} ${listed(names)}.${end}`;
  const isMember = ({ login }: { login: string }): boolean => includesPerson(round.members, login);
  const blocks = traces.blocks.filter(isMember);
  const settled = traces.items.filter(({ status }) => status !== 'open').map(({ id }) => id);
  const isRenumbered = former.some(({ id }, index) => id !== `F${index + 1}`);
  const lines = [
    `The last round on ${traces.name} left no record, as when Plenum's data folder is deleted. This one has ${counted(blocks.length, 'block')} and ${counted(former.length, 'item')} from what that page shows${isRenumbered ? ', under new numbers' : ''}.`,
    !traces.isWhole && "Plenum's summary there is missing or cut, so more may be lost.",
    traces.recoveredAt !== undefined &&
      'That round was itself recovered, so more may be lost, and earlier comments resolve no item.',
    naming(
      `These blocks stand until their authors decide again${isOnPull(round) ? ', unless they have done so on this page' : ''}:`,
      loginsOf(blocks),
      blocks.some(({ isInDoubt }) => isInDoubt)
        ? ' Some may have been lifted, with no proof left.'
        : '',
    ),
    naming(
      'These blocked, and cannot be put on the roster:',
      loginsOf(traces.blocks.filter((one) => !isMember(one))),
    ),
    naming(
      'The page shows approvals or abstentions by',
      loginsOf(traces.seats.filter(({ says }) => says === 'other')),
      ` Anyone with write access can edit it, so ${isOnPull(round) ? 'only those given on the pull request itself count' : 'they have to be given again'}.`,
    ),
    naming(
      'These concerns were shown as resolved, and are open again unless a comment resolved them:',
      former.flatMap(({ id, status }, index) =>
        status === 'open' && settled.includes(id) ? `F${index + 1}` : [],
      ),
    ),
    traces.unlisted.all > 0 &&
      `The page does not list ${counted(traces.unlisted.all, 'more item')}. Those that were no comments are lost.`,
    naming(
      'No longer on the roster:',
      traces.roster.filter((login) => !includesPerson([...round.members, round.owner], login)),
    ),
    'The stage, the deadline, delegates and any rule of its own are not recovered, except from comments. Nor is anything from the dashboard or the API that the page did not show yet: please give that again.',
    round.content.pull?.state === 'merged'
      ? 'If this round ends as merged without approval, that only means that the page proves none: it is not known whether the lost round had approved.'
      : hold[0] && `No verdict is reached until the owner has resolved ${hold[0].id}.`,
  ];
  return lines.filter((line) => typeof line === 'string');
}
