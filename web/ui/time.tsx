import { useEffect, useState, type ReactNode } from 'react';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const YEAR = 365 * DAY;

const relative = new Intl.RelativeTimeFormat('en');

/** In the reader's own time zone, which it names. */
export function localTime(instant: string): string {
  const date = new Date(instant);
  return date.toLocaleString(undefined, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
}

function distance(ms: number): string {
  const size = Math.abs(ms);
  if (size < MINUTE) return ms > 5_000 ? 'in under a minute' : 'just now';
  if (size < HOUR) return relative.format(Math.trunc(ms / MINUTE), 'minute');
  if (size < 2 * DAY) return relative.format(Math.round(ms / HOUR), 'hour');
  if (size < 60 * DAY) return relative.format(Math.round(ms / DAY), 'day');
  if (size < 2 * YEAR) return relative.format(Math.round((12 * ms) / YEAR), 'month');
  return relative.format(Math.round(ms / YEAR), 'year');
}

function useMsUntil(instant: string): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick((ticks) => ticks + 1), MINUTE / 2);
    return () => clearInterval(timer);
  }, []);
  return Date.parse(instant) - Date.now();
}

export function LocalTime({ at }: { at: string }): ReactNode {
  return <time dateTime={at}>{localTime(at)}</time>;
}

/** A document's own date has no time of day, and is the same day in every zone. */
export function Day({ at }: { at: string }): ReactNode {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return at;
  const timeZone = at.includes('T') ? undefined : 'UTC';
  return (
    <time dateTime={at}>
      {date.toLocaleDateString(undefined, { dateStyle: 'medium', timeZone })}
    </time>
  );
}

export function RelativeTime({ at }: { at: string }): ReactNode {
  const ms = useMsUntil(at);
  // A file written by hand can hold anything where a time should be.
  if (Number.isNaN(ms)) return at;
  return (
    <time dateTime={at} title={localTime(at)}>
      {distance(ms)}
    </time>
  );
}

export function Due({ at }: { at: string }): ReactNode {
  const ms = useMsUntil(at);
  const urgency = ms < DAY ? 'due soon' : 'due';
  return (
    <span className={ms < 0 ? 'due overdue' : urgency}>
      {ms < 0 ? 'Was due' : 'Due'} <RelativeTime at={at} />
    </span>
  );
}
