import { hasCode, tooLarge } from '../../domain/errors.js';
import { formatBytes, LIMITS } from '../../domain/limits.js';

/** The options of a route whose request carries a whole document. */
export const CARRIES_DOCUMENT = {
  // JSON's escapes make a text longer.
  bodyLimit: 3 * LIMITS.documentBytes,
  errorHandler(error: unknown): never {
    if (!hasCode(error, 'FST_ERR_CTP_BODY_TOO_LARGE')) throw error;
    const limit = LIMITS.documentBytes;
    const detail = `The document is over the limit of ${formatBytes(limit)}. Shorten or split it.`;
    throw tooLarge('limit_exceeded', detail, { limit });
  },
};
