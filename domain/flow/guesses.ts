// Where neither the checker nor the values say which method is meant, its name may.
import type { Feature } from './feature.js';
import type { Lineages } from './lineage.js';
import type { ClassDefinition, FunctionDefinition, Reference } from './outline.js';
import { BUILTIN, DOUBTFUL, HANDED, isListed, type Value } from './values.js';

/** A name of several words is seldom that of a library's method by chance. */
export const COMPOUND_NAME = /[a-z](_[a-z]|[A-Z])/;

export class Guesses {
  constructor(
    private readonly feature: Feature,
    private readonly lineages: Lineages,
  ) {}

  /** The one method that can stand in for the abstract one of `owner`. */
  async implementation(
    name: string,
    owner: ClassDefinition,
  ): Promise<FunctionDefinition | undefined> {
    const heirs = await this.lineages.methodsBelow(owner, this.feature.implementationsOf(name));
    if (heirs.length > 0) return heirs.length === 1 ? heirs[0] : undefined;
    return this.onlyMethod(name);
  }

  /** A method that calls its own name on another object mostly hands the work to another class. */
  method(reference: Reference): FunctionDefinition | undefined {
    const only = this.onlyMethod(reference.name);
    return only?.steps.some(({ callee }) => callee === reference) ? undefined : only;
  }

  /** A library hands back objects of the classes that extend its own, as an ORM does models. */
  async methodOfHanded(reference: Reference): Promise<FunctionDefinition | undefined> {
    const only = COMPOUND_NAME.test(reference.name) ? this.method(reference) : undefined;
    return only?.owner && (await this.lineages.of(only.owner)).hasForeignBase ? only : undefined;
  }

  /** What a member is if it is none of the project's methods for sure. Undefined if nothing says. */
  outsideMember({ name, receiver }: Reference, objects: Value[]): Value | undefined {
    const { feature } = this;
    // A name that says nothing may still stand for the object that was decorated.
    const mayBeAttached = receiver?.kind === 'reference' && feature.attachedAs(name).length > 0;
    const mayBeOwn =
      feature.implementationsOf(name).length > 0 &&
      (objects.some(isHanded) || (objects.includes(BUILTIN) && COMPOUND_NAME.test(name)));
    if ((mayBeAttached || mayBeOwn) && !feature.builtinMethods.has(name)) return DOUBTFUL;
    return objects.every(isListed) ? undefined : HANDED;
  }

  private onlyMethod(name: string): FunctionDefinition | undefined {
    const [method, ...others] = this.feature.implementationsOf(name);
    return others.length > 0 || this.feature.builtinMethods.has(name) ? undefined : method;
  }
}

export function isHanded(value: Value): boolean {
  return value === HANDED || value === DOUBTFUL;
}
