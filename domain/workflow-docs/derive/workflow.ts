import { shorten } from '../../words.js';
import { fieldOf, labelOf, withoutNumbering } from '../prd/labels.js';
import { descendants, lineage, type Block } from '../prd/outline.js';
import { roleOf, type Role } from '../prd/roles.js';
import { ARROW, isPlaceholder, splitAll, tidy } from '../prd/sentences.js';
import { END, SYSTEM, type Branch, type Step, type Workflow } from '../process.js';
import { conditionalOf, isFailure, statedNext } from './conditions.js';
import { textsUnder, type Found } from './found.js';
import { idOf, linkSteps } from './link-steps.js';
import type { Parties } from './parties.js';
import { isBareTitle } from './places.js';

const MAX_NAME_LENGTH = 120;
const AT_STEP = /\b(?:at|in|during) step (\d+)/i;
const EXTENSION = /^(\d+)[a-z][.):]? +/;

/** The block that names a flow: its heading, and not a label such as "Main flow:" under that. */
export function ownerOf({ home }: Found): Block {
  const isLeadIn = ({ kind, text, lead }: Block): boolean =>
    kind === 'text' && !lead && text.split(' ').length > 5;
  const names = (block: Block): boolean =>
    block.kind !== 'code' &&
    roleOf(block.text, true) !== 'criteria' &&
    !isLeadIn(block) &&
    !isBareTitle(block.text);
  const owner = lineage(home).find(names) ?? home;
  // A flow right under the document's title owns none of the other sections.
  return owner.parent?.parent || owner.level > 1
    ? owner
    : (lineage(home).findLast((block) => block.parent === owner) ?? home);
}

function partsOf(owner: Block, role: Role): Block[] {
  return owner.children.filter((child) => child.role === role && child.number === undefined);
}

function textsOf(owner: Block, role: Role): string[] {
  return partsOf(owner, role)
    .flatMap((part) => [fieldOf(part.text)?.value ?? '', ...textsUnder(part)])
    .filter((text) => !isPlaceholder(text))
    .map(tidy);
}

/** An entry under "Edge cases" or "Extensions". It follows a step only if it says which. */
function listedBranch(entry: Block, steps: Step[], parties: Parties): Branch | undefined {
  const own = entry.text.replace(EXTENSION, '').replace(/^[A-Z]{1,3}-?\d+(?:[:.]| [·–—-]) /, '');
  const [head = own] = splitAll(own, new RegExp(`${ARROW.source}|: |：| [·–—-] `));
  const way = conditionalOf(own) ?? {
    condition: tidy(head),
    text: tidy(own.slice(head.length).replace(/^[\s:：·→=>–—-]+/, '')),
  };
  const text = [way.text, ...textsUnder(entry).map(tidy)].filter(Boolean).join('; ');
  const isRemark = text === '' && entry.kind === 'text' && !EXTENSION.test(entry.text);
  if (entry.kind === 'code' || isPlaceholder(own) || isRemark) return undefined;
  const known = (number: string | undefined): string | null =>
    steps.find(({ id }) => id === idOf(number ?? ''))?.id ?? null;
  const stated = statedNext(text);
  return {
    ...parties.action({ text, line: entry.line }),
    at: known(EXTENSION.exec(entry.text)?.[1] ?? AT_STEP.exec(stated ? way.condition : own)?.[1]),
    condition: way.condition,
    next: stated === END ? END : known(stated),
  };
}

/** A part that is one titled list of steps, as in "Alternative flow: no stock", is one branch. */
function entriesOf(part: Block): Block[] {
  const value = fieldOf(part.text)?.value;
  return value ? [{ ...part, kind: 'item', text: value }] : part.children;
}

/** A later line of its section opens with the name of the last step, so the flow goes on there. */
function goesOn({ home, steps }: Found): boolean {
  const { text = '', line = Infinity } = steps.at(-1) ?? {};
  const section = lineage(home).find(({ kind }) => kind === 'heading') ?? home;
  return descendants(section).some((each) => each.line > line && each.text.startsWith(`${text} `));
}

/** `isAlone` says that no other flow stands under the same title, whose parts they could be. */
export function workflowOf(
  found: Found,
  isAlone: boolean,
  parties: Parties,
): Omit<Workflow, 'features'> {
  const owner = ownerOf(found);
  const { steps, branches } = linkSteps(found.steps, parties);
  const isScenario = found.given !== undefined;
  const restarts = found.steps.filter((it) => it.mayRestart).map((it) => idOf(it.number));
  const ownsParts = isAlone && !isScenario && !found.isExcerpt;
  const texts = (role: Role): string[] => (ownsParts ? textsOf(owner, role) : []);
  const listed = (role: Role): Branch[] =>
    (ownsParts ? partsOf(owner, role) : [])
      .flatMap(entriesOf)
      .flatMap((entry) => listedBranch(entry, steps, parties) ?? []);
  // A scenario is over once it has said its outcome.
  const ended = (branch: Branch): Branch =>
    statedNext(branch.text) ? branch : { ...branch, next: END };
  const inline = isScenario ? branches.map(ended) : branches;
  const others = [...inline, ...listed('alternatives')];
  const isGeneral =
    (owner.role ?? 'flow') !== 'flow' && found.home.role === 'flow' && isBareTitle(found.home.text);
  const title = tidy(withoutNumbering((isGeneral ? found.home : owner).text)) || 'Flow';
  const own = found.name && !isBareTitle(found.name) ? tidy(found.name) : title;
  const name = shorten(own, MAX_NAME_LENGTH);
  return {
    name: isScenario && found.name && labelOf(title) ? `${labelOf(title)?.id}: ${name}` : name,
    kind: steps.length > 0 && steps.every(({ actor }) => actor === SYSTEM) ? 'system' : 'user',
    purpose: texts('goals')[0] ?? texts('summary')[0] ?? null,
    actors: texts('personas'),
    preconditions: found.given?.map(({ text }) => tidy(text)) ?? texts('preconditions'),
    steps,
    decisions: others.filter((branch) => !isFailure(branch)),
    exceptions: [...others.filter(isFailure), ...listed('exceptions')],
    postconditions: texts('postconditions'),
    success_criteria: texts('criteria'),
    timing: [],
    notes: [],
    ...(found.drawing && { drawing: found.drawing }),
    ...(found.background && { background: found.background }),
    ...((found.isExcerpt || (!isScenario && goesOn(found))) && { isExcerpt: true }),
    ...(found.doubt && { doubt: found.doubt }),
    ...(isScenario && { isScenario }),
    ...(restarts.length > 0 && { restarts }),
  };
}
