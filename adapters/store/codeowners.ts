import { ownersOf } from '../../domain/codeowners.js';
import { readText } from '../../domain/text.js';
import type { CodeownersRules, Store } from './store.js';

const AS_ON_GITHUB: CodeownersRules = {
  places: ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'],
  ownersOf,
};

/** `file` is the CODEOWNERS that was read. */
export async function codeownersOf(
  store: Pick<Store, 'read' | 'onDefaultBranch' | 'codeowners'>,
  path: string,
): Promise<{ owners: string[]; file?: string }> {
  // On any other branch, an author could name the owners of their own document.
  const source = store.onDefaultBranch?.() ?? store;
  const rules = store.codeowners ?? AS_ON_GITHUB;
  for (const file of rules.places) {
    const found = await source.read(file);
    if (found) return { owners: rules.ownersOf(readText(found.bytes, file), path), file };
  }
  return { owners: [] };
}
