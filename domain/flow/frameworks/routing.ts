// Routers, and what is registered on them, in a form that is the same for every framework.
import { groupBy } from '../feature.js';
import type { Names } from '../names.js';
import {
  calleeName,
  receiverOf,
  type Definition,
  type Expression,
  type Place,
  type Site,
} from '../outline.js';
import { joinPaths, type Fit } from './paths.js';

const MAX_MOUNT_DEPTH = 12;

/** The call that makes a router, or the parameter that receives one. Only its identity counts. */
export type Router = object;

/** Something that a framework calls for a request. */
export interface Hook {
  callee: Expression;
  when: 'before' | 'after' | 'on error';
  /** Such as `onRequest`. */
  role?: string;
  /** A decorator: it gives the function that is called in the handler's place. */
  wraps?: boolean;
  /** Of the hooks of one time, those of a lower stage run first. The default is 0. */
  stage?: number;
  /** The call that registers it. Its frames are the conditions under which it does. */
  site?: Site;
  /** It runs only for the requests of which this is true. */
  onlyIf?: string;
  /** Its place among the calls is not known, so it is named as unresolved. */
  unplaced?: boolean;
}

/** Where a request or a command starts. */
export interface Entry extends Site {
  kind: 'route' | 'command';
  /** `POST`, `ALL`; empty for a command. */
  method: string;
  /** As written, then with each further prefix. The last is the whole path. For a command, its name. */
  paths: string[];
  hooks: Hook[];
  handler: Expression;
  /** The handler, if a decorator makes it an entry. */
  decorated?: Definition;
}

export interface Route extends Entry {
  router: Router;
}

export interface Mount extends Site {
  parent: Router;
  child: Router;
  prefix: string;
  hooks: Hook[];
  /** The child's middleware counts as the parent's. */
  shares?: boolean;
}

export interface Middleware extends Place {
  /** Undefined if it runs for every route. */
  router?: Router;
  hook: Hook;
  /** It runs only for some routes. `pattern` names them for a reader. */
  only?: { pattern: string; fit(path: string, method: string): Fit };
  /** It runs only for what is registered after it. */
  ordered?: boolean;
}

export interface Routing {
  routes: Route[];
  mounts: Mount[];
  middleware: Middleware[];
}

export function siteOf({ file, offset, line, frames }: Site): Site {
  return { file, offset, line, frames };
}

export function before(callee: Expression): Hook {
  return { callee, when: 'before' };
}

/** The hook for a route: as it is, under a condition, or not at all. */
export function fitted(hook: Hook, fit: Fit, onlyIf: string): Hook[] {
  return fit === 'never' ? [] : [fit === 'always' ? hook : { ...hook, onlyIf }];
}

/** A middleware's hook for a route that is registered, or mounted, at that place. */
export function hookFor(
  { hook, only, file, offset }: Middleware,
  at: Site,
  path: string,
  method: string,
): Hook[] {
  // A condition that the route is registered under as well holds for each of its requests.
  const frames = hook.site?.frames.filter((frame) => !at.frames.includes(frame)) ?? [];
  const own = hook.site ? { ...hook, site: { ...hook.site, frames } } : hook;
  const isSameCall = file === at.file && offset === at.offset;
  return only && !isSameCall
    ? fitted(own, only.fit(path, method), `the path fits ${only.pattern}`)
    : [own];
}

/** Goes back through chains such as `Router().use(a)`, and into the project's own factories. */
export function routerOf(
  value: Expression | undefined,
  names: Names,
  depth = 0,
): Router | undefined {
  const found = names.resolve(value);
  if (found.kind === 'variable') return found.variable;
  if (found.kind === 'definition' && found.definition.kind === 'function')
    return found.definition.parameters[0];
  if (found.kind !== 'result' || depth === MAX_MOUNT_DEPTH) return undefined;
  const { call } = found;
  const receiver = receiverOf(call);
  if (names.resolve(receiver).kind !== 'import' && receiver && /^[a-z]/.test(calleeName(call))) {
    const chained = routerOf(receiver, names, depth + 1);
    if (chained) return chained;
  }
  const factory = names.definitionOf(call.callee);
  const returned = factory?.kind === 'function' ? factory.returns.at(-1) : undefined;
  return returned ? routerOf(returned, names, depth + 1) : call;
}

/** Each route with its whole path and all its middleware, once for each place where it is mounted. */
export function mountedRoutes({ routes, mounts, middleware }: Routing): Entry[] {
  const mountsOf = groupBy(mounts, ({ child }) => child);
  const sharedWith = groupBy(
    mounts.filter(({ shares }) => shares),
    ({ parent }) => parent,
  );
  const middlewareOf = groupBy(middleware, ({ router }) => router);

  function hooksOn(router: Router | undefined, at: Site, path: string, method: string): Hook[] {
    const sharers = router ? (sharedWith.get(router) ?? []).map(({ child }) => child) : [];
    return [...sharers, router]
      .flatMap((one) => middlewareOf.get(one) ?? [])
      .filter(
        ({ ordered, file, offset, hook }) =>
          !ordered || file !== at.file || offset <= at.offset === (hook.when === 'before'),
      )
      .flatMap((one) => hookFor(one, at, path, method));
  }

  function climb(entry: Entry, router: Router, at: Site, passed: Router[]): Entry[] {
    const path = entry.paths.at(-1) ?? '';
    const hooks = [...hooksOn(router, at, path, entry.method), ...entry.hooks];
    const above = (mountsOf.get(router) ?? []).filter(
      ({ parent }) => parent !== router && !passed.includes(parent),
    );
    if (above.length === 0)
      return [{ ...entry, hooks: [...hooksOn(undefined, at, path, entry.method), ...hooks] }];
    return above.flatMap((mount) => {
      const paths = [...entry.paths, joinPaths(mount.prefix, path)];
      return climb({ ...entry, paths, hooks: [...mount.hooks, ...hooks] }, mount.parent, mount, [
        ...passed,
        router,
      ]);
    });
  }

  return routes.flatMap(({ router, ...entry }) => climb(entry, router, entry, []));
}
