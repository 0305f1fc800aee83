// Each line is shown or its section is named, so that silence is not taken for "there is none".
import { shorten } from '../../words.js';
import { fieldOf } from '../prd/labels.js';
import { descendants, inScope, isRanking, type Block } from '../prd/outline.js';
import { isPlaceholder, sentencesOf, tidy } from '../prd/sentences.js';
import type { Cited } from '../process.js';
import { isDemanded, isLabel } from './features.js';

const LONGEST_NAME = 60;
const LONGEST_FIELD = 120;

/** These asides do not say that what they hold is out of scope. */
const TOPIC = /metrics|kpis|timeline|dependencies|context|background|references|risks|assumptions/i;

/** Whether the document shows a block, as a step, a branch, a requirement or otherwise. */
type IsShown = (block: Block) => boolean;

function nameOf({ text, line }: Block): Cited {
  return { text: shorten(tidy(text), LONGEST_NAME), line };
}

function isSection({ kind, isTitle, children }: Block): boolean {
  return kind === 'heading' || (isTitle && children.length > 0);
}

/** A title or a lead-in of one sentence only stands for what is under it, if anything is. */
function saysSomething(block: Block): boolean {
  const { kind, text, isName, children } = block;
  if (kind === 'code') return children.length === 0;
  if (isName || isRanking(block) || isPlaceholder(text)) return false;
  if (children.length === 0) return true;
  if (kind === 'heading' || isLabel(block)) return false;
  return !(isSection(block) || /[:：]$/.test(text)) || sentencesOf(text).length > 1;
}

const mayDemand = (aside: Block): boolean =>
  TOPIC.test(aside.text) &&
  inScope(aside).some((it) => isDemanded(it) || it.role === 'requirements');

/** The parts that are left out for their titles. */
export function asidesOf(part: Block): Cited[] {
  if (part.role === 'aside') return mayDemand(part) ? [] : [nameOf(part)];
  return part.children.filter(isSection).flatMap(asidesOf);
}

/** The largest parts of which nothing is shown, and those of which some lines are not. */
export function unreadParts(part: Block, isShown: IsShown): Cited[] {
  const { kind, level, role, parent, children } = part;
  if (role === 'aside') return mayDemand(part) ? [nameOf(part)] : [];
  const inner = children.filter(isSection).flatMap((child) => unreadParts(child, isShown));
  const own = children.flatMap((it) => (isSection(it) ? [] : [it, ...descendants(it)]));
  const lost = [part, ...own].filter((line) => saysSomething(line) && !isShown(line));
  const isAlone = parent?.children.every((each) => each === part || !each.isTitle);
  if (!parent || (!parent.parent && kind === 'heading' && level < 3 && isAlone)) {
    // Text under no section is known by its first line that is more than a date or a name.
    const isField = (it: Block): unknown =>
      it.cells ?? it.source ?? (!/[.。]$/.test(it.text) && fieldOf(it.text)?.value);
    const loose = lost.filter((it) => it.text.length > LONGEST_FIELD || !isField(it));
    return [...loose.slice(0, 1).map(nameOf), ...inner];
  }
  if (inner.length > 0 && ![part, ...inScope(part)].some(isShown)) return [nameOf(part)];
  return lost.length > 0 ? [nameOf(part), ...inner] : inner;
}
