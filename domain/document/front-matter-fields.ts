import { isMap, isNode, isScalar, isSeq, parseDocument } from 'yaml';
import { offsetOf } from '../markdown/reading.js';
import { type Field, fieldNamed, type Labels } from './labels.js';
import type { Outline } from './outline.js';

const MAX_FRONT_MATTER = 64 * 1024;

export interface FrontMatterFields {
  fields: Field[];
  warnings: string[];
}

export function frontMatterFields(outline: Outline, labels: Labels): FrontMatterFields {
  const yaml = outline.frontMatter;
  if (yaml === undefined) return { fields: [], warnings: [] };
  if (yaml.length > MAX_FRONT_MATTER) {
    return { fields: [], warnings: ['The front matter is over 64 kB, so it is not read.'] };
  }
  // Failsafe keeps the version 1.10 as text.
  const { contents, errors } = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false });
  // YAML reserves a leading @, but people write `owner: @ann`, and the value is read all the same.
  const fault = errors.find(({ code }) => code !== 'BAD_SCALAR_START');
  const pairs = isMap(contents) ? contents.items : [];
  const base = offsetOf(outline, 1);

  const fields = pairs.flatMap(({ key, value }): Field[] => {
    const name = isScalar(key) ? fieldNamed(words(String(key.value)), labels) : undefined;
    if (!name || !isNode(value) || !value.range) return [];
    const source = yaml.slice(value.range[0], value.range[1]).trimEnd();
    const start = base + value.range[0];
    const entries = entriesOf(value);
    return [{ name, form: 'front_matter', source, entries, start, end: start + source.length }];
  });
  if (!fault) return { fields, warnings: [] };
  const line = (fault.linePos?.[0].line ?? 0) + 1;
  return {
    fields,
    warnings: [`The front matter is not valid YAML at line ${line}, so fields may be missed.`],
  };
}

function words(key: string): string {
  return key.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
}

function entriesOf(node: unknown): string[] {
  if (isScalar(node)) return [String(node.value ?? '').trim()];
  if (isSeq(node)) return node.items.flatMap(entriesOf);
  if (!isMap(node)) return [];
  const handle = node.get('github') ?? node.get('handle') ?? node.get('login');
  if (typeof handle === 'string') return [handle];
  // With its keys, so that a bare name or role is not taken for a login.
  return [node.items.map(({ key, value }) => `${key}: ${entriesOf(value).join(' ')}`).join(' ')];
}
