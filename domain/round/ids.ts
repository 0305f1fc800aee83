import { badRequest, notFound, type PlenumError } from '../errors.js';
import { workspacePath } from '../paths.js';
import type { DocumentType } from './vocabulary.js';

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
  type: DocumentType;
  key: string;
}

export type RoundDocument = DocumentPlace & DocumentName;

/** Without a number, the document's open or latest round. */
export interface RoundName extends DocumentName {
  number?: number;
}

const KEY = '[a-z0-9][a-z0-9._-]{0,44}';
const ROUND_ID = new RegExp(`^(prd|epic):(${KEY})(?::([1-9]\\d{0,8}))?$`);
const RECORD_FILE = new RegExp(`^(prd|epic)-(${KEY})-([1-9]\\d{0,8})\\.md$`);

/** Where records go when the usual branch refuses them. */
export const RECORDS_BRANCH = 'plenum-records';

export function documentName(type: DocumentType, typedKey: string): DocumentName {
  const key = typedKey.trim().toLowerCase();
  if (new RegExp(`^${KEY}$`).test(key)) return { type, key };
  throw badRequest(
    'invalid_document_key',
    `${JSON.stringify(typedKey.slice(0, 60))} is not a document key. Use up to 45 letters, digits, dots, dashes and underscores, starting with a letter or digit.`,
  );
}

export function documentId({ type, key }: DocumentName): string {
  return `${type}:${key}`;
}

export function permanentId(document: DocumentName, number: number): string {
  return `${documentId(document)}:${number}`;
}

export function parseRoundId(id: string): RoundName | undefined {
  return nameIn(ROUND_ID.exec(id.toLowerCase()));
}

export function roundNotFound(id: string): PlenumError {
  return notFound(
    'round_not_found',
    `There is no round ${JSON.stringify(id.slice(0, 80))}. An id is prd:<key> or epic:<key>, with :<n> for the nth round; GET /v1/rounds lists them.`,
  );
}

export function usualPath(docsDir: string, { type, key }: DocumentName): string {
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

export function roundOfRecord(path: string): (RoundName & { number: number }) | undefined {
  const name = nameIn(RECORD_FILE.exec(path.split('/').at(-1) ?? ''));
  return name?.number === undefined ? undefined : { ...name, number: name.number };
}

function nameIn(match: RegExpExecArray | null): RoundName | undefined {
  if (!match) return undefined;
  const [, type, key = '', number] = match;
  return { type: type as DocumentType, key, ...(number && { number: Number(number) }) };
}
