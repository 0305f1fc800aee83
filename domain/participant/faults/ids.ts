import { ID, labelOf } from '../../workflow-docs/prd/labels.js';
import type { Check, Fault } from './fault.js';
import { quoteOf, type Part } from './page.js';

const ANY_ID = new RegExp(String.raw`(?<![\w/-])${ID}(?![\w-])`, 'g');
/** These name other documents, standards and tickets, which no line of this one defines. */
const FOREIGN = /^(ADR|RFC|KEP|PEP|CVE|ISO|SHA|UTF|AES|GPT|PR)$/;

function familyOf(id: string): string {
  return id.replace(/[-_]?\d.*/, '');
}

/** FR-01 and FR1 are one id. */
function keyOf(id: string): string {
  return id.replace(/[-_]?0*(?=\d)/, '');
}

function parentOf(key: string): string {
  return key.replace(/(?<=\d)([.-]\d+|[a-z])$/, '');
}

function definedBy({ text }: Part): string | undefined {
  return labelOf(text.replace(/^\[[ xX]\] /, ''))?.id;
}

function unknownIds(parts: Part[], text: string): Fault[] {
  // A paragraph can define several, one on each of its lines, and so can a block of code.
  const defined = text
    .split(/\r\n?|\n/)
    .flatMap(
      (line) =>
        labelOf(line.replace(/[*_`]{2}|`|\[[ xX]\] /g, '').replace(/^[\s#>|*+-]+(?:ID:? )?/, ''))
          ?.id ?? [],
    );
  const titled = parts
    .filter(({ kind }) => kind === 'heading')
    .flatMap((part) => part.text.match(ANY_ID) ?? []);
  const keys = new Set([...defined, ...titled].map(keyOf));
  // FR-1 is there if FR-1.2 is, and FR-1.2 may be a part of FR-1 that has no line of its own.
  const parents = new Set([...keys].map(parentOf));
  const isKnown = (key: string): boolean =>
    keys.has(key) || parents.has(key) || keys.has(parentOf(key));
  const counts = new Map<string, number>();
  for (const family of defined.map(familyOf)) counts.set(family, (counts.get(family) ?? 0) + 1);
  // A document counts its own ids from 1. Others, such as those of tickets, start anywhere.
  const ownFamilies = new Set(defined.filter((id) => /(?:\D|0)[01](?!\d)/.test(id)).map(familyOf));
  // In "TEP-12: Queues", the title names a series of documents.
  const title = parts.find(({ kind }) => kind === 'heading');
  ownFamilies.delete(familyOf(labelOf(title?.text ?? '')?.id ?? ''));
  const faults = new Map<string, Fault>();
  for (const part of parts) {
    for (const id of part.prose.match(ANY_ID) ?? []) {
      const family = familyOf(id);
      // Much else is a letter and a number, such as F5, or is another document's, as in "RFC 3 R2".
      const isPlain = family.length > 1;
      const isOwn =
        !FOREIGN.test(family) &&
        ownFamilies.has(family) &&
        (counts.get(family) ?? 0) > (isPlain ? 1 : 3) &&
        (isPlain || !/\d\W{0,3} $/.test(part.prose.split(id)[0]?.slice(-5) ?? ''));
      if (!isOwn || faults.has(id) || isKnown(keyOf(id))) continue;
      const question = `Nothing in this document is ${id}. Which one is meant?`;
      faults.set(id, {
        topic: 'Broken id',
        question,
        blocking: isPlain,
        places: [quoteOf(part, id)],
      });
    }
  }
  return [...faults.values()];
}

/** Only within one section: another may list the same ids again, or count from 1 again. */
function repeatedIds(parts: Part[]): Fault[] {
  const first = new Map<string, Part>();
  return parts.flatMap((part) => {
    const id = definedBy(part);
    if (!id || !/^(N?FR|REQ|US|UC)/.test(id)) return [];
    const key = [
      part.kind,
      part.level,
      ...part.headings.slice(0, part.kind === 'heading' ? -1 : undefined),
      id,
    ].join('\n');
    const earlier = first.get(key);
    first.set(key, earlier ?? part);
    if (!earlier || earlier.text === part.text) return [];
    const question = `${id} names two different things. Which of them keeps it?`;
    return {
      topic: 'Broken id',
      question,
      blocking: true,
      places: [quoteOf(earlier), quoteOf(part)],
    };
  });
}

export const brokenIds: Check = ({ parts, text }) => [
  ...unknownIds(parts, text),
  ...repeatedIds(parts),
];
