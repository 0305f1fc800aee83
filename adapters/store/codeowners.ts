import { ownersOf } from '../../domain/codeowners.js';
import { readText } from '../../domain/text.js';
import type { Store } from './store.js';

const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];

/** `file` is the CODEOWNERS that was read. Only the first that exists counts, as on GitHub. */
export async function codeownersOf(
  store: Store,
  path: string,
): Promise<{ owners: string[]; file?: string }> {
  // On any other branch, an author could name the owners of their own document.
  const source = store.onDefaultBranch?.() ?? store;
  for (const file of PLACES) {
    const found = await source.read(file);
    if (found) return { owners: ownersOf(readText(found.bytes, file), path), file };
  }
  return { owners: [] };
}
