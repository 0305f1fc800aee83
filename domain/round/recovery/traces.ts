import type { IssueComment } from '../../forge.js';
import { includesPerson, samePerson } from '../../people.js';
import { readComment } from '../issue-venue.js';
import { isBlock } from '../vocabulary.js';
import { type Announcement, announcementIn } from './announcements.js';
import { readSummary, type Summary } from './summary.js';

/** An issue or a pull request whose round left no record. */
export interface LostPage {
  /** Such as "issue #7". */
  name: string;
  /** The issue's body or the status comment, and a time by which it was last written. */
  summary: { body: string; at: string; key?: string };
  /** Plenum's own and people's, oldest first. */
  comments: IssueComment[];
}

export interface TracedBlock {
  login: string;
  note: string;
  /** Only what its author says after this lifts it. */
  at: string;
  /** The summary does not show it: it was lifted, edited out, or never read. */
  isInDoubt?: boolean;
}

export interface Traces extends Summary {
  name: string;
  /** The key of the status comment. */
  statusKey?: string;
  blocks: TracedBlock[];
  announcements: Announcement[];
  /** When the lost round said that it was itself recovered, which gave its items new numbers. */
  recoveredAt?: string;
}

export function tracesOn({ name, summary, comments }: LostPage): Traces {
  const shown = readSummary(summary.body);
  const seatOf = (login: string): string => {
    const lent = shown.seats.find(({ delegate }) => delegate && samePerson(delegate, login));
    return lent && !includesPerson(shown.roster, login) ? lent.login : login;
  };

  const announcements: Announcement[] = [];
  const isInSignoff = (): boolean =>
    announcements.findLast(({ kind }) => kind === 'signoff' || kind === 'reopened')?.kind ===
    'signoff';
  for (const comment of comments) {
    if (comment.ownKey) announcements.push(...announcementIn(comment));
    // The lost round may not have lived to announce a stakeholder's block.
    else if (includesPerson(shown.roster, seatOf(comment.author.login)) && isInSignoff())
      announcements.push(...blockIn(comment));
  }

  const blocks = new Map<string, TracedBlock>();
  for (const { kind, login, words, at, isEdited } of announcements) {
    const seat = seatOf(login);
    if (kind === 'overruled' && !isEdited) blocks.delete(seat.toLowerCase());
    if (kind !== 'blocked') continue;
    if (hasLifted(login, at, comments)) blocks.delete(seat.toLowerCase());
    else blocks.set(seat.toLowerCase(), { login: seat, note: words, at, isInDoubt: true });
  }
  for (const { login, note } of shown.seats.filter(({ says }) => says === 'block')) {
    // The announcement has room for more of the reason.
    const longer = blocks.get(login.toLowerCase())?.note ?? '';
    const isSame = longer.startsWith(note.replace(/…$/, ''));
    blocks.set(login.toLowerCase(), { login, note: isSame ? longer : note, at: summary.at });
  }
  const recoveredAt = announcements.findLast(({ kind }) => kind === 'recovered')?.at;
  const statusKey = summary.key;
  return { ...shown, name, statusKey, blocks: [...blocks.values()], announcements, recoveredAt };
}

function blockIn(comment: IssueComment): Announcement[] {
  const { by, at, commands, altered: isEdited } = readComment(comment);
  return commands.flatMap((one) =>
    one.kind === 'vote' && isBlock(one.decision) && one.note?.trim()
      ? { kind: 'blocked', login: by.login, words: one.note, at, isEdited }
      : [],
  );
}

/** Only a person's own unedited words prove that. */
function hasLifted(login: string, since: string, comments: IssueComment[]): boolean {
  const votes = comments
    .filter(
      ({ ownKey, author, createdAt }) => !ownKey && samePerson(author, login) && createdAt > since,
    )
    .map((comment) => readComment(comment))
    .flatMap(({ commands, altered }) =>
      commands.flatMap((one) => (one.kind === 'vote' ? !altered && !isBlock(one.decision) : [])),
    );
  return votes.at(-1) ?? false;
}
