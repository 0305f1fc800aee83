import {
  infiniteQueryOptions,
  MutationCache,
  QueryCache,
  QueryClient,
  queryOptions,
} from '@tanstack/react-query';
import type { UseQueryOptions } from '@tanstack/react-query';
import type { Answer } from '../../client/routes.js';
import type { DecisionFilter } from '../../domain/decision/schemas.js';
import type { Round } from '../../domain/round/schemas.js';
import { api, hasLostSignIn, isRefusal } from './client.js';

const PAGE_REFRESH_MS = 3_000;
const LIST_REFRESH_MS = 15_000;

export type Me = Answer<'get', '/v1/me'>;

/** A lost sign-in is noticed at the next request. */
function recheckSession(error: Error): void {
  if (!hasLostSignIn(error)) return;
  void queryClient.invalidateQueries({ queryKey: ['me'] }, { cancelRefetch: false });
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (queryKey[0] !== 'me') recheckSession(error);
    },
  }),
  mutationCache: new MutationCache({ onError: recheckSession }),
  // The service may be on this very computer, so being offline says nothing about it.
  defaultOptions: {
    queries: { networkMode: 'always', retry: (count, error) => count < 1 && !isRefusal(error) },
    mutations: { networkMode: 'always' },
  },
});

/** Refreshed while it is on the screen, unless the service has refused it. */
function live<Data>(
  queryKey: string[],
  queryFn: () => Promise<Data>,
  everyMs: number,
): UseQueryOptions<Data> {
  return {
    queryKey,
    queryFn,
    refetchInterval: ({ state }) => (state.data || !isRefusal(state.error) ? everyMs : false),
  };
}

export const queries = {
  inbox: (login: string) =>
    live(['inbox', login], () => api.get('/v1/inbox/{login}', { login }), LIST_REFRESH_MS),

  discussions: () => live(['discussions'], () => api.getAll('/v1/discussions'), LIST_REFRESH_MS),

  discussion: (path: string) =>
    live(['discussion', path], () => api.get('/v1/discussions/{path}', { path }), PAGE_REFRESH_MS),

  runs: (path: string) =>
    live(
      ['runs', path],
      () => api.getAll('/v1/discussions/{path}/runs', { path }),
      PAGE_REFRESH_MS,
    ),

  rounds: (stage: 'open' | 'closed') =>
    live(['rounds', stage], () => api.getAll('/v1/rounds', { stage }), LIST_REFRESH_MS),

  round: (id: string) =>
    live(['round', id], () => api.get('/v1/rounds/{id}', { id }), PAGE_REFRESH_MS),

  /** The hash leaves out the Status, which follows the stage. The last text stays while the next loads. */
  roundDocument: ({ permanent_id: id, document, stage }: Round) =>
    queryOptions({
      queryKey: ['round-document', id, document.content_hash, stage],
      queryFn: () => api.get('/v1/rounds/{id}/document', { id }),
      placeholderData: (last) => last,
    }),

  roundVersion: (id: string, content_hash: string) =>
    queryOptions({
      queryKey: ['round-version', id, content_hash],
      queryFn: () => api.get('/v1/rounds/{id}/document', { id, content_hash, masked: 'true' }),
    }),

  document: (path: string) =>
    live(['document', path], () => api.get('/v1/documents/{path}', { path }), LIST_REFRESH_MS),

  draft: (kind: string, title: string, from?: string) =>
    queryOptions({
      queryKey: ['draft', kind, title, from],
      queryFn: () => api.get('/v1/kinds/{kind}/draft', { kind, title, from }),
      refetchOnWindowFocus: false,
    }),

  /** While the index is being built, the answer grows, and is asked for more often. */
  decisions: (filter: DecisionFilter) =>
    infiniteQueryOptions({
      queryKey: ['decisions', filter],
      queryFn: ({ pageParam: cursor }) => api.get('/v1/decisions', { ...filter, cursor }),
      initialPageParam: undefined as string | undefined,
      getNextPageParam: ({ next }) => next,
      refetchInterval({ state: { data, error } }) {
        if (!data && isRefusal(error)) return false;
        return data?.pages.some(({ indexing }) => indexing) ? PAGE_REFRESH_MS : LIST_REFRESH_MS;
      },
    }),

  decision: (path: string) =>
    live(['decision', path], () => api.get('/v1/decisions/{path}', { path }), LIST_REFRESH_MS),

  /** Every document of a kind, or of all kinds. */
  documents: (kind: string) =>
    queryOptions({
      queryKey: ['documents', kind],
      queryFn: () => api.getAll('/v1/decisions', { kind }),
      select: (rows) => rows.filter((row) => row.kind !== 'discussion'),
    }),

  /** A change of `revision` reads the file again. */
  file: (path: string, revision = '') =>
    queryOptions({
      queryKey: ['file', path, revision],
      queryFn: () => api.getText('/v1/files/{path}', { path }),
    }),

  workflowDocs: (document: string, revision = '') =>
    live(
      ['workflow-docs', document, revision],
      () => api.get('/v1/workflow-docs', { document }),
      LIST_REFRESH_MS,
    ),

  files: (under: string) =>
    queryOptions({
      queryKey: ['files', under],
      queryFn: () => api.getAll('/v1/files', { under }),
    }),

  templates: () =>
    queryOptions({
      queryKey: ['templates'],
      queryFn: () => api.getAll('/v1/templates'),
    }),
};

/** Shows the answer to a write at once, so that no slower, earlier read can replace it. */
export async function showAnswer<Data>(query: UseQueryOptions<Data>, data: Data): Promise<void> {
  await queryClient.cancelQueries({ queryKey: query.queryKey });
  queryClient.setQueryData(query.queryKey, data);
}

/** Reads these again once a write has ended, also in a refusal, which may mean that they are old. */
export async function refreshAfter(write: Promise<unknown>, ...keys: string[][]): Promise<void> {
  try {
    await write;
  } finally {
    await Promise.all(keys.map((queryKey) => queryClient.invalidateQueries({ queryKey })));
  }
}
