/** The ways to compute a content hash. Records name theirs, so none may change or go. */
export const HASH_VERSIONS = [1] as const;

export type HashVersion = (typeof HASH_VERSIONS)[number];

/** The version that a new round opens with. */
export const CURRENT_HASH_VERSION: HashVersion = 1;
