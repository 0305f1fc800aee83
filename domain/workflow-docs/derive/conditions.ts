import { splitAll, tidy } from '../prd/sentences.js';
import { END, OTHERWISE } from '../process.js';

/** "If the room is free, the system moves the booking", taken apart. */
export interface Conditional {
  condition: string;
  text: string;
}

const IF =
  /^(?:(?:and|but) )?(?:if|in case(?: of)?|si|wenn|falls|se(?= (?:[oa]s?|uma?|não|houver|for|il|non) )|caso|jika|если|eğer|nếu) |^(?:如果|若|もし|만약 )/i;
const ELSE =
  /^(?:(?:otherwise|else|sinon|sonst|senão|caso contrário|de lo contrario|иначе|(?:if not|si no)(?=[,:]| ?[→–—-]))(?!\p{L})|否则)[\s,，:→>–—-]*/iu;
const OUTCOME =
  /^(success|failure|error|timeout|yes|no|valid|invalid|approved|rejected) ?(?::|→|->|[–—-] ) ?(.+)/i;
/** Without "on", "Approval: …" is the name of a step. */
const ON_OUTCOME =
  /^(?:on|upon) ((?:success|failure|error|timeout|approval|rejection)(?: \([^()]*\))?) ?(?:[:,→]|->|[–—-] ) ?(.+)/i;
/** Korean ends a condition with its verb. With these verbs, it is no mere "when". */
const IF_LAST = /^([^,.→]+[있없않]으면),? (.+)/u;
const THEN = /,? then |: |：|\s*(?:→|->|=>)\s*| [–—-] /i;
const COMMA = /, (?!(?:or|and|but) )|，|、/;

const FAILURE =
  /\b(?:fail\w*|errors?|invalid|incorrect|wrong|unknown|expired?|expires|reject\w*|den(?:y|ies|ied)|declin\w+|refus\w+|time[sd]? ?out|unavailable|unreadable|damaged|insufficient|exceed\w*|full$|cannot|can't|unable|not (?:found|valid|match|answer|respond))\b/i;
const TURNS_AWAY =
  /\b(?:no|none|nobody|not|cancel\w*|abandon\w*|skips?|again|retry|redirect\w*|back|returns?|instead|blocks?|locked)\b|n't\b/i;
const SUCCESS =
  /\b(?:valid|correct|succe\w+|approve[sd]|^approval|accept(?:s|ed)|confirm(?:s|ed)|pass(?:es|ed)?|match(?:es)?|verified|green|ok|yes)$/i;
const NO_FAILURE = new RegExp(
  String.raw`(?:\b(?:no|not|without)|n't) (?:\w+ )?${FAILURE.source}`,
  'i',
);
/** These only supply something to the steps that follow, so the list's own order holds. */
const SUPPLIES =
  /^(?:\S+ ){0,3}(?:uses?|(?:pre-?)?fills?|reads?|imports?|attaches|includes|adds (?:an?|one)|asks for|requests)\b(?!.*\b(?:again|another|instead)\b)/i;
const ENDS =
  /\b(?:(?:flow|process|use case|scenario|workflow) (?:ends|stops|terminates|is (?:over|aborted))|ends? (?:the )?(?:flow|process|use case)|(?:nothing (?:changes|happens)|no changes? (?:is|are) made)$)\b|(?:^|\band |, )(?:stops?|ends?|exits?|aborts?)(?: here)?$/i;
const JUMP =
  /(?<!\bnot |n't |never )\b(?:go(?:es)?|return(?:s|ed)?|skips?|jumps?|continues?|proceeds?|resumes?|repeats?|restarts?|rejoins?|back|loops?)(?: (?:back|on|ahead|directly|(?:the )?main flow))? (?:to|at|from|with) step (\d+)(?!\.?\d|\w| (?:of|in) (?!the main))/i;
export const GOES_ON =
  /(?:^(?:\S+ ){0,2}|\band )(?<!(?:not|n't) )(?:continues?|proceeds?)(?: to the next step| as usual| normally)?$/i;

/** Undefined unless the text opens with a condition and then says what happens. */
export function conditionalOf(sentence: string): Conditional | undefined {
  if (ELSE.test(sentence)) return { condition: OTHERWISE, text: tidy(sentence.replace(ELSE, '')) };
  const [, outcome, handling] =
    OUTCOME.exec(sentence) ?? ON_OUTCOME.exec(sentence) ?? IF_LAST.exec(sentence) ?? [];
  if (outcome && handling) return { condition: tidy(outcome), text: tidy(handling) };
  if (!IF.test(sentence)) return undefined;
  const clause = sentence.replace(IF, '').replace(/:$/, '');
  const heads = [THEN, COMMA].map((pattern) => splitAll(clause, pattern)[0] ?? clause);
  const [condition = clause] = heads.toSorted((a, b) => a.length - b.length);
  const text = tidy(clause.slice(condition.length).replace(/^(?:[\s,:，：、→=>–—-]|then\b)+/i, ''));
  return { condition: tidy(condition), text };
}

/** "Approved or rejected" takes in the good case too, but "expired or already accepted" does not. */
function includesSuccess(condition: string): boolean {
  const [first = '', ...others] = condition.replace(/["“”]/g, '').split(/,? or |, | ?\/ ?/);
  const cases = [first.replace(/^.*? (?:is|are) /, ''), ...others];
  return cases.every((each) => !each.includes(' ')) && cases.some(soundsGood);
}

function fails(condition: string): boolean {
  return FAILURE.test(condition) && !NO_FAILURE.test(condition) && !includesSuccess(condition);
}

export function isFailure({ condition, text }: Conditional): boolean {
  return fails(condition) || /\berror\b/i.test(text);
}

function isAdverse(text: string): boolean {
  return FAILURE.test(text) || TURNS_AWAY.test(text);
}

function soundsGood(condition: string): boolean {
  return NO_FAILURE.test(condition) || (SUCCESS.test(condition) && !isAdverse(condition));
}

/** The branch is the way on, so what happens if its condition does not hold is another matter. */
export function isSuccess({ condition, text }: Conditional): boolean {
  const goesOn = GOES_ON.test(text) && !isAdverse(condition);
  return (soundsGood(condition) || goesOn) && !isAdverse(text);
}

/**
 * The branch is not the way on, so the flow goes on where its condition does not hold. Where the
 * condition and its outcome point different ways, the branch is neither this nor a success.
 */
export function turnsAway({ condition, text }: Conditional): boolean {
  return !soundsGood(condition) && (fails(condition) || isAdverse(text));
}

export function onlySupplies(branch: Conditional): boolean {
  return SUPPLIES.test(branch.text) && !isFailure(branch) && !isAdverse(branch.text);
}

/** The number of the step that the text says comes next, or `END` if it says that nothing does. */
export function statedNext(text: string): string | undefined {
  // With a choice or a further condition in it, the text names only one of the ways on.
  if (/\b(?:or|if|unless|until|can|may)\b/i.test(text)) return undefined;
  return JUMP.exec(text)?.[1] ?? (ENDS.test(text) ? END : undefined);
}
