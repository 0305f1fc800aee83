// The routes and commands of a project, and what runs for one of them.
import { commanderEntries } from './frameworks/commander.js';
import { expressRouting } from './frameworks/express.js';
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

/** A dependency that is asked for in several places runs once. */
function withoutRepeats({ hooks, file }: Entry, names: Names): Hook[] {
  const callees = hooks.map(
    ({ callee }) => (file.endsWith('.py') && names.definitionOf(callee)) || callee,
  );
  return hooks.filter(
    (_hook, index) => callees.findIndex((one) => one === callees[index]) === index,
  );
}

/** Express passes an error from one handler to the next. The other frameworks choose one. */
function framedErrorHandlers(calls: Call[], names: Names): Call[] {
  return calls.map((call) => {
    const { callee, file } = call;
    const isChosen = calls.length > 1 && (file.endsWith('.py') || callee.kind === 'member');
    const name = callee.kind === 'member' ? lastName(callee.of) : names.definitionOf(callee)?.name;
    const arm: Frame = { kind: 'branch', choice: 1, label: `it is for ${name}` };
    return { ...call, frames: isChosen ? [ON_ERROR, arm] : [ON_ERROR] };
  });
}

/** A function in the entry's file that makes the calls that the framework makes. */
export function asFunction(entry: Entry, names: Names): FunctionDefinition {
  const { file, offset, line, handler } = entry;
  const site = { file, offset, line, frames: [] };
  const hooks = withoutRepeats(entry, names);

  function callOf(callee: Expression, role?: string): Call {
    // Python's frameworks fill the parameters of a handler or a dependency by name.
    const args = file.endsWith('.py') && !role ? [] : FRAMEWORK_ARGUMENTS;
    return { kind: 'call', ...site, callee, arguments: args, unwritten: true, role };
  }

  function callsAt(time: Hook['when'], unnamed: string): Call[] {
    return hooks
      .filter(({ when, wraps }) => when === time && !wraps)
      .map(({ callee, role }) => ({ ...callOf(callee, role), role: role ?? unnamed }));
  }

  let wrapped = handler;
  for (const { callee } of hooks.filter(({ wraps }) => wraps)) {
    wrapped = { kind: 'result', call: { ...callOf(callee), arguments: [{ value: wrapped }] } };
  }
  const main = callOf(wrapped);
  // If no wrapper is seen to call the handler, it follows them.
  const unwrapped: Step = {
    kind: 'callback',
    ...site,
    callee: handler,
    handedTo: main,
    invoked: true,
  };
  const steps = [
    ...callsAt('before', 'middleware'),
    ...(wrapped === handler ? [main] : [main, unwrapped]),
    ...framedErrorHandlers(callsAt('on error', 'errorHandler'), names),
    ...callsAt('after', 'middleware'),
  ];
  const plain = { async: false, abstract: false, getter: false, parameters: [], returns: [] };
  const named = { name: symbolOf(entry), within: [], decorators: [] };
  return { kind: 'function', file, offset: -1, line, ...named, ...plain, steps };
}
