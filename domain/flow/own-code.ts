// The project's own code that a value is, holds or was made with, found with no type checker.
import type { Feature } from './feature.js';
import { ancestryOf } from './frameworks/classes.js';
import { functionsBehind } from './frameworks/decorators.js';
import { literalOf, memberOf, type Definition, type Expression } from './outline.js';

/** Its functions describe an API, and serve no request. */
const DESCRIBING_PACKAGE = '@nestjs/swagger';

/** Which classes count: any that is named, those of objects, or none. */
type Classes = 'named' | 'of objects' | 'none';

export function ownCodeIn(value: Expression, feature: Feature): Definition[] {
  const { names } = feature;
  const seen = new Set<Expression>();
  const among = (values: (Expression | undefined)[], classes: Classes): Definition[] =>
    values.flatMap((one) => (one ? within(names.resolve(one), classes) : []));

  function within(found: Expression, classes: Classes): Definition[] {
    if (seen.has(found)) return [];
    seen.add(found);
    const literal = literalOf(found);
    if (literal) {
      const keys = [...literal.methods.keys(), ...literal.fields.keys()];
      return among(
        [...keys.map((key) => memberOf(literal, key)), ...(literal.items ?? []), ...literal.bases],
        classes,
      );
    }
    switch (found.kind) {
      case 'definition':
        return found.definition.kind === 'function' || classes === 'named'
          ? [found.definition]
          : [];
      case 'either':
        return among(found.options, classes);
      case 'collection':
      case 'element':
        return among([found.of], classes);
      case 'member':
        return among([found.of], 'named').flatMap((one) => {
          const ancestry = ancestryOf(one, names);
          const [method] = ancestry.flatMap(({ methods }) => methods.get(found.name) ?? []);
          return one.kind === 'class' ? (method ?? []) : one;
        });
      case 'reference': {
        if (!found.receiver) return [];
        const attached = feature.attachedAs(found.name);
        const isMade = attached.length === 0 && names.resolve(found.receiver).kind === 'result';
        if (!isMade) return among(attached, classes);
        // Reading `settings.secret` hands over none of the methods of `settings`.
        return among([found.receiver], feature.hasPlainField(found.name) ? 'none' : classes);
      }
      case 'result': {
        const { callee, arguments: given } = found.call;
        if (names.originOf(callee)?.specifier === DESCRIBING_PACKAGE) return [];
        const maker = names.definitionOf(callee);
        const returned = functionsBehind(callee, names).flatMap(({ returns }) => returns);
        const values = given.map((argument) => argument.value);
        if (!maker && returned.length === 0) return among([callee, ...values], classes);
        // What the project's own code does with an object is followed like any other call.
        return [
          ...(maker?.kind === 'class' && classes !== 'none' ? [maker] : among(returned, classes)),
          ...among(values, 'none'),
        ];
      }
      default:
        return [];
    }
  }

  return [...new Set(among([value], 'of objects'))];
}
