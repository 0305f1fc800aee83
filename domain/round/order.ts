import type { Person } from '../people.js';

/**
 * Where an act stands among the others: its second, the sequence number of its comment on the
 * venue, and its place among the acts that came through the API.
 */
export type Order = [number, number, number];

/** Before everything that anyone does. */
export const FIRST: Order = [0, 0, 0];

/** Who did something, and when. */
export interface Origin {
  by: Person;
  at: string;
  order: Order;
  /** The id of the comment that carried the act. */
  comment?: string;
  /** For a review: the content at the commit that it was given on. */
  hash?: string;
  /** The logins of those who are away at this time, with the actor as their delegate. */
  standsInFor?: string[];
  /** The venue could not be read first, so the round may not know all that was said before. */
  isBehind?: boolean;
}

export function compareOrder(a: Order, b: Order): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

/** The first order that is not before either, in any of its parts. */
export function latestOf(a: Order, b: Order): Order {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.max(a[2], b[2])];
}

export function justAfter([second, comment, act]: Order): Order {
  return [second, comment, act + 1];
}

/** Forges stamp whole seconds, so finer times would put the API's acts out of line. */
export function secondOf(instant: string): number {
  return Math.floor(Date.parse(instant) / 1000);
}

/** An act through the API follows all that the round has taken, whatever the clocks say. */
export function orderAfter(latest: Order, at: string): Order {
  return latestOf(latest, [secondOf(at), 0, latest[2] + 1]);
}
