import { folderOf } from '../paths.js';
import {
  type BuiltInKind,
  documentStem,
  isPlenumsOwn,
  isTemplate,
  type Kind,
  kindOfPath,
  literalGlob,
  numberOfPath,
} from './kinds.js';
import { outlineOf } from './outline.js';
import type { DocumentInfo } from './read.js';

/** Words for a decision that is taken, as against one that is also built or released. */
const LATER_STAGES = /implement|release|recommended|shipped|done|complete|final|active/;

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

/** The folders of numbered or telling files that may be a series of proposals, each as a glob. */
export function possibleSeries(paths: string[]): Map<string, string[]> {
  const series = new Map<string, string[]>();
  for (const path of paths) {
    if (!/\.md$/i.test(path) || isPlenumsOwn(path) || isTemplate(path)) continue;
    const isNumbered = numberOfPath(path) !== undefined;
    const hasOwnFolder = path.endsWith(`${documentStem(path)}/README.md`);
    const folder = folderOf(hasOwnFolder ? folderOf(path) : path);
    const isTelling =
      /(?:^|[/_ -])(?:adrs?|rfcs?|prds?|decisions?|proposals)(?:[_ -][^/]*)?$/i.test(folder);
    if (folder === '' || !(isNumbered || (isTelling && !hasOwnFolder))) continue;
    const glob = `${literalGlob(folder)}/${hasOwnFolder ? '*/README.md' : '*.md'}`;
    series.set(glob, [...(series.get(glob) ?? []), path]);
  }
  return series;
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

/** The word that most approved documents use, if it is not the kind's own. */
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
