import { oneLine } from '../markdown.js';
import { shorten } from '../words.js';
import { agentKey, type People, type Person, personFinder, personKey } from '../people.js';
import { discussionDuties } from './discussion-duties.js';
import { type Away, roundDuties } from './round-duties.js';
import { inboxItemSchema, type Inbox, type InboxItem } from './schemas.js';
import type { Duty, OpenWork } from './work.js';

const DETAIL_LENGTH = 400;
const KINDS_BY_URGENCY = inboxItemSchema.shape.kind.options;

/** Sorts open work by whom it waits on, once, to answer for any number of people. */
export class Inboxes {
  readonly warnings: string[];
  private readonly duties = new Map<string, Duty[]>();
  private readonly find: (name: string) => Person;

  constructor(
    work: OpenWork,
    private readonly people: People,
    private readonly agents: readonly string[] = [],
    away?: Away,
  ) {
    this.warnings = work.warnings;
    this.find = personFinder(people, agents);
    const all = [
      ...work.rounds.flatMap((round) => roundDuties(round, away)),
      ...work.actions,
      ...work.discussions.flatMap(discussionDuties),
    ];
    for (const duty of all) {
      const login = this.loginOf(duty.name);
      const theirs = this.duties.get(login) ?? [];
      theirs.push(duty);
      this.duties.set(login, theirs);
    }
  }

  /** Everyone on whom something waits, each by one name. */
  logins(): string[] {
    return [...this.duties.keys()].sort((a, b) => (a.toLowerCase() < b.toLowerCase() ? -1 : 1));
  }

  /** `name` is a login or an alias. `now` is in epoch milliseconds. */
  of(name: string, now: number): Inbox {
    const login = this.loginOf(name);
    const duties = this.duties.get(login) ?? [];
    const items = duties
      .filter(({ postponed, deadline }) => !postponed || Date.parse(deadline ?? '') <= now)
      .map((duty) => itemOf(duty, now));
    return {
      login,
      items: mostUrgentFirst(items, now),
      warnings: this.warnings,
    };
  }

  /** One name for all of someone's spellings: the configured one, where there is one. */
  private loginOf(name: string): string {
    const person = this.find(name);
    if (Object.hasOwn(this.people, person.login)) return person.login;
    const configuredAgent = person.agent && this.agents.find((agent) => agent === agentKey(name));
    return configuredAgent || personKey({ login: person.login });
  }
}

function itemOf({ name, postponed, ...duty }: Duty, now: number): InboxItem {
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
