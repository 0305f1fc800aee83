import { lineAt, offsetOf } from '../markdown/reading.js';
import type { FieldName } from './convention.js';
import { labelledValues, type Span, valueIn, valuesOn } from './labelled-values.js';
import { labelKey, type Labels, namesIn } from './labels.js';
import type { Outline } from './outline.js';
import { scopesOf } from './scope.js';
import { frontMatterFields } from './yaml-fields.js';

const MAX_STATUS_LINE = 60;

const PATTERNS: [FieldName, RegExp][] = [
  ['status', /^(?:(?:document|doc|prd|epic) )?status$|^(?:文档)?状态$|^(?:문서 )?상태$/],
  ['deadline', /^(?:feedback|review) (?:deadline|due)$/],
];

const labels: Labels = (label) => namesIn(PATTERNS, label);

/** What version 1 of the hash leaves out: the whole values of the first Status and deadline. */
export function leftOutOfVersion1(outline: Outline): Span[] {
  const spans = new Map<FieldName, Span>();
  const add = (name: FieldName, { start, end }: Span, offset = 0): void => {
    if (!spans.has(name)) spans.set(name, { start: offset + start, end: offset + end });
  };
  for (const field of frontMatterFields(outline, labels).fields) add(field.name, field);

  const scopeOf = scopesOf(outline);
  for (const [index, block] of outline.blocks.entries()) {
    const scope = scopeOf(block.kind === 'heading' ? block : block.heading);
    if (scope === 'part' || scope === 'catalogue') continue;
    for (let line = block.line; line < block.end; line += 1) {
      for (const value of valuesOn(outline, block, line)) {
        const [name] = labels(labelKey(value.label));
        if (name && (scope === 'head' || value.marked)) add(name, value, offsetOf(outline, line));
      }
    }
    const next = outline.blocks[index + 1];
    if (block.kind !== 'heading' || scope !== 'head' || next?.kind !== 'paragraph') continue;
    const text = lineAt(outline, next.line);
    const isValue = text.trim() === next.source && text.length <= MAX_STATUS_LINE;
    if (labels(labelKey(block.key))[0] === 'status' && isValue && !labelledValues(text).length)
      add('status', valueIn(text, 0, text.length), offsetOf(outline, next.line));
  }
  return [...spans.values()];
}
