// The routes and commands of a project, and the names that they go by.
import { groupBy } from './feature.js';
import { commanderEntries } from './frameworks/commander.js';
import { expressRouting } from './frameworks/express.js';
import { nestEntries } from './frameworks/nest.js';
import { joinPaths, UNKNOWN_PART } from './frameworks/paths.js';
import { pythonCommands, pythonRouting } from './frameworks/python.js';
import { mountedRoutes, type Entry } from './frameworks/routing.js';
import type { Names } from './names.js';
import { qualifiedName, type Outline } from './outline.js';

const ROUTE_SYMBOL = /^([a-z]+)\s+([/*…].*)$/i;

function pythonEntries(outlines: Outline[], names: Names): Entry[] {
  return [
    ...mountedRoutes(pythonRouting(outlines, names)),
    ...outlines.flatMap((one) => pythonCommands(one, names)),
  ];
}

function typeScriptEntries(outlines: Outline[], names: Names): Entry[] {
  const routing = expressRouting(outlines, names);
  return [
    ...mountedRoutes(routing),
    ...nestEntries(outlines, routing.middleware, names),
    ...outlines.flatMap((one) => commanderEntries(one, names)),
  ];
}

/** Routes that look alike only because their prefixes are computed go by their functions' names. */
function toldApart(alike: Entry[]): Entry[] {
  const named = alike.flatMap((entry) =>
    entry.decorated && symbolOf(entry).includes(UNKNOWN_PART)
      ? [{ ...entry, method: '', paths: [qualifiedName(entry.decorated)] }]
      : [],
  );
  return new Set(named.map(symbolOf)).size > 1 ? named : alike.slice(-1);
}

/** The outlines are those of one language. */
export function findEntries(outlines: Outline[], names: Names): Entry[] {
  const entries = (outlines[0]?.file.endsWith('.py') ? pythonEntries : typeScriptEntries)(
    outlines,
    names,
  );
  return [...groupBy(entries, (entry) => `${entry.file}:${symbolOf(entry)}`).values()].flatMap(
    toldApart,
  );
}

export function symbolOf({ method, paths }: Entry): string {
  return `${method} ${paths.at(-1)}`.trim();
}

/** `:id`, `{id}` and `<int:id>` are the same, whatever their names. */
function shapeOf(path: string): string {
  return joinPaths(path.replace(/\{[^}]*\}|<[^>]*>|(?<=\/):[^/]+/g, ':'));
}

/** The entries that a symbol names: by the whole path if any does, and else by its end. */
export function entriesNamed(entries: Entry[], symbol: string): Entry[] {
  const [, method, path] = ROUTE_SYMBOL.exec(symbol) ?? [];
  if (!method || !path)
    return entries.filter((entry) => !entry.decorated && symbolOf(entry) === symbol);
  const wanted = shapeOf(path);
  const candidates = [...new Set([method.toUpperCase(), 'ALL'])].flatMap((one) =>
    entries.filter((entry) => entry.method === one),
  );
  const wholeOf = ({ paths }: Entry): string => shapeOf(paths.at(-1) ?? '');
  const fitsAfterUnknown = (entry: Entry): boolean => {
    const [, ...known] = wholeOf(entry).split(UNKNOWN_PART);
    return Boolean(known.at(-1)) && wanted.endsWith(known.at(-1) ?? '');
  };
  const tests = [
    (entry: Entry) => wholeOf(entry) === wanted,
    (entry: Entry) => entry.paths.some((one) => shapeOf(one) === wanted),
    fitsAfterUnknown,
  ];
  return tests.map((test) => candidates.filter(test)).find((found) => found.length > 0) ?? [];
}
