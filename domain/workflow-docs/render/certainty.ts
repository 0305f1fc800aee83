// A plain arrow says that one step follows the other. Wherever the PRD may mean less, the arrow says
// only how the two are listed, which is always so. A word that is matched wrongly costs nothing here.
import { END, type Step, type Workflow } from '../process.js';

/** How one step is joined to the next: it `follows`, is only `listed` below, or has no arrow. */
export type Link = 'follows' | 'listed' | 'none';

function anyOf(spaced: string, unspaced: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${spaced})(?!\\p{L})|${unspaced}`, 'iu');
}

const CONDITION = anyOf(
  'if|unless|otherwise|in case|either|on (?:failure|error)|si|sinon|caso|^se (?:[oa]s?|não|houver)|wenn|falls|jika|bila|если|якщо|eğer|nếu|jeśli',
  '如果|若|否则|否則|失败|失敗|場合|もし|만약|[하되으이다]면[ ,]|경우|실패',
);
/** The step is one of several ways, or may be left out. */
const CHOICE = anyOf(
  '^(?:or|ou|oder|или|atau)|^(?:from|for|via) [^,]{1,40}(?=, )|alternati\\p{L}+|op[tcs]ional\\p{L}*|optionnel\\p{L}*|option [a-z\\d]|instead|meanwhile|in parallel|опционально',
  '^或|可选|可選|任意|または|^또는|\\(선택',
);
const THROUGHOUT = anyOf(
  '(?:at|on|after|in|during) (?:any|every|each|all) (?:\\p{L}+ )?(?:times?|points?|steps?|stages?|moment)|any ?time|throughout|à (?:chaque étape|tout moment)|en (?:cada paso|cualquier momento|todo momento)|(?:em|a) (?:cada (?:passo|etapa)|qualquer momento)|jederzeit|в любой момент|на каждом (?:шаге|этапе)|kapan saja',
  '随时|隨時|全程|每一步|いつでも|各ステップ|언제든|단계마다',
);
const ROUND = anyOf(
  '(?:r[eé]p[eéè]t|repeat|wiederhol|повтор)\\p{L}*|loops?|again|until|(?:back|returns?) to|\\p{L}*ulang\\p{L}*',
  '循环|重复|返回|반복|繰り返',
);
/** The step tells of something that went wrong, which need not happen. */
const MISHAP = anyOf(
  '(?:incorre[ct]|inv[aá]lid|erron|wrong|fail|échec|échou|mauvais|fallid|falh|falsch|ungültig|błędn|неверн|неправильн|ошиб)\\p{L}*',
  '错误|錯誤|无效|誤り|틀[린리]|오답',
);
const SUBJECT_WORDS = 4;
const GIVES_UP = anyOf('(?:cancel|annul|abbrech|отмен)\\p{L}*', '取消|キャンセル|취소');

/** The text holds a condition that was not taken apart as a branch. */
export function hidesCondition(text: string): boolean {
  return CONDITION.test(text);
}

/** Whether the PRD gives the whole of a flow, so that it has a start and an end to draw. */
export function isWhole({ doubt, isExcerpt }: Workflow): boolean {
  return !doubt && !isExcerpt;
}

function hasNoFixedPlace({ text, fork }: Step): boolean {
  // Further on in a step, a mishap is what the step looks for. A fork draws its own ways.
  const opening = fork ? '' : text.split(' ', SUBJECT_WORDS).join(' ').slice(0, 40);
  return CHOICE.test(text) || THROUGHOUT.test(text) || MISHAP.test(opening);
}

/** A way out at the end of a flow that is about something else does not follow its last step. */
function isWayOut(step: Step, { name, steps }: Workflow): boolean {
  const [first] = steps.filter(({ text }) => GIVES_UP.test(text));
  return step === first && step === steps.at(-1) && !GIVES_UP.test(name);
}

export function linkFrom(step: Step, workflow: Workflow): Link {
  const index = workflow.steps.indexOf(step);
  const next = workflow.steps[index + 1];
  if (next && step.next === next.id && workflow.restarts?.includes(next.id)) return 'listed';
  // A model, a scenario and a jump say themselves what comes next.
  if (step.number === undefined || workflow.isScenario || step.next !== (next?.id ?? END))
    return 'follows';
  const mayLeave = hidesCondition(step.text) || hasNoFixedPlace(step);
  if (!next) return isWhole(workflow) && !mayLeave && !ROUND.test(step.text) ? 'follows' : 'none';
  // The PRD's own arrows join the steps of one line.
  if (next.line === step.line && !workflow.doubt) return 'follows';
  if (next.next === END && !next.fork && THROUGHOUT.test(next.text)) return 'none';
  const isLoose = hasNoFixedPlace(next) || isWayOut(next, workflow);
  return workflow.doubt || mayLeave || isLoose ? 'listed' : 'follows';
}
