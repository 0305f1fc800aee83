const NUMBERING = /^[^\p{L}\p{N}["“'(]*(\d+(\.\d+)*([.)]?\s+|[.、]))?/u;

export function withoutNumbering(title: string): string {
  return title.replace(NUMBERING, '');
}

const SEPARATOR = String.raw`(?:\s*[:.)\]·–—-]+\s*|\s+|$)`;

/** An id such as FR-3, FR-PAY-01 or US12. */
export const ID = String.raw`(?:[A-Z]{1,5}(?:[-_][A-Z]{1,10})*[-_]|FR|NFR|RN?F|REQ|US|UC|AC|[FRGC])\d+(?:[.-]\d+)*[a-z]?`;

const CODE = new RegExp(String.raw`^\[?(${ID})${SEPARATOR}(.*)$`);
const NAMED = new RegExp(
  String.raw`^((?:user )?(?:story|feature|epic|requirement) #?\d+(?:\.\d+)*)${SEPARATOR}(.*)$`,
  'i',
);

/** The id that leads a line, as in "FR-3: …", "US-001 …" or "Story 1.2: …". */
export function labelOf(text: string): { id: string; rest: string } | undefined {
  const bare = withoutNumbering(text);
  const [, id, rest = ''] = CODE.exec(bare) ?? NAMED.exec(bare) ?? [];
  return id === undefined ? undefined : { id, rest };
}

export function hasRequirementId(text: string): boolean {
  return /^(N?FR|RN?F|REQ|AC)/.test(labelOf(text)?.id ?? '');
}

const TAG_GROUP = /\[([FGC]\d+(?:\s*[,/]\s*[FGC]\d+)*)\]|\((F\d+(?:\s*[,/]\s*F\d+)*)\)/g;

/** Takes tags such as `[F1]` and `[G2, F3]` out of a line, and keeps those of features. */
export function splitTags(text: string): { text: string; tags: string[] } {
  const groups = [...text.matchAll(TAG_GROUP)];
  if (groups.length === 0) return { text, tags: [] };
  const untagged = text
    .replace(TAG_GROUP, '')
    .replace(/ {2,}/g, ' ')
    .replace(/ (?=[.,:]( |$))/g, '')
    .replace(/^[\s:–—]+/, '');
  return { text: untagged.trim(), tags: groups.flatMap(([group]) => group.match(/F\d+/g) ?? []) };
}

/** "Owner: approves the claim" has the name "Owner". */
export function fieldOf(text: string): { name: string; value: string } | undefined {
  const [, name, value = ''] = /^([^:：→]{1,60}?)(?::(?: |$)|：| [–—-] )(.*)$/.exec(text) ?? [];
  // A colon within brackets ends no name.
  return name && !/\([^)]*$/.test(name) ? { name: name.trim(), value: value.trim() } : undefined;
}

const STORY = /^as (?:an?|the) (.{2,80}?),? (?:I|we) (?:want|need|would|can|should|must)\b/i;

/** Who tells a story that starts "As a gardener, I want". */
export function tellerOf(text: string): string | undefined {
  return STORY.exec(text)?.[1];
}
