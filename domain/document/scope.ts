import { ancestry, type Heading, type Outline } from './outline.js';

/** Where a block stands: among the document's own details, in its body, or under one of its parts. */
export type Scope = 'head' | 'body' | 'part';

const STORY = /^(?:user )?stor(?:y|ies)\b|^用户故事/;
const NUMBERED_PART =
  /^(?:epic|feature|task|phase|milestone|sprint|requirement|risk|use case|step|option)[ #-]*\d|^[a-z]{1,5}-?\d+(?:[.-]\d+)*(?::| [—–-])/;
const CATALOGUE =
  /\b(?:data ?(?:models?|base)|schemas?|entities|endpoints|api|tech(?:nology)? stack|dependencies|risks|milestones|roadmap|glossary|open questions|history|change ?log)\b/;
const DETAILS =
  /^(?:(?:document|doc|prd|epic|project|product) )?(?:meta ?data|info(?:rmation)?|control|details|status|properties|header)$|^(?:文档|基本)信息$/;

export function scopeOf(heading: Heading | undefined, { headings }: Outline): Scope {
  const [first, second] = headings;
  const title = first?.level === 1 || (first && !STORY.test(first.key)) ? first : undefined;
  const below = ancestry(heading).filter((above) => above !== title);
  const isSubtitle = heading === second && heading?.line === (first?.end ?? 0) + 1;
  if (below.some(({ key }) => STORY.test(key) || NUMBERED_PART.test(key))) return 'part';
  if (!heading || heading === title || isSubtitle || DETAILS.test(heading.key)) return 'head';
  if (below.some(({ key }) => CATALOGUE.test(key))) return 'part';
  return heading === second ? 'head' : 'body';
}
