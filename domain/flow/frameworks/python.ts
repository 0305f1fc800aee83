// FastAPI and Flask, and the commands of Click, Typer and argparse.
import type { Names } from '../names.js';
import {
  argumentOf,
  calleeName,
  collectionOf,
  lastName,
  qualifiedName,
  receiverOf,
  type Call,
  type Expression,
  type FunctionDefinition,
  type Outline,
  type Place,
} from '../outline.js';
import { ancestryOf } from './classes.js';
import { decoratorCalls, decoratorHooks, entryAt } from './decorators.js';
import { Dependencies } from './dependencies.js';
import { joinPaths, pathOf } from './paths.js';
import {
  mountElsewhere,
  routerOf,
  siteOf,
  unplaced,
  type Entry,
  type Hook,
  type Router,
  type Routing,
} from './routing.js';

const VERB = /^(get|post|put|patch|delete|head|options|websocket)$/;
const ROUTE = /^(get|post|put|patch|delete|head|options|websocket|route|api_route)$/;

const ROUTER = /(Router|Blueprint|^FastAPI|^Flask)$/;

/** It runs whenever a URL is built, which a template may do too. */
const URL_DEFAULTS = /^(app_)?url_defaults$/;

/** Middleware lies around everything else. Flask's teardown functions come last. */
const HOOK_TIMES: [name: RegExp, Hook['when'], stage: number][] = [
  [/^(add_)?middleware$/, 'before', -2],
  [/^(app_)?url_value_preprocessor$/, 'before', -1],
  [URL_DEFAULTS, 'before', 0],
  [/^before_(app_)?request$/, 'before', 0],
  [/^after_(app_)?request$/, 'after', -3],
  [/^teardown_(app_)?request$/, 'after', -2],
  [/^teardown_appcontext$/, 'after', -1],
  [/^((add_)?exception_handler|(app_)?errorhandler|register_error_handler)$/, 'on error', 0],
];

/** These take settings, and return the decorator. */
const DECORATOR_MAKER = /^(middleware|exception_handler|(app_)?errorhandler)$/;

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
      // The order of registration decides the order in which hooks run.
      for (const one of [...calls, ...definitions].sort((a, b) => a.offset - b.offset)) {
        if (one.kind === 'call') this.readCall(one);
        else if (one.kind === 'function') this.readDecorated(one);
      }
    }
    for (const [call, outer] of this.apps.size > 0 ? this.outers : [])
      if (!this.apps.has(call)) mountElsewhere(this, outer, call as Call);
  }

  private dependenciesOf(call: Call): Hook[] {
    return new Dependencies(this.names).among(this.names.listOf(argumentOf(call, 'dependencies')));
  }

  private mount(
    call: Call,
    parent: Router,
    child: Router,
    hooks = this.dependenciesOf(call),
  ): void {
    const keyword = argumentOf(call, 'prefix') ?? argumentOf(call, 'url_prefix');
    const given = calleeName(call) === 'mount' ? argumentOf(call, 'path', 0) : keyword;
    this.mounts.push({ ...siteOf(call), parent, child, prefix: pathOf(given, this.names), hooks });
  }

  /** The call as the framework's class receives it, after a subclass's `super().__init__(…)`. */
  private handedUp(call: Call, { steps, parameters }: FunctionDefinition): Call {
    const up = steps.find(
      (step): step is Call => step.kind === 'call' && calleeName(step) === '__init__',
    );
    const named = (up?.arguments ?? []).flatMap(({ keyword, value }) => {
      const found = this.names.resolve(value);
      const index = found.kind === 'variable' ? parameters.indexOf(found.variable) : -1;
      const parameter = parameters[index];
      const given = parameter
        ? (argumentOf(call, parameter.name, index) ?? parameter.values[0])
        : value;
      return keyword && given ? [{ keyword, value: given }] : [];
    });
    const others = call.arguments.filter(({ keyword }) =>
      parameters.every(({ name }) => name !== keyword),
    );
    return { ...call, arguments: [...named, ...others] };
  }

  private readRouter(call: Call): void {
    if (!/^_?[A-Z]/.test(calleeName(call))) return;
    const ancestry = ancestryOf(this.names.definitionOf(call.callee), this.names);
    const kinds = ancestry.length > 0 ? ancestry.flatMap(({ bases }) => bases) : [call.callee];
    const kind = kinds.map(lastName).findLast((name) => ROUTER.test(name));
    if (!kind) return;
    if (kind.endsWith('Blueprint')) this.blueprints.add(call);
    else if (!kind.endsWith('Router')) this.apps.add(call);
    const constructors = ancestry.flatMap(({ methods }) => methods.get('__init__') ?? []);
    // However a constructor builds its list of dependencies, each is a call in its body.
    const own = constructors.flatMap(({ steps }) =>
      steps.flatMap((step): Expression[] =>
        step.kind === 'call' ? [{ kind: 'result', call: step }] : [],
      ),
    );
    const settings = constructors.reduce((given, one) => this.handedUp(given, one), call);
    const listed = [settings, call].flatMap((one) =>
      this.names.listOf(argumentOf(one, 'dependencies')),
    );
    const outer = {};
    this.outers.set(call, outer);
    this.mount(
      settings,
      outer,
      call,
      new Dependencies(this.names).among([...new Set(listed), ...own]),
    );
  }

  /** The only application's middleware runs for every route, even if its mounting is not seen. */
  private reachOf(owner: Router): Router | undefined {
    return this.apps.size > 1 && this.apps.has(owner) ? owner : undefined;
  }

  /** `name` is that of the method that registers it. */
  private addHook(
    owner: Router,
    name: string,
    callee: Expression,
    site: Call | undefined,
    at: Place,
    catches?: string,
  ): void {
    const [, when, stage] = HOOK_TIMES.find(([pattern]) => pattern.test(name)) ?? [];
    if (!when) return;
    const isBlueprints = !name.includes('app_') && this.blueprints.has(owner);
    // The middleware that is added last runs first.
    this.middleware[name.endsWith('middleware') ? 'unshift' : 'push']({
      router: isBlueprints ? owner : this.reachOf(owner),
      file: at.file,
      offset: at.offset,
      hook: { callee, when, stage, site, role: name, catches, unplaced: URL_DEFAULTS.test(name) },
    });
  }

  /** `add_middleware(Class)`, or `Middleware(Class)` in an application's settings. */
  private addMiddleware(owner: Router, call: Call): void {
    const of = call.arguments[0]?.value;
    const dispatch = argumentOf(call, 'dispatch');
    const methods = ['__call__', 'dispatch'].flatMap((name): Expression[] =>
      of ? [{ kind: 'member', of, name }] : [],
    );
    for (const callee of dispatch ? [dispatch] : methods)
      this.addHook(owner, 'add_middleware', callee, call, call);
    // As in `add_middleware(AuthenticationMiddleware, backend=Tokens())`.
    const made = of && { ...call, callee: of, arguments: call.arguments.slice(1) };
    const hook = made && unplaced({ kind: 'result', call: made }, call);
    if (hook) this.middleware.push({ ...siteOf(call), router: this.reachOf(owner), hook });
  }

  private readAppSettings(app: Call): void {
    const listed = (keyword: string): Expression[] => this.names.listOf(argumentOf(app, keyword));
    for (const call of decoratorCalls(listed('middleware'), /^Middleware$/).reverse())
      this.addMiddleware(app, call);
    for (const callee of listed('exception_handlers'))
      this.addHook(app, 'exception_handler', callee, undefined, app);
  }

  /** `registrar` is what stands after the `@`, or what is called with the function. */
  private readHook(
    registrar: Expression,
    callee: Expression,
    site: Call | undefined,
    at: Place,
  ): void {
    const name = lastName(registrar);
    const isMade = registrar.kind === 'result';
    const method = isMade ? registrar.call.callee : registrar;
    if (method.kind !== 'reference' || isMade !== DECORATOR_MAKER.test(name)) return;
    const isHook = HOOK_TIMES.some(([pattern]) => pattern.test(name));
    const owner = isHook ? routerOf(method.receiver, this.names) : undefined;
    const settings = isMade ? registrar.call : site;
    const caught = /(exception_|error_?)handler$/.test(name)
      ? settings?.arguments[0]?.value
      : undefined;
    if (owner) this.addHook(owner, name, callee, site, at, this.errorNamedBy(caught));
  }

  /** Undefined if it stands for any error, or is a variable, whose name says nothing. */
  private errorNamedBy(caught: Expression | undefined): string | undefined {
    const found = this.names.resolve(caught);
    if (found.kind === 'text') return found.text;
    const isBuiltin = found.kind === 'reference' && !found.receiver;
    const isFixed = isBuiltin || found.kind === 'definition' || found.kind === 'import';
    return isFixed && lastName(caught) !== 'Exception' ? lastName(caught) : undefined;
  }

  private readCall(call: Call): void {
    const name = calleeName(call);
    const first = call.arguments[0]?.value;
    const last = call.arguments.at(-1)?.value;
    if (!first || !last) return;
    if (this.apps.has(call)) return this.readAppSettings(call);
    // A decorator that is called by hand, as in `router.post('/a')(handler)`.
    for (const route of decoratorCalls([call.callee], ROUTE))
      this.readRoute(route, { ...siteOf(call), handler: first });
    if (
      !/^(include_router|mount|register_blueprint|add_(middleware|url_rule|api_route))$/.test(name)
    )
      return this.readHook(call.callee, last, call, call);
    const router = routerOf(receiverOf(call), this.names);
    if (!router) return;
    if (name === 'add_middleware') this.addMiddleware(router, call);
    else if (name.startsWith('add_')) {
      const handler =
        name === 'add_url_rule'
          ? argumentOf(call, 'view_func', 2)
          : argumentOf(call, 'endpoint', 1);
      if (handler) this.addRoutes(call, router, { ...siteOf(call), handler });
    } else {
      const given = this.names.resolve(name === 'mount' ? argumentOf(call, 'app', 1) : first);
      for (const one of this.names.listOf(given)) {
        const child = routerOf(one, this.names);
        // Flask's prefix replaces the blueprint's own.
        const own = this.mounts.find((mount) => mount.child === child);
        if (own && argumentOf(call, 'url_prefix')) own.prefix = '';
        if (child) this.mount(call, router, this.outers.get(child) ?? child);
      }
    }
  }

  private readRoute(call: Call, at: ReturnType<typeof entryAt>): void {
    const receiver = receiverOf(call);
    // `@mock.patch(…)` is no route.
    const imported = this.names.resolve(receiver);
    if (!receiver || (imported.kind === 'import' && !this.names.isGap(imported))) return;
    const router = routerOf(receiver, this.names) ?? receiver;
    // Nor is Slack Bolt's `@app.options('menu')`: another package's object needs a path to show it.
    const origin = imported.kind === 'result' ? this.names.originOf(imported) : undefined;
    const isOther = origin && !this.names.isGap(origin) && !this.outers.has(router);
    if (isOther && !/^(\/|$)/.test(pathOf(call.arguments[0]?.value, this.names))) return;
    this.addRoutes(call, router, at);
  }

  private readDecorated(definition: FunctionDefinition): void {
    const { decorators } = definition;
    for (const call of decoratorCalls(decorators, ROUTE))
      this.readRoute(call, { ...entryAt(definition), frames: call.frames });
    for (const one of decorators) {
      const site = one.kind === 'result' ? one.call : undefined;
      this.readHook(one, { kind: 'definition', definition }, site, definition);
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
    const decorators = at.decorated?.decorators ?? [];
    const routes = decoratorCalls(decorators, ROUTE);
    const others = decorators.filter((one) => one.kind !== 'result' || !routes.includes(one.call));
    const hooks = [
      ...this.dependenciesOf(call),
      ...new Dependencies(this.names).ofHandler(handler),
      ...decoratorHooks(others, this.names, at),
      unplaced(collectionOf(call.arguments.map(({ value }) => value)), call),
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
            hooks: decoratorHooks(definition.decorators, names, entryAt(definition)),
          },
        ]
      : [],
  );
}
