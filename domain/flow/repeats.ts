// Takes out of a scenario's passages what would be drawn twice, or would say nothing.
import { storyKey, type Passage } from './passage.js';

function hasCalls(passages: Passage[]): boolean {
  return passages.some(({ call, inner }) => call !== undefined || hasCalls(inner));
}

function hasFrames(passages: Passage[]): boolean {
  return passages.some(
    ({ frames, inner }) => frames.some(({ after }) => !after?.optional) || hasFrames(inner),
  );
}

/** Drops the recursion of a function that draws nothing, and the arms of variants that are alike. */
function withoutIdleParts(passages: Passage[], drawing: (string | undefined)[]): Passage[] {
  const kept = passages.flatMap((passage) => {
    const { call, callee, recursion, isVariant, outsideFrom } = passage;
    const around = hasCalls(passage.inner) ? [...drawing, callee] : drawing;
    const inner = withoutIdleParts(passage.inner, around);
    const isDrawn = call ?? (recursion && drawing.includes(callee));
    return isDrawn || isVariant || outsideFrom || inner.length > 0 ? [{ ...passage, inner }] : [];
  });
  if (kept.every(({ outsideFrom }) => outsideFrom)) return [];
  const [first] = kept;
  if (!first?.isVariant) return kept;
  return new Set(kept.map(({ inner }) => storyKey(inner))).size === 1 ? first.inner : kept;
}

/** A plain row of calls is drawn each time, as diagrams that were saved before have it. */
function withInsidesOnce(passages: Passage[], latest: Map<string, string>): Passage[] {
  return passages.map((passage) => {
    const { call, inner } = passage;
    if (call && inner.length > 0) {
      const [name, story] = [`${call.to} ${call.label}`, storyKey(inner)];
      if (latest.get(name) === story && hasFrames(inner))
        return { ...passage, inner: [], isAsAbove: true };
      latest.set(name, story);
    }
    return { ...passage, inner: withInsidesOnce(inner, latest) };
  });
}

export function withoutRepeats(passages: Passage[]): Passage[] {
  return withInsidesOnce(withoutIdleParts(passages, []), new Map());
}
