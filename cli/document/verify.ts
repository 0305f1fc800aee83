import { dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { readDocumentFiles } from '../../adapters/store/documents.js';
import { createMetrics } from '../../adapters/metrics.js';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import { RoundRecords } from '../../adapters/store/round-records.js';
import { readExisting, type Store } from '../../adapters/store/store.js';
import { kindsOf } from '../../config/kinds.js';
import { detailsPath, type Kind, kindOfPath } from '../../domain/document/kinds.js';
import { type DocumentInfo, readDocument } from '../../domain/document/read.js';
import type { Texts } from '../../domain/document/write.js';
import { badRequest, hasCode, notFound, PlenumError } from '../../domain/errors.js';
import { folderOf, workspacePath } from '../../domain/paths.js';
import { isNamedAsRecord, recordsFolder } from '../../domain/round/ids.js';
import {
  documentsOf,
  isUnmerged,
  type RecordedDocument,
} from '../../domain/round/record-documents.js';
import type { RoundRecord } from '../../domain/round/record-schema.js';
import { parseRecord } from '../../domain/round/record.js';
import {
  type Current,
  type Signed,
  verifyTogether,
  verifySigned,
  withSuccessor,
} from '../../domain/round/verify-documents.js';
import { sourceOfRule } from '../../domain/round/templates/text.js';
import type { Verification } from '../../domain/round/verify.js';
import { readText } from '../../domain/text.js';
import { counted } from '../../domain/words.js';
import { openStore } from '../../worker/store.js';
import { openWorkspace } from '../open-workspace.js';
import { note, print } from '../output.js';
import { readIfPresent } from './inspect.js';

export interface VerifyOptions {
  all?: boolean;
  workspace?: string;
  config?: string;
  document?: string;
}

interface Unreadable {
  ok: false;
  record: string;
  problems: string[];
}

export async function verify(
  files: string[],
  options: VerifyOptions,
  command: Command,
): Promise<void> {
  const [only] = files;
  if (only !== undefined && files.length === 1) {
    const verification = verifySigned(await readNamed(only, options));
    print(command, verification, describe);
    report([verification]);
    if (verification.document_matches === false)
      note(
        'A later round may have approved the change. `plenum verify --all` takes that into account.',
      );
    return;
  }
  const read: (Signed | Unreadable)[] = options.all ? await readAll(options) : [];
  for (const file of files) read.push(await readNamed(file, options).catch(unreadable(file)));
  const results = [
    ...verifyTogether(read.filter((each) => 'path' in each)),
    ...read.filter((each) => 'ok' in each),
  ];
  print(command, results, describeAll);
  report(results);
}

function report(results: Pick<Verification, 'ok' | 'problems'>[]): void {
  results.flatMap(({ problems }) => problems).forEach(note);
  if (results.some(({ ok }) => !ok)) process.exitCode = 1;
}

function unreadable(record: string): (error: unknown) => Unreadable {
  return (error) => {
    if (!(error instanceof PlenumError)) throw error;
    return { ok: false, record, problems: [error.message] };
  };
}

async function readNamed(path: string, options: VerifyOptions): Promise<Signed> {
  const text = await readIfPresent(path);
  if (text === undefined)
    throw notFound('file_not_found', `${path} is not a file. Check the path.`);
  const record = parseRecord(text, path);
  if (options.document !== undefined && record.pull_request && onBranch(record).length !== 1) {
    throw badRequest(
      'invalid_request',
      `--document stands for one document, and ${path} is of a pull request that merged ${onBranch(record).length}. Use --workspace.`,
    );
  }
  const documents: Current[] = [];
  for (const document of onBranch(record)) documents.push(await near(path, document, options));
  return { path, record, documents };
}

function onBranch(record: RoundRecord): RecordedDocument[] {
  return isUnmerged(record) ? [] : documentsOf(record);
}

async function near(
  record: string,
  document: RecordedDocument,
  options: VerifyOptions,
): Promise<Current> {
  for (const place of placesOf(document.path, record, options)) {
    const texts = await textsAt(place, document);
    if (!texts) continue;
    const root = resolve(place, ...document.path.split('/').map(() => '..'));
    return withSuccessor({ ...document, texts }, async (other) => {
      const workspace = await openWorkspace({ workspace: root, config: options.config });
      return infoOf(createFolderStore(workspace), kindsOf(workspace.config), document, other);
    });
  }
  return document;
}

async function inStore(store: Store, kinds: Kind[], document: RecordedDocument): Promise<Current> {
  const files = await readDocumentFiles(store, document.path, document.convention);
  const texts = files && { text: files.text, details: files.setting.details };
  return withSuccessor({ ...document, texts }, (other) => infoOf(store, kinds, document, other));
}

async function infoOf(
  store: Store,
  kinds: Kind[],
  predecessor: RecordedDocument,
  path: string,
): Promise<DocumentInfo | undefined> {
  const { convention } = kindOfPath(kinds, path) ?? predecessor;
  const files = await readDocumentFiles(store, path, convention);
  return files && readDocument(files.text, files.setting);
}

async function textsAt(file: string, { convention }: RecordedDocument): Promise<Texts | undefined> {
  const text = await readIfPresent(file);
  const name = convention && detailsPath(convention, '');
  if (text === undefined) return undefined;
  return {
    text,
    details: name ? await readIfPresent(join(dirname(file), workspacePath(name))) : undefined,
  };
}

async function readAll({
  workspace = '.',
  config: file,
}: VerifyOptions): Promise<(Signed | Unreadable)[]> {
  const opened = await openWorkspace({ workspace, config: file });
  const store = await openStore({ ...opened, env: process.env, metrics: createMetrics() });
  const under = recordsFolder(opened.config.docs_dir);
  const kinds = kindsOf(opened.config);
  const read = new Map<string, Signed | Unreadable>();
  for (const branch of new RoundRecords(store, opened.config.docs_dir).stores) {
    for (const { path } of await branch.list({ under, suffix: '.md' })) {
      if (read.has(path) || folderOf(path) !== under || !/-\d+\.md$/.test(path)) continue;
      try {
        const record = parseRecord(readText((await readExisting(branch, path)).bytes, path), path);
        const documents = onBranch(record).map((document) => inStore(store, kinds, document));
        read.set(path, { path, record, documents: await Promise.all(documents) });
      } catch (error) {
        // People keep other files among the records, but a damaged record must not pass for one.
        const isOther =
          hasCode(error, 'invalid_record') && !isNamedAsRecord(opened.config.docs_dir, kinds, path);
        if (!isOther) read.set(path, unreadable(path)(error));
      }
    }
  }
  return [...read.values()];
}

/** The record names its document from the workspace's root, which is somewhere above the record. */
function placesOf(path: string, record: string, { workspace, document }: VerifyOptions): string[] {
  if (document !== undefined) return [document];
  const roots = workspace === undefined ? [...foldersAbove(resolve(record)), '.'] : [workspace];
  return roots.map((root) => join(root, workspacePath(path)));
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

function describe(found: Verification): string {
  const { ok, round, outcome, verdict, verdict_follows } = found;
  return [
    `${ok ? 'Verified' : 'Not verified'}: round ${round} is recorded as ${outcome}.`,
    verdict && `The rule is ${found.rule}${sourceOfRule(found)}.`,
    verdict && `The decisions give ${verdict.state}. ${verdict.reason}`,
    !verdict_follows && 'The recorded verdict does not follow from them.',
    ...aboutDocuments(found),
  ]
    .filter(Boolean)
    .join('\n');
}

function aboutDocuments({ document, document_matches, remark, documents }: Verification): string[] {
  const about = (path: string, matches: boolean | null, more = ''): string =>
    matches === null
      ? `${path}: ${more}`
      : `${path} ${matches ? 'matches' : 'does not match'} the record. ${more}`.trim();
  if (!documents) return [about(document, document_matches, remark)];
  const lines = documents.map((each) => about(each.path, each.matches, each.remark));
  return remark ? [remark, ...lines] : lines;
}

function describeAll(results: (Verification | Unreadable)[]): string {
  if (results.length === 0) return 'There are no records, so nothing was verified.';
  const lines = results.map((result) => {
    if (!('round' in result)) return `Not verified: ${result.record} cannot be read.`;
    const { ok, round, outcome, verdict_follows } = result;
    const verdict = verdict_follows ? '' : ' The verdict does not follow from its decisions.';
    return `${ok ? 'Verified' : 'Not verified'}: ${round} is ${outcome}.${verdict} ${aboutDocuments(result).join(' ')}`;
  });
  const verified = results.filter(({ ok }) => ok).length;
  const bypassed = results.filter(
    (each) => 'outcome' in each && each.outcome === 'bypassed',
  ).length;
  const merges = bypassed > 0 ? ` They show ${counted(bypassed, 'merge')} without approval.` : '';
  const sum = `${verified} of ${counted(results.length, 'record')} verified.${merges}`;
  return [...lines, sum].join('\n');
}
