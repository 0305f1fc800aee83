import { type Kind, kindOfPath } from '../../domain/document/kinds.js';
import { notFound } from '../../domain/errors.js';
import { isPrivatePath } from '../../domain/paths.js';
import type { Store } from './store.js';

interface Files {
  store: Store;
  kinds: readonly Kind[];
}

/** Whether a document's text may be shown, wherever a round or a link has found it. */
export function isServed(kinds: readonly Kind[], path: string): boolean {
  return (
    kindOfPath(kinds, path) !== undefined ||
    (/\.(md|markdown)$/i.test(path) && !isPrivatePath(path))
  );
}

/** A round can be opened on any Markdown file, which must not make a hidden one readable. */
export async function assertServed({ store, kinds }: Files, path: string): Promise<void> {
  const target = (await store.targetOf?.(path)) ?? path;
  if (isServed(kinds, path) && isServed(kinds, target)) return;
  throw notFound('file_not_served', `${path} is hidden and of no kind, so its text is not served.`);
}

/** For a file that is shown with a document, such as its template or its details. */
export async function assertNoLinkToHidden(store: Store, path: string | undefined): Promise<void> {
  const target = path && (await store.targetOf?.(path));
  if (!target || target === path || !isPrivatePath(target)) return;
  throw notFound(
    'file_not_served',
    `${path} is a link to a hidden file, so its text is not served. Put a copy in its place.`,
  );
}
