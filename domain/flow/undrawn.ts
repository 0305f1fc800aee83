// Whatever is registered on an entry's way, and is the project's own, is drawn or named.
import type { CallNode } from './call-node.js';
import type { Feature } from './feature.js';
import { ancestryOf } from './frameworks/classes.js';
import { before, type Entry, type Hook } from './frameworks/routing.js';
import type { Names } from './names.js';
import { lastName, qualifiedName, type Definition, type Expression } from './outline.js';
import { ownCodeIn } from './own-code.js';
import type { UnresolvedCall } from './result.js';
import { placeKey } from './values.js';
import { MAX_CANDIDATES, type CallChain } from './walk.js';

/** What may run of it: a function itself, or the methods of a class. */
function bodiesOf(definition: Definition, names: Names): Definition[] {
  if (definition.kind === 'function') return [definition];
  return ancestryOf(definition, names).flatMap(({ methods, constructors }) =>
    [...methods.values()].filter((method) => !constructors.includes(method)),
  );
}

/** No call is made of it that could be unresolved, and nothing says that it is a package's. */
function isUnknown({ callee, unplaced }: Hook, names: Names): boolean {
  if (!unplaced && callee.kind !== 'member') return false;
  const found = names.resolve(callee.kind === 'member' ? callee.of : callee);
  const origin = names.originOf(found);
  return origin ? names.isGap(origin) : found.kind === 'variable' || found.kind === 'element';
}

/** A decorator itself runs at the start. What it returns runs for a request. */
function valueOf({ callee, wraps }: Hook, entry: Entry): Expression {
  if (!wraps) return callee;
  return { kind: 'result', call: { ...entry, kind: 'call', callee, arguments: [] } };
}

/** `framework` makes the calls that the framework makes, if there are any. */
export function withUndrawn(
  chain: CallChain,
  entry: Entry,
  framework: CallNode | undefined,
  feature: Feature,
  nameOf: (path: string) => string,
): CallChain {
  const { names } = feature;
  const settled = new Set(chain.reached);
  const undrawn = [...entry.hooks, before(entry.handler)].flatMap((hook): UnresolvedCall[] => {
    const { callee, role } = hook;
    const subject = callee.kind === 'member' ? callee.of : callee;
    const site = hook.site ?? (subject.kind === 'result' ? subject.call : entry);
    const code = ownCodeIn(valueOf(hook, entry), feature);
    const missing = code.filter((one) => {
      const places = bodiesOf(one, names).map(placeKey);
      return places.length > 0 && !places.some((place) => settled.has(place));
    });
    if (missing.length === 0 && (code.length > 0 || !isUnknown(hook, names))) return [];
    for (const one of missing.flatMap((own) => bodiesOf(own, names))) settled.add(placeKey(one));
    const written = subject.kind === 'collection' ? '' : lastName(subject);
    const label = `${written || missing[0]?.name || role || 'middleware'}()`;
    const candidates = missing
      .slice(0, MAX_CANDIDATES)
      .map((one) => `${nameOf(one.file)}:${one.name ? qualifiedName(one) : one.line}`);
    return [{ from: nameOf(site.file), label, line: site.line, candidates }];
  });
  const from = nameOf(entry.file);
  const unfollowed = chain.unresolved.filter(
    (one) =>
      one.from === from &&
      framework?.unresolved.some(({ label, line }) => label === one.label && line === one.line),
  );
  const repeated = unfollowed.filter(({ label }) => undrawn.some((one) => one.label === label));
  const named = [...undrawn, ...unfollowed.filter((one) => !repeated.includes(one))].map(
    (one) => `${one.label} at ${one.from}:${one.line}`,
  );
  if (named.length === 0) return chain;
  const note = `Warning: code that is registered for this entry point may run, but is not drawn: ${[...new Set(named)].join(', ')}.`;
  return {
    ...chain,
    unresolved: [...undrawn, ...chain.unresolved.filter((one) => !repeated.includes(one))],
    notes: [note, ...chain.notes],
  };
}
