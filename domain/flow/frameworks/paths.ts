// The paths of routes, and the patterns that say for which of them a middleware runs.
import type { Names } from '../names.js';
import type { Expression } from '../outline.js';

/** Stands for the part of a path that the code computes. */
export const UNKNOWN_PART = '…';

/** A segment that stands for any one segment, and one that stands for all that follow. */
const PARAMETER = /^:/;
const WILDCARD = /\*/;

/** `sometimes`: it depends on the request, or on a value that the code computes. */
export type Fit = 'always' | 'sometimes' | 'never';

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

export function joinPaths(...parts: string[]): string {
  return `/${parts.flatMap(segmentsOf).join('/')}`;
}

/** The path as a router sees it that is mounted at the prefix. */
export function pathBelow(path: string, prefix: string): string {
  return joinPaths(...segmentsOf(path).slice(segmentsOf(prefix).length));
}

/** A prefix or a path, which is empty if it is not given. */
export function pathOf(value: Expression | undefined, names: Names): string {
  return value ? (names.textOf(value) ?? UNKNOWN_PART) : '';
}

/** One path, or a list of them. */
export function pathsOf(value: Expression | undefined, names: Names): string[] {
  const items = names.listOf(value);
  return (items.length > 0 ? items : [value]).map((one) => pathOf(one, names));
}

/** Whether the requests of the route at `path` fit the pattern, or at least start with it. */
export function fitOf(path: string, pattern: string, extent: 'start' | 'whole'): Fit {
  const own = segmentsOf(path);
  const wanted = segmentsOf(pattern);
  let fit: Fit = 'always';
  for (const [index, part] of wanted.entries()) {
    const segment = own[index] ?? '';
    if (WILDCARD.test(part)) {
      if (!segment && index > 0 && /^\*/.test(part)) return 'never';
      if (!segment.startsWith(part.replace(/[{(:*].*/, '')))
        return PARAMETER.test(segment) ? 'sometimes' : 'never';
      return index === wanted.length - 1 ? fit : 'sometimes';
    }
    if ([part, segment].includes(UNKNOWN_PART) || WILDCARD.test(segment)) return 'sometimes';
    if (!segment) return part.endsWith('?') ? fit : 'never';
    if (part === segment || PARAMETER.test(part)) continue;
    if (!PARAMETER.test(segment)) return 'never';
    fit = 'sometimes';
  }
  return extent === 'start' || own.length === wanted.length ? fit : 'never';
}

export function bestFit(fits: Fit[]): Fit {
  return fits.includes('always') ? 'always' : fits.includes('sometimes') ? 'sometimes' : 'never';
}
