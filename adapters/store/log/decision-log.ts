import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeDecision, REOPENED } from '../../../domain/decision/decision.js';
import {
  type DecisionFilter,
  type DecisionPage,
  DISCUSSION_KIND,
  type Indexing,
  type LoggedDecision,
} from '../../../domain/decision/schemas.js';
import { asSnippet, queryWords } from '../../../domain/decision/words.js';
import { badRequest, messageOf, notFound, unavailable } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import type { ListedDiscussion } from '../../../domain/inbox/work.js';
import { cursorAt, offsetAt, type PageQuery } from '../../../domain/page.js';
import { personFinder, personKey } from '../../../domain/people.js';
import { recordPath } from '../../../domain/round/ids.js';
import type { Related, RoundRow } from '../../../domain/round/schemas.js';
import { counted } from '../../../domain/words.js';
import type { Store } from '../store.js';
import { IndexDatabase } from './database.js';
import { Indexer, type Needs } from './indexer.js';
import { findRelated } from './related.js';
import { type LogSettings, LogSources } from './sources.js';
import { LogTables, matching } from './tables.js';

/** Raise it when the tables change, or what is kept of a file. */
const INDEX_FORMAT = 1;
/** How long a search waits for a build before it answers with what there is. */
const PATIENCE_MS = 1500;
/** The most that an opening waits for its related decisions. */
const RELATED_MS = 1000;
const REPORT_EVERY_MS = 2000;
const SHOWN_PROBLEMS = 20;
const EVERYTHING: Needs = () => true;

export interface DecisionLogOptions extends LogSettings {
  dataDir: string;
  /** Plenum's version. */
  version: string;
  /** Takes the progress of a build, and its troubles. */
  report(message: string): void;
}

/** The decision log, and the lists of closed rounds and of discussions. No round's verdict reads it. */
export class DecisionLog {
  private readonly tables: LogTables;
  private readonly indexer: Indexer;
  private building: Promise<void> | undefined;
  /** Set from the first report of a build to its end. */
  private reportedAt: number | undefined;

  constructor(
    store: Store,
    private readonly options: DecisionLogOptions,
  ) {
    const { dataDir, version, kinds, docsDir, discussions, report } = options;
    // Processes with other settings, or of another version, each get a file of their own.
    const name = sha256(JSON.stringify([INDEX_FORMAT, version, kinds, docsDir, discussions]));
    const db = new IndexDatabase(join(dataDir, 'index', `${name.slice(0, 16)}.db`), (error) =>
      report(`The index is kept in memory, as the data folder refuses it: ${messageOf(error)}`),
    );
    const find = personFinder(discussions.people, discussions.agents);
    this.tables = new LogTables(db, (login) => personKey(find(login)));
    this.indexer = new Indexer(new LogSources(store, options), db, this.tables, (progress) =>
      this.reportProgress(progress),
    );
  }

  /** Resolves when every file is indexed. */
  async build(): Promise<void> {
    await this.indexer.look();
    await this.indexer.answer(EVERYTHING, () => undefined);
    this.reportedAt = undefined;
  }

  /** Starts a build unless one is running, and does not wait for it. */
  buildInBackground(): void {
    this.building ??= this.build()
      .catch((error: unknown) => this.options.report(`Indexing stopped: ${messageOf(error)}`))
      .finally(() => (this.building = undefined));
  }

  /** With a `limit`, it gives a page, even during a build. Without one, it waits and gives every row. */
  async search(
    query: DecisionFilter & Partial<PageQuery>,
    openRounds: RoundRow[] = [],
  ): Promise<DecisionPage> {
    const { q = '', state, person, limit } = query;
    const kind = query.kind?.trim().toLowerCase();
    const offset = offsetAt(query.cursor);
    const words = queryWords(q);
    // The phrase finds nothing more, but ranks those higher in which the words stand together.
    const phrase = words.length > 1 ? ` OR ${matching([words.join(' ')], 'OR')}` : '';
    const match = matching(words, 'AND') + phrase;
    const open = openRounds.map(({ document }) => document.path);
    const read = (indexing: Indexing | undefined): DecisionPage => {
      const selection = {
        match,
        kind,
        person: person?.trim(),
        open,
        offset,
        limit: limit && limit + 1,
      };
      const hasNoWord = q.trim() !== '' && words.length === 0;
      const found = hasNoWord
        ? []
        : this.tables.select({ ...selection, states: state ? [state] : undefined });
      if (kind && found.length === 0) this.assertKind(kind);
      const items = found
        .slice(0, limit)
        .map(({ summary, supersedes, supersededBy, ...heading }) => ({
          ...heading,
          ...(open.includes(heading.path) && REOPENED),
          snippet: (match && this.tables.snippet(heading.path, match)) || asSnippet(summary),
        }));
      const problems = this.tables.problems();
      const unshown = problems.splice(SHOWN_PROBLEMS).length;
      if (unshown > 0) problems.push(`${counted(unshown, 'more file')} cannot be read.`);
      return {
        items,
        next: found.length > items.length ? cursorAt(String(offset + items.length)) : null,
        warnings: [...incomplete(indexing), ...problems],
        indexing,
      };
    };
    return limit ? this.promptly(read) : this.whole(EVERYTHING, read);
  }

  decision(path: string, openRounds: RoundRow[] = []): Promise<LoggedDecision> {
    return this.promptly((indexing) => {
      const decision = this.tables.decision(path);
      if (!decision && indexing) throw unavailable('indexing', incomplete(indexing).join());
      if (!decision) {
        throw notFound(
          'decision_not_found',
          `${path} is not in the decision log. Give the path of a document or a discussion, as a search shows it.`,
        );
      }
      const open = openRounds.filter(({ document }) => document.path === path);
      const described = describeDecision(decision, this.tables.entries(), open);
      return { ...described, warnings: [...incomplete(indexing), ...described.warnings], indexing };
    });
  }

  /** Earlier decisions on the same subject. It never fails, and gives none if the index is not ready. */
  async related(document: { path: string; title: string; text: string }): Promise<Related[]> {
    if (this.reportedAt !== undefined) {
      this.buildInBackground();
      return [];
    }
    const found = this.promptly(() => findRelated(this.tables, document), RELATED_MS).catch(
      (error: unknown) => {
        this.options.report(`No related decisions were looked up: ${messageOf(error)}`);
        return [];
      },
    );
    return Promise.race([found, sleep(RELATED_MS, [], { ref: false })]);
  }

  /** By path. */
  discussions(): Promise<ListedDiscussion[]> {
    return this.whole(
      ({ role }) => role === 'discussion',
      () => this.tables.listed('discussion'),
    );
  }

  /** Every round that has a record, or only those of `among` that have one. */
  async closedRounds(among?: RoundRow[]): Promise<RoundRow[]> {
    const paths = among?.map(({ document, number }) =>
      recordPath(this.options.docsDir, document, number),
    );
    const wanted = paths && new Set(paths);
    return this.whole(
      ({ role, path }) => wanted?.has(path) ?? role === 'record',
      () => this.tables.listed('record', paths),
    );
  }

  close(): Promise<void> {
    return this.indexer.close();
  }

  private async whole<Result>(
    needs: Needs,
    read: (indexing: undefined) => Result,
  ): Promise<Result> {
    await this.indexer.look();
    return this.indexer.answer(needs, () => read(undefined));
  }

  private async promptly<Result>(
    read: (indexing: Indexing | undefined) => Result,
    patienceMs = PATIENCE_MS,
  ): Promise<Result> {
    await this.indexer.look();
    const readAndGoOn = (indexing: Indexing | undefined): Result => {
      if (indexing) this.buildInBackground();
      return read(indexing);
    };
    return this.indexer.answer(EVERYTHING, readAndGoOn, Date.now() + patienceMs);
  }

  private assertKind(kind: string): void {
    const names = [...this.options.kinds.map(({ name }) => name), DISCUSSION_KIND];
    // The records of a kind outlive its setting.
    if (names.includes(kind) || this.tables.select({ kind, open: [], limit: 1 }).length > 0) return;
    throw badRequest(
      'unknown_kind',
      `There is no kind ${JSON.stringify(kind)}. Choose from ${names.join(', ')}.`,
    );
  }

  /** Says nothing of work that one batch finishes. */
  private reportProgress({ done, total }: Indexing): void {
    const isDone = done === total;
    const isDue = isDone
      ? this.reportedAt !== undefined
      : Date.now() - (this.reportedAt ?? 0) > REPORT_EVERY_MS;
    if (!isDue) return;
    this.reportedAt = isDone ? undefined : Date.now();
    this.options.report(`Indexing the decision log: ${done} of ${total} files.`);
  }
}

function incomplete(indexing: Indexing | undefined): string[] {
  if (!indexing) return [];
  return [
    `The decision log is still being indexed (${indexing.done} of ${indexing.total} files), so this answer is incomplete. Ask again shortly.`,
  ];
}
