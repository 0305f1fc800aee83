import { DateTime } from 'luxon';
import { withoutEmoji } from './heading.js';
import { versionInHistory } from './history.js';
import type { Field } from './labels.js';
import type { Outline } from './outline.js';

const MAX_VALUE_LENGTH = 100;
const BRACKETED = /[(（[][^()（）[\]]*[)）\]]/g;
const DATE_FORMATS = ['d MMMM yyyy', 'd MMM yyyy', 'MMMM d yyyy', 'MMM d yyyy'];

/** A short value without its emoji and remarks. */
export function valueOf(field: Field | undefined): string {
  const text = withoutEmoji(field?.entries[0]?.slice(0, MAX_VALUE_LENGTH) ?? '');
  const unbracketed = text.replace(BRACKETED, '').trim() || text.replace(/[()[\]]/g, '');
  const [value = ''] = unbracketed.split(/ [—–-] |—|[(（]/);
  return withoutEmoji(value).replace(/^[—–-]$|\.$/, '');
}

export function versionOf(field: Field | undefined): string {
  return valueOf(field).replace(/^v\.? ?(?=\d)/i, '');
}

/** The empty string if the document states none. */
export function documentVersion(outline: Outline, field: Field | undefined): string {
  return versionOf(field) || (versionInHistory(outline) ?? '');
}

/** As YYYY-MM-DD. Undefined for what is no date, or could be two, as 01/02/2030 could. */
export function dateOf(value: string): string | undefined {
  const [, year, month, day] = /^(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)/.exec(value) ?? [];
  const [, first, second, last] = /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)/.exec(value) ?? [];
  const words = value.replace(/(?<=\d)(?:st|nd|rd|th)\b|[,.]/g, '');
  const ymd = (...parts: unknown[]): DateTime => DateTime.fromFormat(parts.join('-'), 'yyyy-M-d');
  const readings = [
    ...[ymd(year, month, day), ymd(last, first, second), ymd(last, second, first)],
    ...DATE_FORMATS.map((format) => DateTime.fromFormat(words, format, { locale: 'en' })),
  ];
  const dates = new Set(readings.flatMap((date) => date.toISODate() ?? []));
  return dates.size === 1 ? [...dates][0] : undefined;
}
