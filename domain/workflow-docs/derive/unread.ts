// What the rules could not place is named, so that silence is not taken for "there is none".
import { shorten } from '../../words.js';
import { contextOf, inScope, isBranching, type Block } from '../prd/outline.js';
import { isPlaceholder, tidy } from '../prd/sentences.js';
import type { Cited, Gap } from '../process.js';
import { placeOf } from './places.js';

const LONGEST_NAME = 60;
const LONGEST_CASE = 120;

/** These are about the product, and hold no behaviour unless they number some steps. */
const DESCRIBES = /summary|goals|personas|integrations|constraints|design|title/;

/** Whether the document shows a block, as a step, a branch, a requirement or otherwise. */
type IsShown = (block: Block) => boolean;

function mayHoldBehaviour(part: Block, own: Block[]): boolean {
  const numbered = own.filter(({ number }) => number !== undefined);
  if (numbered.length > 1 && placeOf(part) !== 'barred') return true;
  return !DESCRIBES.test(contextOf(part) ?? '') && own.some(({ text }) => !isPlaceholder(text));
}

/** The largest parts of which nothing is shown, and those whose own list is not. */
export function unreadParts(outer: Block, isShown: IsShown): Cited[] {
  const isLeftOut = (blocks: Block[]): boolean =>
    !blocks.flatMap((block) => [block, ...inScope(block)]).some(isShown);
  const parts = outer.children.filter(({ isTitle, role }) => isTitle && role !== 'aside');
  return parts.flatMap((part) => {
    const inner = unreadParts(part, isShown);
    const isName = !outer.parent && part.kind === 'heading' && part.level < 3 && parts.length === 1;
    if (isName) return inner;
    const own = part.children.filter(({ isTitle, role }) => !isTitle && role !== 'aside');
    const isOpen = mayHoldBehaviour(part, own);
    const named = { text: shorten(tidy(part.text), LONGEST_NAME), line: part.line };
    if (isLeftOut([part]))
      return isOpen || (inner.length > 0 && !DESCRIBES.test(contextOf(part) ?? ''))
        ? [named]
        : inner;
    const listed = own.filter(({ kind }) => kind === 'item' || kind === 'row');
    return isOpen && listed.length > 1 && isLeftOut(listed) ? [named, ...inner] : inner;
  });
}

/** The alternatives that stand beside several flows, so that no one flow has them. */
export function looseBranches(blocks: Block[], isDrawn: IsShown): Gap[] {
  return blocks
    .filter((part) => isBranching(part) && contextOf(part.parent ?? part) === 'flow')
    .filter((part) => !isDrawn(part) && inScope(part.parent ?? part).some(isDrawn))
    .flatMap(({ text: subject, children }) =>
      children
        .filter((entry) => entry.kind !== 'code' && !isPlaceholder(entry.text))
        .filter((entry) => entry.kind !== 'text' && ![entry, ...inScope(entry)].some(isDrawn))
        .map(({ text, line }) => ({
          subject: tidy(subject),
          text: `At which step of which flow does “${shorten(tidy(text), LONGEST_CASE)}” branch off, and where does it go on?`,
          line,
        })),
    );
}
