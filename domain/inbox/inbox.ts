import { oneLine } from '../markdown.js';
import { shorten } from '../words.js';
import { identityResolver, nameKey, type People } from '../people.js';
import { discussionDuties } from './discussion-duties.js';
import { roundDuties } from './round-duties.js';
import { inboxItemSchema, type Inbox, type InboxItem } from './schemas.js';
import type { Duty, OpenWork } from './work.js';

const DETAIL_LENGTH = 400;
const KINDS_BY_URGENCY = inboxItemSchema.shape.kind.options;

/** Sorts open work by whom it waits on, once, to answer for any number of people. */
export class Inboxes {
  readonly warnings: string[];
  private readonly duties = new Map<string, Duty[]>();
  private readonly identify: (name: string) => string;

  constructor(
    work: OpenWork,
    private readonly people: People,
  ) {
    this.warnings = work.warnings;
    this.identify = identityResolver(people);
    const all = [
      ...work.rounds.flatMap(roundDuties),
      ...work.discussions.flatMap(discussionDuties),
    ];
    for (const duty of all) {
      const key = this.identify(duty.name);
      const theirs = this.duties.get(key) ?? [];
      theirs.push(duty);
      this.duties.set(key, theirs);
    }
  }

  /** Everyone on whom something waits, each by one name. */
  logins(): string[] {
    return [...this.duties.keys()].sort().map((key) => this.loginOf(key));
  }

  /** `name` is a login or an alias. `now` is in epoch milliseconds. */
  of(name: string, now: number): Inbox {
    const duties = this.duties.get(this.identify(name)) ?? [];
    const items = duties.map((duty) => itemOf(duty, now));
    return {
      login: this.loginOf(name),
      items: mostUrgentFirst(items, now),
      warnings: this.warnings,
    };
  }

  private loginOf(name: string): string {
    const key = this.identify(name);
    return Object.keys(this.people).find((login) => nameKey(login) === key) ?? key;
  }
}

function itemOf({ name, ...duty }: Duty, now: number): InboxItem {
  return {
    ...duty,
    title: oneLine(duty.title),
    detail: shorten(oneLine(duty.detail), DETAIL_LENGTH),
    overdue: duty.deadline !== null && Date.parse(duty.deadline) <= now,
  };
}

/** A round that stands still until its owner acts counts as due now. */
function dueAt({ kind, deadline }: InboxItem, now: number): number {
  if (deadline !== null) return Date.parse(deadline);
  return kind === 'decision' ? now : Number.MAX_SAFE_INTEGER;
}

function mostUrgentFirst(items: InboxItem[], now: number): InboxItem[] {
  return items
    .map((item) => ({ item, due: dueAt(item, now), rank: KINDS_BY_URGENCY.indexOf(item.kind) }))
    .sort((a, b) => a.due - b.due || a.rank - b.rank || byPlace(a.item, b.item))
    .map(({ item }) => item);
}

function byPlace(a: InboxItem, b: InboxItem): number {
  if (a.id !== b.id) return a.id < b.id ? -1 : 1;
  return (a.line ?? 0) - (b.line ?? 0);
}
