import { lineAt, offsetOf } from '../markdown/reading.js';
import { type Convention, type FieldName, PRODUCT, type Setting } from './convention.js';
import { namesText, splitNames } from './handles.js';
import { headValuesOn } from './head-values.js';
import { labelledValues, LINE_MARKS, type Span, valueIn, valuesOn } from './labelled-values.js';
import { type Field, labelKey, labelsOf, PLAIN_WORD } from './labels.js';
import { ancestry, type Block, type Heading, type Outline, plainText } from './outline.js';
import { headOf, scopesOf } from './scope.js';
import { wordOpening } from './status.js';
import { titleHeading } from './title.js';
import { detailsFields, frontMatterFields } from './yaml-fields.js';

const LISTS: FieldName[] = ['stakeholders', 'authors', 'teams'];
const RELATIONS: FieldName[] = ['supersedes', 'superseded_by'];
/** A product document's bold labels for these count in its body too. */
const ANYWHERE: FieldName[] = ['version', 'owner', 'stakeholders', 'deadline', 'title'];
/** Many PRDs end with a line that says whose Status it is. */
const OWN_STATUS = /^(?:document|doc|prd) status$|^文档状态$|^문서 상태$/;

const MAX_FIELDS_OF_A_NAME = 50;

export interface Fields {
  /** Those of the details file, and then the document's from the top. */
  all: Field[];
  /** Of each name, the first. */
  fields: Partial<Record<FieldName, Field>>;
  /** The line of a Status that stands outside the head, from 0. */
  strayStatus?: number;
  /** The line of a Status section with no text, from 0. */
  emptyStatus?: number;
  warnings: string[];
}

export function fieldsOf(outline: Outline, setting: Setting = {}): Fields {
  const { convention = PRODUCT, details } = setting;
  const labels = labelsOf(convention);
  const yaml = [
    detailsFields(details, convention.details ?? '', labels),
    frontMatterFields(outline, labels),
  ];
  const all = yaml.flatMap(({ fields }) => fields);
  const [scopeOf, isHead] = [scopesOf(outline), headOf(outline, convention)];
  const title = titleHeading(outline);
  let strayStatus: number | undefined;
  let emptyStatus: number | undefined;
  const hasRoom = (name: FieldName): boolean =>
    all.filter((field) => field.name === name).length < MAX_FIELDS_OF_A_NAME;

  for (const [index, block] of outline.blocks.entries()) {
    const heading = block.kind === 'heading' ? block : block.heading;
    const isTopLevel = !heading?.parent || heading.parent === title;
    // A section named by a label, such as "Estado", belongs to the head.
    const isOwnSection =
      isTopLevel &&
      !PLAIN_WORD.test(heading?.key ?? '') &&
      labels(labelKey(heading?.key ?? '')).some(
        (name) => name === 'status' || convention.family === 'decision',
      );
    const inHead = isOwnSection || isHead(heading, block.line);
    if (!inHead && ['part', 'catalogue'].includes(scopeOf(heading))) continue;
    const inBody = (name: FieldName): boolean =>
      convention.family === 'product' && ANYWHERE.includes(name);

    for (let line = block.line; line < block.end; line += 1) {
      const values = valuesOn(outline, block, line);
      if (inHead) values.push(...headValuesOn(outline, index, line, convention));
      for (const value of values) {
        const label = labelKey(value.label);
        for (const name of labels(label).filter(hasRoom)) {
          const field = fieldAt(outline, { name, label }, line, value);
          const isStatusHeading = name === 'status' && block === heading && isTopLevel;
          const isFooter =
            name === 'status' && convention.family === 'product' && OWN_STATUS.test(label);
          if (inHead || isStatusHeading || (value.marked && (inBody(name) || isFooter)))
            all.push(completed(field, outline, index, line, convention));
          else if (name === 'status' && value.marked && wordOpening(field.source, convention))
            strayStatus ??= line;
        }
      }
    }
    if (block.kind !== 'heading') continue;
    const label = labelKey(block.key.replace(/(?<=stakeholders) (?:and|&) .*/, ''));
    for (const name of labels(label).filter(hasRoom)) {
      const isList = LISTS.includes(name);
      if (!inHead && !(isList && (isTopLevel || inBody(name)))) continue;
      const field = isList
        ? listSection(outline, block, index, { name, label })
        : valueSection(outline, index, { name, label });
      if (field) all.push(field);
      else if (name === 'status') emptyStatus ??= block.line;
    }
  }
  const fields = Object.fromEntries(all.toReversed().map((field) => [field.name, field]));
  const warnings = yaml.flatMap((each) => each.warnings);
  return { all, fields, strayStatus, emptyStatus, warnings };
}

type Naming = Pick<Field, 'name' | 'label'>;

function fieldAt(outline: Outline, naming: Naming, line: number, span: Span): Field {
  const [start, end] = [offsetOf(outline, line) + span.start, offsetOf(outline, line) + span.end];
  const source = outline.text.slice(start, end);
  const text = naming.name === 'owner' ? namesText(source) : plainText(source);
  return { ...naming, form: 'markdown', source, entries: [text], start, end };
}

/** A value may go on below its label. */
function completed(
  field: Field,
  outline: Outline,
  index: number,
  line: number,
  convention: Convention,
): Field {
  if (LISTS.includes(field.name)) return withList(field, outline, index, line);
  const [block, next] = [outline.blocks[index], outline.blocks[index + 1]];
  if (RELATIONS.includes(field.name)) {
    const below = field.source === '' ? bulletsBelow(outline, index, line).flatMap(sourceOf) : [];
    return { ...field, entries: [field.source, ...below] };
  }
  if (field.name !== 'status' || field.source !== '' || block?.kind !== 'paragraph') return field;
  // In `Status: **Accepted (v2):** for now`, the value looks like the next label.
  const text = lineAt(outline, line);
  const rest = valueIn(text, field.start - offsetOf(outline, line), text.length);
  const below =
    rest.end > rest.start
      ? fieldAt(outline, field, line, rest)
      : lineField(outline, field, line + 1 < block.end ? line + 1 : (next?.line ?? line));
  return wordOpening(below.source, convention) ? below : field;
}

function lineField(outline: Outline, naming: Naming, line: number): Field {
  const text = lineAt(outline, line);
  const indent = LINE_MARKS.exec(text)?.[0].length ?? 0;
  return fieldAt(outline, naming, line, valueIn(text, indent, text.length));
}

/** A list of names may wrap onto the next lines, or stand as bullets below its label. */
function withList(field: Field, outline: Outline, index: number, line: number): Field {
  const block = outline.blocks[index];
  const names = (source: string): string[] => splitNames(namesText(source));
  if (block?.kind !== 'paragraph') return { ...field, entries: names(field.source) };
  const later = block.source.split('\n').slice(line - block.line + 1);
  const nextField = later.findIndex((text) => labelledValues(plainText(text)).length > 0);
  const wrapped = nextField === -1 ? later : later.slice(0, nextField);
  const entries = [field.source, ...wrapped].flatMap(names);
  if (entries.length > 0 || nextField !== -1) return { ...field, entries };
  return { ...field, entries: bulletsBelow(outline, index, block.end - 1).flatMap(textsOf) };
}

function bulletsBelow(outline: Outline, index: number, line: number): Block[] {
  const block = outline.blocks[index];
  if (block?.kind !== 'paragraph' || line !== block.end - 1) return [];
  return blocksAfter(
    outline,
    index,
    (next) => next.kind === 'paragraph' && next.depth > block.depth,
  );
}

function sourceOf(block: Block): string[] {
  return block.kind === 'paragraph' ? [block.source] : [];
}

function listSection(outline: Outline, heading: Heading, index: number, naming: Naming): Field {
  const inside = blocksAfter(outline, index, (next) =>
    ancestry(next.kind === 'heading' ? next : next.heading).includes(heading),
  );
  const field = fieldAt(outline, naming, heading.end, { start: 0, end: 0 });
  return { ...field, entries: inside.flatMap(textsOf) };
}

/** It reads as its first line. Its source goes on to the section's end, for the links there. */
function valueSection(outline: Outline, index: number, naming: Naming): Field | undefined {
  const inside = blocksAfter(outline, index, ({ kind }) => kind === 'paragraph');
  const [first, last] = [inside[0], inside.at(-1)];
  if (!first || !last || naming.name === 'deadline') return undefined;
  const field = lineField(outline, naming, first.line);
  if (RELATIONS.includes(naming.name)) return { ...field, entries: inside.flatMap(sourceOf) };
  // `Status: Draft` below the heading is a field by itself.
  const [inner] = labelledValues(lineAt(outline, first.line));
  if (inner && labelsOf(PRODUCT)(labelKey(inner.label)).some((name) => name !== 'superseded_by'))
    return undefined;
  if (naming.name !== 'status') return field;
  const end = offsetOf(outline, last.end - 1) + lineAt(outline, last.end - 1).length;
  return { ...field, source: outline.text.slice(field.start, end), end };
}

function blocksAfter(outline: Outline, index: number, belongs: (block: Block) => boolean): Block[] {
  const end = outline.blocks.findIndex((block, at) => at > index && !belongs(block));
  return outline.blocks.slice(index + 1, end === -1 ? undefined : end);
}

function textsOf(block: Block): string[] {
  if (block.kind === 'paragraph') return namesText(block.source).split('\n');
  return block.kind === 'row' && !block.isHeader ? [block.cells.map(namesText).join(' / ')] : [];
}
