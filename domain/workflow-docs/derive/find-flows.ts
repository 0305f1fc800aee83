import { oneLine } from '../../markdown.js';
import { fieldOf, tellerOf } from '../prd/labels.js';
import { contextOf, descendants, type Block } from '../prd/outline.js';
import { ARROW, isPlaceholder, sentencesOf, splitAll } from '../prd/sentences.js';
import { SYSTEM, type Drawing } from '../process.js';
import type { Written } from './link-steps.js';
import type { Parties } from './parties.js';

/** Something that the PRD itself puts in order. */
export interface Found {
  /** The block that it stands under, which gives its name and its other parts. */
  home: Block;
  /** A name on its own line, as in "Sign-up: form → e-mail → done". */
  name?: string | undefined;
  steps: Written[];
  drawing?: Drawing;
  /** For Given/When/Then. */
  given?: string[];
}

const STEP_NUMBER =
  /^[^\p{L}\p{N}]*(?:(?:step|paso|passo|étape|schritt|langkah|шаг|步骤|ステップ) ?(\d+)|第(\d+)步|(\d+)단계)(?!\.\d|\w)[\s:：.)·–—-]*/iu;
const NUMBER_COLUMN = /^(#|no\.?|steps?( #| no\.?)?|paso|passo|étape|schritt|步骤|단계|순서)$/;
const LEADING_ARROW = new RegExp(`^(?:${ARROW.source})`);
const CONNECTOR = /^[|│v▼↓⬇\uFE0F ]+$/u;
const ART = /[\u2500\u2501\u2503-\u257F]|[+|]-{2}|\|.*\||[←↑↗↘↙↖]|↓.*↓|<-/;
const BRANCHES = /\b(?:if|else|otherwise)\b|如果|否则|[;；|｜]|(?:→|->) ?(?:yes|no)\b/i;
const WISH = /\b(?:must|shall|should|can|wants?|needs?)\b/i;
/** Even among flows, a list under such words is one of things, and not of steps. */
const THINGS =
  /\b(?:ways|options|types|kinds|methods|modes|screens|components|rules|principles|considerations|requirements|features|benefits|improvements|entry points|one of(?: the following)?)(?: (?:to|of|in|for) [\w ]+)?\W*$/i;
const SEVERAL = /(?:cases|scenarios|flows|journeys|processes)\W*(?:\([^()]*\))?$/i;

function numberOf({ number, text, cells }: Block): number | undefined {
  const cell = cells?.find(([column]) => NUMBER_COLUMN.test(column))?.[1] ?? '';
  const stated =
    STEP_NUMBER.exec(text)?.slice(1).find(Boolean) ?? /^\d+(?=\.?$|\. )/.exec(cell)?.[0];
  return number ?? (stated === undefined ? undefined : Number(stated));
}

function detailsOf(block: Block): Written['details'] {
  const prose = (blocks: Block[]): Block[] => blocks.filter(({ kind }) => kind !== 'code');
  return prose(block.children).map((child) => ({
    text: child.text,
    line: child.line,
    under: prose(descendants(child)).map(({ text }) => text),
  }));
}

/** Each run of numbered lines among the children. A list that starts again is another one. */
function numberedRuns({ children }: Block): Block[][] {
  const runs: Block[][] = [];
  let previous: Block | undefined;
  for (const child of children) {
    const [number, run] = [numberOf(child), runs.at(-1) ?? []];
    const before = run.slice(-1).map(numberOf)[0] ?? Infinity;
    const isLazy =
      number === before && previous === run.at(-1) && numberOf(run[0] ?? child) === number;
    if (number !== undefined && (number > before || isLazy)) run.push(child);
    else if (number !== undefined) runs.push([child]);
    previous = child;
  }
  return runs.filter((run) => run.length > 1);
}

function stepsOf(run: Block[]): Written[] {
  let number = -1;
  const steps = run.map((block) => {
    number = Math.max(number + 1, numberOf(block) ?? 0);
    const bare = block.text.replace(STEP_NUMBER, '');
    const text = block.cells ? bare.replace(/^\d+\.? (· )?/, '') : bare;
    const details = detailsOf(block);
    return { number, text: text || (details.shift()?.text ?? ''), line: block.line, details };
  });
  // A step that is still to be written keeps its place, but a template's blanks are no flow.
  return steps.filter(({ text }) => !isPlaceholder(text)).length > 1 ? steps : [];
}

function share<Item>(items: Item[], test: (item: Item) => unknown): number {
  return items.filter(test).length / items.length;
}

/** A numbered list is also how goals, features and separate use cases are written. */
function isFlow(run: Block[], home: Block, parties: Parties): boolean {
  const context = contextOf(home);
  const texts = run.map(({ text }) => text);
  const isNoAction = (text: string): unknown => tellerOf(text) ?? /^(given\b|.*\?$)/i.test(text);
  if (share(texts, isNoAction) > 0.5 || share(run, ({ role }) => role === 'flow') > 0.5)
    return false;
  if (THINGS.test(home.text) && !/\b(?:flow|journey|case|scenario|steps)\b.*\s/i.test(home.text))
    return false;
  const actors = texts.map((text) => (WISH.test(text) ? null : parties.actorOf(text)));
  const isExchange = share(actors, Boolean) >= 0.6 && new Set(actors.filter(Boolean)).size > 1;
  const isLifecycle =
    /life ?cycle/i.test(home.text) && share(texts, (text) => text.split(' ').length > 4) > 0.5;
  if (context !== 'flow' && !isLifecycle) {
    const isPlan = run.some(({ kind }) => kind === 'heading' || kind === 'row');
    const isOpen =
      context !== 'criteria' &&
      context !== 'goals' &&
      home.role !== 'requirements' &&
      home.role !== 'features';
    const isStory =
      ![null, SYSTEM].includes(actors[0] ?? null) &&
      run.length > 2 &&
      !texts.some((text) => WISH.test(text));
    return (
      isOpen && !isPlan && (isExchange || isStory || texts.every((text) => STEP_NUMBER.test(text)))
    );
  }
  const isTitled = share(run, ({ lead, text }) => lead ?? fieldOf(text)) > 0.5;
  if (
    isTitled &&
    share(run, (item) => chainsIn(item).length > 0 || numberedRuns(item).length > 0) > 0.7
  )
    return false;
  if (home.role !== 'flow' || !SEVERAL.test(home.text)) return true;
  return (
    isExchange ||
    (!isTitled &&
      !/cases|scenarios/i.test(home.text) &&
      share(texts, (text) => WISH.test(text)) < 0.5)
  );
}

/** Each sentence of the form "A → B → C". */
function chainsIn(block: Block): Found[] {
  const { text, line, cells, parent = block } = block;
  const sentences = cells ? cells.map(([, cell]) => cell) : sentencesOf(text);
  return sentences.flatMap((sentence) => {
    const field = fieldOf(sentence);
    const parts = splitAll(field?.value ?? sentence, ARROW);
    const steps = parts.map((part, index) => ({
      number: index + 1,
      text: part,
      line,
      details: [],
    }));
    const name =
      field?.name ??
      (cells ? cells.find(([, cell]) => /\p{L}/u.test(cell) && cell !== sentence)?.[1] : undefined);
    if (parts.length < 3) return [];
    // In "if paid → ship, else → remind", not every arrow leads from one step to the next.
    const drawing = { language: 'text', source: sentence, line } as const;
    return BRANCHES.test(sentence)
      ? { home: parent, name, steps: [], drawing }
      : { home: parent, name, steps };
  });
}

/** Under any heading, a paragraph that is nothing but a long chain is a flow. */
function isLoneChain(block: Block): boolean {
  const context = contextOf(block);
  const isBare =
    block.kind === 'text' &&
    !/[.:：。]./.test(block.text) &&
    splitAll(block.text, ARROW).length > 3;
  return isBare && context !== 'design' && context !== 'states';
}

/** Lines with an arrow before or between them. Empty unless all of them make one such chain. */
function verticalChain(lines: Block[]): Written[] {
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

/** A fence is read as steps if it is one plain chain. Any other drawing is shown as it is. */
function flowsInCode(block: Block, parties: Parties): Found[] {
  const { text: language, source = '', line, children, parent: home = block } = block;
  const context = contextOf(home);
  if (language === 'mermaid') {
    const isChart =
      /^[ \t]*(flowchart|graph)\b/m.test(source) &&
      (context === 'flow' ||
        (context !== 'design' &&
          context !== 'states' &&
          !source.includes('subgraph') &&
          source.includes('{')));
    const isOrdered = isChart || /^[ \t]*(sequenceDiagram|journey)\b/m.test(source);
    return isOrdered ? [{ home, steps: [], drawing: { language, source, line } }] : [];
  }
  const runs = ART.test(source)
    ? []
    : numberedRuns(block).filter((run) => isFlow(run, home, parties));
  const [run] = runs;
  const isWhole =
    run &&
    runs.length === 1 &&
    children.every(
      (child) =>
        child.line < (run[0]?.line ?? 0) || run.includes(child) || CONNECTOR.test(child.text),
    );
  if (isWhole) return [{ home, steps: stepsOf(run) }];
  const isOrdered =
    context === 'flow' || (context !== 'design' && context !== 'states' && source.includes('↓'));
  if (!isOrdered || children.length === 0) return [];
  const [only] = children.length === 1 ? children : [];
  const steps = only ? (chainsIn(only)[0]?.steps ?? []) : verticalChain(children);
  if (steps.length > 0 && !ART.test(source)) return [{ home, steps }];
  const isDrawn =
    runs.length > 0 || ARROW.test(oneLine(source)) || /[▼►▶]|^[ \t]*v[ \t]*$/m.test(source);
  return isDrawn ? [{ home, steps: [], drawing: { language: 'text', source, line } }] : [];
}

/** The numbered flows, chains of arrows and drawings under a block. */
export function flowsUnder(home: Block, parties: Parties): Found[] {
  const runs = numberedRuns(home).filter((run) => isFlow(run, home, parties));
  const found: Found[] = runs.map((run) => ({ home, steps: stepsOf(run) }));
  const taken = new Set(runs.flat());
  const texts = home.children.filter(
    (child) => child.kind === 'text' && !child.isTitle && !taken.has(child),
  );
  const start = texts.findIndex(({ text }) => LEADING_ARROW.test(text));
  const chain =
    start > 0
      ? texts.slice(
          start - 1,
          texts.findLastIndex(({ text }) => LEADING_ARROW.test(text)) +
            (CONNECTOR.test(texts[start]?.text ?? '') ? 2 : 1),
        )
      : [];
  const steps = contextOf(home) === 'flow' ? verticalChain(chain) : [];
  if (steps.length > 0) found.push({ home, steps });
  for (const child of home.children) {
    const isBranching = child.role === 'alternatives' || child.role === 'exceptions';
    const isPart = isBranching && found.length > 0;
    if (
      taken.has(child) ||
      child.role === 'aside' ||
      isPart ||
      (steps.length > 0 && chain.includes(child))
    )
      continue;
    if (child.kind === 'code') found.push(...flowsInCode(child, parties));
    else {
      if (!child.isTitle && (contextOf(child) === 'flow' || isLoneChain(child)))
        found.push(...chainsIn(child));
      found.push(...flowsUnder(child, parties));
    }
  }
  return found.filter(({ steps: own, drawing }) => own.length > 1 || drawing);
}
