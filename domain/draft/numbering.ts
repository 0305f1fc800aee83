import { documentStem, globBase, type Kind, numberOfPath } from '../document/kinds.js';
import { folderOf } from '../paths.js';

const MAX_SLUG_LENGTH = 60;
const FIRST_FOLDERS = { adr: 'docs/adr', rfc: 'docs/rfcs', kep: 'keps', prd: '', epic: '' };
/** What stands before the title in a name: `0007-`, `ADR-007_`, `2030-01-15-`, or all of `epic-4`. */
const SERIAL = /^([a-z]{1,5}[-_ ]?)?(\d{4}-\d\d-\d\d|\d+)([-_ .]|$)/i;
const DAY = /^(?:19|20)\d\d-?[01]\d-?[0-3]\d$/;
const YEAR = /^(?:19|20)\d\d$/;

export interface NextName {
  path: string;
  /** Absent where the kind's documents are not numbered. */
  number?: number;
}

/** The document whose name and head the next one follows. */
export function latestOf(paths: string[], folder?: string): string | undefined {
  const near = paths.filter((path) => placeOf(path) === folder);
  const counts = new Map<string, string[]>();
  for (const path of paths) counts.set(placeOf(path), [...(counts.get(placeOf(path)) ?? []), path]);
  const fullest = [...counts.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  const all = near.length > 0 ? near : fullest;
  const series = inSeries(all);
  return (series.length * 2 >= all.length ? series : all.filter((path) => !series.includes(path)))
    .toSorted((a, b) => (numberOfPath(a) ?? -1) - (numberOfPath(b) ?? -1))
    .at(-1);
}

/** Leaves out names that only start with a year, as `2024-review` does. */
function inSeries(paths: string[]): string[] {
  const reachesYears = paths.some((path) => /^1[0-8]\d\d$/.test(String(numberOfPath(path))));
  return paths.filter((path) => {
    const [, prefix, digits] = SERIAL.exec(documentStem(path)) ?? [];
    return digits !== undefined && (prefix || reachesYears || !YEAR.test(digits));
  });
}

export function nextName(
  kind: Kind,
  paths: string[],
  { title, today, folder }: { title: string; today: string; folder?: string },
): NextName {
  const latest = latestOf(paths, folder);
  const model = latest ?? firstName(kind);
  const [, prefix = '', digits, joint = '-'] = SERIAL.exec(documentStem(model)) ?? [];
  const place = folder ?? placeOf(model);
  const ending = hasOwnFolder(model) ? '/README.md' : '.md';
  const pathOf = (name: string): string => `${place && `${place}/`}${name}${ending}`;
  const slug = slugOf(title);
  const numbered = inSeries(paths);
  // One PRD called `2-factor-login` makes no series.
  const isLone = kind.like === 'prd' && numbered.length === 1 && /^[1-9]/.test(documentStem(model));
  if (digits === undefined || isLone || (latest && !numbered.includes(latest)))
    return { path: pathOf(kind.name === 'epic' ? `epic-${slug}` : slug) };
  if (DAY.test(digits)) {
    const day = digits.includes('-') ? today : today.replaceAll('-', '');
    return { path: pathOf(`${prefix}${day}${joint || '-'}${slug}`) };
  }
  // Folders side by side share one series, unless a number recurs among them.
  const numbersOf = (some: string[]): number[] => some.flatMap((path) => numberOfPath(path) ?? []);
  const isOwnSeries = (path: string): boolean => placeOf(path) === place;
  const [own, others] = [
    numbersOf(numbered.filter(isOwnSeries)),
    numbersOf(numbered.filter((path) => !isOwnSeries(path))),
  ];
  const isShared = own.filter((each) => others.includes(each)).length * 2 <= own.length;
  const taken = [...own, ...(isShared ? others : [])].filter((each) => !DAY.test(String(each)));
  const number = Math.max(0, ...taken) + 1;
  const serial = prefix + String(number).padStart(digits.length, '0');
  return { path: pathOf(joint === '' ? serial : serial + joint + slug), number };
}

function firstName({ like, paths }: Kind): string {
  const [glob = ''] = paths;
  const folder = globBase(glob) || FIRST_FOLDERS[like];
  if (like === 'prd' || like === 'epic') return `${folder}/name.md`;
  return /README[^/]*$/.test(glob) ? `${folder}/0000-name/README.md` : `${folder}/0000-name.md`;
}

function hasOwnFolder(path: string): boolean {
  return /(?:^|\/)(?:readme|index)\.md$/i.test(path);
}

function placeOf(path: string): string {
  return folderOf(hasOwnFolder(path) ? folderOf(path) : path);
}

function slugOf(title: string): string {
  const words = title
    .toLowerCase()
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+|['’]/gu, '')
    .normalize('NFC')
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  const slug = Array.from((words ?? ['untitled']).join('-'));
  if (slug.length <= MAX_SLUG_LENGTH) return slug.join('');
  return slug
    .slice(0, MAX_SLUG_LENGTH + 1)
    .join('')
    .replace(/-[^-]*$/, '');
}
