import type { ApiClient } from './client.js';
import type { Answer, Argument, Body, Params, PostRequest, Route } from './routes.js';

type ActRoute = Extract<Route<'post'>, `/v1/rounds/{id}/${string}`>;

/** The end of an act's route, its body, and the values for any placeholders in that end. */
export type RoundAct<R = ActRoute> = R extends `/v1/rounds/{id}/${infer Name}`
  ? [name: Name, body: Body<R>, ...Argument<Omit<Params<'post', R>, 'id'>>]
  : never;

export function actOnRound(
  api: ApiClient,
  { id, author }: { id: string; author: Body<ActRoute>['author'] },
  [name, body, params]: RoundAct,
): Promise<Answer<'post', ActRoute>> {
  // RoundAct has matched the body to its route, which tsc forgets once the two are taken apart.
  const request = { id, ...params, body: { author, ...body } } as PostRequest<ActRoute>;
  return api.post<ActRoute>(`/v1/rounds/{id}/${name}`, request);
}
