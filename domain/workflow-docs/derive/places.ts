import { fieldOf, withoutNumbering } from '../prd/labels.js';
import { contextOf, lineage, type Block } from '../prd/outline.js';
import { endsInFlow } from '../prd/roles.js';
import { sentencesOf, tidy } from '../prd/sentences.js';
import { namesActor } from './events.js';

/** What the titles above a block allow: they name a flow, rule one out, or leave it to the lines. */
export type Place = 'named' | 'barred' | 'free';

/** A list right under such words is one of things, even among flows. */
const THINGS =
  /\b(?:ways|options|types|kinds|methods|modes|models|fields|attributes|properties|screens|pages|inventory|endpoints|triggers|priorit(?:y|ies)|precedence|(?:feature|site) map|components|elements|rules|principles|considerations|decisions|requirements|features|benefits|improvements|entry points|examples|actions|display|layout|one of(?: the following)?)(?: (?:to|of|in|for) [\w ]+| \(.*\))?\W*$|(?:示例|举例|例如|[两三四五几多\d][类种種類]|예시|ejemplos|exempl[eo]s|beispiele|примеры)\p{L}{0,4}[:：]?$/iu;
/** Steps under such words are the team's work, or what is wrong today. */
const TEAM_WORK =
  /\b(?:(?:project|action|execution|work|launch|release|delivery|build|qa) (?:plan|checklist|stages)|sprint|week \d|roadmap|critical path|priority order|rollout|(?:development|implementation|remaining|key) (?:tasks|steps|stages|plan|life ?cycle)|action items|test(?:s|ing)?|root cause|problems?|current (?:state|behaviou?r)|tareas|tarefas)\b|计划|规划|实现要点|测试|계획|計画|計劃|테스트|개발 (?:과정|단계|순서)|우선순위/i;
/** These are work only as the whole title: "Email verification" and "Meal plan" are features. */
const WORK_ALONE =
  /^\P{L}*(?:manual |data )?(?:implementation|development|tasks|to-?dos?|plan(?:ning|o)?|migration|verification|checklist|검증)(?: (?:plan|strategy|checklist|path|de .*))?\P{L}*$/iu;
/** A title that only says what kind of thing follows. */
const BARE_TITLE =
  /^(?:(?:main|basic|normal|primary|success|user|happy) )*(?:flow(?: of events)?|steps|behaviou?r|process(?:ing)?|workflow|功能描述|progression|path|scenario|journey|diagram|(?:acceptance )?(?:criteria|scenarios)|(?:flujo|fluxo|flux)(?: principal)?|pass?os|étapes|ablauf|schritte|alur|流程|步骤|흐름|手順)$/i;

export function isBareTitle(text: string): boolean {
  return BARE_TITLE.test(tidy(withoutNumbering(text).replace(/ \(.*/, '')));
}

/** A line that leads in to what happens at some moment, or says that what follows is in order. */
const LEADS_IN =
  /^(?:when(?:ever)?|(?:up)?on(?! (?:the|this)\b)|after|once|for each|(?:each|every) time|cuando|después|quando|após|lorsque|après|wenn|nach|gdy|kiedy|ketika|setelah|когда|после|при|для каждо\p{L}+|нажатие) (?!.*\b(?:can|may)\b).*:$|\b(?:in (?:this |the following )?(?:order|sequence)|(?:application|execution|processing|calculation) order|step[ -]by[ -]step|(?:\d|multi)[ -]?step|wizard|onboarding|(?:logic|protocol|handshake)(?=\W*$)|(?:guides|walks|takes) .* through)\b(?! (?:of|to)\b)|依次|sırasıyla|(?:과정|로직|시퀀스|(?:동작|작동|처리|진행|실행|이용|사용) ?(?:방식|원리|방법|순서|단계)|동작|사용법|过程|逻辑|邏輯|ロジック|链路|时序|用户路径|使用方[法式]|工作原理|(?:执行|处理|操作|阶段)顺序|\p{L}\P{L}*\d ?(?:단계|步|轮))(?: ?[(（].*)?\P{L}*$|(?:[时時后後]| 시| 후)(?:，.*)?[:：]$/iu;

const STAGES =
  /\b(?:stages|(?:game|turn|round) phases|life ?cycle)\W*$|\bstages of |ciclo de vida|cycle de vie|lebenszyklus|жизненный цикл|生命[周週]期$|ライフサイクル$|생명 ?주기$/iu;

function lastSentenceOf({ text, isName }: Block): string {
  return isName ? '' : (sentencesOf(text.slice(-200)).at(-1) ?? '');
}

export function namesStages(block: Block): boolean {
  return STAGES.test(lastSentenceOf(block));
}

export function leadsIn(block: Block): boolean {
  return LEADS_IN.test(lastSentenceOf(block)) || namesStages(block);
}

export function isTeamWork(home: Block): boolean {
  const titles = lineage(home).filter((each) => each.isTitle && !each.isName);
  // A phase lists work, but a section within it is about a feature.
  const isPhase = /\b(?:ph|f)ases? \d/i.test(titles[0]?.text ?? '');
  const namesWork = (text: string): boolean => TEAM_WORK.test(text) || WORK_ALONE.test(text);
  return isPhase || titles.some(({ text }) => namesWork(text.slice(-80)));
}

/** Beside a flow's "Steps" stand its other parts, and a count that runs on is one of a catalogue. */
function sharesName(home: Block): boolean {
  const titles = home.parent?.children.filter(({ isTitle }) => isTitle) ?? [];
  const hasSteps = titles.some((each) => each.role === 'flow' && isBareTitle(each.text));
  const later = titles.filter(({ children: [first] }) => (first?.number ?? 0) > 1);
  const isCatalogue = later.length > 1 && !namesActor(home.children[0]?.text ?? '');
  return !home.isTitle || isBareTitle(home.text) || !(hasSteps || isCatalogue);
}

export function placeOf(home: Block): Place {
  const { kind, text, role, parent = home } = home;
  // What someone can do is a list of abilities, unless it stands right under the name of a flow.
  if (/\bcan\W*$/i.test(text) && parent.role !== 'flow') return 'barred';
  if (THINGS.test(text) && !/\b(?:flow|journey|case|scenario|steps)\b.*\s/i.test(text))
    return 'barred';
  // A long sentence may hold a word such as "workflow" in passing.
  const isInPassing = kind === 'text' && text.split(' ').length > 8 && !/steps|follow/i.test(text);
  const context = contextOf(isInPassing && role === 'flow' && !endsInFlow(text) ? parent : home);
  // A bullet with a name and a description of its own lists its own parts.
  const isOwnMatter = kind === 'item' && !role && !home.number && fieldOf(text)?.value;
  if (context === 'flow' && !isOwnMatter) return role || sharesName(home) ? 'named' : 'free';
  if (context === 'goals' && kind === 'text' && leadsIn(home)) return 'free';
  const isBarred =
    /criteria|goals|personas|constraints|conditions/.test(context ?? '') ||
    /requirements|features|exceptions|alternatives/.test(role ?? '');
  return isBarred || isTeamWork(home) ? 'barred' : 'free';
}
