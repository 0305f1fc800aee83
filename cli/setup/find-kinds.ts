import { Documents, readDocumentFiles } from '../../adapters/store/documents.js';
import type { Store } from '../../adapters/store/store.js';
import { kindsOf } from '../../config/kinds.js';
import { configSchema } from '../../config/schema.js';
import {
  type BuiltInKind,
  globBase,
  type Kind,
  kindOfPath,
  numberOfPath,
} from '../../domain/document/kinds.js';
import type { DocumentInfo } from '../../domain/document/read.js';
import {
  globsFor,
  isTestData,
  kindByContent,
  kindByName,
  possibleSeries,
  usualApproval,
} from '../../domain/document/survey.js';
import { PlenumError } from '../../domain/errors.js';
import { folderOf } from '../../domain/paths.js';

const SAMPLE_SIZE = 8;

export interface FoundKind {
  name: string;
  paths: string[];
  documents: number;
  /** How many documents are in each state. */
  states: Record<string, number>;
  /** The documents that cannot be read, or have a field that cannot. */
  with_warnings: number;
  /** The repository's word for an approved document, where it is not the kind's usual one. */
  approved?: string;
}

/** The kinds that a repository has, in the usual places and in any folder whose files show one. */
export async function findKinds(store: Store): Promise<FoundKind[]> {
  const builtIn = kindsOf(configSchema.parse({}));
  const all = ((await store.paths?.('')) ?? []).filter((path) => !isTestData(path));
  const globs = new Map<string, string[]>();
  for (const kind of builtIn) {
    const own = all.filter((path) => kindOfPath(builtIn, path) === kind);
    globs.set(kind.name, globsFor(kind, own));
  }
  // What lies among the documents of a kind, and is none, belongs to them.
  const homes = [...globs.values()].flat().map((glob) => `${globBase(glob)}/`);
  const others = all.filter(
    (path) =>
      !homes.some((home) => path.startsWith(home)) ||
      (!kindOfPath(builtIn, path) && isInSideSeries(path)),
  );
  for (const [glob, paths] of possibleSeries(others)) {
    const name = await kindOfMost(store, paths, all);
    if (name) globs.get(name)?.push(glob);
  }

  const used = [...globs].filter(([, paths]) => paths.length > 0);
  const kinds = kindsOf(
    configSchema.parse({
      kinds: Object.fromEntries(used.map(([name, paths]) => [name, { paths }])),
    }),
  );
  const documents = new Documents(store, kinds);
  const found: FoundKind[] = [];
  for (const kind of kinds.slice(0, used.length))
    found.push({ ...(await describe(documents, kind)), paths: globs.get(kind.name) ?? [] });
  return found.filter((kind) => kind.documents > 0);
}

/** Such as `text/go/0001-modules.md`, and unlike the attachment `text/0001-modules/2-notes.md`. */
function isInSideSeries(path: string): boolean {
  return numberOfPath(path) !== undefined && !/\d/.test(folderOf(path));
}

async function kindOfMost(
  store: Store,
  paths: string[],
  all: string[],
): Promise<BuiltInKind | undefined> {
  const names: (BuiltInKind | undefined)[] = [];
  for (const path of paths.slice(-SAMPLE_SIZE)) {
    const files = await readDocumentFiles(store, path).catch(unlessRefused);
    const hasKepFile = all.includes(`${folderOf(path)}/kep.yaml`);
    names.push(files && (kindByName(path) ?? kindByContent(files.text, hasKepFile)));
  }
  return names.find(
    (name) => name && names.filter((each) => each === name).length * 2 >= names.length,
  );
}

async function describe(documents: Documents, kind: Kind): Promise<Omit<FoundKind, 'paths'>> {
  const paths = await documents.paths(kind);
  const infos: DocumentInfo[] = [];
  const states: Record<string, number> = {};
  for (const path of paths) {
    const info = (await documents.read(path).catch(unlessRefused))?.info;
    if (info) infos.push(info);
    const state = info?.state ?? 'unknown';
    states[state] = (states[state] ?? 0) + 1;
  }
  return {
    name: kind.name,
    documents: paths.length,
    states,
    with_warnings: paths.length - infos.filter(({ warnings }) => warnings.length === 0).length,
    approved: usualApproval(infos, kind.convention.statuses.approved?.[0] ?? ''),
  };
}

function unlessRefused(error: unknown): undefined {
  if (!(error instanceof PlenumError)) throw error;
  return undefined;
}
