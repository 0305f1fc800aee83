import type { Passage } from './walk.js';

/** The same for passages that draw the same. A getter is not drawn each time, so it does not count. */
export function storyKey(passages: Passage[]): string {
  return passages
    .filter(({ call, inner }) => inner.length > 0 || !call?.label.startsWith('get '))
    .map(({ frames, call, inner }) =>
      [frames.map(({ label }) => label), call?.line, call?.to, call?.label, storyKey(inner)].join(),
    )
    .map((key) => `[${key}]`)
    .join('');
}

function hasFrames(passages: Passage[]): boolean {
  return passages.some(
    ({ frames, inner }) => frames.some(({ after }) => !after?.optional) || hasFrames(inner),
  );
}

/** Draws a callee's inside only the first time, unless it is a plain row of calls. */
export function withoutRepeats(passages: Passage[], seen = new Set<string>()): Passage[] {
  return passages.map((passage) => {
    const { call, inner } = passage;
    if (call && hasFrames(inner)) {
      const key = `${call.to} ${call.label} ${storyKey(inner)}`;
      if (seen.has(key)) return { ...passage, inner: [], isAsAbove: true };
      seen.add(key);
    }
    return { ...passage, inner: withoutRepeats(inner, seen) };
  });
}
