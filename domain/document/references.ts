import { PlenumError } from '../errors.js';
import { folderOf, workspacePath } from '../paths.js';
import { documentStem, numberOfPath } from './kinds.js';

export const ID = String.raw`(?:[A-Za-z]{2,8}[ #_-]{0,2}|#)?\d{1,8}`;
const SERIES = /^[a-z]+(?=[ #_-]*\d+$)/i;
const WELL_KNOWN = ['adr', 'rfc', 'kep', 'prd', 'epic'];

/** False for an id whose letters are neither a well-known kind's nor in the document's own path. */
export function isOwnSeries(reference: string, from: string): boolean {
  const series = SERIES.exec(reference)?.[0].toLowerCase();
  return series === undefined || WELL_KNOWN.includes(series) || isFiledUnder(series, from);
}

/** Only folders and what leads a name count, since the rest of a name is its title. */
function isFiledUnder(series: string, path: string): boolean {
  const words = path
    .replace(/\d[^/]*/g, '')
    .toLowerCase()
    .split(/[^a-z]+/);
  return words.includes(series) || words.includes(`${series}s`);
}

/** The document that a link, a path, a folder or an id such as `ADR-4` names, if exactly one fits. */
export function resolveReference(
  reference: string,
  from: string,
  paths: ReadonlySet<string>,
): string | undefined {
  if (/^[a-z][a-z+.-]*:\/\//i.test(reference)) return undefined;
  const target = targetOf(reference);
  const exact = placesNamed(reference, from).find((path) => paths.has(path));
  if (exact) return exact === from ? undefined : exact;

  const number = new RegExp(`^${ID}$`).test(target) ? Number(/\d+/.exec(target)?.[0]) : undefined;
  const top = (path: string): string => path.split('/')[0] ?? '';
  const fitting = [...paths].filter(
    (path) =>
      path !== from &&
      top(path) === top(from) &&
      (number === undefined ? documentStem(path) === target : numberOfPath(path) === number) &&
      isOfSeries(target, path, from),
  );
  const near = fitting.filter((path) => folderOf(path) === folderOf(from));
  const [only, second] = near.length > 0 ? near : fitting;
  return second === undefined ? only : undefined;
}

/** The paths that a reference may stand for if it is a link, a path or a folder. */
export function placesNamed(reference: string, from: string): string[] {
  const target = targetOf(reference);
  const places = [`${folderOf(from)}/${target}`.replace(/^\//, ''), target.replace(/^\//, '')];
  return (target.startsWith('/') ? places.slice(1) : places)
    .flatMap(inWorkspace)
    .flatMap((place) => [place, `${place}.md`, `${place}/README.md`]);
}

function targetOf(reference: string): string {
  return decoded(reference.replace(/(?<=.)[#?].*/, (end) => (/^#\d+$/.test(end) ? end : '')));
}

/** "RFC 12" in an ADR is not ADR 12. A bare number is one of the document's own series. */
function isOfSeries(id: string, path: string, from: string): boolean {
  const series = SERIES.exec(id)?.[0].toLowerCase();
  const isSibling = folderOf(path) === folderOf(from);
  const isAdr = isFiledUnder('adr', path) || isFiledUnder('decision', path);
  // An RFC has its pull request's number, but in an ADR `#12` is as likely a pull request.
  if (id.startsWith('#') && isAdr) return false;
  if (series === undefined)
    return isSibling || documentStem(path) !== path.split('/').at(-1)?.slice(0, -3);
  if (series === 'adr' && isAdr) return true;
  return isFiledUnder(series, path) || (WELL_KNOWN.includes(series) && isSibling && !isAdr);
}

function decoded(link: string): string {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}

function inWorkspace(path: string): string[] {
  try {
    return [workspacePath(path)];
  } catch (error) {
    if (error instanceof PlenumError) return [];
    throw error;
  }
}
