import type { Kind } from '../document/kinds.js';
import { outlineOf } from '../document/outline.js';
import { titleHeading } from '../document/title.js';
import { offsetOf } from '../markdown/reading.js';

const LEAD = /^\[?(?:[a-z]{2,5}[ #-]{0,2})?\d+(?:\]|[.:]| [—–-]) /i;

/** If the latest document is headed "7. Queues" or "ADR-007: Queues", so is the next. */
export function headingLike(
  latest: string | undefined,
  kind: Kind,
  title: string,
  number?: number,
): string {
  const first = { adr: '1. ', kep: 'KEP-1: ', rfc: '', prd: '', epic: '' }[kind.like];
  const lead = latest === undefined ? first : leadOf(titleHeading(outlineOf(latest))?.text);
  if (number === undefined || lead === undefined) return title;
  return (
    lead.replace(/\d+/, (digits) =>
      String(number).padStart(digits.startsWith('0') ? digits.length : 0, '0'),
    ) + title
  );
}

/** A text that was begun under an earlier number, with that of `heading` in its own. */
export function renumbered(
  text: string,
  { heading, title }: { heading: string; title: string },
): string {
  const outline = outlineOf(text);
  const found = titleHeading(outline);
  const [own, wanted] = [leadOf(found?.text), heading === title ? undefined : leadOf(heading)];
  if (!found || !wanted || own?.replace(/\d+/, '') !== wanted.replace(/\d+/, '')) return text;
  const start = offsetOf(outline, found.line);
  return text.slice(0, start) + text.slice(start).replace(/\d+/, /\d+/.exec(wanted)?.[0] ?? '');
}

function leadOf(heading = ''): string | undefined {
  return LEAD.exec(heading)?.[0];
}
