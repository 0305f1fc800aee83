import type { Convention } from './convention.js';
import { ancestry, type Heading, type Outline } from './outline.js';
import { titleHeading, withoutTags } from './title.js';

/**
 * Where a block stands: among the document's own details, in its body, in a catalogue whose
 * entries have a status or version of their own, or under a story or another numbered part.
 */
export type Scope = 'head' | 'body' | 'catalogue' | 'part';

const STORY = /^(?:user )?stor(?:y|ies)\b|^用户故事/;
const NUMBERED_PART =
  /^(?:epic|feature|task|phase|milestone|sprint|requirement|risk|use case|step|option)[ #-]*\d|^[a-z]{1,5}-?\d+(?:[.-]\d+)*(?::| [—–-])/;
const CATALOGUE =
  /\b(?:data ?(?:models?|base)|schemas?|entities|endpoints|api|tech(?:nology)? stack|dependencies|risks|milestones|roadmap|glossary|open questions|history|change ?log)\b/;
const DETAILS =
  /^(?:(?:document|doc|prd|epic|project|product) )?(?:meta ?data|info(?:rmation)?|control|details|status|properties|header)$|^(?:文档|基本)信息$/;
/** Further down, a section of such a name is about the proposal, and not about the document. */
const VAGUE = /^(?:(?:project|product) )?(?:info(?:rmation)?|control|details|properties|header)$/;
const SUMMARY = /^(?:summary|overview|meta ?data)$/;
/** How far below its heading a field of the head may stand. */
const MAX_HEAD_LINES = 80;

export function scopesOf({ headings }: Outline): (heading: Heading | undefined) => Scope {
  const [first, second] = headings;
  // A first heading that only says "PRD" leaves the title to the second.
  const titles = withoutTags(first?.text ?? '') === '' ? [first, second] : [first];
  const firstSection = headings[titles.length];

  return (heading) => {
    const above = ancestry(heading);
    if (above.some(({ key, level }) => level > 1 && STORY.test(key))) return 'part';
    const sections = above.filter((each) => !titles.includes(each));
    if (sections.some(({ key }) => STORY.test(key) || NUMBERED_PART.test(key))) return 'part';
    if (sections.some(({ key }) => CATALOGUE.test(key))) return 'catalogue';
    const [section, parent] = sections;
    const isDetails = section && !parent && DETAILS.test(section.key);
    return !section || section === firstSection || isDetails ? 'head' : 'body';
  };
}

/** Says whether a line is in the document's head, where alone a Status can stand. */
export function headOf(
  outline: Outline,
  { family }: Convention,
): (heading: Heading | undefined, line: number) => boolean {
  const scopeOf = scopesOf(outline);
  const title = titleHeading(outline);
  // A product document's first section is part of its head.
  const nearHead = outline.headings
    .filter((each) => each !== title && (!each.parent || each.parent === title))
    .slice(0, family === 'product' ? 2 : 1);
  return (heading, line) => {
    if (!heading) return true;
    if (line - heading.line > MAX_HEAD_LINES) return false;
    if (VAGUE.test(heading.key) && !nearHead.includes(heading)) return false;
    if (family === 'product') return scopeOf(heading) === 'head';
    const [section, parent] = ancestry(heading).filter((each) => each !== title);
    const isNearTop = !parent || (!parent.parent?.parent && SUMMARY.test(parent.key));
    return !section || (isNearTop && DETAILS.test(section.key));
  };
}
