// `npm run check:types` writes these types from the service's OpenAPI document. No build needs them.
import type { paths } from '../.plenum/tsc/openapi.js';

type Method = 'get' | 'post' | 'put' | 'delete';
type Field<Of, Key> = Key extends keyof Of ? NonNullable<Of[Key]> : never;
type Json<Message> = Message extends { content: { 'application/json': infer Body } } ? Body : never;
type Or<Found, Otherwise> = [Found] extends [never] ? Otherwise : Found;
type Part<M, R, Name> = Field<Field<Field<paths, R>, M>, Name>;

/** The routes that take this method, and answer with this shape. */
export type Route<M extends Method, Shape = unknown> = {
  [R in keyof paths]: [Answer<M, R>] extends [never]
    ? never
    : Answer<M, R> extends Shape
      ? R
      : never;
}[keyof paths];

export type Answer<M extends Method, R> = Json<Field<Part<M, R, 'responses'>, 200 | 201 | 202>>;
export type Body<R, M extends Method = 'post'> = NonNullable<Json<Part<M, R, 'requestBody'>>>;

type ParamsIn<M, R, Place> = Or<Field<Part<M, R, 'parameters'>, Place>, unknown>;

/** The values for a route's `{placeholders}`, and its query. */
export type Params<M extends Method, R> = ParamsIn<M, R, 'path'> & ParamsIn<M, R, 'query'>;

/** An argument that can be left out when none of its fields is required. */
export type Argument<Fields> = keyof Fields extends never
  ? []
  : object extends Fields
    ? [fields?: Fields]
    : [fields: Fields];

type WithBody<Fields> = object extends Or<Fields, object> ? { body?: Fields } : { body: Fields };

/** `waitSeconds` is how long the service may wait for a run to end before it answers. */
export type PostRequest<R> = Params<'post', R> & WithBody<Body<R>> & { waitSeconds?: number };

export type PutRequest<R> = Params<'put', R> & { body: Body<R, 'put'> };
