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
} from '../outline.js';
import { decoratorCalls, entryAt } from './decorators.js';
import { providersIn } from './injection.js';
import { before, joinPaths, pathOf, type Entry, type Hook } from './routing.js';

const VERB = /^(Get|Post|Put|Patch|Delete|Head|Options|All)$/;

/** What NestJS calls around a handler, in its order. */
const STAGES = [
  { name: 'Guards', token: 'APP_GUARD', method: 'canActivate', when: 'before' },
  { name: 'Interceptors', token: 'APP_INTERCEPTOR', method: 'intercept', when: 'before' },
  { name: 'Pipes', token: 'APP_PIPE', method: 'transform', when: 'before' },
  { name: 'Filters', token: 'APP_FILTER', method: 'catch', when: 'on error' },
] as const;

class NestApplication {
  private readonly calls: Call[];
  private readonly globals: Map<string, Expression[]>;

  constructor(
    outlines: Outline[],
    private readonly names: Names,
  ) {
    const settings = /^(useGlobal\w+|setGlobalPrefix|enableVersioning|forRoutes)$/;
    this.calls = outlines.flatMap(({ calls }) =>
      calls.filter((call) => settings.test(calleeName(call))),
    );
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
        return {
          ...entryAt(handler),
          kind: 'route',
          method: calleeName(verb).toUpperCase(),
          paths: [own, path, versioned, joinPaths(prefix, versioned)],
          hooks: [
            ...this.middlewareFor(controller, path, calleeName(verb)),
            ...this.stagesFor(controller, handler),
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
      ].map((of): Hook => ({ callee: { kind: 'member', of, name: method }, when })),
    );
  }

  /** `consumer.apply(Middleware).exclude(…).forRoutes(…)`. */
  private middlewareFor(controller: ClassDefinition, path: string, verb: string): Hook[] {
    const fits = (target: Expression): boolean => {
      const options = literalOf(target);
      const method = lastName(memberOf(options, 'method')) || 'ALL';
      const text = this.names.textOf(memberOf(options, 'path') ?? target);
      if (text === undefined) return this.names.definitionOf(target) === controller;
      const start = joinPaths(text.replace(/[{(*].*/, '')).replace(/\/$/, '');
      return ['ALL', verb.toUpperCase()].includes(method) && `${path}/`.startsWith(`${start}/`);
    };
    const appliedBy = (call: Call): Expression[] => {
      const earlier = receiverOf(call);
      if (earlier?.kind !== 'result') return [];
      if (calleeName(earlier.call) !== 'exclude') return this.valuesIn([earlier.call]);
      return this.valuesIn([earlier.call]).some(fits) ? [] : appliedBy(earlier.call);
    };
    return this.called('forRoutes')
      .filter((call) => this.valuesIn([call]).some(fits))
      .flatMap(appliedBy)
      .map((of) =>
        before(
          this.names.definitionOf(of)?.kind === 'class' ? { kind: 'member', of, name: 'use' } : of,
        ),
      );
  }
}

export function nestEntries(outlines: Outline[], names: Names): Entry[] {
  const application = new NestApplication(outlines, names);
  return outlines
    .flatMap(({ definitions }) => definitions)
    .flatMap((definition) => (definition.kind === 'class' ? application.routesOf(definition) : []));
}
