import { fieldOf, labelOf, tellerOf } from '../prd/labels.js';
import { isBranching, type Block } from '../prd/outline.js';
import { endsInFlow, roleOf } from '../prd/roles.js';
import { isPlaceholder } from '../prd/sentences.js';
import type { Doubt } from '../process.js';
import { chainsIn } from './chains.js';
import { conditionalOf } from './conditions.js';
import { namesActor, PRODUCT, readingOf, share, tellsEvents } from './events.js';
import { detailsOf, type Written } from './found.js';
import { PLAN } from './orders.js';
import { isTeamWork, leadsIn, namesStages, placeOf } from './places.js';

/** "Page 1:", "Paso 3 -", "第2步" or "4단계": a word of any language with a number. */
const COUNTED =
  /^[^\p{L}\p{N}]*(\p{L}{0,12}) ?(\d+|(?<=第)[一二三四五六七八九])([步页頁]|단계)?(?!\.\d|\w)[\s:：.)\]·–—-]*/u;
const STEP =
  /^(?:step|pass?o|étape|schritt|stap|krok|langkah|adım|bước|шаг|крок|步|步[骤驟]|ステップ|단계)$/i;
const STAGE = /^(?:stage|phase|fase|etapa|tahap|этап|阶段|階段)$/i;
/** What is counted with these stands side by side. */
const RIVAL =
  /^(?:op[tcç]\p{L}+|alternati\p{L}+|method|variant\p{L}*|case|path|way|mode|type|вариант|方[案式法]|옵션)$/iu;
const DATED =
  /^\P{L}*(?:(?:days?|weeks?|months?|sprints?|milestones?|d[ií]a|semana|jour|semaine|tag|woche|hari|minggu|день|неделя) ?\d|第.{1,3}[天周週]|(?<=\d)(?:일차|주차|日目|週目))|\((?:\d\S* )?(?:weeks?|months?|sprints?)\b/iu;
/** Stages with such words are those of building the product. */
const BUILDING =
  /\b(?:weeks?|months?|sprints?|launch|pilot|implement\w*|develop(?:ment)?|foundations?|scaffold\w*|polish\w*|deliver(?:ables?|y phases)|features|enhancements?|testing|project|semanas?|desarrollo|desenvolvimento|semaines?|wochen?|minggu)\b|недел|разработ|[周週]|주차|开发|開發|開発|개발|上线|迭代|功能|기능/i;
/** The state before such a one in a list does not lead to it. */
const WAY_OUT =
  /cancel|reject|rechaz|rejeit|fail|error|expire|declin|denied|abandon|refund|disput|suspend|pause|hold\b|отмен|取消|失[败敗]|취소|실패/i;
const NUMBERED_HEADING = /^\d+\. /;
const NUMBER_COLUMN =
  /^(#|no\.?|steps?( #| no\.?)?|stage|phase|paso|passo|étape|schritt|步骤|단계|순서)$/;
const SEVERAL_CASES =
  /(?:cases|scenarios|cas[oi]s? d[e'’] ?uso|c[eé]n[aá]rios|szenarien|anwendungsfälle|сценарии|ユースケース|유스케이스|用例|(?:使用|关键|核心|典型|应用|测试)场景)[^\p{L}(]*(?:\([^()]*\)\W*)?$/iu;
const SEVERAL_FLOWS =
  /(?:flows|journeys|processes|场景|senaryolar.*|(?:flu[xj]os|flussi|jornadas|procesos|processos|abläufe|akışlar\p{L}*|процессы|потоки)(?: \p{L}+){0,3})[^\p{L}\d(]*(?:\([^()]*\)\W*)?$/iu;

function countOf(text: string): { word: string; number: number; rest: string } | undefined {
  const [mark = '', before = '', digits = '', word = before] = COUNTED.exec(text) ?? [];
  if (word.length < 2 && word === before) return undefined;
  const isName = roleOf(word, true) ?? labelOf(text) ?? RIVAL.test(word);
  const number = Number(digits) || '一二三四五六七八九'.indexOf(digits) + 1;
  return isName ? undefined : { word, number, rest: text.slice(mark.length) };
}

function isChapter({ kind, text }: Block): boolean {
  return kind === 'heading' && NUMBERED_HEADING.test(text);
}

function numberOf(block: Block): number | undefined {
  const { number, text, cells } = block;
  if (isChapter(block)) return Number.parseInt(text);
  const cell = cells?.find(([column]) => NUMBER_COLUMN.test(column))?.[1] ?? '';
  const stated = countOf(text)?.number ?? /^\d+(?=\.?$|\. )/.exec(cell)?.[0];
  return number ?? (stated === undefined ? undefined : Number(stated));
}

/** The word that counts a line, unless its list does. */
function wordOf({ number, text }: Block): string | undefined {
  return number === undefined ? countOf(text)?.word.toLowerCase() : undefined;
}

/** Each run of numbered lines among the children. A list that starts again is another one. */
export function numberedRuns({ children }: Block): Block[][] {
  const runs: Block[][] = [];
  const latest = new Map<string | undefined, Block[]>();
  for (const [index, child] of children.entries()) {
    const [number, word] = [numberOf(child), wordOf(child)];
    if (number === undefined) continue;
    const run = latest.get(word) ?? [];
    const before = run.slice(-1).map(numberOf)[0] ?? Infinity;
    const isLazy = number === before && children[index - 1] === run.at(-1) && number <= 1;
    const own = number > before || isLazy ? run : [];
    if (own.push(child) === 1) runs.push(own);
    latest.set(word, own);
  }
  return runs.filter((run) => run.length > 1);
}

export function stepsOf(run: Block[]): Written[] {
  let number = -1;
  const steps = run.map((block) => {
    number = Math.max(number + 1, numberOf(block) ?? 1);
    const count = countOf(block.text);
    const isMark = count && (STEP.test(count.word) || block.number === undefined);
    const bare = isMark ? count.rest : block.text.replace(NUMBERED_HEADING, '');
    const text = block.cells ? bare.replace(/^\d+\.? (· )?/, '') : bare;
    const details = detailsOf(block);
    return { number, text: text || (details.shift()?.text ?? ''), line: block.line, details };
  });
  // A step that is still to be written keeps its place, but a template's blanks are no flow.
  return steps.filter(({ text }) => !isPlaceholder(text)).length > 1 ? steps : [];
}

function holdsSteps(block: Block): boolean {
  const inner = block.kind === 'heading' ? block.children : [];
  if (inner.some((child) => child.kind === 'code' || holdsSteps(child))) return true;
  return chainsIn(block).length > 0 || numberedRuns(block).length > 0;
}

export function namesSeveral({ text }: Block): boolean {
  return SEVERAL_CASES.test(text) || SEVERAL_FLOWS.test(text);
}

function isTitled({ kind, lead, text, children }: Block): boolean {
  const isName = kind === 'heading' || (children.length > 0 && text.split(' ').length <= 4);
  return (isName || (lead ?? fieldOf(text)) !== undefined) && !conditionalOf(text);
}

const isTopic = (each: Block): boolean =>
  isTitled(each) && !namesActor(fieldOf(each.text)?.value ?? '');

/** Each item may be a flow, a use case or a group of its own. */
function listsSeveral(run: Block[], home: Block): boolean {
  if (share(run, ({ text }) => /\bstep \d/i.test(text)) > 0.5) return false;
  const areTitled = share(run, isTitled) > 0.5;
  if (areTitled && share(run, holdsSteps) > 0.7) return true;
  if (home.role !== 'flow') return share(run, isGroup) > 0.7;
  // Use cases of several people stand side by side. The product's answer makes them steps.
  const texts = run.map(({ text }) => text);
  const isProduct = (text: string): boolean =>
    PRODUCT.test(text) || /^(?:the |das )?(?:system|app|server) /i.test(text);
  if (texts.findIndex(isProduct) > 0) return false;
  const isWishes = share(texts, (text) => readingOf(text) === 'statement') >= 0.5;
  return SEVERAL_CASES.test(home.text) || (namesSeveral(home) && (areTitled || isWishes));
}

/** "Address:" over "Street" and "City" is a group of things, as the fields of a form are. */
function isGroup({ text, children }: Block): boolean {
  const texts = [text, ...children.map((child) => child.text)];
  const isName = text.split(' ').length <= 3 && children.length > 1;
  return isName && share(texts, (each) => readingOf(each) === 'event') < 0.25;
}

const isWork = (step: Block): boolean =>
  DATED.test(step.text) ||
  PLAN.test(countOf(step.text)?.rest ?? step.text) ||
  [step, ...step.children].some(({ isTask }) => isTask);

/** A numbered list is also how goals, features and separate use cases are written. */
export function isFlow(run: Block[], home: Block): boolean {
  const isNoAction = ({ text, role }: Block): unknown =>
    role === 'flow' || tellerOf(text) || /^(given\b|\S+\.md\b|.*\?$)/i.test(text);
  // "Error flow: the disk is full" stands beside other flows, where "Errors" lists cases.
  const isSideFlow = isBranching(home) && /\b(?:flow|path|scenario)\b[^:]*: \S/i.test(home.text);
  const place = isSideFlow ? 'named' : placeOf(home);
  const texts = run.map(({ text }) => text);
  // Days and boxes to tick make a schedule of work, unless the list's own title calls it a flow.
  const isPlanned = share(run, isWork) > 0.5;
  if (isPlanned && home.role !== 'flow' && !(leadsIn(home) && /step|wizard/i.test(home.text)))
    return false;
  const areSteps = texts.every((text) => STEP.test(countOf(text)?.word ?? ''));
  if (areSteps && (place === 'named' || !isTeamWork(home))) return true;
  if (place === 'barred' || share(run, isNoAction) > 0.5) return false;
  if (texts.slice(1).every((text) => /^(?:or|ou|oder|или),? |^或/i.test(text))) return false;
  const [word = ''] = run.map(wordOf);
  const isBuilding = [home.text, ...texts].some((text) => BUILDING.test(text));
  if (STAGE.test(word) && (isPlanned || isBuilding || run.some(holdsSteps))) return false;
  const isLedIn = leadsIn(home) && !(isBuilding && namesStages(home));
  const areStates = home.role === 'states' || /\b(?:stages|phases)\b/i.test(home.text);
  if (areStates && texts.some((text) => WAY_OUT.test(fieldOf(text)?.name ?? text))) return false;
  // Headings are mostly chapters, and pages a catalogue. They are steps only where the title says so.
  const isOneFlow = home.role === 'flow' && !namesSeveral(home);
  if (run.some(isChapter)) return isOneFlow && !run.some(holdsSteps);
  if (word) return (isOneFlow || isLedIn) && run.every((each, at) => numberOf(each) === at + 1);
  if (listsSeveral(run, home)) return false;
  const above = run[0]?.parent?.children.filter(({ line }) => line < (run[0]?.line ?? 0)) ?? [];
  const before = above.at(-1);
  // The title names its first list. A later one has a sentence of its own to say what it is.
  const isLater = above.some(({ number }) => number) && /( \S+){5}/.test(before?.text ?? '');
  if (place === 'named' && !(isLater && before?.kind === 'text')) return true;
  // Two lines are mostly a pair of things, and rows a catalogue.
  const isLong = run.length > 2 || texts.every(namesActor);
  if (isLedIn || (before?.kind === 'text' && endsInFlow(before.text)))
    return isLong && share(texts, (text) => readingOf(text) === 'statement') <= 0.5;
  return isLong && run.every(({ kind }) => kind !== 'row') && tellsEvents(texts);
}

/** Names with a description, as in "Reports: by month", are also how a product's parts are listed. */
export function doubtOf(run: Block[], home: Block): Doubt | undefined {
  if (run.some(wordOf) && !namesStages(home)) return undefined;
  if (placeOf(home) === 'free') return leadsIn(home) ? 'implied' : 'unnamed';
  return share(run, isTopic) > 0.5 ? 'topics' : undefined;
}
