// Routers, and what is registered on them, in a form that is the same for every framework.
import { groupBy } from '../feature.js';
import type { Names } from '../names.js';
import {
  calleeName,
  receiverOf,
  type Definition,
  type Expression,
  type Place,
  type SetUp,
  type Site,
} from '../outline.js';
import { joinPaths, pathBelow, UNKNOWN_PART, type Fit } from './paths.js';

const MAX_MOUNT_DEPTH = 12;

/** The stage of what runs within the server's route handler, and so inside all of its hooks. */
export const HANDLER_STAGE = 100;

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
  /** The calls that register the plugins or routers that it is in, outermost first. */
  via?: Site[];
  /** The calls of the helpers and plugins that register it, outermost first. */
  setUp?: SetUp[];
  /** An error handler that runs only if those that are nearer to the route pass the error on. */
  yields?: boolean;
  /** The status or the class of the errors that it handles, unless it handles all. */
  catches?: string;
  /** It runs only for the requests of which this is true. */
  onlyIf?: string;
  /** Whether and when it runs is not known, so the project's code in it is named as unresolved. */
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
  /** The calls of the helpers and plugins that register it, outermost first. */
  setUp?: SetUp[];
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
  /** The calls that hand the child its router. */
  setUp?: SetUp[];
}

export interface Middleware extends Place {
  /** Undefined if it runs for every route. */
  router?: Router;
  hook: Hook;
  /** It runs only for some routes. `pattern` names them for a reader. */
  only?: { pattern: string; fit(path: string, method: string): Fit };
  /** It runs only for what is registered after it. */
  ordered?: boolean;
  /** It is a router, whose own middleware runs for the requests that pass through it. */
  through?: { router: Router; prefix: string };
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

export function unplaced(callee: Expression, site?: Site): Hook {
  return { ...before(callee), site, unplaced: true };
}

/** The conditions of a registration, less those that hold for each request of the route at `at`. */
function beyond(site: Site, at: Site): Site {
  return { ...siteOf(site), frames: site.frames.filter((frame) => !at.frames.includes(frame)) };
}

function byWayOf(site: Site | undefined, hooks: Hook[]): Hook[] {
  return site ? hooks.map((hook) => ({ ...hook, via: [site, ...(hook.via ?? [])] })) : hooks;
}

function within<Inner extends Hook | Entry>({ setUp = [] }: Mount, inner: Inner): Inner {
  return { ...inner, setUp: [...setUp, ...(inner.setUp ?? [])] };
}

export function addMiddleware(
  { middleware }: Routing,
  site: Site,
  router: Router,
  hook: Hook,
  limits: Partial<Middleware> = {},
): void {
  const { file, offset } = site;
  middleware.push({ router, file, offset, hook: { ...hook, site }, ...limits });
}

export function addMount(
  { mounts }: Routing,
  at: Site,
  parent: Router,
  child: Router,
  prefix: string,
  manner: Pick<Mount, 'shares' | 'setUp'> = {},
): void {
  mounts.push({ ...siteOf(at), parent, child, prefix, hooks: [], ...manner });
}

/** An application's router that is not seen to be mounted has a prefix that is not known. */
export function mountElsewhere({ mounts }: Routing, child: Router, at: Site): void {
  if (mounts.every((mount) => mount.child !== child))
    mounts.push({ ...siteOf(at), parent: {}, child, prefix: UNKNOWN_PART, hooks: [] });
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
  const own = hook.site ? { ...hook, site: beyond(hook.site, at) } : hook;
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

  const known = new Set([
    ...[...routes, ...middleware].map(({ router }) => router),
    ...mounts.map(({ parent }) => parent),
  ]);

  /** `passed` are the routers that the route is in, or that are being looked into. */
  function hooksOn(
    router: Router | undefined,
    at: Site,
    path: string,
    method: string,
    passed: Router[],
  ): Hook[] {
    const inside = (child: Router, from: Site, below: string): Hook[] =>
      passed.includes(child) ? [] : hooksOn(child, from, below, method, [...passed, child]);
    const all = middlewareOf.get(router) ?? [];
    // In `use(a, router, b)`, the routes of `router` come before `b`.
    const isHere = ({ file, offset }: Place): boolean => file === at.file && offset === at.offset;
    const own = all.findIndex((one) => isHere(one) && passed.includes(one.through?.router ?? {}));
    const registered = all.filter((one, index) => {
      if (!one.ordered || one.file !== at.file) return true;
      const isEarlier = isHere(one) && own >= 0 ? index < own : one.offset <= at.offset;
      return isEarlier === (one.hook.when === 'before');
    });
    const hooks = registered.map((one) =>
      hookFor(one, at, path, method).flatMap((hook) => {
        const { through } = one;
        if (!through || !known.has(through.router)) return [hook];
        // The request passes all of that router, and Express takes no error into it.
        const inner = inside(through.router, { ...at, file: '' }, pathBelow(path, through.prefix))
          .filter(({ when }) => when === 'before')
          .map((found) => ({ ...found, onlyIf: found.onlyIf ?? hook.onlyIf }));
        return byWayOf(hook.site, inner);
      }),
    );
    // What a shared plugin or a helper adds stands where that is registered or called.
    const sharedAfter = groupBy((router && sharedWith.get(router)) ?? [], (mount) =>
      registered.findLastIndex(({ file, offset }) => file === mount.file && offset < mount.offset),
    );
    const shared = (index: number): Hook[] =>
      (sharedAfter.get(index) ?? []).flatMap((mount) =>
        byWayOf(beyond(mount, at), inside(mount.child, at, path)).map((hook) =>
          within(mount, hook),
        ),
      );
    return [...shared(-1), ...hooks.flatMap((found, index) => [...found, ...shared(index)])];
  }

  function climb(entry: Entry, router: Router, at: Site, passed: Router[]): Entry[] {
    const path = entry.paths.at(-1) ?? '';
    const on = (one?: Router): Hook[] => hooksOn(one, at, path, entry.method, [...passed, router]);
    const hooks = [...on(router), ...entry.hooks];
    const above = (mountsOf.get(router) ?? []).filter(
      ({ parent }) => parent !== router && !passed.includes(parent),
    );
    if (above.length === 0) return [{ ...entry, hooks: [...on(undefined), ...hooks] }];
    return above.flatMap((mount) => {
      const paths = [...entry.paths, joinPaths(mount.prefix, path)];
      const all = [...mount.hooks, ...hooks.map((hook) => within(mount, hook))];
      const mounted = { ...within(mount, entry), paths, hooks: all };
      return climb(mounted, mount.parent, mount, [...passed, router]);
    });
  }

  return routes.flatMap(({ router, ...entry }) => climb(entry, router, entry, []));
}
