import { fieldOf, hasRequirementId, labelOf, tellerOf, withoutNumbering } from '../prd/labels.js';
import { isBold } from '../prd/lines.js';
import { contextOf, lineage, type Block } from '../prd/outline.js';
import { isPlaceholder, tidy } from '../prd/sentences.js';
import type { Feature, Requirement } from '../process.js';
import { namesSeveral } from './numbered.js';
import { isBareTitle } from './places.js';

const FEATURE_ID = /^((user )?story|feature|epic|requirement|US|F(?=-?\d))/i;
/** Beside a version number, these fields are about the document. */
const HEADER = /^(?:title|version|status|author|owner|date|last updated)(?::| ·) /i;
const VERSION = /^version(?::| ·) v?\d+(?:\.\d+)*$/i;
const DEMAND = /\b(?:must|shall|should|can(?:not)?)\b/i;
const LIMIT =
  /\b(?:at (?:most|least)|up to|max(?:imum)?|min(?:imum)?|required|only|never|always)\b/i;
const RANK =
  /^(?:P\d|(?:must|should|could|nice)[ -](?:to[ -])?have|phase \d|v\d|mvp|in|included)\b/i;

/** The PRD may have chosen another, which the rules cannot tell. */
const isOption = (block: Block): boolean =>
  lineage(block).some(({ text }) => /^\P{L}*option [a-z\d]\b/iu.test(text));

function hasFeatureId({ text, isTitle }: Block): boolean {
  return isTitle && (FEATURE_ID.test(labelOf(text)?.id ?? '') || /^feature: /i.test(text));
}

function isListed(block: Block): boolean {
  const lists = (each: Block): boolean =>
    each.role === 'requirements' ||
    (each.role === 'features' && (each.isTitle || contextOf(each.parent ?? each) !== 'design')) ||
    (each.isTitle && /^F/.test(labelOf(each.text)?.id ?? '')) ||
    (hasRequirementId(each.text) && (each.isTitle || isLabel(each)));
  return lineage(block).some((each) => lists(each) || hasFeatureId(each));
}

/** Criteria and edge cases can be tested wherever they stand, but for those of a flow, which has them. */
function isCase(block: Block): boolean {
  const roles = lineage(block).map(({ role }) => role);
  return (roles.includes('criteria') || roles.includes('exceptions')) && !roles.includes('flow');
}

/** It holds only other headings, or only code. */
function isMereGroup({ children }: Block): boolean {
  const isFeatureText = ({ kind, role }: Block): boolean =>
    kind === 'heading' ? role !== undefined : kind !== 'code';
  return children.length > 0 && !children.some(isFeatureText);
}

/** "Behaviour:" says nothing without the items under it. */
export function isLabel(block: Block): boolean {
  const { kind, text, children } = block;
  if (hasRequirementId(text) && children.some((each) => hasRequirementId(each.text))) return false;
  const isName =
    /^[^:：]+[:：]$/.test(text) || (isBold(block) && (kind === 'item' || hasRequirementId(text)));
  return isName && text.length <= 40 && children.some((child) => child.kind !== 'code');
}

/** A feature's name has a column of its own. */
function withLabel({ kind, text, line, parent }: Block, features: Map<string, string>): string {
  const isListName = /criteria|requirements|features/.test(parent?.role ?? '');
  if (!parent || parent.kind === 'heading' || isListName) return text;
  // A lead-in of any length may hold the condition of what stands under it.
  const leadsIn = parent.isTitle && /[:：]$/.test(parent.text) && !isRequirement(parent);
  // A colon leads in to one paragraph, and not to those after it.
  const isLater =
    kind === 'text' && /[:：]$/.test(parent.text) && parent.children[0]?.line !== line;
  if (!(leadsIn || isLabel(parent)) || isLater || features.has(tidy(parent.text).toLowerCase()))
    return text;
  return `${withLabel(parent, features).replace(/(?<![:：])$/, ':')} ${text}`;
}

function isFeature(block: Block): boolean {
  const { kind, text, role, isTitle, parent } = block;
  if (kind === 'code' || !parent || isPlaceholder(text) || isOption(block)) return false;
  // Right under "Features", a name may have a word such as "pipeline" in it.
  const isNamed =
    kind === 'heading' && role === 'flow' && !isBareTitle(text) && !namesSeveral(block);
  if (hasFeatureId(block) || (isNamed && /features|requirements/.test(parent.role ?? '')))
    return true;
  const isRank = (each: Block): boolean => RANK.test(withoutNumbering(each.text));
  if (role || isRank(block)) return isTitle && block.tags.length > 0 && role !== 'flow';
  const list = parent.isTitle && !parent.role && isRank(parent) ? parent.parent : parent;
  const isAmongFeatures = /features|requirements/.test(contextOf(block) ?? '');
  if (kind === 'heading') return isAmongFeatures && !isMereGroup(block) && isListed(block);
  return list?.role === 'features' && (kind !== 'text' || (isTitle && block.lead !== undefined));
}

/** A feature without an id of the PRD's own is known by its name. */
function featureOf({ text, tags, cells, isTitle }: Block): Feature {
  const label = labelOf(text);
  const rest = label?.rest || (isTitle ? withoutNumbering(text).replace(/^feature: /i, '') : text);
  const short = cells ? rest.split(' · ').find((cell) => /\p{L}/u.test(cell)) : fieldOf(rest)?.name;
  const name = tidy(isTitle ? rest : (short ?? rest));
  return { id: tags[0] ?? label?.id ?? name, name };
}

/** A requirement by its id, or a story, wherever it stands. */
export function isDemanded({ text }: Block): boolean {
  const isStory = tellerOf(text) ?? tellerOf(fieldOf(text)?.value ?? '');
  return hasRequirementId(text) || /^US/.test(labelOf(text)?.id ?? '') || isStory !== undefined;
}

/** Kept for each parent, since every field in a long list asks. */
const versioned = new WeakMap<Block, boolean>();

function isHeader({ text, parent }: Block): boolean {
  if (!parent || !HEADER.test(text) || DEMAND.test(text) || LIMIT.test(text)) return false;
  const hasVersion = versioned.get(parent) ?? parent.children.some((it) => VERSION.test(it.text));
  versioned.set(parent, hasVersion);
  return hasVersion;
}

export function isRequirement(block: Block): boolean {
  const { kind, text, isTitle, parent } = block;
  if (kind === 'code' || parent?.kind === 'code' || isPlaceholder(text)) return false;
  if (isTitle && (!hasRequirementId(text) || isFeature(block))) return false;
  // A story's "Title:" repeats its heading.
  const isRepeated =
    block.role === 'title' && parent?.kind === 'heading' && labelOf(parent.text)?.rest;
  if (isLabel(block) || labelOf(text)?.rest === '' || isRepeated) return false;
  if (isDemanded(block)) return true;
  if (isHeader(block)) return false;
  // A feature or a requirement that is told in prose has its first paragraph.
  const isFirst = parent?.children[0] === block && parent.isTitle;
  const isOpening = isFirst && (isFeature(parent) || hasRequirementId(parent.text));
  const isDemand = kind !== 'text' || isOpening || DEMAND.test(text);
  return (isListed(block) || isCase(block)) && isDemand && !isOption(block);
}

/** "Users enter:", "ID: US-4" and "As a clerk" say nothing without the lines that go on from them. */
function goesOn([first, ...rest]: [Block, ...Block[]], next: Block): boolean {
  const { text } = first;
  if (/[:：]$/.test(text)) return lineage(next).includes(first);
  if (/^as an? /i.test(text) && /^(?:I want|so that)\b/i.test(next.text)) return true;
  return rest.length === 0 && /^id: \S+$/i.test(text);
}

export interface FeatureMap {
  features: Feature[];
  /** The features that a block is tagged with, stands under, or has the name of. */
  featuresOf(block: Block): string[];
  /** `drawn` holds the lines that are in a workflow already. */
  requirements(drawn: Set<number>): Requirement[];
}

/** With a brief, its features are the only ones. */
export function mapFeatures(blocks: Block[], given: Feature[] | undefined): FeatureMap {
  const own = new Map(blocks.filter(isFeature).map((block) => [block, featureOf(block)]));
  const features = given ?? [...new Map([...own.values()].map((each) => [each.id, each])).values()];
  const byName = new Map(features.map(({ id, name }) => [tidy(name).toLowerCase(), id]));
  const ids = new Set(features.map(({ id }) => id));

  function featuresOf(block: Block): string[] {
    const tied = lineage(block).map((each) => {
      const title = tidy(withoutNumbering(each.text)).toLowerCase();
      const named =
        byName.get(title) ?? (each.isTitle ? byName.get(fieldOf(title)?.value ?? '') : undefined);
      return [...each.tags, own.get(each)?.id ?? named ?? ''].filter((id) => ids.has(id));
    });
    return [...new Set(tied.find((found) => found.length > 0))];
  }

  function requirements(drawn: Set<number>): Requirement[] {
    const isName = (text: string): boolean =>
      [text, labelOf(text)?.rest ?? text].some((each) => byName.has(tidy(each).toLowerCase()));
    const rows: [Block, ...Block[]][] = [];
    for (const block of blocks.filter((each) => isRequirement(each) && !drawn.has(each.line))) {
      const row = rows.at(-1);
      if (row && goesOn(row, block)) row.push(block);
      else if (!isName(withLabel(block, byName))) rows.push([block]);
    }
    return rows.flatMap(([first, ...rest]) => {
      const parts = [withLabel(first, byName), ...rest.map((each) => each.text)];
      const text = parts.join(' · ').replace(/(?<=[:：]) · /g, ' ');
      // What such a line leads to is drawn elsewhere, or is code.
      if (/[:：]$/.test(text) && rest.length === 0 && !labelOf(text)) return [];
      return { feature: featuresOf(first)[0] ?? null, text, line: first.line };
    });
  }

  return { features, featuresOf, requirements };
}
