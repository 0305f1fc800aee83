import { condition, patched } from '@temporalio/workflow';

/** False while the history that an earlier release wrote is replayed, and true from its end on. */
export function isPastHistory(): boolean {
  return patched('hand-over');
}

/** For old code that must go no further. The hand-over ends its run. */
export function halt(): Promise<never> {
  return new Promise(() => undefined);
}

/**
 * Gives what `capture` sees at the end of the history. Conditions are checked only when all code
 * has come to rest, so it never sees a half-made change. Undefined means that it is too early.
 */
export async function atEndOfHistory<Seen>(capture: () => Seen | undefined): Promise<Seen> {
  let seen: string | undefined;
  await condition(() => isPastHistory() && (seen ??= JSON.stringify(capture())) !== undefined);
  return JSON.parse(seen ?? '') as Seen;
}
