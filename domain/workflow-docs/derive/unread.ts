// What the rules could not place is named, so that silence is not taken for "there is none".
import { shorten } from '../../words.js';
import { inScope, lineage, type Block } from '../prd/outline.js';
import { tidy } from '../prd/sentences.js';
import type { Cited } from '../process.js';
import { placeOf } from './places.js';

const LONGEST_NAME = 60;

function isListed({ kind }: Block): boolean {
  return kind === 'item' || kind === 'row';
}

/** `used` holds the lines that are drawn, or listed as requirements. */
export function unreadParts(root: Block, used: Set<number | undefined>): Cited[] {
  const isUnused = (block: Block): boolean => !inScope(block).some(({ line }) => used.has(line));
  const headings = root.children.filter(({ kind }) => kind === 'heading');
  const main = headings.length === 1 ? (headings[0]?.children ?? []) : headings;
  const sections = main.filter(
    (section) =>
      section.kind === 'heading' && !section.role && inScope(section).filter(isListed).length > 2,
  );
  // A numbered list where steps can stand, and any text under the name of a flow, may be one.
  const lists = inScope(root).filter((block) => {
    const numbered = block.children.filter(({ number }) => number !== undefined);
    const isTold = block.role === 'flow' && block.children.some(({ isTitle }) => !isTitle);
    return block.isTitle && placeOf(block) !== 'barred' && (isTold || numbered.length > 1);
  });
  const parts = new Set([...sections, ...lists].filter(isUnused));
  return [...parts]
    .filter((part) => !lineage(part).some((outer) => outer !== part && parts.has(outer)))
    .sort((a, b) => a.line - b.line)
    .map(({ text, line }) => ({ text: shorten(tidy(text), LONGEST_NAME), line }));
}
