import { clauseOf } from './clauses.js';
import { fieldOf, hasRequirementId, labelOf, splitTags } from './labels.js';
import { withBoldChapters, withSubBullets } from './layout.js';
import { isBold, linesInCode, readLines, type Line } from './lines.js';
import { endsInFlow, roleOf, type Role } from './roles.js';

/** A line with everything that stands under it. */
export interface Block extends Line {
  /** The features that the line is tagged with. The tags are no longer in `text`. */
  tags: string[];
  /** A heading, a line in bold, or a line that ends in a colon. */
  isTitle: boolean;
  /** The document's title, which names the product, whatever words it has. */
  isName?: boolean;
  /** What the line's own words say that it, or what stands under it, is. */
  role?: Role | undefined;
  parent?: Block;
  children: Block[];
}

/** Below the six levels of headings, a line's look says how much it can hold. */
const DEPTH = { bold: 7, label: 8, item: 9 };

const isHeading = ({ kind }: Line): boolean => kind === 'heading';
const PROSE_LANGUAGE = /^(text|txt|plain(text)?|markdown|md|gherkin|feature|cucumber)$/;
const TIMED_PHASE =
  /^\P{L}*(?:phase|fase|фаза|этап) \d.*\([^()]*(?:\b(?:day|week)|дн[иея]|недел)/iu;
const RANKING =
  /^(?:priori\p{L}+|effort|story points|优先级|優先[度級]|우선순위|приоритет)(?::| [–—-]|：) ?[^,→]{1,25}$/iu;

/** Such a field ranks the work, and says nothing of the product. */
export const isRanking = ({ text }: Line): boolean => RANKING.test(text);

function depthOf(line: Line): number {
  const { kind, level, text, lead } = line;
  if (kind === 'heading') return level;
  if (kind === 'item') return DEPTH.item + level;
  const isLabel = /[:：]$/.test(text);
  const clause = clauseOf(text);
  const isClause = clause && !(isLabel && clause.keyword === 'when' && clause.text !== '');
  if (kind !== 'text' || level > 0 || isClause) return DEPTH.item + level + 0.5;
  const isNumbered = lead !== undefined && (labelOf(lead) || /^\D{2,20} \d+\b/.test(lead));
  const isStatement = hasRequirementId(text) && /[.。]$/.test(text) && !isBold(line);
  if (isNumbered && !isStatement && text.length < 120) return DEPTH.bold;
  const role = roleOf(text, true);
  // A few words on a line of their own, such as "Out of scope", need no colon to be a label.
  const isName = role !== undefined && text.length < 40 && !/[.:：→。]/.test(text);
  if (!isBold(line)) return isLabel || isName ? DEPTH.label : DEPTH.item + 0.5;
  return isLabel || (role && role !== 'flow') ? DEPTH.label : DEPTH.bold;
}

/** A label holds only the one list, table or paragraph that follows it. */
function endsLabel({ role, children: [first] }: Block, line: Line): boolean {
  const isNested = line.level > (line.kind === 'item' ? 1 : 0);
  if (!first || isNested) return false;
  // In a use case, "**Preconditions**: …" is the next part, and not one more actor.
  const part = (line.kind === 'text' && roleOf(line.lead ?? '', true)) || role;
  if (part !== role && /personas|conditions/.test(role ?? '') && /conditions/.test(part ?? ''))
    return true;
  return first.kind !== line.kind || (first.number === undefined) !== (line.number === undefined);
}

/** "8.1" stands under "8.", also where both headings have one level. */
function isSubsection(line: Line, outer: Line): boolean {
  const [inner, number] = [line, outer].map(({ text }) => /^\d+(\.\d+)*/.exec(text)?.[0]);
  const isPeer = line.kind === 'heading' && outer.kind === 'heading' && line.level === outer.level;
  return isPeer && number !== undefined && (inner?.startsWith(`${number}.`) ?? false);
}

function roleIn(line: Line, isTitle: boolean, parent: Block | undefined): Role | undefined {
  if (line.kind === 'code' || line.kind === 'row') return undefined;
  if (isRanking(line)) return 'aside';
  const label = fieldOf(line.text)?.name ?? (isBold(line) ? line.text : undefined);
  if (!isTitle && !label && /[:：]$/.test(line.text) && endsInFlow(line.text)) return 'flow';
  const name = isTitle ? line.text : label;
  const around = parent && contextOf(parent);
  const amongNames = around === 'flow' || around === 'features' || around === 'requirements';
  const role = name === undefined ? undefined : roleOf(name, amongNames || line.kind !== 'heading');
  // What a stage of a schedule lists is work to do.
  const stage = /^scope\W*$/i.test(line.text) ? parent : line;
  if (role === 'features' && stage?.kind === 'heading' && TIMED_PHASE.test(stage.text))
    return undefined;
  // Among features, these name one of them, or what it shows.
  const isShown = /^[\d. ]*(timeline|notes?|metrics|contents)\b/i.test(name ?? '');
  const isInFeature = line.kind !== 'heading' && amongNames && around !== 'flow';
  const isInList = /features|requirements/.test(parent?.role ?? '');
  return isShown && (isInList || isInFeature) ? undefined : role;
}

function nest(lines: Line[], root: Block, depthFor: (line: Line) => number): void {
  const open: { block: Block; depth: number }[] = [];
  for (const line of lines) {
    const depth = depthFor(line);
    for (let top = open.at(-1); top; top = open.at(-1)) {
      if (isSubsection(line, top.block)) break;
      if (top.depth < depth && !(top.depth === DEPTH.label && endsLabel(top.block, line))) break;
      open.pop();
    }
    const parent = open.at(-1)?.block ?? root;
    const { text, tags } = splitTags(line.text);
    const isTitle = depth < DEPTH.item;
    const isName = isHeading(line) && line.level === 1 && !root.children.some(isHeading);
    const role = isName ? undefined : roleIn({ ...line, text }, isTitle, parent);
    const block = { ...line, text, tags, isTitle, isName, role, parent, children: [] };
    if (text === '') parent.tags.push(...tags);
    else parent.children.push(block);
    if (text !== '' && (isTitle || line.kind === 'item')) open.push({ block, depth });
    if (line.kind === 'code' && PROSE_LANGUAGE.test(text))
      nest(linesInCode(line), block, ({ level }) => DEPTH.item + level);
  }
}

/** The whole document as one block. */
export function readOutline(text: string): Block {
  const line: Line = { kind: 'text', text: '', line: 0, level: 0 };
  const root: Block = { ...line, tags: [], isTitle: false, children: [] };
  nest(withSubBullets(withBoldChapters(readLines(text))), root, depthOf);
  return root;
}

export function isBranching({ role }: Block): boolean {
  return role === 'alternatives' || role === 'exceptions';
}

export function descendants(block: Block): Block[] {
  return block.children.flatMap((child) => [child, ...descendants(child)]);
}

/** The block itself, then each one that it stands under. */
export function lineage(block: Block): Block[] {
  return [block, ...(block.parent ? lineage(block.parent) : [])];
}

/** The role of the block, or else of the nearest one above it that has a role. */
export function contextOf(block: Block): Role | undefined {
  return block.role ?? (block.parent && contextOf(block.parent));
}

/** Everything under the block but its asides: background, questions, what is out of scope. */
export function inScope(block: Block): Block[] {
  return block.children.flatMap((each) => (each.role === 'aside' ? [] : [each, ...inScope(each)]));
}
