import {
  lastName,
  type ClassDefinition,
  type Expression,
  type FunctionDefinition,
} from './outline.js';
import { classesIn, gather, isForeign, type Value } from './values.js';

const EXCEPTION_NAME = /(Error|Exception)$/;

/** A class and its ancestors that were read, in the order in which members are looked up. */
export interface Lineage {
  classes: ClassDefinition[];
  hasForeignBase: boolean;
}

/** Which classes inherit from which. */
export class Lineages {
  private readonly known = new Map<ClassDefinition, Lineage>();

  constructor(private readonly trace: (base: Expression) => Promise<Value[]>) {}

  async of(definition: ClassDefinition): Promise<Lineage> {
    const known = this.known.get(definition);
    if (known) return known;
    // Stored before it is complete, so that a class that inherits from itself ends.
    const lineage = { classes: [definition], hasForeignBase: false };
    this.known.set(definition, lineage);
    const bases = await gather(definition.bases, this.trace);
    const parents: Lineage[] = [];
    for (const base of classesIn(bases)) parents.push(await this.of(base));
    // An ancestor that two parents share comes after both of them.
    const ancestors = new Set(parents.flatMap(({ classes }) => classes).reverse());
    lineage.classes = [...new Set([definition, ...[...ancestors].reverse()])];
    lineage.hasForeignBase =
      bases.some(isForeign) || parents.some((parent) => parent.hasForeignBase);
    return lineage;
  }

  async descends(heir: ClassDefinition | undefined, ancestor: ClassDefinition): Promise<boolean> {
    return heir !== undefined && (await this.of(heir)).classes.includes(ancestor);
  }

  /** Those of the methods that belong to `ancestor` or to a class that descends from it. */
  async methodsBelow(
    ancestor: ClassDefinition,
    methods: FunctionDefinition[],
  ): Promise<FunctionDefinition[]> {
    const below: FunctionDefinition[] = [];
    for (const method of methods) {
      if (await this.descends(method.owner, ancestor)) below.push(method);
    }
    return below;
  }

  /** The nearest class in the lineage that has something to run when it is constructed. */
  async constructorClass(definition: ClassDefinition): Promise<ClassDefinition> {
    const { classes } = await this.of(definition);
    return classes.find(({ constructors }) => constructors.length > 0) ?? definition;
  }

  async isException(definition: ClassDefinition): Promise<boolean> {
    const { classes } = await this.of(definition);
    return classes.some(({ bases }) => bases.some((base) => EXCEPTION_NAME.test(lastName(base))));
  }
}
