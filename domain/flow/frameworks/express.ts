// Express and Fastify, and the routers that copy their way of registering routes.
import { posix } from 'node:path';
import type { Names } from '../names.js';
import {
  calleeName,
  collectionOf,
  lastName,
  literalOf,
  memberOf,
  receiverOf,
  type Call,
  type ClassDefinition,
  type Expression,
  type Outline,
} from '../outline.js';
import { bestFit, fitOf, joinPaths, pathOf, pathsOf, type Fit } from './paths.js';
import {
  before,
  mountElsewhere,
  routerOf,
  siteOf,
  unplaced,
  type Hook,
  type Middleware,
  type Router,
  type Routing,
} from './routing.js';

const VERB = /^(get|post|put|patch|delete|head|options|all)$/;
const ROUTER_NAME =
  /((router|express|fastify\w*|hono|app|application|server)(instance)?|^instance)$/i;
/** An HTTP client has the same verbs as a router. */
const CLIENT_TYPE = /axios|client|^(ky|got)/i;
const PATH_NAME = /prefix|path|base|url|root|mount|version/i;

/** Fastify's hooks, in the order in which they run. */
const HOOK_TIMES: Record<string, Hook['when']> = {
  onRequest: 'before',
  preParsing: 'before',
  preValidation: 'before',
  preHandler: 'before',
  preSerialization: 'after',
  onSend: 'after',
  onResponse: 'after',
  onError: 'on error',
};

/** These run when the server starts or stops. */
const SERVER_HOOK = /^(onReady|onListen|onClose|preClose|onRegister)$/;

function fastifyHook(callee: Expression, name: string): Hook[] {
  const when = HOOK_TIMES[name];
  if (!when) return SERVER_HOOK.test(name) ? [] : [{ ...unplaced(callee), role: name }];
  return [{ callee, when, role: name, stage: Object.keys(HOOK_TIMES).indexOf(name) }];
}

function valuesOf(call: Call): Expression[] {
  return call.arguments.map(({ value }) => value);
}

class RoutingReader implements Routing {
  readonly routes: Routing['routes'] = [];
  readonly mounts: Routing['mounts'] = [];
  readonly middleware: Routing['middleware'] = [];

  constructor(
    private readonly outlines: Outline[],
    private readonly names: Names,
  ) {
    for (const outline of outlines) for (const call of outline.calls) this.read(call, outline);
    const calls = outlines.flatMap((outline) => outline.calls);
    if (!calls.some((call) => calleeName(call) === 'express')) return;
    for (const call of calls) if (calleeName(call) === 'Router') mountElsewhere(this, call, call);
  }

  private read(call: Call, outline: Outline): void {
    const name = calleeName(call);
    const [first, second] = valuesOf(call);
    if (!first) return;
    if (!/^(use|param|route|register|addHook|setErrorHandler)$/.test(name) && !VERB.test(name))
      return this.readHandOver(call);
    const router = routerOf(receiverOf(call), this.names);
    // The project's own helper may have the name of a router's method.
    if (!router) return this.readHandOver(call);
    if (VERB.test(name)) this.readVerb(call, router);
    else if (name === 'use') this.readUse(call, router, outline);
    else if (name === 'register') this.readRegister(call, router);
    else if (name === 'route') {
      const options = this.literal(first);
      const methods = this.names
        .listOf(memberOf(options, 'method'))
        .flatMap((one) => this.names.textOf(one) ?? []);
      const path = pathOf(memberOf(options, 'url') ?? memberOf(options, 'path'), this.names);
      for (const method of methods) this.addRoute(call, router, method, path, [first]);
    } else if (name === 'setErrorHandler')
      this.add(call, router, { callee: first, when: 'on error' });
    else if (second) {
      const key = pathOf(first, this.names);
      const fit = (path: string): Fit =>
        path.split(/[^:\w]/).includes(`:${key}`) ? 'always' : 'never';
      if (name === 'param')
        this.add(
          call,
          router,
          { ...before(second), role: name },
          { only: { pattern: `:${key}`, fit } },
        );
      else for (const hook of fastifyHook(second, key)) this.add(call, router, hook);
    }
  }

  private add(call: Call, router: Router, hook: Hook, limits: Partial<Middleware> = {}): void {
    const { file, offset } = call;
    this.middleware.push({ router, file, offset, hook: { ...hook, site: call }, ...limits });
  }

  private mount(call: Call, parent: Router, child: Router, prefix: string, shares = false): void {
    this.mounts.push({ ...siteOf(call), parent, child, prefix, hooks: [], shares });
  }

  private parameterCount(value: Expression | undefined): number | undefined {
    const definition = this.names.definitionOf(value);
    return definition?.kind === 'function' ? definition.parameters.length : undefined;
  }

  private literal(value: Expression | undefined): ClassDefinition | undefined {
    return literalOf(this.names.resolve(value));
  }

  /** By the name of what makes it, or of the parameter or its type. */
  private isRouter(value: Expression | undefined): boolean {
    const router = routerOf(value, this.names) as
      Call | { kind: 'variable'; name: string; type?: Expression } | undefined;
    if (router?.kind === 'call') return ROUTER_NAME.test(lastName(router.callee));
    const isParameter = router !== undefined && this.names.resolve(value).kind !== 'definition';
    if (!isParameter || CLIENT_TYPE.test(lastName(router.type))) return false;
    return [router.name, lastName(router.type)].some((name) => ROUTER_NAME.test(name));
  }

  /** The path of `router.route(path).get(…).post(…)`. */
  private chainedPath(call: Call, seen: Call[] = []): Expression | undefined {
    const earlier = this.names.resolve(receiverOf(call));
    // A name can stand for a call on itself, as in `node = node.get(key)`.
    if (earlier.kind !== 'result' || seen.includes(call)) return undefined;
    if (calleeName(earlier.call) === 'route') return valuesOf(earlier.call)[0];
    return VERB.test(calleeName(earlier.call))
      ? this.chainedPath(earlier.call, [...seen, call])
      : undefined;
  }

  private readVerb(call: Call, router: Router): void {
    const chained = this.chainedPath(call);
    const handlers = valuesOf(call);
    const paths = this.names
      .listOf(chained ?? handlers.shift())
      .map((one) => pathOf(one, this.names));
    const hasFunction = this.names.definitionOf(handlers.at(-1))?.kind === 'function';
    const isRouter = this.isRouter(receiverOf(call));
    for (const path of paths.length === 0 && isRouter ? [pathOf(call.callee, this.names)] : paths) {
      if (!isRouter && !(hasFunction && /^[/*]/.test(path))) continue;
      this.addRoute(call, router, calleeName(call), path, handlers);
      this.addGuards(call, router, path, handlers);
    }
  }

  /** `all(path, guard)` and `get('/admin/*', guard)` run before the later routes that they cover. */
  private addGuards(call: Call, router: Router, pattern: string, handlers: Expression[]): void {
    const verb = calleeName(call).toUpperCase();
    const callees = handlers.flatMap((value) => this.names.listOf(value));
    const count = this.parameterCount(callees.at(-1));
    const takesNext = count === undefined ? verb === 'ALL' : count >= 3;
    if (!takesNext || (verb !== 'ALL' && !pattern.includes('*'))) return;
    const fit = (path: string, method: string): Fit =>
      verb === 'ALL' || verb === method ? fitOf(path, pattern, 'whole') : 'never';
    // Just after the call, so that it does not run before its own route.
    const limits = { only: { pattern, fit }, ordered: true, offset: call.offset + 1 };
    for (const callee of callees) this.add(call, router, before(callee), limits);
  }

  private addRoute(
    call: Call,
    router: Router,
    method: string,
    path: string,
    values: Expression[],
  ): void {
    const options = values.map((value) => this.literal(value)).find(Boolean);
    const functions = values
      .filter((value) => !this.literal(value))
      .flatMap((value) => this.names.listOf(value));
    const handler = memberOf(options, 'handler') ?? functions.pop();
    if (!handler) return;
    const hooks = Object.keys(HOOK_TIMES).flatMap((name) =>
      this.names.listOf(memberOf(options, name)).flatMap((callee) => fastifyHook(callee, name)),
    );
    // A schema's validators are no part of a flow.
    const schema = memberOf(options, 'schema');
    const settings = [...(options?.items ?? []), ...(options?.bases ?? [])].filter(
      (one) => this.names.resolve(one) !== this.names.resolve(schema),
    );
    this.routes.push({
      ...{ kind: 'route', ...siteOf(call), router, handler },
      method: method.toUpperCase(),
      paths: [joinPaths(path)],
      hooks: [...hooks, ...functions.map(before), unplaced(collectionOf(settings))],
    });
  }

  private readUse(call: Call, parent: Router, { definitions }: Outline): void {
    const values = valuesOf(call);
    const [first, second] = values;
    if (
      first?.kind === 'reference' &&
      first.receiver &&
      second?.kind === 'reference' &&
      second.receiver
    ) {
      const { length } = this.mounts;
      // A table of `{ path, route }`, which a loop mounts.
      for (const row of definitions.filter((one): one is ClassDefinition => one.kind === 'class')) {
        const prefix = this.names.textOf(memberOf(row, first.name));
        const child = routerOf(memberOf(row, second.name), this.names);
        if (prefix !== undefined && child) this.mount(call, parent, child, prefix);
      }
      if (this.mounts.length > length) return;
    }
    const given = second && !this.isCode(first) ? values.shift() : undefined;
    const prefixes = pathsOf(given, this.names);
    // What is not known to be a path may be a middleware, such as a parameter's `deps.auth`.
    const found = this.names.resolve(given);
    const isOpen =
      found.kind === 'reference' || (found.kind === 'variable' && found.variable.parameterOf);
    if (given && isOpen && !PATH_NAME.test(lastName(given)))
      this.add(call, parent, before(given), { ordered: true });
    const fit = (path: string): Fit => bestFit(prefixes.map((one) => fitOf(path, one, 'start')));
    const only = { pattern: prefixes.join(' or '), fit };
    for (const callee of values.flatMap((value) => this.names.listOf(value))) {
      const child = this.isRouter(callee) ? routerOf(callee, this.names) : undefined;
      // Express tells an error handler by its four parameters.
      const when = this.parameterCount(callee) === 4 ? 'on error' : 'before';
      if (child) for (const prefix of prefixes) this.useRouter(call, parent, child, callee, prefix);
      else this.add(call, parent, { callee, when }, { only, ordered: true });
    }
  }

  private useRouter(
    call: Call,
    parent: Router,
    router: Router,
    callee: Expression,
    prefix: string,
  ): void {
    const only = { pattern: prefix, fit: (path: string): Fit => fitOf(path, prefix, 'start') };
    this.mount(call, parent, router, prefix);
    this.add(call, parent, unplaced(callee), { only, ordered: true, through: { router, prefix } });
  }

  /** Whether the first argument of `use` is a middleware, and not a prefix. */
  private isCode(value: Expression | undefined): boolean {
    const found = this.names.resolve(this.names.listOf(value)[0]);
    if (found.kind !== 'result') return found.kind === 'definition' || found.kind === 'import';
    const maker = this.names.definitionOf(found.call.callee);
    return (
      maker?.kind !== 'function' ||
      maker.returns.some((one) => this.names.textOf(one) === undefined)
    );
  }

  /** `addRoutes(app)`: the function's parameter is that same router. */
  private readHandOver(call: Call): void {
    const [first] = valuesOf(call);
    if (first?.kind !== 'reference' || !ROUTER_NAME.test(first.name) || !this.isRouter(first))
      return;
    const callee = this.names.definitionOf(call.callee);
    const child = callee?.kind === 'function' ? callee.parameters[0] : undefined;
    const parent = routerOf(first, this.names);
    if (parent && child) this.mount(call, parent, child, '', true);
  }

  /** `fastify-plugin` wraps a plugin, and shares its hooks with the parent. */
  private mountPlugin(
    call: Call,
    parent: Router,
    plugin: Expression,
    prefix: string,
    shares = false,
  ): Router | undefined {
    const named = this.names.resolve(plugin);
    const factory =
      named.kind === 'result' ? this.names.definitionOf(named.call.callee) : undefined;
    const found = factory?.kind === 'function' ? this.names.resolve(factory.returns.at(-1)) : named;
    const wrapped =
      found.kind === 'result' && this.names.originOf(found) ? valuesOf(found.call)[0] : undefined;
    const child = routerOf(wrapped ?? found, this.names);
    if (child) this.mount(call, parent, child, prefix, shares || wrapped !== undefined);
    if (!this.names.definitionOf(wrapped ?? found)) this.add(call, parent, unplaced(plugin));
    return child;
  }

  private readRegister(call: Call, parent: Router): void {
    const [plugin, given] = valuesOf(call);
    const options = this.literal(given);
    if (this.names.originOf(plugin)?.specifier.endsWith('autoload'))
      this.readAutoload(call, parent, options);
    else {
      const prefix = pathOf(memberOf(options, 'prefix'), this.names);
      for (const one of this.names.listOf(plugin)) {
        const child = this.mountPlugin(call, parent, one, prefix);
        // A package's plugin may call what its options hold for any route beside it.
        const made = { ...call, callee: one, arguments: call.arguments.slice(1) };
        if (!child) this.add(call, parent, unplaced({ kind: 'result', call: made }));
      }
    }
  }

  /** `@fastify/autoload` registers each file below `dir`, with its folders as the prefix. */
  private readAutoload(call: Call, parent: Router, options: ClassDefinition | undefined): void {
    const dir = this.names.resolve(memberOf(options, 'dir'));
    const parts =
      dir.kind === 'result'
        ? valuesOf(dir.call).flatMap((part) => this.names.textOf(part) ?? [])
        : [];
    if (parts.length === 0) return;
    const folder = posix.join(posix.dirname(call.file), ...parts);
    const base = pathOf(memberOf(this.literal(memberOf(options, 'options')), 'prefix'), this.names);
    const files = this.outlines
      .map(({ file }) => file)
      .filter((file) => file.startsWith(`${folder}/`));
    const hookFiles = files.filter((file) => /\/[_.]?auto_?hooks\.\w+$/i.test(file));
    for (const file of files.filter((one) => !hookFiles.includes(one))) {
      const below = posix.dirname(file).slice(folder.length).replaceAll('/_', '/:');
      const router = this.mountPlugin(
        call,
        parent,
        this.names.defaultExportOf(file),
        joinPaths(base, below),
      );
      for (const hooks of router
        ? hookFiles.toSorted((one, other) => one.length - other.length)
        : []) {
        const applies = options?.fields.has('cascadeHooks')
          ? file.startsWith(`${posix.dirname(hooks)}/`)
          : posix.dirname(file) === posix.dirname(hooks);
        if (applies && router)
          this.mountPlugin(call, router, this.names.defaultExportOf(hooks), '', true);
      }
    }
  }
}

export function expressRouting(outlines: Outline[], names: Names): Routing {
  return new RoutingReader(outlines, names);
}
