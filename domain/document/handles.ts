import type { Setting } from './convention.js';
import type { Field } from './labels.js';

const NAME = String.raw`[A-Za-z\d](?:[\w-]*[A-Za-z\d])?(?:/[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?)?`;
// Half of an address, a URL or a longer name would be a stranger's login.
const HANDLE = new RegExp(
  String.raw`(?<![\w.@-]|\.\w+/)@(${NAME})(?![\w@\p{Script=Latin}\p{M}]|[./-]\w)`,
  'gu',
);
const BARE_HANDLE = new RegExp(`^${NAME}$`);
/** What people write in a field that they leave empty. */
export const NOTHING = /^@?(?:[-—–?~]*|tb[adc]|todo|none|null|n\/a)$/i;

export interface Handles {
  /** Without the `@`, in their first spelling. */
  handles: string[];
  /** Entries that hold no handle. */
  others: string[];
}

/** Splits at commas and the like, but not inside brackets. */
export function splitNames(text: string): string[] {
  const names = text.match(/(?:\([^()]*\)|[^,;，；、\n])+/g) ?? [];
  return names.map((name) => name.trim()).filter((name) => name !== '');
}

export function handlesOf(fields: Field[], loginOf?: Setting['loginOf']): Handles {
  const entries = fields.flatMap(({ form, entries }) => {
    const mayBeBare = form !== 'markdown';
    const names = mayBeBare ? entries.flatMap(splitNames) : entries;
    return names.map((name) => ({ entry: name.trim(), mayBeBare }));
  });
  const handles = new Map<string, string>();
  const others: string[] = [];
  for (const { entry, mayBeBare } of entries) {
    if (NOTHING.test(entry)) continue;
    const found =
      mayBeBare && BARE_HANDLE.test(entry)
        ? [entry]
        : Array.from(entry.matchAll(HANDLE), ([handle]) => handle.slice(1));
    const known = found.length === 0 ? loginOf?.(entry) : undefined;
    if (found.length === 0 && !known) others.push(entry);
    for (const handle of known ? [known] : found) {
      if (!handles.has(handle.toLowerCase())) handles.set(handle.toLowerCase(), handle);
    }
  }
  return { handles: [...handles.values()], others };
}
