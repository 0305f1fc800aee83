import { MutationCache, QueryCache, QueryClient, queryOptions } from '@tanstack/react-query';
import type { UseQueryOptions } from '@tanstack/react-query';
import type { Discussion, DiscussionRow, TemplateRow } from '../../domain/discussion/discussion.js';
import type { Inbox } from '../../domain/inbox/schemas.js';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
import type { Run } from '../../domain/run.js';
import { get, getAll, isRefusal, problemOf, route, send } from './client.js';

const PAGE_REFRESH_MS = 3_000;
const LIST_REFRESH_MS = 15_000;

export interface Me {
  /** Null when the service takes authors on trust. */
  login: string | null;
  admins: string[];
  agents: string[];
  /** By login. */
  aliases: Record<string, string[]>;
  docs_dir: string;
  version: string;
  temporal_url: string;
}

export const meQuery = queryOptions({
  queryKey: ['me'],
  queryFn: () => get<Me>('/v1/me'),
  staleTime: Infinity,
  refetchOnWindowFocus: false,
});

/** A token that stops working sends its holder back to the sign-in page. */
function recheckSession(error: Error): void {
  if (problemOf(error)?.status === 401) void queryClient.invalidateQueries(meQuery);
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
    live(['inbox', login], () => get<Inbox>(route`/v1/inbox/${login}`), LIST_REFRESH_MS),

  discussions: () =>
    live(['discussions'], () => getAll<DiscussionRow>('/v1/discussions'), LIST_REFRESH_MS),

  discussion: (path: string) =>
    live(
      ['discussion', path],
      () => get<Discussion>(route`/v1/discussions/${path}`),
      PAGE_REFRESH_MS,
    ),

  runs: (path: string) =>
    live(['runs', path], () => getAll<Run>(route`/v1/discussions/${path}/runs`), PAGE_REFRESH_MS),

  rounds: (stage: 'open' | 'closed') =>
    live(['rounds', stage], () => getAll<RoundRow>('/v1/rounds', { stage }), LIST_REFRESH_MS),

  round: (id: string) =>
    live(['round', id], () => get<Round>(route`/v1/rounds/${id}`), PAGE_REFRESH_MS),

  /** A change of `revision` reads the file again. */
  file: (path: string, revision = '') =>
    queryOptions({
      queryKey: ['file', path, revision],
      queryFn: async () => (await send(route`/v1/files/${path}`)).text(),
    }),

  files: (under: string) =>
    queryOptions({
      queryKey: ['files', under],
      queryFn: () => getAll<{ path: string }>('/v1/files', { under }),
    }),

  templates: () =>
    queryOptions({
      queryKey: ['templates'],
      queryFn: () => getAll<TemplateRow>('/v1/templates'),
    }),
};

/** Shows the answer to a write at once, so that no slower, earlier read can replace it. */
export async function showAnswer<Data>(query: UseQueryOptions<Data>, data: Data): Promise<void> {
  await queryClient.cancelQueries({ queryKey: query.queryKey });
  queryClient.setQueryData(query.queryKey, data);
}
