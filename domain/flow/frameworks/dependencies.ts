import type { Names } from '../names.js';
import {
  argumentOf,
  itemsOf,
  type Definition,
  type Expression,
  type Variable,
} from '../outline.js';
import { ancestryOf } from './classes.js';
import { decoratorCalls } from './decorators.js';
import { before, unplaced, type Hook } from './routing.js';

/** FastAPI calls each dependency once for a request, after those that it depends on. */
export class Dependencies {
  private readonly seen = new Set<Definition>();

  constructor(private readonly names: Names) {}

  /** A class-based controller is made for each request, with the dependencies of its class. */
  ofHandler(handler: Definition | undefined): Hook[] {
    return [
      ...this.of(handler?.kind === 'function' ? handler.owner : undefined),
      ...this.of(handler),
    ];
  }

  /** `Depends()` without an argument calls the class that the parameter is annotated with. */
  among(values: Expression[], annotated?: Expression): Hook[] {
    return values.flatMap((value) => {
      const found = this.names.resolve(value);
      const [marker] = decoratorCalls([found], /^(Depends|Security)$/);
      if (!marker) {
        // A function of the project's may make the marker.
        const isMade =
          found.kind === 'result' &&
          this.names.definitionOf(found.call.callee)?.kind === 'function';
        return isMade ? [unplaced(found, found.call)] : [];
      }
      const callee = argumentOf(marker, 'dependency', 0) ?? annotated;
      const definition = this.behind(callee);
      if (!callee || (definition && this.seen.has(definition))) return [];
      if (definition && this.names.definitionOf(callee)) this.seen.add(definition);
      return [...this.of(definition), before(callee)];
    });
  }

  private of(definition: Definition | undefined): Hook[] {
    const asking =
      definition?.kind === 'function' ? definition.parameters : this.askedBy(definition);
    return asking.flatMap(({ values, type }) => {
      const parts = [...values, ...itemsOf(type)].flatMap((part) =>
        itemsOf(this.names.resolve(part)),
      );
      return this.among(parts, itemsOf(type)[0]);
    });
  }

  /** The parameters of a class's constructor, then its attributes, the inherited ones first. */
  private askedBy(definition: Definition | undefined): Variable[] {
    const ancestry = ancestryOf(definition, this.names);
    const [made] = ancestry.flatMap(({ constructors }) => constructors.at(-1) ?? []);
    const attributes = ancestry
      .toReversed()
      .flatMap(({ fields }) => [...fields.values()].flat())
      .flatMap((one) =>
        one.kind === 'variable' ? [[one.variable.name, one.variable] as const] : [],
      );
    return [...(made?.parameters ?? []), ...new Map(attributes).values()];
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
