import { fieldOf, tellerOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { isPlaceholder } from '../prd/sentences.js';
import { chainsIn } from './chains.js';
import { namesActor, readingOf, share, tellsEvents } from './events.js';
import { detailsOf, type Written } from './found.js';
import { areOwnStages, namesStages } from './orders.js';
import type { Parties } from './parties.js';
import { leadsIn, placeOf } from './places.js';

const STEP_NUMBER =
  /^[^\p{L}\p{N}]*(?:(?:step|paso|passo|étape|schritt|langkah|шаг|步骤|ステップ) ?(\d+)|第(\d+)步|(\d+)단계)(?!\.\d|\w)[\s:：.)·–—-]*/iu;
const STAGE_NUMBER =
  /^[^\p{L}\p{N}]*(?:stage|phase|fase|etapa|tahap|этап|阶段|階段) ?(\d+)(?!\.\d|\w)[\s:：.)·–—-]*/iu;
const NUMBERED_HEADING = /^\d+\. /;
const NUMBER_COLUMN =
  /^(#|no\.?|steps?( #| no\.?)?|stage|phase|paso|passo|étape|schritt|步骤|단계|순서)$/;
const SEVERAL_CASES =
  /(?:cases|scenarios|cas[oi]s? d[e'’] ?uso|c[eé]n[aá]rios|szenarien|anwendungsfälle|сценарии|ユースケース|유스케이스|用例|(?:使用|关键|核心|典型|应用|测试)场景)[^\p{L}(]*(?:\([^()]*\)\W*)?$/iu;
const ONE_FLOW = /(?:flow|journey|process)[^\w(]*(?:\([^()]*\)\W*)?$/i;
const SEVERAL_FLOWS = /(?:flows|journeys|processes|场景|senaryolar.*)[^\w(]*(?:\([^()]*\)\W*)?$/i;

function isChapter({ kind, text }: Block): boolean {
  return kind === 'heading' && NUMBERED_HEADING.test(text);
}

function numberOf(block: Block): number | undefined {
  const { number, text, cells } = block;
  if (isChapter(block)) return Number.parseInt(text);
  const cell = cells?.find(([column]) => NUMBER_COLUMN.test(column))?.[1] ?? '';
  const stated =
    (STEP_NUMBER.exec(text) ?? STAGE_NUMBER.exec(text))?.slice(1).find(Boolean) ??
    /^\d+(?=\.?$|\. )/.exec(cell)?.[0];
  return number ?? (stated === undefined ? undefined : Number(stated));
}

/** Each run of numbered lines among the children. A list that starts again is another one. */
export function numberedRuns({ children }: Block): Block[][] {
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

export function stepsOf(run: Block[]): Written[] {
  let number = -1;
  const steps = run.map((block) => {
    number = Math.max(number + 1, numberOf(block) ?? 1);
    const bare = block.text
      .replace(STEP_NUMBER, '')
      .replace(block.number === undefined ? STAGE_NUMBER : '', '')
      .replace(NUMBERED_HEADING, '');
    const text = block.cells ? bare.replace(/^\d+\.? (· )?/, '') : bare;
    const details = detailsOf(block);
    return { number, text: text || (details.shift()?.text ?? ''), line: block.line, details };
  });
  // A step that is still to be written keeps its place, but a template's blanks are no flow.
  return steps.filter(({ text }) => !isPlaceholder(text)).length > 1 ? steps : [];
}

function holdsSteps(block: Block): boolean {
  const isSection = block.kind === 'heading';
  return (
    (isSection && block.children.some((child) => child.kind === 'code' || holdsSteps(child))) ||
    chainsIn(block).length > 0 ||
    numberedRuns(block).length > 0
  );
}

export function namesSeveral({ text }: Block): boolean {
  return SEVERAL_CASES.test(text) || SEVERAL_FLOWS.test(text);
}

/** Each item may be a flow or a use case of its own. */
function listsSeveral(run: Block[], home: Block, parties: Parties): boolean {
  const isTitled = share(run, ({ lead, text }) => lead ?? fieldOf(text)) > 0.5;
  if (isTitled && share(run, holdsSteps) > 0.7) return true;
  const actors = run.map(({ text }) => parties.actorOf(text));
  const isExchange = share(actors, Boolean) >= 0.6 && new Set(actors.filter(Boolean)).size > 1;
  if (home.role !== 'flow' || isExchange) return false;
  const isWishes = share(run, ({ text }) => readingOf(text) === 'statement') >= 0.5;
  return SEVERAL_CASES.test(home.text) || (SEVERAL_FLOWS.test(home.text) && (isTitled || isWishes));
}

/** A numbered list is also how goals, features and separate use cases are written. */
export function isFlow(run: Block[], home: Block, parties: Parties): boolean {
  const isNoAction = ({ text, role }: Block): unknown =>
    role === 'flow' || tellerOf(text) || /^(given\b|.*\?$)/i.test(text);
  // "Error flow: the disk is full" stands beside other flows, where "Errors" lists cases.
  const isSideFlow = isBranching(home) && /\b(?:flow|path|scenario)\b[^:]*: \S/i.test(home.text);
  const place = isSideFlow ? 'named' : placeOf(home);
  if (place === 'barred' || share(run, isNoAction) > 0.5) return false;
  const areStages = run.every(
    ({ text, number }) => number === undefined && STAGE_NUMBER.test(text),
  );
  const mayBeStages = namesStages(home) || (areStages && place === 'named');
  if (mayBeStages && areOwnStages(run, home) && !run.some(holdsSteps)) return true;
  if (areStages) return false;
  // Numbered headings are mostly chapters. They are steps only right under the name of one flow.
  if (run.some(isChapter))
    return home.role === 'flow' && ONE_FLOW.test(home.text) && !run.some(holdsSteps);
  const texts = run.map(({ text }) => text);
  if (place === 'free' && texts.every((text) => STEP_NUMBER.test(text))) return true;
  if (listsSeveral(run, home, parties)) return false;
  // A sentence that leads in to features may hold a word such as "workflow" in passing.
  const isInPassing =
    home.kind === 'text' &&
    home.text.split(' ').length > 8 &&
    contextOf(home.parent ?? home) === 'features' &&
    !/steps|follow/i.test(home.text);
  if (place === 'named' && !isInPassing) return true;
  if (leadsIn(home)) return share(texts, (text) => readingOf(text) === 'statement') <= 0.5;
  // Two lines are mostly a pair of things, and rows a catalogue.
  const isList = run.every(({ kind }) => kind !== 'row');
  return isList && (run.length > 2 || texts.every(namesActor)) && tellsEvents(texts);
}

export function isBranching({ role }: Block): boolean {
  return role === 'alternatives' || role === 'exceptions';
}
