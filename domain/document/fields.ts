import { lineAt, offsetOf } from '../markdown/reading.js';
import { frontMatterFields } from './front-matter-fields.js';
import { splitNames } from './handles.js';
import { labelledCell, type LabelledValue, labelledValues, valueIn } from './labelled-values.js';
import { type Field, type FieldName, fieldNamed, LABELS, type Labels } from './labels.js';
import { ancestry, type Block, type Heading, type Outline, plainText } from './outline.js';
import { scopesOf } from './scope.js';

/** Room for the longest roster; anything longer is prose. */
const MAX_FIELD_LINE = 10_000;
const MAX_STATUS_LINE = 60;

export interface Fields {
  /** Of each name, the one nearest the top. */
  fields: Partial<Record<FieldName, Field>>;
  warnings: string[];
}

export function fieldsOf(outline: Outline, labels: Labels = LABELS): Fields {
  const front = frontMatterFields(outline, labels);
  const scopeOf = scopesOf(outline);
  const fields: Fields['fields'] = {};
  for (const field of front.fields) fields[field.name] ??= field;

  for (const [index, block] of outline.blocks.entries()) {
    const scope = scopeOf(block.kind === 'heading' ? block : block.heading);
    if (scope === 'part' || scope === 'catalogue') continue;
    for (let line = block.line; line < block.end; line += 1) {
      for (const value of valuesOn(outline, block, line)) {
        const name = fieldNamed(value.label, labels);
        if (!name || fields[name] || (scope === 'body' && !value.marked)) continue;
        const field = fieldAt(outline, name, line, value);
        fields[name] = name === 'stakeholders' ? withList(field, outline, index, line) : field;
      }
    }
    if (block.kind !== 'heading') continue;
    const name = fieldNamed(block.key.replace(/(?<=stakeholders) (?:and|&) .*/, ''), labels);
    if (name === 'stakeholders') fields[name] ??= stakeholdersSection(outline, block, index);
    if (name === 'status' && scope === 'head') fields[name] ??= statusSection(outline, index);
  }
  return { fields, warnings: front.warnings };
}

function valuesOn(outline: Outline, block: Block, line: number): LabelledValue[] {
  const text = lineAt(outline, line);
  if (text.length > MAX_FIELD_LINE) return [];
  if (block.kind === 'row') {
    return block.isHeader || block.cells.length !== 2 ? [] : labelledCell(text);
  }
  if (block.kind === 'paragraph') return labelledValues(text);
  const values = block.level === 1 ? [] : labelledValues(text);
  return values.flatMap((value) =>
    value.end > value.start ? { ...value, marked: block.level === 2 } : [],
  );
}

function fieldAt(
  outline: Outline,
  name: FieldName,
  line: number,
  { start, end }: { start: number; end: number },
): Field {
  const offset = offsetOf(outline, line);
  const source = outline.text.slice(offset + start, offset + end);
  const entries = [plainText(source)];
  return { name, form: 'markdown', source, entries, start: offset + start, end: offset + end };
}

/** A list of names may wrap onto the next lines, or stand as bullets below its label. */
function withList(field: Field, outline: Outline, index: number, line: number): Field {
  const block = outline.blocks[index];
  const names = (source: string): string[] => splitNames(plainText(source));
  if (block?.kind !== 'paragraph') return { ...field, entries: names(field.source) };
  const later = block.source.split('\n').slice(line - block.line + 1);
  const nextField = later.findIndex((text) => labelledValues(text).length > 0);
  const wrapped = nextField === -1 ? later : later.slice(0, nextField);
  const entries = [field.source, ...wrapped].flatMap(names);
  if (entries.length > 0 || nextField !== -1) return { ...field, entries };
  const isBullet = (next: Block): boolean => next.kind === 'paragraph' && next.depth > block.depth;
  return { ...field, entries: blocksAfter(outline, index, isBullet).flatMap(textsOf) };
}

function stakeholdersSection(outline: Outline, heading: Heading, index: number): Field {
  const inside = blocksAfter(outline, index, (next) =>
    ancestry(next.kind === 'heading' ? next : next.heading).includes(heading),
  );
  const field = fieldAt(outline, 'stakeholders', heading.end, { start: 0, end: 0 });
  return { ...field, entries: inside.flatMap(textsOf) };
}

/** A Status section is a field if it opens with one short line. */
function statusSection(outline: Outline, index: number): Field | undefined {
  const next = outline.blocks[index + 1];
  if (next?.kind !== 'paragraph') return undefined;
  const text = lineAt(outline, next.line);
  const isValue = text.trim() === next.source && text.length <= MAX_STATUS_LINE;
  if (!isValue || labelledValues(text).length > 0) return undefined;
  return fieldAt(outline, 'status', next.line, valueIn(text, 0, text.length));
}

function blocksAfter(outline: Outline, index: number, belongs: (block: Block) => boolean): Block[] {
  const later = outline.blocks.slice(index + 1);
  const end = later.findIndex((block) => !belongs(block));
  return end === -1 ? later : later.slice(0, end);
}

function textsOf(block: Block): string[] {
  if (block.kind === 'paragraph') return plainText(block.source).split('\n');
  return block.kind === 'row' && !block.isHeader ? [block.cells.map(plainText).join(' / ')] : [];
}
