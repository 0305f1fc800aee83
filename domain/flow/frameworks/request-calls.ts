// The calls that a framework makes for one request or command, in their order.
import type { Names } from '../names.js';
import {
  HANDLER_FRAME,
  lastName,
  type Call,
  type Carrier,
  type Expression,
  type Frame,
  type FunctionDefinition,
  type Step,
} from '../outline.js';
import { placeKey } from '../values.js';
import { halvesOf } from './onward.js';
import { HANDLER_STAGE, type Entry, type Hook } from './routing.js';

/** What a framework hands over, by position. */
type Handed = (Carrier | undefined)[];

const REQUEST_FIRST: Handed = ['request', 'response'];

const MAX_FRAMEWORK_ARGUMENTS = 4;

/** A hook, or the half of it that runs before or after the handler. */
type Part = Hook & { half?: Expression };

const PASSED_ON = 'no nearer error handler answers';

/** Makes the frames of one entry's calls. Those with the same keys are one frame. */
class Frames {
  private readonly choices = new Map<string, number>();
  private readonly made = new Map<string, Frame>();

  of(kind: Frame['kind'], choiceKey: string, label: string): Frame {
    const choice = this.choices.get(choiceKey) ?? this.choices.size;
    this.choices.set(choiceKey, choice);
    const key = `${kind} ${choice} ${label}`;
    const frame = this.made.get(key) ?? { kind, choice, label };
    this.made.set(key, frame);
    return frame;
  }

  /** A loop around a registration is part of starting up, as is a guard that ends the program. */
  around({ via = [], site, onlyIf }: Hook): Frame[] {
    const conditions = [...via, ...(site ? [site] : [])].flatMap(({ file, frames }) =>
      frames
        .filter(
          ({ kind, label, after }) =>
            kind !== 'loop' && kind !== 'handler' && label !== '' && !after?.vital,
        )
        .map(({ kind, choice, label }) => this.of(kind, `${file}:${choice}`, label)),
    );
    return onlyIf ? [...conditions, this.of('branch', onlyIf, onlyIf)] : conditions;
  }

  /** They are registered in different arms of one choice, so no server has both. */
  areRivals(one: Hook, other: Hook): boolean {
    const others = this.around(other);
    return this.around(one).some((frame) =>
      others.some(({ choice, label }) => choice === frame.choice && label !== frame.label),
    );
  }
}

/** In Python, a dependency that is asked for in several places runs once, as does an error handler. */
function withoutRepeats({ hooks, file }: Entry, names: Names): Hook[] {
  const callees = hooks.map(
    ({ callee }) => (file.endsWith('.py') && names.definitionOf(callee)) || callee,
  );
  // A plugin that is registered twice adds its hooks twice.
  const keys = hooks.map(({ when, site, setUp = [] }) => {
    const conditions = when === 'on error' ? (site?.frames ?? []).map(({ label }) => label) : [];
    return `${when} ${conditions} ${setUp.map(({ call }) => placeKey(call))}`;
  });
  return hooks.flatMap((hook, index) => {
    const same = hooks.filter(
      (_one, at) => keys[at] === keys[index] && callees[at] === callees[index],
    );
    if (hooks.indexOf(same[0] ?? hook) !== index) return [];
    const errors = [...new Set(same.map(({ catches }) => catches))];
    return [{ ...hook, catches: errors.every(Boolean) ? errors.join(' or ') : undefined }];
  });
}

/** Empty where only a parameter's name or type says what it gets. */
function handedTo({ callee, when, role = '' }: Hook, isPython: boolean): Handed {
  if (isPython) return /(middleware|exception_handler)$/.test(role) ? ['request'] : [];
  // Of NestJS's classes, only a middleware gets the request itself.
  if (callee.kind === 'member') return callee.name === 'use' ? REQUEST_FIRST : [];
  return when === 'on error' && role !== 'onError' ? [undefined, ...REQUEST_FIRST] : REQUEST_FIRST;
}

/** Functions without a name go by their role, with a number if several share it. */
function rolesOf(hooks: Part[]): string[] {
  const roles = hooks.map(
    ({ role, when }) => role ?? (when === 'on error' ? 'errorHandler' : 'middleware'),
  );
  const unnamed = hooks.map(
    ({ callee, half = callee }) => half.kind === 'definition' && !half.definition.name,
  );
  return roles.map((role, index) => {
    const alike = [...roles.keys()].filter((at) => unnamed[at] && roles[at] === role);
    return alike.length > 1 && unnamed[index] ? `${role} ${alike.indexOf(index) + 1}` : role;
  });
}

/** A function in the entry's file that makes the calls that the framework makes. */
export function asFunction(entry: Entry, name: string, names: Names): FunctionDefinition {
  const { file, offset, line, handler } = entry;
  const isPython = file.endsWith('.py');
  const site = { file, offset, line, frames: [] };
  const placed = entry.hooks.filter(({ unplaced }) => !unplaced);
  const hooks = withoutRepeats({ ...entry, hooks: placed }, names);
  const frames = new Frames();

  function callOf(callee: Expression, role?: string, handed: Handed = []): Call {
    // Python's frameworks fill the parameters of a handler or a dependency by name.
    const length = isPython && !role ? 0 : MAX_FRAMEWORK_ARGUMENTS;
    const args = Array.from({ length }, (_none, at) => ({
      value: { kind: 'foreign', carrier: handed[at] } as const,
    }));
    return { kind: 'call', ...site, callee, arguments: args, unwritten: true, role };
  }

  function hooksAt(time: Hook['when']): Hook[] {
    const found = hooks.filter(({ when, wraps }) => when === time && !wraps);
    // Flask calls the functions that follow a request in reverse.
    if (isPython && time === 'after') found.reverse();
    const nearestFirst = found.filter(({ yields }) => yields).reverse();
    return [...found.filter(({ yields }) => !yields), ...nearestFirst].sort(
      (one, other) => (one.stage ?? 0) - (other.stage ?? 0),
    );
  }

  function stepsFor(chosen: Part[], outer: (hook: Hook) => Frame[] = () => []): Step[] {
    const roles = rolesOf(chosen);
    return chosen.map((hook, index): Step => {
      const { callee, half, role, setUp } = hook;
      const around = [...outer(hook), ...frames.around(hook)];
      const call = callOf(half ?? callee, role, handedTo(hook, isPython));
      return { ...call, role: roles[index], frames: around, setUp };
    });
  }

  /** Express passes an error from one handler to the next. The other frameworks choose one. */
  function armsOf(hook: Hook): Frame[] {
    const { callee, catches, yields } = hook;
    const all = hooksAt('on error');
    if (yields) {
      const nearer = all.filter((one) => one.yields && !frames.areRivals(one, hook)).indexOf(hook);
      return nearer > 0 ? [frames.of('branch', `handler ${nearer}`, PASSED_ON)] : [];
    }
    if (catches) return [frames.of('branch', 'error handlers', `the error is ${catches}`)];
    if (all.length === 1 || !(isPython || callee.kind === 'member')) return [];
    const own = callee.kind === 'member' ? lastName(callee.of) : names.definitionOf(callee)?.name;
    const label = `it is for ${own || lastName(callee) || 'another handler'}`;
    return [frames.of('branch', 'error handlers', label)];
  }

  function onError(hook: Hook): Frame[] {
    return [frames.of('handler', HANDLER_FRAME, HANDLER_FRAME), ...armsOf(hook)];
  }

  const first: Part[] = [];
  const resumed: Part[] = [];
  for (const hook of hooksAt('before')) {
    const isDependency = isPython && !hook.role;
    const [start, rest] = (isDependency ? undefined : halvesOf(hook.callee, names)) ?? [];
    first.push({ ...hook, half: start });
    if (rest) resumed.unshift({ ...hook, half: rest });
  }
  let wrapped = handler;
  for (const { callee } of hooks.filter(({ wraps }) => wraps)) {
    wrapped = { kind: 'result', call: { ...callOf(callee), arguments: [{ value: wrapped }] } };
  }
  const isPlainRoute = entry.kind === 'route' && !entry.decorated && handler.kind !== 'member';
  const main = {
    ...callOf(wrapped, undefined, isPlainRoute ? REQUEST_FIRST : []),
    setUp: entry.setUp,
  };
  // If no wrapper is seen to call the handler, it follows them.
  const unwrapped: Step = {
    kind: 'callback',
    ...site,
    callee: handler,
    handedTo: main,
    invoked: true,
  };
  const steps = [
    ...stepsFor(first),
    ...(wrapped === handler ? [main] : [main, unwrapped]),
    ...stepsFor(hooksAt('on error'), onError),
    ...stepsFor([
      ...resumed.filter(({ stage }) => stage === HANDLER_STAGE),
      ...hooksAt('after'),
      ...resumed.filter(({ stage }) => stage !== HANDLER_STAGE),
    ]),
  ];
  const plain = { async: false, abstract: false, getter: false, parameters: [], returns: [] };
  return {
    kind: 'function',
    file,
    offset: -1,
    line,
    name,
    within: [],
    decorators: [],
    ...plain,
    steps,
  };
}
