import { sha256 } from '../hash.js';
import type { PullDocument } from './schemas.js';

/**
 * What an approval of a pull request is for. A new document may be renamed, as RFCs are once they
 * have a number. Records hold this hash, so what goes into it can never change.
 */
export function pullHash(documents: readonly PullDocument[]): string {
  const lines = documents.map(({ change, path, content_hash = '', state = '' }) =>
    JSON.stringify([change, change === 'added' ? '' : path, content_hash, state]),
  );
  return sha256(lines.sort().join('\n'));
}
