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
  type FunctionDefinition,
  type Outline,
  type Variable,
} from '../outline.js';
import { ancestryBehind } from './classes.js';
import { decoratorCalls, decoratorHooks, entryAt } from './decorators.js';
import { providersIn } from './injection.js';
import { bestFit, fitOf, joinPaths, pathOf, type Fit } from './paths.js';
import {
  before,
  fitted,
  HANDLER_STAGE,
  hookFor,
  type Entry,
  type Hook,
  type Middleware,
} from './routing.js';

const VERB = /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/;

/** What NestJS calls around a handler, in its order. */
const STAGES = [
  { name: 'Guards', token: 'APP_GUARD', method: 'canActivate', when: 'before' },
  { name: 'Interceptors', token: 'APP_INTERCEPTOR', method: 'intercept', when: 'before' },
  { name: 'Pipes', token: 'APP_PIPE', method: 'transform', when: 'before' },
  { name: 'Filters', token: 'APP_FILTER', method: 'catch', when: 'on error' },
] as const;

const PASSPORT_METHODS = ['getAuthenticateOptions', 'getRequest', 'handleRequest'];

const OPPOSITE = { always: 'never', sometimes: 'sometimes', never: 'always' } as const;

class NestApplication {
  private readonly calls: Call[];
  private readonly globals: Map<string, Expression[]>;
  private readonly used: Middleware[];

  constructor(
    outlines: Outline[],
    private readonly classes: ClassDefinition[],
    middleware: Middleware[],
    private readonly names: Names,
  ) {
    const settings = /^(useGlobal\w+|setGlobalPrefix|enableVersioning|forRoutes)$/;
    this.calls = outlines.flatMap(({ calls }) =>
      calls.filter((call) => settings.test(calleeName(call))),
    );
    // `app.use(…)`, on what `NestFactory` makes or on a parameter of such a type.
    this.used = middleware.filter(({ router }) => {
      const app = router as Call | Variable;
      const source = app.kind === 'call' ? app.callee : app.type;
      return names.originOf(source)?.specifier.startsWith('@nestjs/');
    });
    const providers = outlines.flatMap(providersIn);
    this.globals = new Map(
      STAGES.map(({ name, token }) => [
        name,
        [
          ...providers.filter((one) => one.name === token).map(({ value }) => value),
          ...this.valuesIn(this.called(`useGlobal${name}`)),
        ],
      ]),
    );
  }

  routesOf(controller: ClassDefinition): Entry[] {
    const [marker] = decoratorCalls(controller.decorators, /^Controller$/);
    if (!marker) return [];
    const given = marker.arguments[0]?.value;
    const options = literalOf(this.names.resolve(given));
    const base = pathOf(
      this.names.listOf(options ? memberOf(options, 'path') : given)[0],
      this.names,
    );
    const [prefixed] = this.called('setGlobalPrefix');
    const prefix = pathOf(prefixed?.arguments[0]?.value, this.names);
    return [...controller.methods.values()].flatMap((handler) =>
      decoratorCalls(handler.decorators, VERB).map((verb): Entry => {
        const own = joinPaths(pathOf(this.valuesIn([verb])[0], this.names));
        const path = joinPaths(base, own);
        const versioned = joinPaths(this.versionOf(handler, options), path);
        const whole = joinPaths(prefix, versioned);
        const method = calleeName(verb).toUpperCase();
        return {
          ...entryAt(handler),
          kind: 'route',
          method,
          paths: [own, path, versioned, whole],
          hooks: [
            ...this.used.flatMap((one) => hookFor(one, verb, whole, method)),
            ...this.middlewareFor(controller, path, method),
            ...this.stagesFor(controller, handler).map((hook) => ({
              ...hook,
              stage: HANDLER_STAGE,
            })),
            ...decoratorHooks(
              [controller, handler, ...handler.parameters].flatMap((one) => one.decorators ?? []),
              this.names,
              verb,
            ),
          ],
        };
      }),
    );
  }

  private called(name: string): Call[] {
    return this.calls.filter((call) => calleeName(call) === name);
  }

  private valuesIn(calls: Call[]): Expression[] {
    return calls.flatMap((call) => call.arguments.flatMap(({ value }) => this.names.listOf(value)));
  }

  private versionOf(handler: FunctionDefinition, options: ClassDefinition | undefined): string {
    const [enabled] = this.called('enableVersioning');
    const settings = literalOf(enabled?.arguments[0]?.value);
    if (!enabled || (settings && lastName(memberOf(settings, 'type')) !== 'URI')) return '';
    const [own] = this.valuesIn(decoratorCalls(handler.decorators, /^Version$/));
    const version = this.names.textOf(
      own ?? memberOf(options, 'version') ?? memberOf(settings, 'defaultVersion'),
    );
    return version ? `v${version}` : '';
  }

  /** With those that a decorator of the project's own applies, as with `applyDecorators`. */
  private expanded(decorators: Expression[]): Expression[] {
    return decorators.flatMap((decorator) => {
      const own =
        decorator.kind === 'result' ? this.names.definitionOf(decorator.call.callee) : undefined;
      const made = own?.steps.flatMap((call): Expression[] =>
        call.kind === 'call' ? [{ kind: 'result', call }] : [],
      );
      return made ?? [decorator];
    });
  }

  private stagesFor(controller: ClassDefinition, handler: FunctionDefinition): Hook[] {
    const decorators = this.expanded([...controller.decorators, ...handler.decorators]);
    const onParameters = handler.parameters.flatMap((one) =>
      decoratorCalls(one.decorators, /^(Body|Param|Query)$/),
    );
    return STAGES.flatMap(({ name, method, when }) =>
      [
        ...(this.globals.get(name) ?? []),
        ...this.valuesIn(decoratorCalls(decorators, new RegExp(`^Use${name}$`))),
        ...(name === 'Pipes' ? this.valuesIn(onParameters) : []),
      ].flatMap((of): Hook[] => [
        { callee: { kind: 'member', of, name: method }, when },
        ...this.strategiesOf(of),
      ]),
    );
  }

  /** Passport's `AuthGuard('jwt')` calls `validate` of the strategy with that name. */
  private strategiesOf(guard: Expression): Hook[] {
    const ancestry = ancestryBehind(guard, this.names);
    const makers = [guard, ...ancestry.flatMap(({ bases }) => bases)].map((one) =>
      this.names.resolve(one),
    );
    const [made] = decoratorCalls(makers, /^AuthGuard$/);
    if (!made) return [];
    const wanted = this.valuesIn([made]).flatMap((one) => this.names.textOf(one) ?? []);
    const unplaced =
      wanted.length === 0 || ancestry.some(({ methods }) => methods.has('canActivate'));
    const strategies = this.classes.flatMap(({ bases, methods }): Hook[] => {
      const [kind, given] = this.valuesIn(decoratorCalls(bases, /^PassportStrategy$/));
      const definition = methods.get('validate');
      if (!kind || !definition) return [];
      // A strategy without a name of its own is named after its package, such as `passport-jwt`.
      const own = given
        ? [this.names.textOf(given)]
        : this.names.originOf(kind)?.specifier.split('-');
      const name = wanted.find((one) => own?.includes(one));
      const isUnknown = wanted.length === 0 || own?.[0] === undefined;
      const hook = before({ kind: 'definition', definition });
      if (name && !unplaced) return [{ ...hook, onlyIf: `the request has ${name} credentials` }];
      return name || isUnknown ? [{ ...hook, unplaced: true }] : [];
    });
    // Passport's own `canActivate` calls these, if the guard gets that far.
    const replaced = PASSPORT_METHODS.flatMap((name) =>
      ancestry.flatMap(({ methods }) => methods.get(name) ?? []).slice(0, 1),
    ).map((definition) => ({ ...before({ kind: 'definition', definition }), unplaced: true }));
    return [...strategies, ...replaced];
  }

  /** `consumer.apply(Middleware).exclude(…).forRoutes(…)`. */
  private middlewareFor(controller: ClassDefinition, path: string, verb: string): Hook[] {
    const patternOf = (target: Expression): string =>
      pathOf(memberOf(literalOf(target), 'path') ?? target, this.names);
    const fitIn = (call: Call): Fit =>
      bestFit(
        this.valuesIn([call]).map((target): Fit => {
          const named = this.names.definitionOf(target);
          if (named || this.names.resolve(target).kind === 'import')
            return named === controller ? 'always' : 'never';
          const method = lastName(memberOf(literalOf(target), 'method')) || 'ALL';
          if (method !== 'ALL' && method !== verb) return 'never';
          const coversBelow = method === 'ALL' && calleeName(call) === 'forRoutes';
          return fitOf(path, patternOf(target), coversBelow ? 'start' : 'whole');
        }),
      );
    const patternsIn = (call: Call): string => this.valuesIn([call]).map(patternOf).join(' or ');
    const appliedBy = (call: Call): Hook[] => {
      const earlier = receiverOf(call);
      if (earlier?.kind !== 'result') return [];
      if (calleeName(earlier.call) === 'exclude') {
        const fit = OPPOSITE[fitIn(earlier.call)];
        return appliedBy(earlier.call).flatMap((hook) =>
          fitted(hook, fit, `the path is not ${patternsIn(earlier.call)}`),
        );
      }
      return this.valuesIn([earlier.call]).map((of) => ({
        ...before(
          this.names.definitionOf(of)?.kind === 'class' ? { kind: 'member', of, name: 'use' } : of,
        ),
        site: call,
      }));
    };
    return this.called('forRoutes').flatMap((call) =>
      appliedBy(call).flatMap((hook) =>
        fitted(hook, fitIn(call), `the path fits ${patternsIn(call)}`),
      ),
    );
  }
}

/** `middleware` is what the project registers in Express's or Fastify's way. */
export function nestEntries(outlines: Outline[], middleware: Middleware[], names: Names): Entry[] {
  const classes = outlines
    .flatMap(({ definitions }) => definitions)
    .filter((one) => one.kind === 'class');
  const application = new NestApplication(outlines, classes, middleware, names);
  return classes.flatMap((one) => application.routesOf(one));
}
