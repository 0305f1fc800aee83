// What the rules could not place is named, so that silence is not taken for "there is none".
import { shorten } from '../../words.js';
import { fieldOf } from '../prd/labels.js';
import { contextOf, inScope, isBranching, type Block } from '../prd/outline.js';
import { isPlaceholder, tidy } from '../prd/sentences.js';
import type { Cited, Gap } from '../process.js';
import { isDemanded } from './features.js';
import { placeOf } from './places.js';

const LONGEST_NAME = 60;
const LONGEST_CASE = 120;

/** These are about the product, and hold no behaviour unless they number some steps. */
const DESCRIBES = /summary|goals|personas|integrations|constraints|design|title/;
/** These asides do not say that what they hold is out of scope. */
const TOPIC = /metrics|kpis|timeline|dependencies|context|background|references|risks|assumptions/i;

/** Whether the document shows a block, as a step, a branch, a requirement or otherwise. */
type IsShown = (block: Block) => boolean;

function nameOf({ text, line }: Block): Cited {
  return { text: shorten(tidy(text), LONGEST_NAME), line };
}

/** The largest parts of which nothing is shown, and those of which some lines are not. */
export function unreadParts(part: Block, isShown: IsShown): Cited[] {
  const { kind, text, level, role, parent, children } = part;
  if (role === 'aside')
    return TOPIC.test(text) && inScope(part).some(isDemanded) ? [nameOf(part)] : [];
  const isLeftOut = (block: Block): boolean => ![block, ...inScope(block)].some(isShown);
  const inner = children.flatMap((child) => (child.isTitle ? unreadParts(child, isShown) : []));
  const own = children.filter(
    (line) => !line.isTitle && line.role !== 'aside' && !isPlaceholder(line.text),
  );
  const left = own.filter((line) => !line.role && line.kind !== 'code' && isLeftOut(line));
  const isName =
    !parent?.parent &&
    kind === 'heading' &&
    level < 3 &&
    parent?.children.every((each) => each === part || !each.isTitle);
  // Text under no section is known by its first line that is more than a date or a name.
  const loose = left.filter(
    (line) => (line.kind === 'item' && !fieldOf(line.text)) || line.text.length > LONGEST_CASE,
  );
  if (!parent || isName) return [...loose.slice(0, 1).map(nameOf), ...inner];
  const describes = DESCRIBES.test(contextOf(part) ?? '');
  const numbers = own.filter(({ number }) => number).length > 1 && placeOf(part) !== 'barred';
  if (describes && !numbers) return inner;
  if (isLeftOut(part)) return own.length + inner.length > 0 ? [nameOf(part)] : [];
  // One paragraph beside a list or a flow only leads in to it.
  const isPartial = left.length > 1 || left.some((line) => line.kind !== 'text');
  return isPartial ? [nameOf(part), ...inner] : inner;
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
