import type { Field } from './labels.js';

const NAME = String.raw`[A-Za-z\d](?:[\w-]*[A-Za-z\d])?(?:/[A-Za-z\d](?:[\w.-]*[A-Za-z\d])?)?`;
// Half of an address, a URL or a longer name would be a stranger's login.
const HANDLE = new RegExp(
  String.raw`(?<![\w.@-]|\.\w+/)@(${NAME})(?![\w@\p{Script=Latin}\p{M}]|[./-]\w)`,
  'gu',
);
const BARE_HANDLE = new RegExp(`^${NAME}$`);
const NOBODY = /^(?:[-—–?~]*|tb[adc]|todo|none|null|n\/a)$/i;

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

export function handlesOf(field: Field | undefined): Handles {
  const mayBeBare = field?.form === 'front_matter';
  const entries = (mayBeBare ? field.entries.flatMap(splitNames) : field?.entries) ?? [];
  const handles = new Map<string, string>();
  const others: string[] = [];
  for (const entry of entries.map((text) => text.trim()).filter((text) => !NOBODY.test(text))) {
    const found =
      mayBeBare && BARE_HANDLE.test(entry)
        ? [entry]
        : Array.from(entry.matchAll(HANDLE), ([handle]) => handle.slice(1));
    if (found.length === 0) others.push(entry);
    for (const handle of found) {
      if (!handles.has(handle.toLowerCase())) handles.set(handle.toLowerCase(), handle);
    }
  }
  return { handles: [...handles.values()], others };
}
