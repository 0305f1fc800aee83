import type { Check, Fault } from './fault.js';
import { openDecisions } from './open-decisions.js';
import { brokenOff, openInLists, openInProse } from './open-lists.js';
import type { Quote } from './page.js';

/** The faults that stand apart from the known ones. Neighbouring lines are answers to one question. */
function adding(known: Fault[], found: Fault[]): Fault[] {
  const lines = new Set(known.flatMap(({ places }) => places.map(({ line }) => line)));
  const isKnown = ({ line = 0 }: Quote): boolean => [-1, 0, 1].some((by) => lines.has(line + by));
  return [...known, ...found.filter(({ places }) => !places.some(isKnown))];
}

export const openFlows: Check = (page) =>
  [brokenOff(page), openInLists(page), openInProse(page), page.parts.flatMap(openDecisions)].reduce(
    adding,
  );
