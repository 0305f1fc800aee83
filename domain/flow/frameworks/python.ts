// FastAPI and Flask, and the commands of Click, Typer and argparse.
import type { Names } from '../names.js';
import {
  argumentOf,
  calleeName,
  itemsOf,
  lastName,
  qualifiedName,
  receiverOf,
  type Call,
  type Definition,
  type Expression,
  type FunctionDefinition,
  type Outline,
} from '../outline.js';
import { decoratorCalls, entryAt } from './decorators.js';
import {
  before,
  joinPaths,
  pathOf,
  routerOf,
  type Entry,
  type Hook,
  type Router,
  type Routing,
} from './routing.js';

const VERB = /^(get|post|put|patch|delete|head|options|websocket)$/;
const ROUTE = /^(get|post|put|patch|delete|head|options|websocket|route|api_route)$/;

const HOOK_TIMES: [RegExp, Hook['when']][] = [
  [/^(middleware|before_(app_)?request)$/, 'before'],
  [/^(after|teardown)_(app_)?request$/, 'after'],
  [/^(exception_handler|(app_)?errorhandler)$/, 'on error'],
];

/** FastAPI calls each dependency once for a request, after those that it depends on. */
export class Dependencies {
  private readonly seen = new Set<Definition>();

  constructor(private readonly names: Names) {}

  of(definition: Definition | undefined): Hook[] {
    const called = definition?.kind === 'class' ? definition.constructors.at(-1) : definition;
    return (called?.parameters ?? []).flatMap(({ values, type }) => {
      const parts = [...values, ...itemsOf(type)].flatMap((part) =>
        itemsOf(this.names.resolve(part)),
      );
      return this.among(parts, itemsOf(type)[0]);
    });
  }

  /** `Depends()` without an argument calls the class that the parameter is annotated with. */
  among(values: Expression[], annotated?: Expression): Hook[] {
    return decoratorCalls(
      values.map((value) => this.names.resolve(value)),
      /^(Depends|Security)$/,
    ).flatMap((marker) => {
      const callee = argumentOf(marker, 'dependency', 0) ?? annotated;
      const definition = this.behind(callee);
      if (!callee || (definition && this.seen.has(definition))) return [];
      if (definition && this.names.definitionOf(callee)) this.seen.add(definition);
      return [...this.of(definition), before(callee)];
    });
  }

  /** Also the `__call__` of an object, and the function that a factory returns. */
  private behind(callee: Expression | undefined): Definition | undefined {
    const found = this.names.resolve(callee);
    if (found.kind !== 'result') return this.names.definitionOf(found);
    const maker = this.names.definitionOf(found.call.callee);
    return maker?.kind === 'class'
      ? maker.methods.get('__call__')
      : this.names.definitionOf(maker?.returns[0]);
  }
}

/** The decorators that the project defines itself, innermost first. */
export function ownDecorators({ decorators }: Definition, names: Names): Hook[] {
  return decorators
    .filter(
      (one) =>
        names.definitionOf(one.kind === 'result' ? one.call.callee : one)?.kind === 'function',
    )
    .map((callee): Hook => ({ callee, when: 'before', wraps: true }))
    .reverse();
}

class RoutingReader implements Routing {
  readonly routes: Routing['routes'] = [];
  readonly mounts: Routing['mounts'] = [];
  readonly middleware: Routing['middleware'] = [];
  private readonly blueprints = new Set<Router>();
  private readonly apps = new Set<Router>();
  /** A router that is made with settings stands within one that has them. */
  private readonly outers = new Map<Router, Router>();

  constructor(
    outlines: Outline[],
    private readonly names: Names,
  ) {
    for (const { calls } of outlines) for (const call of calls) this.readRouter(call);
    for (const { calls, definitions } of outlines) {
      for (const call of calls) this.readCall(call);
      for (const one of definitions) if (one.kind === 'function') this.readDecorated(one);
    }
  }

  private dependenciesOf(call: Call): Hook[] {
    return new Dependencies(this.names).among(this.names.listOf(argumentOf(call, 'dependencies')));
  }

  private mount(call: Call, parent: Router, child: Router): void {
    const keyword = argumentOf(call, 'prefix') ?? argumentOf(call, 'url_prefix');
    const given = calleeName(call) === 'mount' ? argumentOf(call, 'path', 0) : keyword;
    const prefix = pathOf(given, this.names);
    this.mounts.push({
      parent,
      child,
      prefix,
      hooks: this.dependenciesOf(call),
      file: call.file,
      offset: call.offset,
    });
  }

  private readRouter(call: Call): void {
    if (!/^(APIRouter|Blueprint|FastAPI|Flask)$/.test(calleeName(call))) return;
    if (calleeName(call) === 'Blueprint') this.blueprints.add(call);
    else if (calleeName(call) !== 'APIRouter') this.apps.add(call);
    const outer = {};
    this.outers.set(call, outer);
    this.mount(call, outer, call);
  }

  /** The only application's middleware runs for every route, even if its mounting is not seen. */
  private reachOf(owner: Router): Router | undefined {
    return this.apps.size > 1 && this.apps.has(owner) ? owner : undefined;
  }

  private readCall(call: Call): void {
    const name = calleeName(call);
    if (
      !/^(include_router|mount|register_blueprint|add_middleware|add_url_rule|add_api_route)$/.test(
        name,
      )
    )
      return;
    const router = routerOf(receiverOf(call), this.names);
    const first = call.arguments[0]?.value;
    const { file, offset, line } = call;
    if (!router || !first) return;
    if (name === 'add_middleware') {
      const hooks = ['dispatch', '__call__'].map((method) =>
        before({ kind: 'member', of: first, name: method }),
      );
      // The one that is added last runs first.
      this.middleware.unshift(
        ...hooks.map((hook) => ({
          router: this.reachOf(router),
          file,
          offset,
          hook: { ...hook, role: name },
        })),
      );
    } else if (name.startsWith('add_')) {
      const handler =
        name === 'add_url_rule'
          ? argumentOf(call, 'view_func', 2)
          : argumentOf(call, 'endpoint', 1);
      if (handler) this.addRoutes(call, router, { file, offset, line, frames: [], handler });
    } else {
      const child = routerOf(name === 'mount' ? argumentOf(call, 'app', 1) : first, this.names);
      // Flask's prefix replaces the blueprint's own.
      const own = this.mounts.find((mount) => mount.child === child);
      if (own && argumentOf(call, 'url_prefix')) own.prefix = '';
      if (child) this.mount(call, router, this.outers.get(child) ?? child);
    }
  }

  private readDecorated(definition: FunctionDefinition): void {
    const { file, offset, decorators } = definition;
    for (const call of decoratorCalls(decorators, ROUTE)) {
      const receiver = receiverOf(call);
      // `@mock.patch(…)` is no route.
      const imported = this.names.resolve(receiver);
      if (!receiver || (imported.kind === 'import' && !this.names.isGap(imported))) continue;
      this.addRoutes(call, routerOf(receiver, this.names) ?? receiver, entryAt(definition));
    }
    for (const decorator of decorators) {
      const name = lastName(decorator);
      const when = HOOK_TIMES.find(([pattern]) => pattern.test(name))?.[1];
      const callee = decorator.kind === 'result' ? decorator.call.callee : decorator;
      const owner =
        when && callee.kind === 'reference' ? routerOf(callee.receiver, this.names) : undefined;
      if (!when || !owner) continue;
      const isBlueprints = !name.includes('app_') && this.blueprints.has(owner);
      const hook: Hook = { callee: { kind: 'definition', definition }, when, role: name };
      this.middleware[name === 'middleware' ? 'unshift' : 'push']({
        router: isBlueprints ? owner : this.reachOf(owner),
        file,
        offset,
        hook,
      });
    }
  }

  private addRoutes(call: Call, router: Router, at: ReturnType<typeof entryAt>): void {
    const listed = this.names
      .listOf(argumentOf(call, 'methods'))
      .flatMap((one) => this.names.textOf(one) ?? []);
    const methods = VERB.test(calleeName(call))
      ? [calleeName(call)]
      : listed.length > 0
        ? listed
        : ['GET'];
    const path = joinPaths(
      pathOf(argumentOf(call, 'path', 0) ?? argumentOf(call, 'rule'), this.names),
    );
    const handler = this.names.definitionOf(at.handler);
    const hooks = [
      ...this.dependenciesOf(call),
      ...new Dependencies(this.names).of(handler),
      ...(at.decorated ? ownDecorators(at.decorated, this.names) : []),
    ];
    for (const method of methods) {
      this.routes.push({
        ...at,
        kind: 'route',
        router,
        method: method.toUpperCase(),
        paths: [path],
        hooks,
      });
    }
  }
}

export function pythonRouting(outlines: Outline[], names: Names): Routing {
  return new RoutingReader(outlines, names);
}

export function pythonCommands(
  { definitions, calls, scriptCalls }: Outline,
  names: Names,
): Entry[] {
  const commands = [
    ...definitions.filter(({ decorators }) =>
      decorators.some((one) => /^(command|group)$/.test(lastName(one))),
    ),
    ...calls
      .filter((call) => calleeName(call) === 'set_defaults')
      .map((call) => names.definitionOf(argumentOf(call, 'func'))),
    ...scriptCalls.map(({ callee }) => names.definitionOf(callee)),
  ];
  return commands.flatMap((definition): Entry[] =>
    definition?.kind === 'function'
      ? [
          {
            ...entryAt(definition),
            kind: 'command',
            method: '',
            paths: [qualifiedName(definition)],
            hooks: ownDecorators(definition, names),
          },
        ]
      : [],
  );
}
