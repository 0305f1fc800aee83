import { fieldOf, labelOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { ARROW, masked, sentencesOf, splitAll } from '../prd/sentences.js';
import { detailsOf, type Found, type Written } from './found.js';
import { statesOrder } from './orders.js';

const LEADING_ARROW = new RegExp(`^(?:${ARROW.source})`);
const SPACED_ARROW = new RegExp(`(?= )${ARROW.source}|${ARROW.source}(?<= )`);
export const CONNECTOR = /^(?:[|│v▼↓⬇ ]|\uFE0F)+$/u;
const BRANCHES = /\b(?:if|else|otherwise)\b|如果|否则|[;；|｜]|(?:→|->) ?(?:yes|no)\b/i;
/** What stands before the colon is no name, but who speaks, or the first of several labels. */
const OPENS_WITH_STEP = /^[^:]*: ["“]|^(?:[^:→]*: [^:→]*→){2}/;
const LAYOUT = /^(?:(?:page|screen) )?(?:sections|layout)$/i;
/** A number with its unit, as in a series of waits. */
const FIGURE = /^(?!.*\d\p{L}\d)\P{L}*\d[^:]*$/u;

/** The parts of a text of the form "A → B → C", or none. */
function linksOf(text: string): string[] {
  // Among arrows with spaces, one without is part of a name, as in "MD→HTML".
  const parts = splitAll(text, text.split(SPACED_ARROW).length > 2 ? SPACED_ARROW : ARROW);
  return parts.length < 3 || parts.every((part) => FIGURE.test(part)) ? [] : parts;
}

function chainOf(block: Block, source: string, name: string | undefined): Found {
  const { line, parent: home = block } = block;
  const steps = linksOf(source).map((text, at) => ({ number: at + 1, text, line, details: [] }));
  // In "pack, send→sign→file, rest", the arrows bind more tightly than the list around them.
  const isInList =
    !SPACED_ARROW.test(source) &&
    [steps[0], steps.at(-1)].some((end) => /, | \+ /.test(masked(end?.text ?? '')));
  // In "if paid → ship, else → remind", not every arrow leads from one step to the next.
  return isInList || BRANCHES.test(masked(source))
    ? { home, block, name, steps: [], drawing: { language: 'text', source, line } }
    : { home, block, name, steps };
}

/** The sentences or cells of a line, each with the name that stands before or beside it. */
function piecesOf({ text, cells }: Block): { name: string | undefined; value: string }[] {
  const texts = cells
    ? cells.map(([, cell]) => cell)
    : sentencesOf(text.replace(/^["“]([^"“”]+)["”]$/, '$1'));
  return texts.map((value, at) => {
    const field = OPENS_WITH_STEP.test(value) ? undefined : fieldOf(value);
    const before = cells ? texts.slice(0, at).filter((cell) => labelOf(cell)?.rest !== '') : [];
    return (
      field ?? { name: before.find((cell) => /\p{L}/u.test(cell) && !ARROW.test(cell)), value }
    );
  });
}

/** Each sentence of the form "A → B → C". */
export function chainsIn(block: Block): Found[] {
  return piecesOf(block)
    .filter(({ value }) => linksOf(value).length > 0)
    .map(({ name, value }) => chainOf(block, value, name));
}

/** The chains of a line that is about more, each cut out of its clause, brackets or code. */
export function chainsWithin(block: Block): Found[] {
  return piecesOf(block).flatMap(({ name, value }) => {
    const clauses = splitAll(value, /[;；] ?/).filter((clause) => ARROW.test(clause));
    const setOff = [
      block.chain ?? '',
      ...(clauses.length === 1 ? clauses : [value]),
      ...(value.match(/(?<=[(（"“])[^()（）"“”]+(?=[)）"”])/g) ?? []),
    ];
    const source = setOff
      .map((text) => text.replace(/^e\.g\.,? /, ''))
      .find((text) => value.includes(text) && linksOf(text).length > 0);
    if (source === undefined || LAYOUT.test(name ?? '')) return [];
    const [before = '', after = ''] = value.split(source);
    const own = fieldOf(source);
    const chain = own && own.name.length < 30 && !OPENS_WITH_STEP.test(source) ? own : undefined;
    const words = before.replace(/[\s(（"“;；]+$/, '');
    const around = `${name ?? ''} ${before} ${chain?.name ?? ''} ${after.slice(0, 20)}`;
    if (!statesOrder(linksOf(chain?.value ?? source), around, block)) return [];
    const title = chain?.name ?? name ?? (words.split(' ').length > 1 ? words : undefined);
    const shownName = chain ? '' : (name ?? '');
    const saysMore = /\p{L}/u.test(block.text.replace(source, '').replace(shownName, ''));
    return { ...chainOf(block, chain?.value ?? source, title), isExcerpt: true, saysMore };
  });
}

/** The chains of one line that are flows. */
export function chainFlows(block: Block): Found[] {
  const { parent = block, role, isTitle } = block;
  if (block.kind === 'heading' || (isTitle && block.children.length > 0)) return [];
  const isNamed = role === 'flow' || contextOf(parent) === 'flow';
  // Elsewhere, ">" compares or leads through menus.
  const text = ARROW.test(block.text) ? block.text : block.text.replace(/ > (?=\p{L})/gu, ' → ');
  const whole = isNamed ? chainsIn({ ...block, text }) : [];
  const doubt = text === block.text ? undefined : 'topics';
  if (whole.length === 0) return chainsWithin(block);
  // A bullet without a name of its own may be only a part of the flow that its list tells.
  const isOneOfMany =
    block.kind === 'item' &&
    parent.children.filter((each) => each.kind === 'item' && !each.role).length > 1;
  const saysMore = !block.cells && whole.length < piecesOf(block).length;
  return whole.map((it) => ({ ...it, doubt, saysMore, isExcerpt: isOneOfMany && !it.name }));
}

/** Lines with an arrow before or between them. Empty unless all of them make one such chain. */
export function verticalChain(lines: Block[]): Written[] {
  const steps: Written[] = [];
  let isLinked = true;
  for (const block of lines) {
    const { kind, text, line } = block;
    const hasArrow = LEADING_ARROW.test(text);
    if (CONNECTOR.test(text)) isLinked = true;
    else if (isLinked || hasArrow) {
      const own = text.replace(LEADING_ARROW, '').replace(/ ?(→|->|↓)$/, '');
      // A long chain that is wrapped has several steps on a line.
      for (const part of BRANCHES.test(own) ? [own] : splitAll(own, SPACED_ARROW))
        steps.push({ number: steps.length + 1, text: part, line, details: [] });
      steps.at(-1)?.details.push(...detailsOf(block));
      isLinked = /(→|->|↓)$/.test(text);
    } else if (kind === 'item' && !block.number) steps.at(-1)?.details.push({ text, line });
    else return [];
  }
  // Arrows at several depths are branches, unless each is deeper than the last.
  const depths = lines
    .filter(({ text }) => LEADING_ARROW.test(text) && !CONNECTOR.test(text))
    .map(({ level }) => level);
  const isStraight =
    new Set(depths).size <= 1 || depths.every((depth, index) => depth > (depths[index - 1] ?? 0));
  return isStraight && steps.length > 1 ? steps : [];
}

/** The paragraphs from the one before the first that opens with an arrow, to the last that does. */
export function arrowedLines(texts: Block[]): Block[] {
  const start = texts.findIndex(({ text }) => LEADING_ARROW.test(text));
  const last = texts.findLastIndex(({ text }) => LEADING_ARROW.test(text));
  const end = last + (CONNECTOR.test(texts[start]?.text ?? '') ? 2 : 1);
  return start > 0 ? texts.slice(start - 1, end) : [];
}
