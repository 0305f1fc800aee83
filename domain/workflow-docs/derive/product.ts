import { oneLine } from '../../markdown.js';
import { fieldOf, tellerOf, withoutNumbering } from '../prd/labels.js';
import { descendants, lineage, type Block } from '../prd/outline.js';
import { roleOf, type Role } from '../prd/roles.js';
import { isPlaceholder, tidy } from '../prd/sentences.js';
import type { Integration, Persona } from '../process.js';
import { partyKey, shortName } from './parties.js';

const PRD_WORDS =
  /[(（]?\b(product requirements? (document|definition)|PRD(-?\d+|\.md)?|feature specification)\b[)）]?(?: (?:of|d[aeou]|del|para|pour|für)(?= ))?|产品需求文档|プロダクト要求定義書|제품 요구 ?사항(?: 문서)?|dokument wymagań produktu/gi;
/** What is left of a title may say only what kind of document it is. */
const EDITION =
  /^(?:draft|final|revised|template|mvp|reverse[ -]engineered|v[\d.]+|.*概[述要]|[^（]*）)?\)?$/i;
const RANK =
  /^(?:(?:primary|secondary|tertiary)(?: (?:persona|users?|audience))?|persona(?: \w)?)\s*(?:[:–—-] |:?$)/i;
const TRAIT =
  /^(persona name|demographics|bio|profile|age|(user )?needs?|wants?|role|occupation|location|behaviou?rs?|motivations?|frustrations?|tech\w*( \w+)?)\b\W*:/i;
/** Such a label says how systems are related, and names none. */
const RELATION = / (?:with|to|on|from|by)$|^(?:impacts?|affects|uses|requires|provides)$/i;
const AROUND_NAME = /^[^\p{L}\p{N}]+(for )?|[\s:–—-]+$/gu;
const NAME_FIELD = /^(?:(?:product|project|app)(?: name)?|(?:working )?title): (.+)/i;

/** The title, or else the subtitle or field that follows a title such as "PRD". */
export function productNameOf(root: Block): string | undefined {
  const opening = descendants(root).slice(0, 8);
  const sections = root.children.filter(({ kind }) => kind === 'heading');
  const title =
    root.children.length === 1 ? sections[0] : sections.find(({ level }) => level === 1);
  const next = title && opening[opening.indexOf(title) + 1];
  const hasText = next?.children.some(({ kind, text }) => kind !== 'heading' && !fieldOf(text));
  const subtitle = next?.kind === 'heading' && !next.role && !hasText ? next.text : '';
  const fields = opening.map(({ text, parent }) =>
    /^product name$/i.test(parent?.text ?? '') ? text : (NAME_FIELD.exec(text)?.[1] ?? ''),
  );
  // Some documents have no title, and open with their first section.
  return [title?.text ?? '', ...fields.filter(({ length }) => length < 60), subtitle]
    .filter((text) => !/^\d+\. /.test(text) && roleOf(text, true) !== 'summary')
    .map((text) => oneLine(text.replace(PRD_WORDS, '')).replace(AROUND_NAME, ''))
    .find((name) => !EDITION.test(name));
}

/** The sections of that role which are about the whole product, and not one flow or feature. */
function sectionsOf(blocks: Block[], role: Role): Block[] {
  const holdsOwn = new RegExp(`features|requirements|flow${role === 'personas' ? '|design' : ''}`);
  const isLocal = (block: Block): boolean =>
    lineage(block).some(
      (each) => holdsOwn.test(each.role ?? '') && (each.role !== 'flow' || each !== block.parent),
    );
  // "Add the OpenAI integration" and "Security and roles" list something else.
  const isNamed = ({ text }: Block): boolean =>
    /persona|audience/i.test(text) || roleOf(text.replace(/ (?:&|and) .*/, ''), true) === role;
  const sections = blocks.filter((block) => block.role === role && block.kind === 'heading');
  return sections.filter((block) => isNamed(block) && !isLocal(block));
}

/** "Human actors", with a heading for each of them. */
const groupsActors = ({ text, children }: Block): boolean =>
  / actors$/i.test(text) &&
  children.some(({ kind, role }) => kind === 'heading' && (role ?? 'personas') === 'personas');

/** The items, rows and subsections of those sections. */
function entriesOf(blocks: Block[], role: Role): Block[] {
  const entries = (block: Block): Block[] => {
    if (groupsActors(block) && /system|external/i.test(block.text)) return [];
    const isGroup =
      block.isTitle &&
      (groupsActors(block) ||
        /(?::|personas)$/i.test(block.text) ||
        withoutNumbering(block.text).replace(RANK, '') === '');
    if (isGroup) return block.role && block.role !== role ? [] : block.children.flatMap(entries);
    // "Primary users" is a section of its own, and "Night-shift users" one entry.
    const isActor = /^user$/i.test(block.text) && groupsActors(block.parent ?? block);
    const isSection = block.kind === 'heading' && !isActor && roleOf(block.text, true) === role;
    // "Database: PostgreSQL" is a constraint among others, but "Goals: …" is no persona.
    const mayDiffer = block.isTitle || !/goals|constraints/.test(role);
    const isOther = mayDiffer && block.role !== undefined && (block.role !== role || isSection);
    const isProse = block.kind === 'text' && !block.lead;
    return isOther || isProse || block.kind === 'code' ? [] : [block];
  };
  const all = sectionsOf(blocks, role).flatMap(({ children }) => children.flatMap(entries));
  // A section within a section is reached twice.
  return [...new Set(all)].filter(({ text }) => !isPlaceholder(text));
}

export function visionOf(blocks: Block[]): string | undefined {
  const texts = sectionsOf(blocks, 'summary').flatMap(descendants);
  const plain = texts.filter(({ kind, isTitle, lead }) => kind === 'text' && !isTitle && !lead);
  return plain.find(({ parent }) => parent?.kind === 'heading')?.text;
}

export function statementsOf(blocks: Block[], role: Role): string[] {
  return entriesOf(blocks, role).flatMap(({ isTitle, text }) => (isTitle ? [] : tidy(text)));
}

/** A name, and whatever else its line says. A line that is no mere name is kept whole. */
function described({ text, cells, children }: Block): { name: string; details: string[] } {
  const own = withoutNumbering(text).replace(RANK, '');
  const field = cells
    ? { name: cells[0]?.[1] ?? own, value: own.split(' · ').slice(1).join(' · ') }
    : fieldOf(own);
  const name = field ? tidy(field.name) : shortName(own).replace(/^["“](?!.*["”])/, '');
  const below = children.filter(({ kind, isTitle }) => kind !== 'code' && !isTitle);
  const rest = field ? field.value : name === tidy(own) ? '' : own;
  return { name, details: [rest || [], below.map((child) => child.text)].flat().map(tidy) };
}

/** The brief's audience, the PRD's personas, and whoever tells a story in it. */
export function personasOf(blocks: Block[], audience: string[]): Persona[] {
  const entries = entriesOf(blocks, 'personas');
  // A list with an id in it has the columns of a table of users.
  const table = entries.find(({ text }) => /^(?:\w+_)?id\b/i.test(text))?.parent;
  const listed = entries.filter(({ text, parent }) => !TRAIT.test(text) && parent !== table);
  const tellers = blocks.flatMap(({ text }) => tellerOf(text) ?? []);
  const told = tellers.map((teller) => ({ name: shortName(teller), details: [] }));
  const briefed = audience.map((text) => {
    const name = shortName(text);
    return { name, details: name === tidy(text) ? [] : [tidy(text)] };
  });
  const personas = new Map<string, Persona>();
  for (const { name, details } of [...briefed, ...listed.map(described), ...told]) {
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
    .filter(({ name }) => name !== '' && name.split(' ').length <= 4 && !RELATION.test(name))
    .map(({ name, details: [purpose = null] }) => ({ name, purpose }));
}
