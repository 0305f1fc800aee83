import { type Scalar, stringify } from 'yaml';
import { oneLine } from '../markdown.js';
import { fieldsOf } from './fields.js';
import type { Field } from './labels.js';
import { outlineOf } from './outline.js';
import { versionOf } from './read.js';

const WRITABLE = ['status', 'deadline', 'version'] as const;
const QUOTES: Record<string, Scalar.Type> = { '"': 'QUOTE_DOUBLE', "'": 'QUOTE_SINGLE' };

export type WritableField = (typeof WRITABLE)[number];

export interface WrittenFields {
  text: string;
  /** Fields that were asked for, but that the document does not have. */
  missing: WritableField[];
}

/** Changes the given values in the form found, and no other byte. */
export function writeFields(
  text: string,
  values: Partial<Record<WritableField, string>>,
): WrittenFields {
  const { fields } = fieldsOf(outlineOf(text));
  const missing: WritableField[] = [];
  const edits: { field: Field; source: string }[] = [];
  for (const name of WRITABLE) {
    const [field, value] = [fields[name], values[name]];
    if (value === undefined) continue;
    if (field) edits.push({ field, source: sourceFor(field, oneLine(value)) });
    else missing.push(name);
  }
  // Last first, so that the places of the others still hold.
  edits.sort((a, b) => b.field.start - a.field.start);
  return { text: edits.reduce((all, { field, source }) => put(all, field, source), text), missing };
}

function sourceFor(field: Field, value: string): string {
  const version = field.name === 'version' ? versionOf(field) : '';
  // A version keeps its `v`, its quotes and its remark.
  if (version && field.source.includes(version)) return field.source.replace(version, () => value);
  if (field.form === 'markdown') return value;
  const defaultStringType = QUOTES[field.source.charAt(0)] ?? 'PLAIN';
  return stringify(value, { schema: 'failsafe', defaultStringType, lineWidth: 0 }).trimEnd();
}

function put(text: string, { start, end }: Field, source: string): string {
  const wasEmpty = start === end && source !== '';
  const before = wasEmpty && text[start - 1] !== ' ' ? ' ' : '';
  const after = wasEmpty && /\S/.test(text[end] ?? '') ? ' ' : '';
  return text.slice(0, start) + before + source + after + text.slice(end);
}
