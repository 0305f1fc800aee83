import { posix } from 'node:path';
import type { FileChange, Store, StoredFile } from '../store.js';
import { conflict, hasCode } from '../../../domain/errors.js';
import { sha256 } from '../../../domain/hash.js';
import { encodeText, readText } from '../../../domain/text.js';
import {
  readAdditions,
  withAdditions,
  type Addition,
} from '../../../domain/workflow-docs/additions.js';
import { readHeader, type Header } from '../../../domain/workflow-docs/header.js';
import {
  COPIES_FOLDER,
  DIAGRAM_NAME,
  DOCUMENT_NAME,
  isSamePrd,
  LAYOUT,
  outputFolders,
} from '../../../domain/workflow-docs/layout.js';
import type { OutputFile } from '../../../domain/workflow-docs/render/render.js';
import { readSeal, seal, type Seal } from '../../../domain/workflow-docs/seal.js';
import type { Inputs } from './inputs.js';

export interface ExistingFile extends StoredFile {
  name: string;
  /** A document to which lines were only added is `intact`: nothing of it will be lost. */
  state: Seal['state'];
  additions: Addition[];
  /** Plenum wrote it under this name. A seal alone does not show that: a copy has one too. */
  isOwn: boolean;
}

/** The folder for one PRD's docs, as an earlier run left it. */
export interface Output {
  folder: string;
  header: Header | undefined;
  files: ExistingFile[];
  warnings: string[];
}

/** Plenum writes no file that is not text, so such a file counts as someone else's. */
function textOf({ bytes, path }: Pick<StoredFile, 'bytes' | 'path'>): string {
  try {
    return readText(bytes, path);
  } catch (error) {
    if (hasCode(error, 'unsupported_encoding')) return '';
    throw error;
  }
}

/** By these, a run's page tells whether the files are still as that run wrote them. */
export function checksumsOf(files: Pick<FileChange, 'path' | 'bytes'>[]): Record<string, string> {
  return Object.fromEntries(
    files.flatMap(({ path, bytes }) =>
      bytes ? [[path, sha256(textOf({ path, bytes })).slice(0, 16)]] : [],
    ),
  );
}

async function readDiagrams(store: Store, folder: string): Promise<(StoredFile | undefined)[]> {
  const entries = await store.list({ under: folder, suffix: '.mmd' });
  const own = entries.filter(({ path }) =>
    DIAGRAM_NAME.test(posix.relative(`/${folder}`, `/${path}`)),
  );
  // One that may not be read is someone else's, and the store refuses to write over it.
  const unlessForbidden = (error: unknown): undefined => {
    if (hasCode(error, 'read_refused')) return undefined;
    throw error;
  };
  return Promise.all(own.map(({ path }) => store.read(path).catch(unlessForbidden)));
}

function existing(file: StoredFile, header: Header | undefined): ExistingFile {
  const name = posix.basename(file.path);
  const { state, provesName } = readSeal(name, textOf(file));
  const isListed = name === DOCUMENT_NAME || (header?.diagrams.includes(name) ?? false);
  const isOwn = provesName || (isListed && state !== 'foreign');
  if (name !== DOCUMENT_NAME || !isOwn) return { ...file, name, state, isOwn, additions: [] };
  const { additions, isEdited } = readAdditions(textOf(file));
  return { ...file, name, state: isEdited ? state : 'intact', isOwn, additions };
}

/** The folder that holds this PRD's docs, else the first that holds no other PRD's. */
export async function findOutput(store: Store, { root, prd }: Inputs): Promise<Output> {
  const candidates = await Promise.all(
    outputFolders(prd.name).map(async (name) => {
      const folder = posix.join(root, name);
      const document = await store.read(`${folder}/${DOCUMENT_NAME}`);
      return { folder, document, header: document && readHeader(textOf(document)) };
    }),
  );
  const own = candidates.find(({ header }) => header && isSamePrd(header.prd, prd.name));
  const isValidated = (await store.read(posix.join(root, LAYOUT.prodoSchema))) !== undefined;
  const [first, ...subfolders] = candidates;
  const chosen = own ?? (isValidated ? subfolders : candidates).find(({ header }) => !header);
  if (!chosen) {
    throw conflict(
      'output_taken',
      `Each folder for the docs of ${prd.path} holds another PRD's. Delete ${candidates.at(-1)?.folder}/.`,
    );
  }
  const { folder, document, header } = chosen;
  const files = [document, ...(await readDiagrams(store, folder))]
    .filter((file) => file !== undefined)
    .map((file) => existing(file, header));
  const moved = `${posix.join(root, LAYOUT.output)}/ holds the docs of ${first?.header?.prd}, so these are in ${folder}/.`;
  const inTheWay = `\`prodo validate\` can take the files in ${folder}/ for its own, and then fails. Move these docs to ${subfolders[0]?.folder}/, where Plenum will keep them.`;
  const warnings = [
    ...(isValidated && chosen === first ? [inTheWay] : []),
    ...(!isValidated && !own && chosen !== first ? [moved] : []),
  ];
  return { folder, header, files, warnings };
}

/** The files that a person changed, among those of these names and Plenum's other diagrams. */
function editedFiles({ files }: Output, names: string[]): ExistingFile[] {
  return files.filter(
    ({ name, state, isOwn }) => state !== 'intact' && (isOwn || names.includes(name)),
  );
}

export function assertUnedited(output: Output, names: string[]): void {
  const paths = editedFiles(output, names).map(({ path }) => path);
  if (paths.length === 0) return;
  throw conflict(
    'output_edited',
    `Edited by hand: ${paths.join(', ')}. Move the changes into the PRD, or use \`force\` (--force), which keeps a copy in ${output.folder}/${COPIES_FOLDER}/.`,
    { paths },
  );
}

export interface Changes {
  changes: FileChange[];
  /** The paths of the copies among them. */
  copies: string[];
  warnings: string[];
}

/** Copies what was edited, removes Plenum's other diagrams, and writes the new files. */
export function changesFor(output: Output, rendered: OutputFile[]): Changes {
  const { folder, files } = output;
  const names = rendered.map(({ name }) => name);
  // A copy is named by its content, so a second attempt finds it done and none replaces another.
  const copies = editedFiles(output, names).map(({ name, bytes }) => ({
    path: `${folder}/${COPIES_FOLDER}/${name.replace('.', `-${sha256(bytes).slice(0, 12)}.`)}`,
    revision: null,
    bytes,
  }));
  const warnings: string[] = [];
  const writes = rendered.map(({ name, text: generated }) => {
    const { revision = null, additions = [] } = files.find((file) => file.name === name) ?? {};
    const { text, warnings: moved } = withAdditions(generated, additions);
    warnings.push(...moved);
    return { path: `${folder}/${name}`, revision, bytes: encodeText(seal(name, text, generated)) };
  });
  const removals = files
    .filter(({ name, isOwn }) => isOwn && !names.includes(name))
    .map(({ path, revision }) => ({ path, revision, bytes: null }));
  // `--check` goes by the document's header, so with that last, a run that is cut off is seen as stale.
  const changes = [...copies, ...removals, ...writes.toReversed()];
  return {
    changes: changes.map((change) => ({ ...change, refuseLinks: true })),
    copies: copies.map(({ path }) => path),
    warnings,
  };
}
