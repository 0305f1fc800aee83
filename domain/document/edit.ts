import { unprocessable } from '../errors.js';
import { assertWithinBytes, byteLength, LIMITS } from '../limits.js';
import { withLineEnds } from '../text.js';
import { assertNoConflictMarkers } from './conflict-markers.js';
import { PRODUCT, type Setting } from './convention.js';
import { fieldsOf } from './fields.js';
import { leftOutOf } from './fingerprint.js';
import { lineEndOf, outlineOf } from './outline.js';
import { readDocument } from './read.js';
import { statusWordOf } from './status.js';
import { edited, type Texts } from './write.js';

/** Sticky, or a last line without an end would be tried again from each of its characters. */
const LINE = /([^\r\n]*)(\r\n?|\n)/gy;

/** A text from an editor, with LF line ends. It refuses one that no document may have. */
export function typedText(typed: string): string {
  assertWithinBytes('The document', byteLength(typed), LIMITS.documentBytes);
  const text = withLineEnds(typed.replace(/^\uFEFF+/, ''), '\n').replace(/\p{Cs}/gu, '\uFFFD');
  if (text.trim() === '')
    throw unprocessable('text_required', 'The document is empty, so nothing was saved.');
  if (text.includes('\0'))
    throw unprocessable(
      'invalid_text',
      'The text holds a NUL character. Remove it, and save again.',
    );
  assertNoConflictMarkers('The text', text);
  return text;
}

/** A line that the file has keeps its own end, and a new one gets the file's usual. */
export function withLineEndsOf(old: string, text: string): string {
  const ends = new Map<string, string[]>();
  for (const [, line = '', end = ''] of [...old.matchAll(LINE)].reverse()) {
    if (!ends.has(line)) ends.set(line, []);
    ends.get(line)?.push(end);
  }
  const usual = old.includes('\r') && !old.includes('\n') ? '\r' : lineEndOf(old);
  let last = '';
  return text.replace(LINE, (_, line: string) => {
    const own = ends.get(line)?.pop() ?? usual;
    // A CR and the LF of a blank line below it would read as one end.
    last = last === '\r' && line === '' && own === '\n' ? '\r\n' : own;
    return line + last;
  });
}

/**
 * An edited text with the round's own Status and deadline in it. Those are outside the content hash,
 * so an edit of them would make no approval stale. Both texts have LF line ends.
 */
export function withRoundFields(
  old: string,
  text: string,
  hashVersion: number,
  setting: Setting,
): string {
  const placesIn = (each: string): ReturnType<typeof leftOutOf> =>
    leftOutOf(each, hashVersion, setting).filter(({ form }) => form !== 'details');
  const [before, after] = [placesIn(old), placesIn(text)];
  const edits = after.flatMap((place, index) => {
    const own = before[index];
    return own?.form === place.form ? { ...place, source: old.slice(own.start, own.end) } : [];
  });
  const kept = edited({ text }, edits).text;
  const isInPlace = before.length === after.length && edits.length === after.length;
  if (isInPlace && standingOf(kept, setting) === standingOf(old, setting)) return kept;
  throw unprocessable(
    'round_field_changed',
    'While a round is open, the Status, the feedback deadline and "Superseded by" are for Plenum to write, so an edit cannot add, move or remove them. Put them back as they were, and save again.',
  );
}

/** For comparing two versions, whose Status and deadline differ only by when they were kept. */
export function withoutRoundFields(texts: Texts, hashVersion: number, setting: Setting): Texts {
  const own = texts.details ? { ...setting, details: texts.details } : setting;
  return edited(
    texts,
    leftOutOf(texts.text, hashVersion, own).map((place) => ({ ...place, source: '…' })),
  );
}

/** All that a text says about whether it is decided. A second Status counts too, as people read it. */
function standingOf(text: string, setting: Setting): string {
  const { state, status, superseded_by } = readDocument(text, setting);
  const fields = fieldsOf(outlineOf(text), setting).all.filter(({ name }) => name === 'status');
  const words = fields.map((field) => {
    const found = statusWordOf(field, setting.convention ?? PRODUCT);
    return found ? [found.word.trim(), found.state] : field.source;
  });
  return JSON.stringify([state, status, superseded_by, words]);
}
