import { fieldOf, tellerOf } from '../prd/labels.js';
import { contextOf, type Block } from '../prd/outline.js';
import { isPlaceholder } from '../prd/sentences.js';
import { SYSTEM } from '../process.js';
import { chainsIn } from './chains.js';
import { detailsOf, type Written } from './found.js';
import type { Parties } from './parties.js';

const STEP_NUMBER =
  /^[^\p{L}\p{N}]*(?:(?:step|paso|passo|étape|schritt|langkah|шаг|步骤|ステップ) ?(\d+)|第(\d+)步|(\d+)단계)(?!\.\d|\w)[\s:：.)·–—-]*/iu;
const NUMBERED_HEADING = /^\d+\. /;
const NUMBER_COLUMN = /^(#|no\.?|steps?( #| no\.?)?|paso|passo|étape|schritt|步骤|단계|순서)$/;
const WISH = /\b(?:must|shall|should|can|wants?|needs?)\b/i;
/** Even among flows, a list under such words is one of things, and not of steps. */
const THINGS =
  /\b(?:ways|options|types|kinds|methods|modes|models|screens|pages|inventory|endpoints|triggers|priorit(?:y|ies)|(?:feature|site) map|components|rules|principles|considerations|requirements|features|benefits|improvements|entry points|one of(?: the following)?)(?: (?:to|of|in|for) [\w ]+)?\W*$/i;
const BUILDING = /\b(?:implementation|development|build|plan|tasks|project setup)\b/i;
const SEVERAL_CASES =
  /(?:cases|scenarios|cas[oi]s? d[e'’] ?uso|c[eé]n[aá]rios|szenarien|anwendungsfälle|сценарии|ユースケース|유스케이스|用例|(?:使用|关键|核心|典型|应用|测试)场景)[^\p{L}(]*(?:\([^()]*\)\W*)?$/iu;
const ONE_FLOW = /(?:flow|journey|process)[^\w(]*(?:\([^()]*\)\W*)?$/i;
const SEVERAL_FLOWS = /(?:flows|journeys|processes|场景|senaryolar.*)[^\w(]*(?:\([^()]*\)\W*)?$/i;
/** A line that leads in to what happens at some moment, or says that what follows is in order. */
const MOMENT =
  /^(?:when(?:ever)?|(?:up)?on(?! (?:the|this)\b)|after|once|for each|(?:each|every) time|cuando|después|quando|após|lorsque|après|wenn|nach|gdy|kiedy|ketika|setelah|когда|после|при|для каждо\p{L}+|нажатие) (?!.*\b(?:can|may)\b)|\b(?:in (?:this |the following )?(?:order|sequence)|step by step|(?:guides|walks|takes) .* through)\b(?! (?:of|to)\b)|依次|(?:[时時后後]| 시| 후)[:：]$/iu;

function isChapter({ kind, text }: Block): boolean {
  return kind === 'heading' && NUMBERED_HEADING.test(text);
}

function numberOf(block: Block): number | undefined {
  const { number, text, cells } = block;
  if (isChapter(block)) return Number.parseInt(text);
  const cell = cells?.find(([column]) => NUMBER_COLUMN.test(column))?.[1] ?? '';
  const stated =
    STEP_NUMBER.exec(text)?.slice(1).find(Boolean) ?? /^\d+(?=\.?$|\. )/.exec(cell)?.[0];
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
    number = Math.max(number + 1, numberOf(block) ?? 0);
    const bare = block.text.replace(STEP_NUMBER, '').replace(NUMBERED_HEADING, '');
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

function actorsOf(run: Block[], parties: Parties): (string | null)[] {
  return run.map(({ text }) => (WISH.test(text) ? null : parties.actorOf(text)));
}

function isExchange(run: Block[], parties: Parties): boolean {
  const actors = actorsOf(run, parties);
  return share(actors, Boolean) >= 0.6 && new Set(actors.filter(Boolean)).size > 1;
}

/** Where no heading names a flow, the list or the line before it must show that it is one. */
function showsItself(run: Block[], home: Block, parties: Parties): boolean {
  const context = contextOf(home) ?? '';
  const isOther =
    ['criteria', 'goals', 'personas'].includes(context) ||
    home.role === 'requirements' ||
    home.role === 'features' ||
    BUILDING.test(home.text) ||
    run.some(({ kind }) => kind === 'row');
  const isList = run.every(({ kind }) => kind !== 'heading');
  const isStory =
    ![null, SYSTEM].includes(actorsOf(run, parties)[0] ?? null) &&
    run.length > 2 &&
    !run.some(({ text }) => WISH.test(text));
  const isMoment = home.kind !== 'heading' && /[:：]$/.test(home.text) && MOMENT.test(home.text);
  const isCounted = run.every(({ text }) => STEP_NUMBER.test(text));
  return !isOther && (isCounted || (isList && (isExchange(run, parties) || isStory || isMoment)));
}

function holdsSteps(block: Block): boolean {
  const isSection = block.kind === 'heading';
  return (
    (isSection && block.children.some((child) => child.kind === 'code' || holdsSteps(child))) ||
    chainsIn(block).length > 0 ||
    numberedRuns(block).length > 0
  );
}

/** Under a heading that names flows, each item may be a flow or a use case of its own. */
function listsSeveral(run: Block[], home: Block, parties: Parties): boolean {
  const isTitled = share(run, ({ lead, text }) => lead ?? fieldOf(text)) > 0.5;
  if (isTitled && share(run, holdsSteps) > 0.7) return true;
  if (home.role !== 'flow' || isExchange(run, parties)) return false;
  const isWishes = share(run, ({ text }) => WISH.test(text)) >= 0.5;
  return SEVERAL_CASES.test(home.text) || (SEVERAL_FLOWS.test(home.text) && (isTitled || isWishes));
}

/** A numbered list is also how goals, features and separate use cases are written. */
export function isFlow(run: Block[], home: Block, parties: Parties): boolean {
  const isNoAction = ({ text, role }: Block): unknown =>
    role === 'flow' || tellerOf(text) || /^(given\b|.*\?$)/i.test(text);
  const isThings =
    THINGS.test(home.text) && !/\b(?:flow|journey|case|scenario|steps)\b.*\s/i.test(home.text);
  if (isThings || share(run, isNoAction) > 0.5) return false;
  // Numbered headings are mostly chapters. They are steps only right under the name of one flow.
  if (run.some(isChapter))
    return home.role === 'flow' && ONE_FLOW.test(home.text) && !run.some(holdsSteps);
  const isLifecycle =
    /life ?cycle/i.test(home.text) && share(run, ({ text }) => text.split(' ').length > 4) > 0.5;
  // "Error flow: the disk is full" stands beside other flows, where "Errors" lists cases.
  const isSideFlow = isBranching(home) && /\b(?:flow|path|scenario)\b[^:]*: \S/i.test(home.text);
  return contextOf(home) === 'flow' || isLifecycle || isSideFlow
    ? !listsSeveral(run, home, parties)
    : showsItself(run, home, parties);
}

export function isBranching({ role }: Block): boolean {
  return role === 'alternatives' || role === 'exceptions';
}
