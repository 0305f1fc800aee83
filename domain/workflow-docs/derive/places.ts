import { fieldOf } from '../prd/labels.js';
import { contextOf, lineage, type Block } from '../prd/outline.js';

/** What the titles above a block allow: they name a flow, rule one out, or leave it to the lines. */
export type Place = 'named' | 'barred' | 'free';

/** A list right under such words is one of things, even among flows. */
const THINGS =
  /\b(?:ways|options|types|kinds|methods|modes|models|fields|screens|pages|inventory|endpoints|triggers|priorit(?:y|ies)|precedence|(?:feature|site) map|components|elements|rules|principles|considerations|decisions|requirements|features|benefits|improvements|entry points|examples|actions|one of(?: the following)?)(?: (?:to|of|in|for) [\w ]+| \(.*\))?\W*$/i;
/** Steps under such words are the team's work, or what is wrong today. */
const TEAM_WORK =
  /\b(?:plan(?:ning|o)?|sprint|week \d|roadmap|critical path|priority order|rollout|migration|(?:development|implementation|remaining|key) (?:tasks|steps)|action items|checklist|test(?:s|ing)?|verification|root cause|problems?|current (?:state|behaviou?r)|tareas|tarefas)\b|^(?:[\d. ]*)(?:implementation|development|tasks|to-?dos?|검증)\W*$|计划|规划|实现要点|测试|계획|計画|計劃|테스트|개발 (?:과정|단계|순서)|우선순위/i;

/** A line that leads in to what happens at some moment, or says that what follows is in order. */
const LEADS_IN =
  /^(?:when(?:ever)?|(?:up)?on(?! (?:the|this)\b)|after|once|for each|(?:each|every) time|cuando|después|quando|após|lorsque|après|wenn|nach|gdy|kiedy|ketika|setelah|когда|после|при|для каждо\p{L}+|нажатие) (?!.*\b(?:can|may)\b).*:$|\b(?:in (?:this |the following )?(?:order|sequence)|step[ -]by[ -]step|(?:\d|multi)[ -]?step|wizard|onboarding|(?:logic|protocol|handshake)(?=\W*$)|(?:guides|walks|takes) .* through)\b(?! (?:of|to)\b)|依次|sırasıyla|(?:과정|로직|시퀀스|(?:동작|작동|처리|진행|실행|이용|사용) ?(?:방식|원리|방법|순서|단계)|동작|사용법|过程|逻辑|邏輯|链路|时序|用户路径|使用方[法式]|工作原理|(?:执行|处理|操作|阶段)顺序|\p{L}\P{L}*\d ?(?:단계|步|轮))(?: ?[(（].*)?\P{L}*$|(?:[时時后後]| 시| 후)(?:，.*)?[:：]$/iu;

export function leadsIn({ text, isName }: Block): boolean {
  return !isName && LEADS_IN.test(text.slice(-200));
}

export function isTeamWork(home: Block): boolean {
  const titles = lineage(home).filter((each) => each.isTitle && !each.isName);
  // A phase lists work, but a section within it is about a feature.
  const isPhase = /\b(?:ph|f)ases? \d/i.test(titles[0]?.text ?? '');
  return isPhase || titles.some(({ text }) => TEAM_WORK.test(text.slice(-80)));
}

export function placeOf(home: Block): Place {
  const { kind, text, role, parent = home } = home;
  // What someone can do is a list of abilities, unless it stands right under the name of a flow.
  if (/\bcan\W*$/i.test(text) && parent.role !== 'flow') return 'barred';
  if (THINGS.test(text) && !/\b(?:flow|journey|case|scenario|steps)\b.*\s/i.test(text))
    return 'barred';
  // A long sentence may hold a word such as "workflow" in passing.
  const isInPassing = kind === 'text' && text.split(' ').length > 8 && !/steps|follow/i.test(text);
  const context = contextOf(isInPassing && parent.role === 'features' ? parent : home);
  // A bullet with a name and a description of its own lists its own parts.
  const isOwnMatter = kind === 'item' && !role && !home.number && fieldOf(text)?.value;
  if (context === 'flow' && !isOwnMatter) return 'named';
  const isBarred =
    /criteria|goals|personas|constraints|conditions/.test(context ?? '') ||
    /requirements|features|exceptions|alternatives/.test(role ?? '');
  return isBarred || isTeamWork(home) ? 'barred' : 'free';
}
