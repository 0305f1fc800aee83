import type { Names } from '../names.js';
import type { ClassDefinition, Definition, Expression } from '../outline.js';

/** A class and the project's own classes above it, nearest first, found with no type checker. */
export function ancestryOf(definition: Definition | undefined, names: Names): ClassDefinition[] {
  const classes = new Set(definition?.kind === 'class' ? [definition] : []);
  for (const { bases } of classes) {
    for (const base of bases.map((one) => names.definitionOf(one)))
      if (base?.kind === 'class') classes.add(base);
  }
  return [...classes];
}

/** The ancestry of the class that a value names, or of which it makes an object. */
export function ancestryBehind(value: Expression | undefined, names: Names): ClassDefinition[] {
  const found = names.resolve(value);
  return ancestryOf(names.definitionOf(found.kind === 'result' ? found.call.callee : found), names);
}

/** Every middleware class has a `dispatch` or a `__call__`, so these go by their class. */
export function hookName(definition: Definition): string {
  const { name } = definition;
  const owner = definition.kind === 'function' ? definition.owner?.name : undefined;
  return owner && /^(dispatch|__call__)$/.test(name) ? `${owner}.${name}` : name;
}
