// What frameworks put into objects and parameters, where no assignment in the source shows it.
import type { Names } from '../names.js';
import {
  calleeName,
  lastName,
  literalOf,
  memberOf,
  receiverOf,
  UNKNOWN,
  type Call,
  type ClassDefinition,
  type Expression,
  type Outline,
  type Variable,
} from '../outline.js';

/** A value that a framework hands out under a name. */
export interface Supplied {
  name: string;
  value: Expression;
  /** Only Fastify's request, reply or instance has it. */
  onFastify?: boolean;
}

const MODEL_METHODS = /^(methods|statics|query)$/;
const FASTIFY_NAME =
  /fastify|(req|request|reply|response|app|application|server|instance)$|^_?re[ps]$/i;
const FASTIFY_METHOD = /^(register|addHook|decorate\w*|route|get|post|put|patch|delete)$/;

function tokenName(token: Expression | undefined): string {
  return token?.kind === 'text' ? token.text : lastName(token);
}

function providedBy(literal: ClassDefinition): Expression | undefined {
  const type = memberOf(literal, 'useClass') ?? memberOf(literal, 'useExisting');
  if (type) return { kind: 'instance', of: type };
  const callee = memberOf(literal, 'useFactory');
  if (!callee) return memberOf(literal, 'useValue');
  const { file, offset, line } = literal;
  const call: Call = { kind: 'call', callee, arguments: [], file, offset, line, frames: [] };
  return { kind: 'result', call };
}

/** NestJS's and Angular's `{ provide: Token, useClass: Class }`, by the token's name. */
export function providersIn({ definitions }: Outline): Supplied[] {
  return definitions.flatMap((literal) => {
    if (literal.kind !== 'class' || !literal.literal) return [];
    const name = tokenName(memberOf(literal, 'provide'));
    const value = name && providedBy(literal);
    return value ? [{ name, value }] : [];
  });
}

/** The token by which a constructor's parameter, or a field with `@Inject`, asks for a provider. */
export function tokenOf({ decorators = [], parameterOf, type }: Variable): string | undefined {
  const inject = decorators.find((decorator) => lastName(decorator) === 'Inject');
  const named = inject?.kind === 'result' ? inject.call.arguments[0]?.value : undefined;
  return inject || parameterOf?.name === 'constructor' ? tokenName(named ?? type) : undefined;
}

/** The members that Fastify's `decorate` and a Mongoose schema add to those frameworks' objects. */
export function attachmentsIn({ calls, assignments }: Outline): Supplied[] {
  const decorated = calls.flatMap((call) => {
    const [name, value] = call.arguments.map((argument) => argument.value);
    const adds = /^(decorate(Request|Reply)?|method|static)$/.test(calleeName(call));
    const onFastify = calleeName(call).startsWith('decorate');
    return adds && name?.kind === 'text'
      ? [{ name: name.text, value: value ?? UNKNOWN, onFastify }]
      : [];
  });
  const assigned = assignments.flatMap(({ target, value }): Supplied[] => {
    const { receiver } = target;
    if (receiver?.kind === 'reference' && receiver.receiver && MODEL_METHODS.test(receiver.name))
      return value.kind === 'definition' ? [{ name: target.name, value }] : [];
    const methods = receiver && MODEL_METHODS.test(target.name) ? literalOf(value)?.methods : [];
    return [...(methods ?? [])].map(([name, definition]) => ({
      name,
      value: { kind: 'definition', definition },
    }));
  });
  return [...decorated, ...assigned];
}

/** Whether it may be Fastify's request, reply or instance: by its name, its type or its use. */
export function mayBeFastifys(object: Expression, names: Names): boolean {
  if (object.kind !== 'reference' && object.kind !== 'result') return true;
  const found = names.resolve(object);
  if ([object, found].some((one) => FASTIFY_NAME.test(lastName(one)))) return true;
  if (object.kind === 'result') {
    // As in `reply.code(404)`, which gives the reply again.
    const earlier = receiverOf(object.call);
    return (
      /^(reference|result)$/.test(earlier?.kind ?? '') && mayBeFastifys(earlier ?? UNKNOWN, names)
    );
  }
  if (found.kind !== 'variable') return false;
  const { name, type, parameterOf } = found.variable;
  if ([name, lastName(type)].some((one) => FASTIFY_NAME.test(one))) return true;
  return (parameterOf?.steps ?? []).some(
    (step) =>
      step.kind === 'call' &&
      FASTIFY_METHOD.test(calleeName(step)) &&
      names.resolve(receiverOf(step)) === found,
  );
}
