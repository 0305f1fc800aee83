// The routes and commands of a project, and what runs for one of them.
import { commanderEntries, expressRouting } from './frameworks/express.js';
import { nestEntries } from './frameworks/nest.js';
import { pythonCommands, pythonRouting } from './frameworks/python.js';
import {
  joinPaths,
  mountedRoutes,
  UNKNOWN_PART,
  type Entry,
  type Hook,
} from './frameworks/routing.js';
import type { Names } from './names.js';
import {
  HANDLER_FRAME,
  lastName,
  type Call,
  type Expression,
  type Frame,
  type FunctionDefinition,
  type Outline,
  type Step,
} from './outline.js';

const ROUTE_SYMBOL = /^([a-z]+)\s+([/*…].*)$/i;

/** A framework's request, response and next function. */
const FRAMEWORK_ARGUMENTS = Array.from({ length: 4 }, () => ({
  value: { kind: 'foreign' } as const,
}));

const ON_ERROR: Frame = { kind: 'handler', choice: 0, label: HANDLER_FRAME };

/** The outlines are those of one language. */
export function findEntries(outlines: Outline[], names: Names): Entry[] {
  const entries = outlines[0]?.file.endsWith('.py')
    ? [
        ...mountedRoutes(pythonRouting(outlines, names)),
        ...outlines.flatMap((one) => pythonCommands(one, names)),
      ]
    : [
        ...mountedRoutes(expressRouting(outlines, names)),
        ...nestEntries(outlines, names),
        ...outlines.flatMap((one) => commanderEntries(one, names)),
      ];
  return [...new Map(entries.map((entry) => [`${entry.file}:${symbolOf(entry)}`, entry])).values()];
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
  const candidates = entries.filter((entry) =>
    [method.toUpperCase(), 'ALL'].includes(entry.method),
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

/** A function in the entry's file that makes the calls that the framework makes. */
export function asFunction(entry: Entry, names: Names): FunctionDefinition {
  const { file, offset, line, handler } = entry;
  const callOf = (callee: Expression): Call => ({
    ...{ kind: 'call', file, offset, line, frames: [], callee, unwritten: true },
    arguments: file.endsWith('.py') ? [] : FRAMEWORK_ARGUMENTS,
  });
  // A dependency that is asked for in several places runs once.
  const identityOf = ({ callee }: Hook): unknown =>
    (file.endsWith('.py') && names.definitionOf(callee)) || callee;
  const hooks = entry.hooks.filter(
    (hook, index, all) => all.findIndex((one) => identityOf(one) === identityOf(hook)) === index,
  );
  const at = (when: Hook['when']): Call[] =>
    hooks
      .filter((hook) => hook.when === when && !hook.wraps)
      .map(({ callee, role }) => ({
        ...callOf(callee),
        ...(role && { arguments: FRAMEWORK_ARGUMENTS }),
        role: role ?? (when === 'on error' ? 'errorHandler' : 'middleware'),
      }));

  const wrapped = hooks
    .filter(({ wraps }) => wraps)
    .reduce(
      (value: Expression, { callee }) =>
        ({ kind: 'result', call: { ...callOf(callee), arguments: [{ value }] } }) as Expression,
      handler,
    );
  const main = callOf(wrapped);
  // If no wrapper is seen to call the handler, it follows them.
  const unwrapped: Step[] =
    wrapped === handler
      ? []
      : [{ ...main, kind: 'callback', callee: handler, handedTo: main, invoked: true }];
  // Express passes an error from handler to handler. Other frameworks choose one.
  const onError = at('on error').map((call, _index, all) => {
    const { callee } = call;
    const isChosen = all.length > 1 && (file.endsWith('.py') || callee.kind === 'member');
    const name = callee.kind === 'member' ? lastName(callee.of) : names.definitionOf(callee)?.name;
    const chosen: Frame[] = isChosen
      ? [{ kind: 'branch', choice: 1, label: `it is for ${name}` }]
      : [];
    return { ...call, frames: [ON_ERROR, ...chosen] };
  });
  return {
    ...{ kind: 'function', file, offset: -1, line, name: symbolOf(entry), within: [] },
    ...{
      async: false,
      abstract: false,
      getter: false,
      parameters: [],
      returns: [],
      decorators: [],
    },
    steps: [...at('before'), main, ...unwrapped, ...onError, ...at('after')],
  };
}
