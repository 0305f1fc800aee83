import {
  type BuiltInKind,
  hasOwnFolder,
  isPlenumsOwn,
  isTemplate,
  type Kind,
  kindOfPath,
  literalGlob,
  numberOfPath,
  placeOf,
  prefixOfPath,
} from './kinds.js';
import { outlineOf } from './outline.js';
import type { DocumentInfo } from './read.js';

/** Words for a decision that is taken, as against one that is also built or released. */
const LATER_STAGES = /implemented|release|recommended|shipped|done|complete|final|active/;
const TEST_DATA =
  /(?:^|\/)(?:(?:[a-z][a-z\d]*[-_.])*_*(?:tests?|fixtures?|test[-_]?(?:data|cases|files|resources))_*|e2e|vendor|third[-_]party)\//i;
/** A prefix as far as its word ADR: the `OPS-ADR-` of `OPS-ADR-Net-`. */
const ADR_LEAD = /^(?:[a-z]+[-_])*?adr(?:[-_ ]|$)/i;

/** True for files that only look like the team's own documents. */
export function isTestData(path: string): boolean {
  return TEST_DATA.test(path);
}

/** Those of a built-in kind's globs that find `paths`, each narrowed to the folders that it finds. */
export function globsFor(kind: Kind, paths: string[]): string[] {
  const globs = kind.paths.flatMap((glob) => {
    const alone = [{ ...kind, paths: [glob] }];
    const [, names, rest] = /^\*\*\/\{(.*?)\}(.*)/.exec(glob) ?? [];
    const home = new RegExp(`^(?:.*?/)??(?:${names?.replaceAll(',', '|')})(?=/)`);
    return paths
      .filter((path) => !glob.startsWith('!') && kindOfPath(alone, path))
      .map((path) => (names ? literalGlob(home.exec(path)?.[0] ?? '') + rest : glob));
  });
  return [...new Set(globs)];
}

/** The numbered or telling files that may be a series of proposals, by the glob that finds them. */
export function possibleSeries(paths: string[]): Map<string, string[]> {
  const files = paths.filter(
    (path) => /\.md$/i.test(path) && !isPlenumsOwn(path) && !isTemplate(path),
  );
  const named = files.filter((path) => leadOf(path) !== undefined);
  const series = new Map<string, string[]>();
  for (const path of files) {
    const name = named.includes(path) ? globByLead(path, named) : globByFolder(path);
    if (name === undefined) continue;
    const glob =
      name.replace(/^\//, '') + (hasOwnFolder(path) ? path.slice(path.lastIndexOf('/')) : '.md');
    series.set(glob, [...(series.get(glob) ?? []), path]);
  }
  return series;
}

function leadOf(path: string): string | undefined {
  return ADR_LEAD.exec(prefixOfPath(path))?.[0];
}

/** Files that are named as ADRs make one series with those in the folders below them. */
function globByLead(path: string, named: string[]): string {
  const lead = leadOf(path) ?? '';
  const alike = named.filter((each) => leadOf(each) === lead);
  const places = [...new Set(alike.map(placeOf))].sort();
  const home = places.find((place) => path.startsWith(`${place}/`)) ?? '';
  const below = places.some((place) => place.startsWith(`${home}/`)) ? '**/' : '';
  const digit = alike.every((each) => prefixOfPath(each) === lead) ? '[0-9]' : '';
  return `${literalGlob(home)}/${below}${lead}${digit}*`;
}

function globByFolder(path: string): string | undefined {
  const [folder, isNumbered] = [placeOf(path), numberOfPath(path) !== undefined];
  // The root holds much else, so only the numbered files count there.
  if (folder === '') return isNumbered ? `${prefixOfPath(path)}[0-9]*` : undefined;
  const isTelling = /(?:^|[/_ -])(?:adrs?|rfcs?|prds?|decisions?|proposals)(?:[_ -][^/]*)?$/i.test(
    folder,
  );
  return isNumbered || (isTelling && !hasOwnFolder(path)) ? `${literalGlob(folder)}/*` : undefined;
}

/** A numbered file that its name or folder calls an ADR is one, whatever its sections are. */
export function kindByName(path: string): BuiltInKind | undefined {
  const isFiled = /(?:decision[-_ ]?(?:records?|log)|architectur(?:e|al)[-_ ]decisions)$/i.test(
    placeOf(path),
  );
  return leadOf(path) !== undefined || (isFiled && numberOfPath(path) !== undefined)
    ? 'adr'
    : undefined;
}

/** The built-in kind that a document's sections show it to be. */
export function kindByContent(text: string, hasKepFile: boolean): BuiltInKind | undefined {
  if (hasKepFile) return 'kep';
  const keys = outlineOf(text).headings.map(({ key }) => key);
  const has = (name: RegExp): boolean => keys.some((key) => name.test(key));
  if (has(/^context\b/) && has(/^decision\b/)) return 'adr';
  if (/\bprd\b|product requirements/.test(keys[0] ?? '')) return 'prd';
  const signs = [
    /^(?:summary|abstract|introduction)/,
    /^motivation/,
    /^(?:drawbacks|alternatives|rationale|unresolved)/,
    /^(?:detailed design|propos|specification)/,
  ];
  return signs.filter(has).length >= 2 ? 'rfc' : undefined;
}

/** The commonest word for a decision that is taken, if it is more common than the kind's own. */
export function usualApproval(infos: DocumentInfo[], own: string): string | undefined {
  const words = infos.flatMap(({ state, status, statusText }) =>
    state === 'approved' && statusText && !LATER_STAGES.test(status)
      ? statusText.replace(/\s+/g, ' ')
      : [],
  );
  const uses = (word: string): number =>
    words.filter((each) => each.toLowerCase() === word.toLowerCase()).length;
  const [most] = [...new Set(words)].sort((a, b) => uses(b) - uses(a));
  return most !== undefined && uses(most) > uses(own) ? most : undefined;
}
