import { oneLine } from '../../markdown.js';
import { fieldOf, tellerOf, withoutNumbering } from '../prd/labels.js';
import { descendants, lineage, type Block } from '../prd/outline.js';
import { roleOf, type Role } from '../prd/roles.js';
import { isPlaceholder, tidy } from '../prd/sentences.js';
import type { Integration, Persona } from '../process.js';
import { partyKey, shortName } from './parties.js';

const PRD_WORDS =
  /[(（]?\b(product requirements? (document|definition)|PRD(-?\d+|\.md)?|feature specification)\b[)）]?/gi;
const RANK =
  /^(?:(?:primary|secondary|tertiary)(?: (?:persona|users?|audience))?|persona(?: \w)?)\s*(?:[:–—-] |:?$)/i;

const TRAIT =
  /^(persona name|demographics|bio|profile|age|(user )?needs?|wants?|role|occupation|location|behaviou?rs?|motivations?|frustrations?|tech\w*( \w+)?)\b\W*:/i;

export function productNameOf({ children }: Block): string | undefined {
  const title =
    children.find(
      ({ kind, level }, index) =>
        kind === 'heading' && (level === 1 || (index === 0 && children.length === 1)),
    )?.text ?? '';
  // Some documents have no title, and open with their first section.
  if (/^\d+\. /.test(title) || roleOf(title, true) === 'summary') return undefined;
  return (
    oneLine(title.replace(PRD_WORDS, '')).replace(/^[^\p{L}\p{N}]+(for )?|[\s:–—-]+$/gu, '') ||
    undefined
  );
}

/** The sections of that role which are about the whole product, and not one flow or feature. */
function sectionsOf(blocks: Block[], role: Role): Block[] {
  const holdsOwn =
    role === 'personas' ? /features|requirements|flow|design/ : /features|requirements|flow/;
  const isLocal = (block: Block): boolean =>
    lineage(block).some(
      (each) => holdsOwn.test(each.role ?? '') && (each.role !== 'flow' || each !== block.parent),
    );
  // "Add the OpenAI integration" and "Security and roles" list something else.
  const isNamed = ({ text }: Block): boolean =>
    /persona|audience/i.test(text) || roleOf(text.replace(/ (?:&|and) .*/, ''), true) === role;
  return blocks.filter(
    (block) => block.role === role && block.kind === 'heading' && isNamed(block) && !isLocal(block),
  );
}

/** The items, rows and subsections of those sections. */
function entriesOf(blocks: Block[], role: Role): Block[] {
  const entries = (block: Block): Block[] => {
    const isGroup =
      block.isTitle &&
      (/(?::|personas)$/i.test(block.text) ||
        withoutNumbering(block.text).replace(RANK, '') === '');
    if (isGroup) return block.role && block.role !== role ? [] : block.children.flatMap(entries);
    // "Primary users" is a section of its own, and "Night-shift users" one entry.
    const isSection = block.kind === 'heading' && roleOf(block.text, true) === role;
    const isOther = block.role !== undefined && (block.role !== role || isSection);
    return isOther || block.kind === 'code' || (block.kind === 'text' && !block.lead)
      ? []
      : [block];
  };
  const all = sectionsOf(blocks, role).flatMap(({ children }) => children.flatMap(entries));
  return all.filter(({ text }) => !isPlaceholder(text));
}

export function visionOf(blocks: Block[]): string | undefined {
  const texts = sectionsOf(blocks, 'summary').flatMap(descendants);
  return texts.find(
    ({ kind, isTitle, lead, parent }) =>
      kind === 'text' && !isTitle && !lead && parent?.kind === 'heading',
  )?.text;
}

export function statementsOf(blocks: Block[], role: Role): string[] {
  return entriesOf(blocks, role)
    .filter(({ isTitle }) => !isTitle)
    .map(({ text }) => tidy(text));
}

/** A name, and whatever else its line says. A line that is no mere name is kept whole. */
function described({ text, cells, children }: Block): { name: string; details: string[] } {
  const own = withoutNumbering(text).replace(RANK, '');
  const field = cells
    ? { name: cells[0]?.[1] ?? own, value: own.split(' · ').slice(1).join(' · ') }
    : fieldOf(own);
  const name = field ? tidy(field.name) : shortName(own);
  const below = children.filter(({ kind, isTitle }) => kind !== 'code' && !isTitle);
  const rest = field ? field.value : name === tidy(own) ? '' : own;
  return { name, details: (rest ? [rest] : below.map((child) => child.text)).map(tidy) };
}

/** The brief's audience, the PRD's personas, and whoever tells a story in it. */
export function personasOf(blocks: Block[], audience: string[]): Persona[] {
  const entries = entriesOf(blocks, 'personas');
  // A list with an id in it has the columns of a table of users.
  const table = entries.find(({ text }) => /^(?:\w+_)?id\b/i.test(text))?.parent;
  const listed = entries.filter(({ text, parent }) => !TRAIT.test(text) && parent !== table);
  const tellers = blocks
    .flatMap(({ text }) => tellerOf(text) ?? [])
    .map((teller) => ({ name: shortName(teller), details: [] }));
  const briefed = audience.map((text) => ({
    name: shortName(text),
    details: shortName(text) === tidy(text) ? [] : [tidy(text)],
  }));
  const personas = new Map<string, Persona>();
  for (const { name, details } of [...briefed, ...listed.map(described), ...tellers]) {
    const key = partyKey(name);
    // The "visitor" of a story is the "beach visitor" of the brief.
    const isKnown = [...personas.keys()].some((known) => ` ${known}`.endsWith(` ${key}`));
    if (key !== '' && !isKnown) personas.set(key, { name, goals: details });
  }
  return [...personas.values()];
}

export function integrationsOf(blocks: Block[]): Integration[] {
  return entriesOf(blocks, 'integrations')
    .map(described)
    .filter(({ name }) => name !== '' && name.split(' ').length <= 4)
    .map(({ name, details: [purpose = null] }) => ({ name, purpose }));
}
