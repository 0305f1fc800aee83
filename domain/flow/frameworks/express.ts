// Express and Fastify, and the routers that copy their way of registering routes.
import type { Names } from '../names.js';
import {
  calleeName,
  collectionOf,
  lastName,
  literalOf,
  memberOf,
  receiverOf,
  valuesOf,
  type Call,
  type ClassDefinition,
  type Expression,
  type Outline,
} from '../outline.js';
import { setUpBy } from '../set-up.js';
import { errorHandler, fastifyHook, FastifyPlugins, routeHooks } from './fastify.js';
import { bestFit, fitOf, joinPaths, pathOf, pathsOf, type Fit } from './paths.js';
import {
  addMiddleware,
  addMount,
  before,
  mountElsewhere,
  routerOf,
  siteOf,
  unplaced,
  type Router,
  type Routing,
} from './routing.js';

const VERB = /^(get|post|put|patch|delete|head|options|all)$/;
const ROUTER_NAME =
  /((router|express|fastify\w*|hono|app|application|server)(instance)?|^instance)$/i;
/** An HTTP client has the same verbs as a router. */
const CLIENT_TYPE = /axios|client|^(ky|got)/i;
const PATH_NAME = /prefix|path|base|url|root|mount|version/i;

class RoutingReader implements Routing {
  readonly routes: Routing['routes'] = [];
  readonly mounts: Routing['mounts'] = [];
  readonly middleware: Routing['middleware'] = [];
  private readonly plugins: FastifyPlugins;

  constructor(
    outlines: Outline[],
    private readonly names: Names,
  ) {
    this.plugins = new FastifyPlugins(this, outlines, names);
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
    else if (name === 'register') this.plugins.readRegister(call, router);
    else if (name === 'route') {
      const options = literalOf(this.names.resolve(first));
      const methods = this.names
        .listOf(memberOf(options, 'method'))
        .flatMap((one) => this.names.textOf(one) ?? []);
      const path = pathOf(memberOf(options, 'url') ?? memberOf(options, 'path'), this.names);
      for (const method of methods) this.addRoute(call, router, method, path, [first]);
    } else if (name === 'setErrorHandler') addMiddleware(this, call, router, errorHandler(first));
    else if (second) {
      const key = pathOf(first, this.names);
      const fit = (path: string): Fit =>
        path.split(/[^:\w]/).includes(`:${key}`) ? 'always' : 'never';
      if (name === 'param')
        addMiddleware(
          this,
          call,
          router,
          { ...before(second), role: name },
          { only: { pattern: `:${key}`, fit } },
        );
      else for (const hook of fastifyHook(second, key)) addMiddleware(this, call, router, hook);
    }
  }

  private parameterCount(value: Expression | undefined): number | undefined {
    const definition = this.names.definitionOf(value);
    return definition?.kind === 'function' ? definition.parameters.length : undefined;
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
    for (const callee of callees) addMiddleware(this, call, router, before(callee), limits);
  }

  private addRoute(
    call: Call,
    router: Router,
    method: string,
    path: string,
    values: Expression[],
  ): void {
    const options = values.map((value) => literalOf(this.names.resolve(value))).find(Boolean);
    const functions = values
      .filter((value) => !literalOf(this.names.resolve(value)))
      .flatMap((value) => this.names.listOf(value));
    const handler = memberOf(options, 'handler') ?? functions.pop();
    if (!handler) return;
    // A schema's validators are no part of a flow.
    const schema = memberOf(options, 'schema');
    const settings = [...(options?.items ?? []), ...(options?.bases ?? [])].filter(
      (one) => this.names.resolve(one) !== this.names.resolve(schema),
    );
    this.routes.push({
      ...{ kind: 'route', ...siteOf(call), router, handler },
      method: method.toUpperCase(),
      paths: [joinPaths(path)],
      hooks: [
        ...routeHooks(options, this.names),
        ...functions.map(before),
        unplaced(collectionOf(settings)),
      ],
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
        if (prefix !== undefined && child) addMount(this, call, parent, child, prefix);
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
      addMiddleware(this, call, parent, before(given), { ordered: true });
    const fit = (path: string): Fit => bestFit(prefixes.map((one) => fitOf(path, one, 'start')));
    const only = { pattern: prefixes.join(' or '), fit };
    for (const callee of values.flatMap((value) => this.names.listOf(value))) {
      const child = this.isRouter(callee) ? routerOf(callee, this.names) : undefined;
      // Express tells an error handler by its four parameters.
      const when = this.parameterCount(callee) === 4 ? 'on error' : 'before';
      if (child) for (const prefix of prefixes) this.useRouter(call, parent, child, callee, prefix);
      else addMiddleware(this, call, parent, { callee, when }, { only, ordered: true });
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
    addMount(this, call, parent, router, prefix);
    addMiddleware(this, call, parent, unplaced(callee), {
      only,
      ordered: true,
      through: { router, prefix },
    });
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
    const setUp = setUpBy(call, call.callee, valuesOf(call), this.names);
    if (parent && child) addMount(this, call, parent, child, '', { shares: true, setUp });
  }
}

export function expressRouting(outlines: Outline[], names: Names): Routing {
  return new RoutingReader(outlines, names);
}
