import type { Action, Concern, Decision, Question } from './discussion.js';
import type { Warning } from './format/entry.js';
import type { Marker } from './markers.js';

const LEADING_IDS = /^#?[DQAC]\d+\b(?:(?:\s*[,&]\s*|\s+and\s+)#?[DQAC]\d+\b)*/i;

/** A marker with its author, and its line in the file. */
export interface Statement extends Marker {
  participant: string;
}

export interface Items {
  decisions: Decision[];
  questions: Question[];
  actions: Action[];
  concerns: Concern[];
}

const NOUNS: Record<string, string> = { D: 'decision', Q: 'question', A: 'action', C: 'concern' };

function choiceOf(letter: string, count: number): string {
  if (count === 0) return `there is no ${NOUNS[letter]} above`;
  if (count === 1) return `the only ${NOUNS[letter]} above is ${letter}1`;
  return `the ${NOUNS[letter]}s above are ${letter}1 to ${letter}${count}`;
}

/** Turns markers, in order of appearance, into numbered items and their present state. */
export class ItemLedger {
  readonly items: Items = { decisions: [], questions: [], actions: [], concerns: [] };
  readonly warnings: Warning[] = [];
  private readonly latestDecisions = new Map<string, Decision | undefined>();
  private readonly supports = new Set<string>();

  constructor(private readonly identify: (name: string) => string) {}

  apply(statement: Statement): void {
    const { questions, actions, concerns } = this.items;
    const { participant, text, mention } = statement;
    switch (statement.word) {
      case 'DECISION':
        return this.decide(statement);
      case 'QUESTION':
      case 'Q':
        return this.open(questions, 'Q', statement, { question: text, status: 'OPEN' });
      case 'ACTION':
      case 'TODO':
        return this.open(actions, 'A', statement, {
          action: text,
          assignee: mention ?? null,
          status: 'TODO',
        });
      case 'CONCERN':
        return this.open(concerns, 'C', statement, { concern: text, status: 'OPEN' });
      case 'PARTIAL':
        return this.update(questions, 'Q', statement, { status: 'PARTIAL' });
      case 'ANSWER':
        return this.update(questions, 'Q', statement, { status: 'ANSWERED' });
      case 'ASSIGNED':
        return this.update(actions, 'A', statement, {
          status: 'ASSIGNED',
          assignee: mention ?? participant,
        });
      case 'DONE':
        return this.update(actions, 'A', statement, { status: 'DONE' });
      case 'RESOLVED':
        return this.update(concerns, 'C', statement, { status: 'RESOLVED' });
      case 'SUPPORT':
        return this.support(statement);
      case 'RATIONALE':
        return this.explain(statement);
    }
  }

  private open<Item>(
    list: Item[],
    letter: string,
    statement: Statement,
    fields: NoInfer<Omit<Item, 'id' | 'participant' | 'line'>>,
  ): void {
    const { participant, line, text } = statement;
    if (text === '') return this.warnIfMeant(statement, 'has no text after it in its paragraph');
    list.push({ id: `${letter}${list.length + 1}`, participant, ...fields, line } as Item);
  }

  private update<Item extends object>(
    list: Item[],
    letter: string,
    statement: Statement,
    fields: NoInfer<Partial<Item>>,
  ): void {
    for (const item of this.named(list, letter, statement)) Object.assign(item, fields);
  }

  private named<Item>(list: Item[], letter: string, statement: Statement): Item[] {
    const ids =
      LEADING_IDS.exec(statement.text)?.[0]
        .toUpperCase()
        .match(/[DQAC]\d+/g) ?? [];
    if (ids.length === 0) this.warnIfMeant(statement, `needs an id after it, such as ${letter}1`);
    return ids.flatMap((id) => {
      const item = id.startsWith(letter) ? list[Number(id.slice(1)) - 1] : undefined;
      if (!item) this.warn(statement, `names ${id}, but ${choiceOf(letter, list.length)}`);
      return item ?? [];
    });
  }

  private decide(statement: Statement): void {
    const { decisions } = this.items;
    const { participant, text } = statement;
    this.open(decisions, 'D', statement, { decision: text, rationale: '', supporters: [] });
    if (text !== '') this.latestDecisions.set(this.identify(participant), decisions.at(-1));
  }

  private support(statement: Statement): void {
    const supporter = this.identify(statement.participant);
    for (const { id, supporters } of this.named(this.items.decisions, 'D', statement)) {
      const support = `${id} ${supporter}`;
      if (!this.supports.has(support)) supporters.push(statement.participant);
      this.supports.add(support);
    }
  }

  private explain(statement: Statement): void {
    const { participant, text } = statement;
    const decision = this.latestDecisions.get(this.identify(participant));
    if (!decision) return this.warnIfMeant(statement, 'follows no decision by its author');
    decision.rationale += decision.rationale && text ? ` ${text}` : text;
  }

  /** "Done: see above" opens a sentence like a marker, but is no slip worth a warning. */
  private warnIfMeant(statement: Statement, message: string): void {
    if (statement.emphatic) this.warn(statement, message);
  }

  private warn({ word, line }: Statement, message: string): void {
    this.warnings.push({ line, message: `${word}: ${message}` });
  }
}
