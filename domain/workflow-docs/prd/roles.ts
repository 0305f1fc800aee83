import { withoutNumbering } from './labels.js';

/** What a heading, or the label before a colon, says about the lines under it. */
export type Role = keyof typeof NAMES | 'flow';

const PLAN =
  '(implementation|development|delivery|release|migration|git|build) (plan|schedule|steps|order|phases|priorit(y|ies)|tasks)';
const SET_ASIDE =
  /\((out of scope|out|future|deferred|post-?mvp|won.t have|v[2-9]\+?|not in (scope|mvp|v\d))\)/;
const ENDS_IN_PLAN = new RegExp(`\\b${PLAN}$`);

/** What is not the product's behaviour. Nothing under such a heading is a step or a feature. */
const ASIDE = [
  '^out|out[ -]of[ -]scope.*|not in scope.*|not included|scope \\(?out\\)?|non[- ]?(goals?|scope)|exclu(ded|sions)|won.t have.*',
  'future.*|later|deferred.*|tasks? (list|breakdown)|stretch.*|post-?mvp.*|roadmap|milestones?|timeline|^(ph|f)ases|(project|product|rollout|launch|mvp|proposed|execution) phases|rollout( plan)?',
  'questions|open (issues|items|points)|assumptions?|risks?|dependencies|estimat\\w+|background|(?<!system |technical )context',
  'problems?( statement)?|pain points|metrics|kpis|success looks like|glossary|references|contents',
  '(version|revision|document) history|change ?log|document control|(quality|prd|document|completeness|review( (&|and) acceptance)?) checklist|((recommended|suggested|immediate) )?next steps|alternatives considered',
  'known issues|missing features|próximos pass?os|prochaines étapes|nächste schritte|langkah selanjutnya',
  '(后续|下一步|实施|实现|[开開][发發]|部署)(步骤|流程|计划|計[劃畫]|顺序)|(개발|구현) (프로세스|절차|계획|일정|순서|단계|우선순위)|마일스톤|^일정|타임라인|スケジュール|路线图',
  PLAN,
  '(current|existing|as-is) (user )?((work)?flow|process|journey|state)',
  '背景|非目标|里程碑|风险|スコープ外|将来的な機能|비목표|배경|제외(할| 대상)? (범위|기능|사항)|로드맵|范围外|fuera del? (alcance|scope).*|fora d[eo] escopo.*|hors (périmètre|scope).*|poza zakresem.*',
].join('|');

/** The words for a flow, a journey, a scenario, a use case and steps, in many languages. */
const FLOW_WORDS = [
  '(work|user)?flows?|journeys?|scenarios?|use[ -]?cases?|uc-?\\d+|steps|(happy|golden|main) paths?',
  'process(es)?|procedures?|sequences?|first[ -](run|launch)( experience)?|test script|pipeline|walk-?through|how (it|\\w+) works|(core|game|main|gameplay)( \\w+)? (loop|cycle)|(?<!the-|the )loop$|funnel|demo script|algorithm',
  'flujos?|fluxos?|flusso|flussi|flux|parcours|déroul(é|ement)|jornadas?|recorridos?|e?scenari\\p{L}*|scénarios?|cenários?',
  "cas[oi]s? d[e'’] ?uso|cas d['’]utilisation|pasos|passos|étapes|proces+(o|os|us)|\\p{L}*(ablauf|abläufe|prozess|fluss)",
  'szenari\\p{L}+|anwendungsf\\p{L}+|schritte|stappen|\\p{L}*(stroom|flöde|flyt)|przepływ\\p{L}*|przebieg|ścieżk\\p{L}+ użytkownika|kroki|postup|scénář\\p{L}*',
  'alur|skenario|langkah|akış\\p{L}*|senaryo\\p{L}*|adımlar\\p{L}*|luồng|quy trình|kịch bản',
  'сценар\\p{L}+|процес\\p{L}*|поток\\p{L}*|последовательность|алгоритм|шаги|кроки|путь пользователя|ροή|σενάριο',
].join('|');
const UNSPACED_FLOW_WORDS =
  '流程|数据流|工作流|场景|場景|情境|用例|步骤|步驟|旅程|动线|フロー|シナリオ|ユースケース|手順|流れ|시나리오|플로우|워크플로|흐름|여정|절차|유스케이스|프로세스|파이프라인|闭环|流水线|パイプライン|ขั้นตอน|سيناريو|تدفق|خطوات|תרחיש|תהליך|זרימ|प्रवाह|चरण';
const FLOW = new RegExp(
  `(?<!\\p{L}|cash )(${FLOW_WORDS})(?!\\p{L}|\\.md)|${UNSPACED_FLOW_WORDS}`,
  'iu',
);

const FLOW_AT_END = new RegExp(
  `(?:${FLOW.source})(?: (?:below|is|are)|如下)?(?: ?\\(.*\\))?\\P{L}*$`,
  'iu',
);

/** A line may hold a word such as "process" in passing. At its end, the word names what follows. */
export function endsInFlow(text: string): boolean {
  return FLOW_AT_END.test(text.slice(-80));
}

/** A title has the first role whose words it ends with. */
const NAMES = {
  aside: ASIDE,
  alternatives:
    'alternat(e|ives?)( (flows?|paths?|scenarios?|courses?))?|extensions|variations|decision points|flujos? alternativos?|fluxos? alternativos?|대안 흐름|备选流程',
  exceptions:
    '(exception|error|failure)s?( (handling|cases?|paths?|flows?|scenarios?|states|modes))?|(edge|corner) cases?|unhappy paths?|excepciones|exceções|예외( 흐름| 처리)?|(异常|错误|異常|錯誤)(流程|处理|處理)(流程)?',
  preconditions: 'pre-?conditions?|prerequisites?|precondiciones|pré-condições|사전 ?조건|前置条件',
  postconditions:
    'post-?conditions?|results?|outcomes?|end state|postcondiciones|pós-condições|사후 ?조건|后置条件',
  criteria:
    'criteri(a|on)|acceptance( scenarios?| tests?)?|success conditions|definition of done|rules|验收标准|критерии при[её]мки|criterios de aceptación|critérios de aceita\\p{L}+|critères d.acceptation|kryteria akceptacji|akzeptanzkriterien',
  states:
    '(?<!(empty|loading\\S*|ui|united) )states|statuses|life ?cycles?|(state|status) (machines?|transitions?|flow|model|diagram)|estados|状态(机|流转)|상태 전이',
  requirements:
    'requirements?|stor(y|ies)|epics|frs|(requisit(os|i)|requerimientos|exigences|wymagania|požadavky|kebutuhan|yêu cầu|historias de|histórias de|historyjki)( \\p{L}+){0,3}|anforderungen|требования|gereksinimler|需求|要件|요구 ?사항',
  features:
    'features?|capabilities|scope( \\(?in\\)?)?|feature (list|set|overview|specifications?)|funcionalidades|fonctionnalités|funktionen|fitur|funzionalità|funkcj(e|onalności)|функции|modules|gameplay|mechanics|功能|機能|기능',
  personas:
    'personas?|audience|users?|actors?|roles?|role definitions|user (types|groups|classes)|(user|customer) segments|usu[aá]rios|(目[标標])?用[户戶]|사용자',
  integrations: 'integrations?( points)?|(external|third[ -]party) (systems|services|apis)',
  goals: 'goals?|objectives?|objetivos|目标|목표',
  constraints: 'constraints?|limits|limitations',
  summary: 'summary|overview|vision|introduction|description|purpose|tl;dr',
  design:
    'architecture( \\w+)?|(system|component|context|deployment|er) diagram|data(base| model)|schema|stack|structure|site ?map|components|screens|pages|principles|benefits|notes?|(架构|架構)[图圖]?|아키텍처|arquite[ck]?tura( \\p{L}+){0,2}|архитектура',
  title: 'title|name|^id|^(título|titre|titel|titolo|tytuł|judul|название|标题|제목)',
};

const QUALIFIERS =
  '(?:(?:key|core|main|primary|secondary|target|external|executive|product|business|technical|user|mvp|open|success|expected|acceptance|(?:non-?)?functional|possible|explicitly) )*';
const ROLES = Object.entries(NAMES).map(([role, names]) => ({
  role: role as Role,
  whole: new RegExp(`^${QUALIFIERS}(${names})$`, 'u'),
  ending: new RegExp(`(?<![a-z-])(${names})$`, 'u'),
}));

/** The parts of a flow, which may be named with a number or a title after their own name. */
const PARTS = new Set<Role>(['aside', 'alternatives', 'exceptions', 'states']);

/**
 * Where headings name flows or features, a title must be a role's name and nothing else, so that
 * "Answer questions" is a flow, while elsewhere "Open pricing questions" is an aside.
 */
export function roleOf(title: string, amongNames = false): Role | undefined {
  // Of a paragraph that leads in to a list, only the last sentence is about the list.
  const full = withoutNumbering(title.slice(-200).replace(/^.*\p{L}{3}\. (?=\p{Lu}\S* \S+ )/u, ''))
    .toLowerCase()
    .replace(/[‐‑]/g, '-')
    .replace(/[^\p{L}\p{N})]+$/u, '');
  if (SET_ASIDE.test(full)) return 'aside';
  // "Goals and non-goals" has goals, and labels the rest. A path such as /admin/users names no role.
  const name = full.replace(
    /\s*[(（][^()]*[)）]?| \/\w+\/\S+| (?:&|and|\/) (?:non[- ]?\w+|out of scope)$/g,
    '',
  );
  if (ENDS_IN_PLAN.test(name)) return 'aside';
  if (/^(?:non-?)?functional requirements(?::| [–—-]) |requirements summary$/.test(name))
    return 'requirements';
  const [head = ''] = name.split(/ ?\b[a-z]?\d+(?:\.\d+)*\b|[:：]| [–—-] /);
  const named = ROLES.find(({ whole }) => whole.test(name))?.role;
  const part = ROLES.find(({ role, whole }) => PARTS.has(role) && whole.test(head))?.role;
  if (named ?? part) return named ?? part;
  const halves = name.split(/ (?:&|and|\/) |, | [–—-] (?=v\d|mvp|phase)/);
  const ended = amongNames
    ? undefined
    : ROLES.find(({ ending }) => halves.some((half) => ending.test(half)))?.role;
  const namesFlow = FLOW.test(head) && head !== name;
  if (ended && PARTS.has(ended) && !namesFlow) return ended;
  const isAboutFlows = ended && ended !== 'summary' && halves.length === 1 && !namesFlow;
  return FLOW.test(full) && !isAboutFlows ? 'flow' : ended;
}
