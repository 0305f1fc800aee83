import { posix } from 'node:path';
import { PlenumError } from '../../domain/errors.js';
import type { LinkedFile, Surroundings } from '../../domain/participant/faults/fault.js';
import { referencesOf } from '../../domain/participant/faults/links.js';
import type { Page } from '../../domain/participant/faults/page.js';
import { isPrivatePath } from '../../domain/paths.js';
import { readText } from '../../domain/text.js';
import type { Store } from '../store/store.js';

const TEMPLATE_NAME = /^(?:[\dxn]+-|_)?(?:[a-z]+[-_])?template\.md$/i;
/** For a folder of proposals whose template stands one level up, as `text/` beside it. */
const OUTER_TEMPLATE = '0000-template.md';
/** On a forge, each file is a request. */
const MOST_FILES = 40;
const MOST_SUCCESSORS = 5;

/** Undefined where the store will not say, as for a path outside the workspace. */
async function lookUp(store: Store, path: string): Promise<LinkedFile | undefined> {
  if (isPrivatePath(path)) return undefined;
  try {
    const file = await store.read(path);
    if (!file) return { path, exists: (await store.list({ under: path })).length > 0 };
    return {
      path,
      exists: true,
      text: path.endsWith('.md') ? readText(file.bytes, path) : undefined,
    };
  } catch (error) {
    if (error instanceof PlenumError) return undefined;
    throw error;
  }
}

function numberOf(path: string): number {
  return Number(/\d+/.exec(posix.basename(path))?.[0]);
}

async function filesBeside(store: Store, path: string): Promise<string[]> {
  const folder = posix.dirname(path);
  const entries = await store.list({ under: folder, suffix: '.md' });
  return entries
    .map((entry) => entry.path)
    .filter((each) => posix.dirname(each) === folder && each !== path);
}

/** The template of the document's kind, and the files that it refers to. A discussion has no kind. */
export async function readSurroundings(
  store: Store,
  path: string,
  page: Page,
): Promise<Surroundings> {
  const { paths, names } = referencesOf(page);
  const folder = posix.dirname(path);
  const hasKind = !path.endsWith('.discussion.md');
  const beside = hasKind ? await filesBeside(store, path) : [];

  const files = new Map<string, LinkedFile>();
  // "ADR-7" is the file numbered 7 in a folder of ADRs.
  const named = names.flatMap((name) => {
    const [, kind = '', number] = /^([A-Z]+)\D*(\d+)/.exec(name) ?? [];
    const isOfKind = (each: string): boolean =>
      each.toUpperCase().includes(kind) || (kind === 'ADR' && /decisions/i.test(each));
    const file = beside.find((each) => isOfKind(each) && numberOf(each) === Number(number));
    // Only an ADR is surely one of this repository's: RFC 9110 is not.
    if (!file && kind === 'ADR' && beside.some(isOfKind) && numberOf(path) !== Number(number))
      files.set(name, { path: name, exists: false });
    return file ? [[name, file] as const] : [];
  });
  const linked = paths.map(
    (each) => [each, posix.join(each.startsWith('/') ? '.' : folder, each)] as const,
  );
  for (const [name, target] of [...named, ...linked].slice(0, MOST_FILES)) {
    const file = await lookUp(store, target);
    if (file) files.set(name, file);
  }

  const templatePath =
    beside.find((each) => TEMPLATE_NAME.test(posix.basename(each))) ??
    posix.join(folder, '..', OUTER_TEMPLATE);
  const text = hasKind ? (await lookUp(store, templatePath))?.text : undefined;
  if (text === undefined) return { files };
  const successors: string[] = [];
  const own = numberOf(path);
  const later = own > 0 ? beside.filter((each) => numberOf(each) > own) : [];
  for (const each of later.slice(0, MOST_SUCCESSORS))
    successors.push((await lookUp(store, each))?.text ?? '');
  return { files, template: { path: templatePath, text }, successors };
}
