import { fieldOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { ARROW, masked, sentencesOf, splitAll } from '../prd/sentences.js';
import { tellsEvents } from './events.js';
import { detailsOf, type Found, type Written } from './found.js';
import { placeOf } from './places.js';
import { namesStates } from './states.js';

const LEADING_ARROW = new RegExp(`^(?:${ARROW.source})`);
const SPACED_ARROW = new RegExp(`(?= )${ARROW.source}|${ARROW.source}(?<= )`);
export const CONNECTOR = /^(?:[|│v▼↓⬇ ]|\uFE0F)+$/u;
const BRANCHES = /\b(?:if|else|otherwise)\b|如果|否则|[;；|｜]|(?:→|->) ?(?:yes|no)\b/i;
/** What stands before the colon is no name, but who speaks, or the first of several labels. */
const OPENS_WITH_STEP = /^[^:]*: ["“]|^(?:[^:→]*: [^:→]*→){2}/;
/** Where nothing names a flow, a shorter chain is mostly a mapping or a path through menus. */
export const LONG_CHAIN = 4;

/** Each sentence of the form "A → B → C". */
export function chainsIn(block: Block): Found[] {
  const { line, cells, parent = block } = block;
  const text = block.text.replace(/^["“]([^"“”]+)["”]$/, '$1');
  const sentences = cells ? cells.map(([, cell]) => cell) : sentencesOf(text);
  return sentences.flatMap((sentence) => {
    const field = OPENS_WITH_STEP.test(sentence) ? undefined : fieldOf(sentence);
    // Among arrows with spaces, one without is part of a name, as in "MD→HTML".
    const isSpaced = sentence.split(SPACED_ARROW).length > 2;
    const parts = splitAll(field?.value ?? sentence, isSpaced ? SPACED_ARROW : ARROW);
    if (parts.length < 3 || parts.every((part) => /^\P{L}*\d[^:]*$/u.test(part))) return [];
    const steps = parts.map((part, index) => ({
      number: index + 1,
      text: part,
      line,
      details: [],
    }));
    const name =
      field?.name ??
      (cells ? cells.find(([, cell]) => /\p{L}/u.test(cell) && cell !== sentence)?.[1] : undefined);
    // In "if paid → ship, else → remind", not every arrow leads from one step to the next.
    const drawing = { language: 'text', source: sentence, line } as const;
    return BRANCHES.test(masked(sentence))
      ? { home: parent, name, steps: [], drawing }
      : { home: parent, name, steps };
  });
}

/** Whether arrows at this place can be taken for steps, though nothing names a flow. */
export function mayHoldFlow(block: Block): boolean {
  const context = contextOf(block);
  return context !== 'design' && context !== 'states' && context !== 'criteria';
}

/** The chains of one line that are flows. A task is about building the product, not using it. */
export function chainFlows(block: Block): Found[] {
  const { parent = block, role, isTitle, isTask, text } = block;
  if (
    block.kind === 'heading' ||
    (isTitle && block.children.length > 0) ||
    role === 'states' ||
    namesStates(fieldOf(text)?.name ?? '')
  )
    return [];
  if (role === 'flow' ? !isTask : contextOf(parent) === 'flow') return chainsIn(block);
  if (isTask || !mayHoldFlow(block)) return [];
  // Under any heading, a chain is a flow if it tells events, or is long and has nothing else in it.
  const isLone = block.kind === 'text' && !/[.,:：。]./.test(text);
  const isSentence = (step: string): boolean =>
    /^(?:\S+ ){2}|[\p{Script=Han}\p{Script=Hiragana}]{4}|^[①-⑨]/u.test(step) &&
    !/[,/，]/.test(step);
  return chainsIn(block).filter(({ steps }) => {
    const texts = steps.map((step) => step.text);
    const isLong = texts.length >= LONG_CHAIN && (isLone || texts.every(isSentence));
    return isLong || (placeOf(parent) === 'free' && tellsEvents(texts));
  });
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
      steps.push({ number: steps.length + 1, text: own, line, details: detailsOf(block) });
      isLinked = /(→|->|↓)$/.test(text);
    } else if (kind === 'item') steps.at(-1)?.details.push({ text, line });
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
