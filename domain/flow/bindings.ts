import {
  isTypeOnly,
  type Binding,
  type Call,
  type Definition,
  type Expression,
  type Outline,
} from './outline.js';

/** Has code to run, unlike a signature or a type. */
export function isImplemented(definition: Definition): boolean {
  return definition.kind === 'class' ? !isTypeOnly(definition) : !definition.abstract;
}

/** What is handed to each call of a chain such as `wrap(a)(b).use(c)`. */
function argumentsOf({ callee, arguments: own }: Call): Expression[] {
  const before = callee.kind === 'reference' ? callee.receiver : callee;
  const earlier = before?.kind === 'result' ? argumentsOf(before.call) : [];
  return [...earlier, ...own.map(({ value }) => value)];
}

/**
 * The code in the same file that a name stands for, through aliases and wrappers. The likeliest
 * comes first: a function that is written in place, then one that is only named.
 */
export function definitionsBehind(binding: Binding, outline: Outline): Definition[] {
  const followed = new Set([binding]);

  function named(wanted: string): Definition[] {
    const isWanted = ({ name, within }: Definition | Binding): boolean =>
      name === wanted && within.length === 0;
    const definition = outline.definitions.filter(isWanted).findLast(isImplemented);
    if (definition) return [definition];
    const next = outline.bindings.findLast((other) => isWanted(other) && !followed.has(other));
    if (!next) return [];
    followed.add(next);
    return behind(next.value);
  }

  function behind(value: Expression): Definition[] {
    switch (value.kind) {
      case 'definition':
        return [value.definition];
      case 'reference':
        return value.receiver ? [] : named(value.name);
      case 'instance':
        return behind(value.of);
      case 'either':
        return value.options.flatMap(behind);
      case 'result':
        return [
          // A class or an object among a wrapper's arguments is one of its options.
          ...argumentsOf(value.call)
            .flatMap(behind)
            .filter(({ kind }) => kind === 'function'),
          ...(value.orElse ? behind(value.orElse) : []),
        ];
      default:
        return [];
    }
  }

  const found = [...new Set(behind(binding.value))].filter(
    (definition) =>
      definition.kind === 'function' || !definition.literal || definition.methods.size > 0,
  );
  return found.toSorted((one, other) => Number(one.name !== '') - Number(other.name !== ''));
}
