import type { Definition, Outline, Step } from '../../domain/flow/outline.js';

export interface Arrow {
  from: string;
  to: string;
  label: string;
  line: number;
}

/** Every call that is written in a definition's text, nested functions and methods included. */
function callsWrittenIn(outer: Definition, outline: Outline): Step[] {
  const start = outline.definitions.indexOf(outer);
  const isNested = (inner: Definition) => inner.within[outer.within.length] === outer.name;
  const after = outline.definitions.slice(start + 1);
  const end = after.findIndex((inner) => !isNested(inner));
  return [outer, ...(end < 0 ? after : after.slice(0, end))].flatMap(({ steps }) => steps);
}

/**
 * The baseline. A call goes to the listed file that has a top-level symbol of the same name;
 * calls within a file are dropped. It gets real syntax trees in place of regular expressions.
 */
export function drawByName(outlines: Outline[], entries: Definition[], maxDepth: number): Arrow[] {
  const outlineOf = new Map(outlines.map((outline) => [outline.file, outline]));
  const topLevel = outlines.flatMap(({ definitions }) =>
    definitions.filter(({ within, name }) => name && within.length === 0),
  );
  const arrows: Arrow[] = [];
  const depths = new Map(entries.map((entry) => [entry, 0]));
  for (const [caller, depth] of depths) {
    if (depth === maxDepth) continue;
    for (const { kind, callee, line } of callsWrittenIn(caller, outlineOf.get(caller.file)!)) {
      if (kind !== 'call' || callee.kind !== 'reference') continue;
      const named = topLevel.filter(({ name }) => name === callee.name);
      if (named.length === 0 || named.some(({ file }) => file === caller.file)) continue;
      const [target] = named;
      arrows.push({ from: caller.file, to: target.file, label: `${target.name}()`, line });
      if (!depths.has(target)) depths.set(target, depth + 1);
    }
  }
  return arrows;
}
