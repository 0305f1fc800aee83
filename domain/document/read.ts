import { fieldsOf } from './fields.js';
import { handlesOf } from './handles.js';
import { withoutEmoji } from './heading.js';
import type { Field } from './labels.js';
import { outlineOf } from './outline.js';
import { cutAtWord, summaryOf } from './summary.js';
import { titleOf } from './title.js';

const MAX_VALUE_LENGTH = 100;
const MAX_NAMES_SHOWN = 10;
const BRACKETED = /[(（[][^()（）[\]]*[)）\]]/g;

export interface DocumentInfo {
  /** Empty if the document names none. */
  title: string;
  version: string;
  status: string;
  owner: string | null;
  /** Logins and `org/team` names, without the `@`. */
  stakeholders: string[];
  /** Plain text. */
  summary: string;
  warnings: string[];
  /** Status exactly as written, so that it can be put back; null if there is no such field. */
  statusText: string | null;
}

export function readDocument(text: string): DocumentInfo {
  const outline = outlineOf(text);
  const { fields, warnings } = fieldsOf(outline);
  const stakeholders = handlesOf(fields.stakeholders);
  const owners = [fields.product_owner, fields.owner]
    .filter((field) => field !== undefined)
    .sort((a, b) => a.start - b.start)
    .map(handlesOf);
  const owner = owners.flatMap(({ handles }) => handles).find((name) => !name.includes('/'));
  const unknownOwners = owner
    ? []
    : owners.flatMap(({ handles, others }) => [...handles, ...others]);
  return {
    title: titleOf(outline, fields.title),
    version: versionOf(fields.version) || '1',
    status: valueOf(fields.status).toLowerCase() || 'draft',
    owner: owner ?? null,
    stakeholders: stakeholders.handles,
    summary: summaryOf(outline),
    warnings: [
      ...warnings,
      ...notHandles('The owner is not named by a person’s @handle', unknownOwners),
      ...notHandles('These stakeholders have no @handle and are left out', stakeholders.others),
    ],
    statusText: textOf(fields.status),
  };
}

export function versionOf(field: Field | undefined): string {
  return valueOf(field).replace(/^v\.? ?(?=\d)/i, '');
}

/** A short value without its emoji and remarks. */
function valueOf(field: Field | undefined): string {
  const text = withoutEmoji(field?.entries[0]?.slice(0, MAX_VALUE_LENGTH) ?? '');
  const unbracketed = text.replace(BRACKETED, '').trim() || text.replace(/[()[\]]/g, '');
  const [value = ''] = unbracketed.split(/ [—–-] |—|[(（]/);
  return withoutEmoji(value).replace(/^[—–-]$|\.$/, '');
}

function textOf(field: Field | undefined): string | null {
  if (!field) return null;
  return field.form === 'front_matter' ? field.entries.join(', ') : field.source;
}

function notHandles(lead: string, names: string[]): string[] {
  if (names.length === 0) return [];
  const shown = names.slice(0, MAX_NAMES_SHOWN).map((name) => `"${cutAtWord(name, 60)}"`);
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more` : '';
  return [`${lead}: ${shown.join(', ')}${more}.`];
}
