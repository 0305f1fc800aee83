import { badRequest, notFound, type PlenumError } from '../errors.js';
import { workspacePath } from '../paths.js';

/**
 * A document is known by its repository and path. The repository that the service is set up with
 * has no name here, so that its rounds go on when it is renamed.
 */
export interface DocumentPlace {
  repository?: string;
  path: string;
}

/** Another name for a document, such as `prd:kites`, which also names its rounds. */
export interface DocumentName extends Pick<DocumentPlace, 'repository'> {
  /** The name of its kind. */
  type: string;
  key: string;
}

export interface RoundDocument extends DocumentPlace, DocumentName {
  /** The path of the file beside it that holds its fields, for kinds that have one. */
  details?: string;
}

/** Without a number, the document's open or latest round. */
export interface RoundName extends DocumentName {
  number?: number;
}

export const KIND_NAME = '[a-z][a-z0-9-]{0,23}';
const KEY = '[a-z0-9][a-z0-9._-]{0,44}';
/** A key that comes from a file's name may be longer than one that is typed. */
const ROUND_ID = new RegExp(`^(${KIND_NAME}):([a-z0-9][a-z0-9._-]{0,149})(?::([1-9]\\d{0,8}))?$`);

/** Stands where a kind's name would, in the id of a pull request's round. */
export const PULL_TYPE = 'pr';
/** Where records go when the usual branch refuses them. */
export const RECORDS_BRANCH = 'plenum-records';

export function isKey(text: string): boolean {
  return new RegExp(`^${KEY}$`).test(text);
}

export function documentName(type: string, typedKey: string): DocumentName {
  const key = typedKey.trim().toLowerCase();
  if (isKey(key)) return { type, key };
  throw badRequest(
    'invalid_document_key',
    `${JSON.stringify(typedKey.slice(0, 60))} is not a document key. Use up to 45 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
  );
}

export function pullName(number: number, repository?: string): DocumentName {
  return { repository, type: PULL_TYPE, key: String(number) };
}

export function documentId({ type, key }: DocumentName): string {
  return `${type}:${key}`;
}

export function permanentId(document: DocumentName, number: number): string {
  return `${documentId(document)}:${number}`;
}

export function parseRoundId(id: string): RoundName | undefined {
  const [, type, key, number] = ROUND_ID.exec(id.toLowerCase()) ?? [];
  return type && key ? { type, key, ...(number && { number: Number(number) }) } : undefined;
}

export function roundNotFound(id: string): PlenumError {
  return notFound(
    'round_not_found',
    `There is no round ${JSON.stringify(id.slice(0, 80))}. An id is <kind>:<key>, such as prd:kites or adr:0007-queues, with :<n> for the nth round; GET /v1/rounds lists them.`,
  );
}

/** Only PRDs and epics have a place that their key alone stands for. */
export function usualPath(docsDir: string, { type, key }: DocumentName): string | undefined {
  if (type !== 'prd' && type !== 'epic') return undefined;
  const file = type === 'prd' ? `prd/${key}.md` : `epics/epic-${key}.md`;
  return workspacePath(`./${docsDir}/${file}`);
}

/** The document whose usual path this is, if any. */
export function documentAt(docsDir: string, place: DocumentPlace): DocumentName | undefined {
  const { repository, path } = place;
  const stem = /([^/]+)\.md$/.exec(path)?.[1] ?? '';
  const name = [`prd:${stem}`, `epic:${stem.replace(/^epic-/, '')}`]
    .map(parseRoundId)
    .find((named) => named && usualPath(docsDir, named) === path);
  return name && { ...name, repository };
}

export function recordsFolder(docsDir: string): string {
  return workspacePath(`./${docsDir}/reviews`);
}

export function recordPath(docsDir: string, { type, key }: DocumentName, number: number): string {
  return `${recordsFolder(docsDir)}/${type}-${key}-${number}.md`;
}

/** People keep other files among the records. One that starts with a kind's name is meant as a record. */
export function isNamedAsRecord(
  docsDir: string,
  kinds: readonly { name: string }[],
  path: string,
): boolean {
  const folder = recordsFolder(docsDir);
  return [...kinds, { name: PULL_TYPE }].some(({ name }) => path.startsWith(`${folder}/${name}-`));
}

/** The number of the round whose record this is, if it is one of that document's. */
export function recordNumber(
  docsDir: string,
  document: DocumentName,
  path: string,
): number | undefined {
  const number = Number(/-([1-9]\d{0,8})\.md$/.exec(path)?.[1]);
  return number && path === recordPath(docsDir, document, number) ? number : undefined;
}
