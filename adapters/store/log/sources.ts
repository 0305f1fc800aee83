import { posix } from 'node:path';
import {
  bareFacts,
  discussionReading,
  documentReading,
  type Reading,
  recordReading,
} from '../../../domain/decision/facts.js';
import { DISCUSSION_KIND } from '../../../domain/decision/schemas.js';
import { unreadableRow } from '../../../domain/discussion/discussion.js';
import { DISCUSSION_SUFFIX } from '../../../domain/discussion/paths.js';
import { detailsPath, type Kind, kindOfPath } from '../../../domain/document/kinds.js';
import { readDocument } from '../../../domain/document/read.js';
import { PlenumError, unprocessable } from '../../../domain/errors.js';
import { isPrivatePath, workspacePath } from '../../../domain/paths.js';
import { recordPath, recordsFolder } from '../../../domain/round/ids.js';
import { parseRecord } from '../../../domain/round/record.js';
import { readText } from '../../../domain/text.js';
import { DiscussionReader, type DiscussionSettings } from '../discussions.js';
import { RoundRecords, withAllItems } from '../round-records.js';
import { readExisting, type Store, type StoredFile, type Survey } from '../store.js';

/** People keep other files among the records. */
const RECORD_NAME = /^[^/.\d][^/]*-[^/]+-[1-9]\d*\.md$/;
const ITEM_FILE = /\/items\.\d+\.md$/;

/** What, beside the files, decides what the log holds. */
export interface LogSettings {
  kinds: Kind[];
  docsDir: string;
  discussions: DiscussionSettings;
}

type Purpose = { role: 'discussion' | 'record' } | { role: 'document'; kind: Kind };

/** A file to be indexed. Its stamp also covers the other files that are read with it. */
export type Source = Purpose & { path: string; stamp: string };

/** Which files make the decision log, and how each is read. */
export class LogSources {
  /** The usual branch, and then any for records. */
  private readonly surveys: Survey[];
  private readonly records: string;
  private readonly templates: string;
  private readonly purposes = new Map<string, Purpose | null>();

  constructor(
    store: Store,
    private readonly settings: LogSettings,
  ) {
    const { kinds, docsDir, discussions } = settings;
    this.records = `${recordsFolder(docsDir)}/`;
    this.templates = workspacePath(`./${discussions.templatesDir}`);
    const named = [this.records, this.templates, ...kinds.flatMap(({ paths }) => paths)];
    const scope = { wanted: /\.(md|markdown|ya?ml)$/i, named };
    this.surveys = new RoundRecords(store, docsDir).stores.map((branch) => branch.survey(scope));
  }

  /** Looks at one branch after another, and tells of each change before the next look can fail. */
  async look(onChange: () => void): Promise<void> {
    for (const survey of this.surveys) if (await survey.look()) onChange();
  }

  close(): void {
    for (const survey of this.surveys) survey.close?.();
  }

  /** `recorded` gives the kind of each document that has a record, wherever that document lies. */
  list(recorded: ReadonlyMap<string, string>): Map<string, Source> {
    const sources = new Map<string, Source>();
    const links: [source: Source, target: string][] = [];
    const companions = new Map<string, string>();
    const accompany = (owner: string, stamp: string): void =>
      void companions.set(
        owner,
        [...(companions.get(owner)?.split(' ') ?? []), stamp].sort().join(' '),
      );

    for (const [branch, { files }] of this.surveys.entries()) {
      for (const [path, { stamp, target }] of files) {
        if (branch > 0 && (!path.startsWith(this.records) || this.surveys[0]?.files.has(path)))
          continue;
        if (this.isTemplate(path)) accompany(this.templates, `${path}:${stamp}`);
        if (path.startsWith(this.records) && ITEM_FILE.test(path))
          accompany(path.replace(ITEM_FILE, '.md'), stamp);
        const purpose = this.purposeOf(path) ?? this.asRecorded(recorded.get(path));
        if (!purpose) continue;
        if (target === undefined) sources.set(path, { ...purpose, path, stamp });
        else if (!isPrivatePath(target)) links.push([{ ...purpose, path, stamp }, target]);
      }
    }
    // A file goes by its own name if that is listed, and else by its first link.
    const taken = new Set<string>();
    for (const [source, target] of links.sort(([a], [b]) => (a.path < b.path ? -1 : 1))) {
      const isSecondName = sources.has(target) || taken.has(target);
      if (!isSecondName || recorded.has(source.path)) sources.set(source.path, source);
      taken.add(target);
    }
    for (const source of sources.values()) {
      const more =
        source.role === 'document'
          ? this.detailsOf(source)?.stamp
          : companions.get(source.role === 'record' ? source.path : this.templates);
      if (more) source.stamp += ` ${more}`;
    }
    return sources;
  }

  async read(source: Source): Promise<Reading> {
    const files = { read: (path: string) => this.readFile(path) };
    const { path } = source;
    if (source.role === 'discussion')
      return discussionReading(
        await new DiscussionReader(files, this.settings.discussions).read(path),
      );

    const textOf = async (name: string): Promise<string> =>
      readText((await readExisting(files, name)).bytes, name);
    const text = await textOf(path);
    if (source.role === 'document') {
      const { name: kind, convention } = source.kind;
      const beside = this.detailsOf(source);
      const details = beside && (await textOf(beside.path));
      const info = readDocument(text, { path, convention, details });
      return documentReading({ path, kind, text: `${text}\n\n${details ?? ''}` }, info);
    }

    const record = parseRecord(text, path);
    const place = recordPath(this.settings.docsDir, record.document, record.number);
    if (path !== place)
      throw unprocessable('invalid_record', `${path} holds the record that belongs at ${place}.`);
    let problem: string | undefined;
    const whole = await withAllItems(files, { path, record }).catch((error: Error) => {
      if (!isLasting(error)) throw error;
      problem = `Some items of ${path} are left out: ${error.message}`;
      return record;
    });
    const { about, listed } = recordReading(whole, path);
    return (await this.isHidden(record.document.path)) ? { listed } : { about, listed, problem };
  }

  /** A document or a discussion that cannot be read stays in the log, under its path. */
  unreadable(source: Source, error: Error): Reading {
    const { path } = source;
    const problem = error.message.includes(path) ? error.message : `${path}: ${error.message}`;
    if (source.role === 'record') return { problem };
    const kind = source.role === 'document' ? source.kind.name : DISCUSSION_KIND;
    return {
      about: { path, facts: { ...bareFacts(path, kind), warnings: [problem] }, text: '' },
      listed: source.role === 'discussion' ? { row: unreadableRow(path, error) } : undefined,
      problem,
    };
  }

  private async readFile(path: string): Promise<StoredFile | undefined> {
    return this.surveys.find(({ files }) => files.has(path))?.read(path);
  }

  private isTemplate(path: string): boolean {
    return /\.ya?ml$/.test(path) && posix.dirname(path) === (this.templates || '.');
  }

  private async isHidden(path: string): Promise<boolean> {
    // A path that leads out of the workspace has no target, and counts as hidden.
    const target = await this.surveys[0]?.targetOf?.(path).catch(() => '.');
    return [path, target ?? path].some(
      (name) => isPrivatePath(name) && !kindOfPath(this.settings.kinds, name),
    );
  }

  private detailsOf({
    path,
    kind,
  }: {
    path: string;
    kind: Kind;
  }): { path: string; stamp: string } | undefined {
    const beside = detailsPath(kind.convention, path);
    const file = beside === undefined ? undefined : this.surveys[0]?.files.get(beside);
    if (!beside || !file || isPrivatePath(file.target ?? '')) return undefined;
    return { path: beside, stamp: file.stamp };
  }

  private asRecorded(name: string | undefined): Purpose | undefined {
    const kind = name && this.settings.kinds.find((each) => each.name === name);
    return kind ? { role: 'document', kind } : undefined;
  }

  /** Remembered, since matching globs is the slow part of a listing. */
  private purposeOf(path: string): Purpose | null {
    let purpose = this.purposes.get(path);
    if (purpose === undefined) this.purposes.set(path, (purpose = this.findPurpose(path)));
    return purpose;
  }

  private findPurpose(path: string): Purpose | null {
    if (path.endsWith(DISCUSSION_SUFFIX))
      return isPrivatePath(path) ? null : { role: 'discussion' };
    if (path.startsWith(this.records) && RECORD_NAME.test(path.slice(this.records.length)))
      return { role: 'record' };
    const kind = kindOfPath(this.settings.kinds, path);
    return kind ? { role: 'document', kind } : null;
  }
}

/** Only what is wrong with a file itself lasts until the file changes. */
export function isLasting(error: unknown): boolean {
  return error instanceof PlenumError && error.problem.status < 500;
}
