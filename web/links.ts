function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** The dashboard's own addresses. */
export const pageOf = {
  discussion: (path: string): string => `/discussions/${encodePath(path)}`,
  decision: (path: string): string => `/decisions/${encodePath(path)}`,
  round: (id: string): string => `/rounds/${id}`,
  file: (path: string): string => `/files/${encodePath(path)}`,
  /** Where the text of one of these pages is edited. */
  edit: (page: string): string => `/edit${page}`,
  run: (id: string): string => `/runs/${encodeURIComponent(id)}`,
};

/** Undefined for a part of an address that is not well-formed. */
export function decoded(part: string): string | undefined {
  try {
    return decodeURIComponent(part);
  } catch {
    return undefined;
  }
}
