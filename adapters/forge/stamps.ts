import { z } from 'zod';
import type { PollCursor } from '../../domain/forge.js';

/** Polls overlap, since a forge stamps whole seconds and its lists can trail a write. */
const POLL_OVERLAP_MS = 5000;
/** How far this machine's clock may be ahead of the forge's. */
const CLOCK_SKEW_MS = 15 * 60_000;

/** In one form, so that instants can be compared as text. */
export const instant = z.iso
  .datetime({ offset: true })
  .transform((text) => new Date(text).toISOString());

/** An idle poll repeats its query, which GitHub answers free of charge. */
export function cursorAfter(
  cursor: PollCursor,
  { items, readAtMs }: { items: unknown[]; readAtMs: number },
): PollCursor {
  return {
    since: items.length > 0 ? new Date(readAtMs - POLL_OVERLAP_MS).toISOString() : cursor.since,
  };
}

/** The earliest stamp that the forge may have given to what this machine did at that instant. */
export function earliestStampOf(at: string): string {
  return new Date(Date.parse(at) - CLOCK_SKEW_MS).toISOString();
}
