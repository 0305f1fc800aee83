// Express and Fastify, and the routers that copy their way of registering routes.
import { posix } from 'node:path';
import type { Names } from '../names.js';
import {
  calleeName,
  lastName,
  literalOf,
  memberOf,
  receiverOf,
  type Call,
  type ClassDefinition,
  type Expression,
  type Outline,
} from '../outline.js';
import {
  before,
  joinPaths,
  pathOf,
  routerOf,
  type Hook,
  type Router,
  type Routing,
} from './routing.js';

const VERB = /^(get|post|put|patch|delete|head|options|all)$/;
const ROUTER_NAME = /(router|express|fastify\w*|hono|app|application|server|instance)$/i;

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
  }

  private read(call: Call, outline: Outline): void {
    const name = calleeName(call);
    const [first, second] = valuesOf(call);
    if (!first) return;
    if (!/^(use|route|register|addHook|setErrorHandler)$/.test(name) && !VERB.test(name))
      return this.readHandOver(call);
    const router = routerOf(receiverOf(call), this.names);
    if (!router) return;
    const { file, offset } = call;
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
    } else {
      const role = this.names.textOf(first);
      const when = name === 'addHook' ? HOOK_TIMES[role ?? ''] : 'on error';
      if (when)
        this.middleware.push({
          router,
          file,
          offset,
          hook: { callee: second ?? first, when, role },
        });
    }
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
    return (
      isParameter && [router.name, lastName(router.type)].some((name) => ROUTER_NAME.test(name))
    );
  }

  /** The path of `router.route(path).get(…).post(…)`. */
  private chainedPath(call: Call): Expression | undefined {
    const earlier = this.names.resolve(receiverOf(call));
    if (earlier.kind !== 'result') return undefined;
    if (calleeName(earlier.call) === 'route') return valuesOf(earlier.call)[0];
    return VERB.test(calleeName(earlier.call)) ? this.chainedPath(earlier.call) : undefined;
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
      if (isRouter || (hasFunction && path.startsWith('/')))
        this.addRoute(call, router, calleeName(call), path, handlers);
    }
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
    const hooks = Object.entries(HOOK_TIMES).flatMap(([name, when]) =>
      this.names.listOf(memberOf(options, name)).map((callee) => ({ callee, when })),
    );
    const { file, offset, line } = call;
    this.routes.push({
      ...{ kind: 'route', file, offset, line, frames: [], router, handler },
      method: method.toUpperCase(),
      paths: [joinPaths(path)],
      hooks: [...hooks, ...functions.map(before)],
    });
  }

  private readUse(call: Call, parent: Router, { definitions }: Outline): void {
    const { file, offset } = call;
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
        if (prefix !== undefined && child)
          this.mounts.push({ parent, child, prefix, hooks: [], file, offset });
      }
      if (this.mounts.length > length) return;
    }
    const isCode = (value: Expression | undefined): boolean =>
      /^(definition|result|import)$/.test(this.names.resolve(this.names.listOf(value)[0]).kind);
    const prefix = second && !isCode(first) ? pathOf(values.shift(), this.names) : '';
    for (const callee of values.flatMap((value) => this.names.listOf(value))) {
      const child = this.isRouter(callee) ? routerOf(callee, this.names) : undefined;
      const definition = this.names.definitionOf(callee);
      // Express tells an error handler by its four parameters.
      const when =
        definition?.kind === 'function' && definition.parameters.length === 4
          ? 'on error'
          : 'before';
      if (child) this.mounts.push({ parent, child, prefix, hooks: [], file, offset });
      else
        this.middleware.push({
          router: parent,
          prefix,
          ordered: true,
          file,
          offset,
          hook: { callee, when },
        });
    }
  }

  /** `addRoutes(app)`: the function's parameter is that same router. */
  private readHandOver(call: Call): void {
    const [first] = valuesOf(call);
    if (first?.kind !== 'reference' || !ROUTER_NAME.test(first.name) || !this.isRouter(first))
      return;
    const callee = this.names.definitionOf(call.callee);
    const child = callee?.kind === 'function' ? callee.parameters[0] : undefined;
    const parent = routerOf(first, this.names);
    if (parent && child)
      this.mounts.push({
        parent,
        child,
        prefix: '',
        hooks: [],
        shares: true,
        file: call.file,
        offset: call.offset,
      });
  }

  /** `fastify-plugin` wraps a plugin, and shares its hooks with the parent. */
  private mountPlugin(
    call: Call,
    parent: Router,
    plugin: Expression,
    prefix: string,
    shares = false,
  ): Router | undefined {
    const found = this.names.resolve(plugin);
    const wrapped =
      found.kind === 'result' && this.names.originOf(found) ? valuesOf(found.call)[0] : undefined;
    const child = routerOf(wrapped ?? found, this.names);
    const { file, offset } = call;
    if (child)
      this.mounts.push({
        parent,
        child,
        prefix,
        hooks: [],
        shares: shares || wrapped !== undefined,
        file,
        offset,
      });
    return child;
  }

  private readRegister(call: Call, parent: Router): void {
    const [plugin, given] = valuesOf(call);
    const options = this.literal(given);
    if (this.names.originOf(plugin)?.specifier.endsWith('autoload'))
      this.readAutoload(call, parent, options);
    else if (plugin)
      this.mountPlugin(call, parent, plugin, pathOf(memberOf(options, 'prefix'), this.names));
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
