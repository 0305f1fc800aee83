function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** The dashboard's own addresses. */
export const pageOf = {
  discussion: (path: string): string => `/discussions/${encodePath(path)}`,
  decision: (path: string): string => `/decisions/${encodePath(path)}`,
  round: (id: string): string => `/rounds/${id}`,
  file: (path: string): string => `/files/${encodePath(path)}`,
  run: (id: string): string => `/runs/${encodeURIComponent(id)}`,
};
