import { Duration } from 'luxon';
import { z } from 'zod';

/** The milliseconds in an ISO 8601 duration, or undefined if it is unreadable or not positive. */
export function durationMs(text: string): number | undefined {
  const duration = Duration.fromISO(text);
  return duration.isValid && duration.toMillis() > 0 ? duration.toMillis() : undefined;
}

export const isoDuration = z
  .string()
  .refine(
    (text) => durationMs(text) !== undefined,
    'expected a positive ISO 8601 duration, such as PT30S, PT48H or P2D',
  );
