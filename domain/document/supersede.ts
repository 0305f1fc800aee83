import { escapeMarkdown } from '../markdown.js';
import { relativeLink } from '../paths.js';
import { PRODUCT, type Setting } from './convention.js';
import { fieldsOf } from './fields.js';
import { fingerprint } from './fingerprint.js';
import { CURRENT_HASH_VERSION } from './hash-version.js';
import { documentStem, keyOfPath } from './kinds.js';
import type { Field } from './labels.js';
import { lineEndOf, outlineOf } from './outline.js';
import { readDocument } from './read.js';
import { inCaseOf, statusWordOf } from './status.js';
import { type Edit, edited, type Texts } from './write.js';

const DETAILS_KEY = 'superseded-by';
/** What `markSuperseded` puts after the status word, and what it adds to a details file. */
const LINK_AFTER_WORD = /^ by \[(?:\\.|[^\]\\])*\]\([^\s()]+\)/;
const ADDED_ENTRY = /(?<=^superseded-by:.*)\r?\n *- "\/.*"/m;
const ADDED_KEY = /\r?\nsuperseded-by:\r?\n *- "\/.*"/;

export interface Successor {
  path: string;
  title: string;
}

/** Sets the Status to the kind's word, with a link. Undefined if it has no form that can take that. */
export function markSuperseded(
  text: string,
  successor: Successor,
  setting: Setting,
): Texts | undefined {
  const marked = withMark(text, successor, setting);
  if (!marked) return undefined;
  const after = { ...setting, details: marked.details };
  const [was, is] = [readDocument(text, setting), readDocument(marked.text, after)];
  const { hash } = fingerprint(text, CURRENT_HASH_VERSION, setting);
  const canBeUndone = beforeSuperseding(marked.text, after).some(
    ({ text: before, details }) =>
      fingerprint(before, CURRENT_HASH_VERSION, { ...setting, details }).hash === hash,
  );
  const readsRight = is.superseded_by.length > 0 && is.warnings.length <= was.warnings.length;
  return canBeUndone && readsRight ? marked : undefined;
}

function withMark(text: string, successor: Successor, setting: Setting): Texts | undefined {
  const { convention = PRODUCT, details, path = '' } = setting;
  const { status, superseded_by } = fieldsOf(outlineOf(text), setting).fields;
  const found = status && statusWordOf(status, convention);
  if (!found || found.state === 'unknown') return undefined;
  const { form } = status;
  const word = inCaseOf(
    found.word,
    convention.statuses.superseded?.[0] ?? 'Superseded',
    convention,
  );
  if (form === 'details') {
    const entry = detailsEntry(details ?? '', status, superseded_by, successor);
    return entry && edited({ text, details }, [{ ...found, form, source: word }, entry], insert);
  }
  // A key needs no quotes in YAML, where a title might.
  const name = form === 'markdown' ? escapeMarkdown(successor.title) : keyOfPath(successor.path);
  const mark = `${word} by [${name}](${relativeLink(path, successor.path)})`;
  const [remark = ''] = text.slice(found.end, status.end).split(/[\r\n]/);
  if (/^[\s*_`"'.]*$/.test(remark))
    return edited({ text, details }, [{ ...found, form, source: mark }]);
  // "Accepted on 20 January" stays whole, or its date would become that of the superseding.
  const start = form === 'markdown' ? status.start : found.start;
  return edited({ text, details }, [{ form, start, end: start, source: `${mark}; ` }], insert);
}

/** The texts that may have stood before `markSuperseded`, apart from the status word. */
export function beforeSuperseding(text: string, setting: Setting): Texts[] {
  const { convention = PRODUCT, details } = setting;
  const { status } = fieldsOf(outlineOf(text), setting).fields;
  const found = status && statusWordOf(status, convention);
  if (found?.state !== 'superseded') return [];
  if (details !== undefined && status?.form === 'details')
    return [ADDED_ENTRY, ADDED_KEY].map((added) => ({ text, details: details.replace(added, '') }));
  const link = LINK_AFTER_WORD.exec(text.slice(found.end))?.[0];
  if (link === undefined) return [];
  const rest = text.slice(found.end + link.length);
  const kept = rest.startsWith('; ') ? rest.slice(2) : found.word + rest;
  return [{ text: text.slice(0, found.start) + kept, details }];
}

/** Undefined where the file's own entry is neither empty nor a list of lines. */
function detailsEntry(
  yaml: string,
  status: Field,
  field: Field | undefined,
  { path }: Successor,
): Edit | undefined {
  const place = documentStem(path) === path.split('/').at(-2) ? path.replace(/\/[^/]*$/, '') : path;
  const eol = lineEndOf(yaml);
  const indent = field?.source.startsWith('- ')
    ? / *$/.exec(yaml.slice(0, field.start))?.[0]
    : '  ';
  const entry = `${eol}${indent}- ${JSON.stringify(`/${place}`)}`;
  const keyLine = /^superseded-by:[^\S\r\n]*(?:#[^\r\n]*)?(?=\r?$)/m.exec(yaml);
  if (field && !keyLine) return undefined;
  const statusLineEnd = status.end + (/^[^\r\n]*/.exec(yaml.slice(status.end))?.[0].length ?? 0);
  const at = keyLine ? keyLine.index + keyLine[0].length : statusLineEnd;
  const source = keyLine ? entry : `${eol}${DETAILS_KEY}:${entry}`;
  return { form: 'details', start: at, end: at, source };
}

function insert(text: string, { start, end, source }: Edit): string {
  return text.slice(0, start) + source + text.slice(end);
}
