// A middleware that calls `next` or `call_next` runs partly before the handler and partly after it.
import { isBound, type Names } from '../names.js';
import { lastName, type Expression, type FunctionDefinition, type Step } from '../outline.js';
import { ancestryBehind, hookName } from './classes.js';

/** The function that a middleware is, and the way to call another in its place. */
interface Body {
  definition: FunctionDefinition;
  calleeFor(part: FunctionDefinition): Expression;
}

function asValue(definition: FunctionDefinition): Expression {
  return { kind: 'definition', definition };
}

function bodyOf(callee: Expression, names: Names): Body | undefined {
  const found = names.resolve(callee);
  const definition =
    found.kind === 'member'
      ? ancestryBehind(found.of, names).flatMap(({ methods }) => methods.get(found.name) ?? [])[0]
      : names.definitionOf(found);
  if (definition?.kind === 'function') return { definition, calleeFor: asValue };
  if (found.kind !== 'result') return undefined;
  const factory = names.definitionOf(found.call.callee);
  if (factory?.kind !== 'function' || factory.returns.length !== 1) return undefined;
  const made = names.definitionOf(factory.returns[0]);
  if (made?.kind !== 'function') return undefined;
  return {
    definition: made,
    // By way of the factory, so that each part sees what the factory was handed.
    calleeFor: (part) => ({
      kind: 'result',
      call: { ...found.call, callee: asValue({ ...factory, returns: [asValue(part)] }) },
    }),
  };
}

/** It calls the last parameter, NestJS's `next.handle()`, or an ASGI middleware's `self.app()`. */
function passesOn({ kind, callee }: Step, { parameters }: FunctionDefinition): boolean {
  if (kind !== 'call' || callee.kind !== 'reference') return false;
  if (callee.receiver?.kind === 'self') return callee.name === 'app';
  const called = callee.name === 'handle' ? callee.receiver : callee;
  return (
    called?.kind === 'reference' && !called.receiver && called.name === parameters.at(-1)?.name
  );
}

/** False if the earlier step lies in an arm that leaves the function, or that excludes the other's. */
function canFollow(earlier: Step, later: Step): boolean {
  return earlier.frames.every(
    (frame) =>
      later.frames.some((one) => one === frame || one.after?.arm === frame) ||
      (!frame.exit && later.frames.every(({ choice }) => choice !== frame.choice)),
  );
}

function mayBeOwn(callee: Expression, names: Names): boolean {
  if (names.originOf(callee)) return false;
  if (callee.kind !== 'reference') return true;
  return callee.receiver ? mayBeOwn(callee.receiver, names) : isBound(callee);
}

/** The two halves of a middleware, if it may call the project's code after it passes the request on. */
export function halvesOf(callee: Expression, names: Names): [Expression, Expression] | undefined {
  const body = bodyOf(callee, names);
  if (!body) return undefined;
  const { definition, calleeFor } = body;
  const { steps, within, file } = definition;
  const isOnward = (step: Step): boolean => passesOn(step, definition);
  // Express's `next` throws no error of the handler's, so a `catch` is for the code before it.
  const catchesHandler = file.endsWith('.py');
  const isReached = (onward: Step, step: Step): boolean =>
    canFollow(onward, step) &&
    (catchesHandler ||
      step.frames.every((frame) => frame.kind !== 'handler' || onward.frames.includes(frame)));
  const later = steps.filter(
    (step, index) =>
      steps.slice(0, index).some((one) => isOnward(one) && isReached(one, step)) &&
      !steps.slice(index).some((one) => isOnward(one) && isReached(step, one)),
  );
  // Any name that is handed to a call is noted as a callback, as is `error` in `next(error)`.
  const runs = (step: Step): boolean =>
    step.kind === 'call' ||
    (step.kind === 'callback' && (step.invoked || names.definitionOf(step.callee) !== undefined));
  if (!later.some((step) => runs(step) && mayBeOwn(step.callee, names))) return undefined;
  const name =
    hookName(definition) ||
    (callee.kind === 'definition' ? '' : (within.at(-1) ?? lastName(callee)));
  const rest = `rest of ${name || 'middleware'}`;
  return [
    calleeFor({ ...definition, name, steps: steps.filter((step) => !later.includes(step)) }),
    calleeFor({ ...definition, name: rest, steps: later }),
  ];
}
