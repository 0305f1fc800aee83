import { type Scalar, stringify } from 'yaml';
import { oneLine } from '../markdown.js';
import { PRODUCT, type Setting } from './convention.js';
import { fieldsOf } from './fields.js';
import { NOTHING } from './handles.js';
import type { Span } from './labelled-values.js';
import type { Field } from './labels.js';
import { outlineOf } from './outline.js';
import { inCaseOf, statusWordOf, wordOpening } from './status.js';
import { dateOf, versionOf } from './values.js';

const WRITABLE = ['status', 'deadline', 'version'] as const;
const QUOTES: Record<string, Scalar.Type> = { '"': 'QUOTE_DOUBLE', "'": 'QUOTE_SINGLE' };
const PLAIN_WORDS = /^[\p{L}\p{M}\p{N} _-]*$/u;
const PLACEHOLDER =
  /^[[{<]+(?=.*(?:date|deadline|yy|tb[adc]))[\w ./-]{1,30}[\]}>]+$|^[dmy./-]{8,10}$/i;
const UNSET = /^(?:not (?:yet )?set|unset|pending|to be (?:set|decided|determined|confirmed))$/i;
/** After a time, any one word may be a zone, as a round writes its own zone's name there. */
const DATE_IN_DIGITS =
  /^[\d./-]+(?:[ T]\d\d?[:.][\d:.]+Z?(?: [\w/+:-]+)?| [A-Z]{2,5}[\d+:-]*| [A-Z]\w+\/[\w/+-]+)?$/;
const DATE_IN_WORDS = /^(?:\d\d?\p{L}{0,2}|\p{L}+)[.,]? [\p{L}\d]+[.,]? \d{4}$/u;

export type WritableField = (typeof WRITABLE)[number];

/** A document's own text, and that of its details file if it has one. */
export interface Texts {
  text: string;
  details?: string;
}

export interface WrittenFields extends Texts {
  /** Fields that were asked for, but that the document lacks or fills with other text. */
  missing: WritableField[];
}

/** A place in the text that holds `field`. */
export interface Edit extends Span {
  form: Field['form'];
  source: string;
}

/** Changes the given values in the form found, and no other byte. */
export function writeFields(
  text: string,
  values: Partial<Record<WritableField, string>>,
  setting: Setting = {},
): WrittenFields {
  const { fields } = fieldsOf(outlineOf(text), setting);
  const missing: WritableField[] = [];
  const edits: Edit[] = [];
  for (const name of WRITABLE) {
    const [field, value] = [fields[name], values[name]];
    if (value === undefined) continue;
    const edit = field && editOf(field, oneLine(value), setting);
    if (edit) edits.push(edit);
    else missing.push(name);
  }
  return { ...edited({ text, details: setting.details }, edits), missing };
}

/** A deadline is written only over a date or a blank, never over a sentence. */
export function holdsDeadline({ entries: [value = '', second] }: Field): boolean {
  if (second !== undefined) return false;
  const isAlone = DATE_IN_DIGITS.test(value) || DATE_IN_WORDS.test(value);
  const isDate = isAlone && (/^\d/.test(value) || dateOf(value) !== undefined);
  return isDate || [NOTHING, UNSET, PLACEHOLDER].some((blank) => blank.test(value));
}

function editOf(field: Field, value: string, { convention = PRODUCT }: Setting): Edit | undefined {
  if (field.name === 'deadline') return holdsDeadline(field) ? wholeValue(field, value) : undefined;
  if (field.name === 'version') {
    // A version keeps its `v`, its quotes and its remark.
    const version = versionOf(field);
    if (!version || !field.source.includes(version)) return wholeValue(field, value);
    return { ...field, source: field.source.replace(version, () => value) };
  }
  // A round from 0.3.0 puts back a whole Status, such as "Draft (v2)", and may do so twice.
  const isWhole = wordOpening(value, convention)?.word !== value;
  if (isWhole && value !== '' && field.source.includes(value)) return field;
  const found = statusWordOf(field, convention);
  if (!found || (found.state === 'unknown' && !found.isBlank)) return undefined;
  const word = inCaseOf(found.word, value, convention);
  if (field.form !== 'markdown' && !PLAIN_WORDS.test(word)) return wholeValue(field, word);
  return { ...found, form: field.form, source: word };
}

export function wholeValue(field: Field, value: string): Edit {
  if (field.form === 'markdown') return { ...field, source: value };
  const defaultStringType = QUOTES[field.source.charAt(0)] ?? 'PLAIN';
  const source = stringify(value, { schema: 'failsafe', defaultStringType, lineWidth: 0 });
  return { ...field, source: source.trimEnd() };
}

export function edited(texts: Texts, edits: Edit[], put = putValue): Texts {
  // Last first, so that the places of the others still hold.
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce(
      ({ text, details }, edit) =>
        edit.form === 'details'
          ? { text, details: put(details ?? '', edit) }
          : { text: put(text, edit), details },
      texts,
    );
}

function putValue(text: string, { start, end, source }: Edit): string {
  const wasEmpty = start === end && source !== '';
  const before = wasEmpty && text[start - 1] !== ' ' ? ' ' : '';
  const after = wasEmpty && /\S/.test(text[end] ?? '') ? ' ' : '';
  return text.slice(0, start) + before + source + after + text.slice(end);
}
