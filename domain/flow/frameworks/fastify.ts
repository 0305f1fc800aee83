// What Fastify adds to Express's way of registering routes: named hooks and plugins.
import { posix } from 'node:path';
import type { Names } from '../names.js';
import {
  literalOf,
  memberOf,
  UNKNOWN,
  valuesOf,
  type Call,
  type ClassDefinition,
  type Expression,
  type Outline,
} from '../outline.js';
import { setUpBy } from '../set-up.js';
import { joinPaths, pathOf } from './paths.js';
import {
  addMiddleware,
  addMount,
  HANDLER_STAGE,
  routerOf,
  unplaced,
  type Hook,
  type Router,
  type Routing,
} from './routing.js';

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

export function fastifyHook(callee: Expression, name: string): Hook[] {
  const when = HOOK_TIMES[name];
  if (!when) return SERVER_HOOK.test(name) ? [] : [{ ...unplaced(callee), role: name }];
  // NestJS's middleware, at stage 0, runs in an `onRequest` hook that is added before any other.
  return [{ callee, when, role: name, stage: 1 + Object.keys(HOOK_TIMES).indexOf(name) }];
}

/** It runs after the `onError` hooks. */
export function errorHandler(callee: Expression): Hook {
  return { callee, when: 'on error', stage: HANDLER_STAGE, yields: true };
}

/** The hooks that a route's own options name. */
export function routeHooks(options: ClassDefinition | undefined, names: Names): Hook[] {
  return Object.keys(HOOK_TIMES).flatMap((name) =>
    names.listOf(memberOf(options, name)).flatMap((callee) => fastifyHook(callee, name)),
  );
}

export class FastifyPlugins {
  constructor(
    private readonly routing: Routing,
    private readonly outlines: Outline[],
    private readonly names: Names,
  ) {}

  /** `fastify-plugin` wraps a plugin, and shares its hooks with the parent. */
  private mountPlugin(
    call: Call,
    parent: Router,
    plugin: Expression,
    prefix: string,
    options: Expression | undefined,
    shares = false,
  ): Router | undefined {
    const named = this.names.resolve(plugin);
    const factory =
      named.kind === 'result' ? this.names.definitionOf(named.call.callee) : undefined;
    const found = factory?.kind === 'function' ? this.names.resolve(factory.returns.at(-1)) : named;
    const wrapped =
      found.kind === 'result' && this.names.originOf(found) ? valuesOf(found.call)[0] : undefined;
    const child = routerOf(wrapped ?? found, this.names);
    const setUp = [
      ...(named.kind === 'result'
        ? setUpBy(named.call, named.call.callee, valuesOf(named.call), this.names)
        : []),
      ...setUpBy(call, wrapped ?? found, [UNKNOWN, options], this.names),
    ];
    const manner = { shares: shares || wrapped !== undefined, setUp };
    if (child) addMount(this.routing, call, parent, child, prefix, manner);
    if (!this.names.definitionOf(wrapped ?? found))
      addMiddleware(this.routing, call, parent, unplaced(plugin));
    return child;
  }

  readRegister(call: Call, parent: Router): void {
    const [plugin, given] = valuesOf(call);
    const options = literalOf(this.names.resolve(given));
    if (this.names.originOf(plugin)?.specifier.endsWith('autoload'))
      this.readAutoload(call, parent, options);
    else {
      const prefix = pathOf(memberOf(options, 'prefix'), this.names);
      for (const one of this.names.listOf(plugin)) {
        const child = this.mountPlugin(call, parent, one, prefix, given);
        // A package's plugin may call what its options hold for any route beside it.
        const made = { ...call, callee: one, arguments: call.arguments.slice(1) };
        if (!child)
          addMiddleware(this.routing, call, parent, unplaced({ kind: 'result', call: made }));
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
    const given = memberOf(options, 'options');
    const base = pathOf(memberOf(literalOf(this.names.resolve(given)), 'prefix'), this.names);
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
        given,
      );
      for (const hooks of router
        ? hookFiles.toSorted((one, other) => one.length - other.length)
        : []) {
        const applies = options?.fields.has('cascadeHooks')
          ? file.startsWith(`${posix.dirname(hooks)}/`)
          : posix.dirname(file) === posix.dirname(hooks);
        if (applies && router)
          this.mountPlugin(call, router, this.names.defaultExportOf(hooks), '', given, true);
      }
    }
  }
}
