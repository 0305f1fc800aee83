import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeDecision, REOPENED, reopenedBy } from '../../../domain/decision/decision.js';
import {
  type DecisionFilter,
  type DecisionPage,
  DISCUSSION_KIND,
  type Indexing,
  type LoggedDecision,
} from '../../../domain/decision/schemas.js';
import { asSnippet, numberAsked, queryWords } from '../../../domain/decision/words.js';
import { badRequest, messageOf, notFound, unavailable } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import type { ListedDiscussion, OpenActions } from '../../../domain/inbox/work.js';
import { cursorAt, offsetAt, type PageQuery } from '../../../domain/page.js';
import { personFinder, personKey } from '../../../domain/people.js';
import { recordPath } from '../../../domain/round/ids.js';
import type { Related, RoundRow } from '../../../domain/round/schemas.js';
import { counted } from '../../../domain/words.js';
import type { Store } from '../store.js';
import { hasChanged } from './changed.js';
import { IndexDatabase } from './database.js';
import { Indexer, type Needs } from './indexer.js';
import { findRelated } from './related.js';
import { type LogSettings, LogSources } from './sources.js';
import { LogTables, matching } from './tables.js';

/** Raise it when the tables change, or what is kept of a file. */
const INDEX_FORMAT = 6;
/** How long a search waits for a build before it answers with what there is. */
const PATIENCE_MS = 1500;
/** The most that an opening waits for its related decisions. */
const RELATED_MS = 1000;
/** How long an inbox waits for records that are not indexed yet. */
const INBOX_MS = 500;
const REPORT_EVERY_MS = 2000;
const SHOWN_PROBLEMS = 20;
const EVERYTHING: Needs = () => true;
const RECORDS: Needs = ({ role }) => role === 'record';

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
    private readonly store: Store,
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
    const open = reopenedBy(openRounds);
    const read = (indexing: Indexing | undefined): DecisionPage => {
      const selection = {
        match,
        number: numberAsked(q),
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
      return {
        items,
        next: found.length > items.length ? cursorAt(String(offset + items.length)) : null,
        warnings: [...incomplete(indexing), ...firstProblems(this.tables.problems())],
        indexing,
      };
    };
    return limit ? this.promptly(read) : this.whole(EVERYTHING, read);
  }

  async decision(path: string, openRounds: RoundRow[] = []): Promise<LoggedDecision> {
    const found = await this.promptly((indexing) => {
      const decision = this.tables.decision(path);
      if (!decision && indexing) throw unavailable('indexing', incomplete(indexing).join());
      if (!decision) {
        throw notFound(
          'decision_not_found',
          `${path} is not in the decision log. Give the path of a document or a discussion, as a search shows it.`,
        );
      }
      const isBound = this.options.kinds.find(
        ({ name }) => name === decision.heading.kind,
      )?.isBound;
      const described = describeDecision(decision, this.tables.entries(), openRounds, isBound);
      return { ...described, warnings: [...incomplete(indexing), ...described.warnings], indexing };
    });
    const isSigned = found.exists && found.signed.length > 0;
    if (
      !isSigned ||
      !found.record ||
      !(await hasChanged(this.store, this.options.docsDir, { path, record: found.record }))
    )
      return found;
    const warning =
      'The text has changed since it was signed, so the signatures are for an earlier one.';
    return { ...found, warnings: [warning, ...found.warnings] };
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

  /**
   * Closed rounds that may be on this document. A pull request's row has the path, title and hash
   * of the document that was found. Only with `waits` is it sure during a build.
   */
  async roundsLike(
    like: Parameters<LogTables['roundsLike']>[0],
    waits: boolean,
  ): Promise<RoundRow[]> {
    const read = (): RoundRow[] => this.tables.roundsLike(like);
    if (waits) return this.whole(RECORDS, read);
    if (this.reportedAt !== undefined) return [];
    const found = this.promptly(read, RELATED_MS, RECORDS).catch(() => []);
    return Promise.race([found, sleep(RELATED_MS, [], { ref: false })]);
  }

  /** By path. */
  discussions(): Promise<ListedDiscussion[]> {
    return this.whole(
      ({ role }) => role === 'discussion',
      () => this.tables.listed('discussion'),
    );
  }

  /** What closed rounds have left to do. For one person it answers even during a build; for everyone it waits. */
  openActions(person?: string): Promise<OpenActions> {
    const read = (indexing: Indexing | undefined): OpenActions => {
      const problems = this.tables.problems().filter(({ role }) => role === 'record');
      return {
        actions: this.tables.actions(person),
        warnings: [
          ...incomplete(indexing, 'actions from closed rounds may be missing or done already'),
          ...firstProblems(problems),
        ],
      };
    };
    return person === undefined
      ? this.whole(RECORDS, read)
      : this.promptly(read, INBOX_MS, RECORDS);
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
    needs = EVERYTHING,
  ): Promise<Result> {
    await this.indexer.look();
    const readAndGoOn = (indexing: Indexing | undefined): Result => {
      if (indexing) this.buildInBackground();
      return read(indexing);
    };
    return this.indexer.answer(needs, readAndGoOn, Date.now() + patienceMs);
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

function firstProblems(files: { problem: string }[]): string[] {
  const problems = files.map(({ problem }) => problem);
  const unshown = problems.splice(SHOWN_PROBLEMS).length;
  return unshown > 0 ? [...problems, `${counted(unshown, 'more file')} cannot be read.`] : problems;
}

function incomplete(
  indexing: Indexing | undefined,
  effect = 'this answer is incomplete',
): string[] {
  if (!indexing) return [];
  return [
    `The decision log is still being indexed (${indexing.done} of ${indexing.total} files), so ${effect}. Ask again shortly.`,
  ];
}
