/** The ways to compute a content hash. Records name theirs, so none may change or go. */
export type HashVersion = 1 | 2;

/** The version that a new round opens with. */
export const CURRENT_HASH_VERSION: HashVersion = 2;
