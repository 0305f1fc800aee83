import { COMPOUND_NAME } from './guesses.js';
import type { Access, ClassDefinition, FunctionDefinition } from './outline.js';
import { Tracer, type Knowledge } from './tracer.js';
import {
  callablesIn,
  classesIn,
  gather,
  HANDED,
  instanceOf,
  placeKey,
  valueOf,
  type Listed,
  type Scope,
} from './values.js';

/** The getters or setters that an access runs; undefined if the object is not known. */
export async function accessorsFor(
  { callee, writes }: Access,
  scope: Scope,
  knowledge: Knowledge,
): Promise<Listed[] | undefined> {
  const { name, receiver } = callee;
  const { declarations, outside } = await knowledge.feature.ask(callee);
  const declarers = declarations.flatMap((one) =>
    one.kind === 'function' && one.getter && one.owner ? [instanceOf(one.owner)] : [],
  );
  // In `const { name } = object`, the checker takes the member for the variable that it declares.
  const others = declarations.filter((one) => writes || placeKey(one) !== placeKey(callee));
  const isNoProperty = declarers.length === 0 && (outside || others.length > 0);
  // A subclass may turn a field of `self` into a property.
  if (!receiver || (isNoProperty && receiver.kind !== 'self')) return [];

  const objects = await new Tracer(knowledge).trace(receiver, scope);
  if (objects.length + declarers.length === 0) return undefined;
  const instances = objects.filter(({ kind }) => kind === 'instance');
  // A library may hand back one of the project's own objects.
  const mayBeOwn = objects.includes(HANDED) && COMPOUND_NAME.test(name);
  if (mayBeOwn && instances.length + declarers.length === 0) return undefined;
  const accessorOf = (owner?: ClassDefinition): FunctionDefinition | undefined =>
    (writes ? owner?.setters : owner?.methods)?.get(name);
  const found = await gather(
    classesIn(instances.length > 0 ? instances : declarers),
    async (self) => {
      const { classes } = await knowledge.lineages.of(self);
      const owner = classes.find(
        (one) =>
          one.methods.has(name) || one.setters.has(name) || (!writes && one.fields.has(name)),
      );
      const accessor = accessorOf(owner);
      if (!accessor?.getter) return [];
      // An abstract property never runs. Those that replace it do.
      const namesakes = accessor.abstract ? knowledge.feature.accessorsOf(name) : [];
      const heirs = await knowledge.lineages.methodsBelow(
        self,
        namesakes.filter((one) => !one.abstract && accessorOf(one.owner) === one),
      );
      return heirs.length > 0
        ? heirs.map((heir) => valueOf(heir, heir.owner))
        : [valueOf(accessor, self)];
    },
  );
  return callablesIn(found);
}
