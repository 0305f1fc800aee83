import { shorten } from '../../words.js';
import { isSuccess, turnsAway } from '../../workflow-docs/derive/conditions.js';
import { keywordsOf, likeness } from '../../workflow-docs/derive/words.js';
import { tellerOf } from '../../workflow-docs/prd/labels.js';
import { openBranch, type Fault } from './fault.js';
import { quoteOf, statementsOf, type Page, type Part } from './page.js';

const IF = String.raw`(?:only )?(?:if|in case(?! of)|provided(?: that|(?= (?:the|there|it|they|an?|no|all) ))|assuming|(?:as|so) long as)`;
/** These open a condition only at the head of a clause, and even there may only tell the time. */
const WHEN = String.raw`when|should(?= (?:the|an?|it|this|that|there) )|(?:up)?on(?= (?:an? )?(?:success|failure|error|approval|match|hit|2\w\w\b))`;
const LEADING = new RegExp(
  String.raw`(?:^|[;:,–—→] ?(?:and |but )?|\band )(?:(?:${IF})|(${WHEN})) (.+?)(?:(?:[,:]| then| →| ->) (?:then )?(.+))?$`,
  'i',
);
/** "It can go if…" offers a choice, and is no branch. */
const TRAILING = new RegExp(String.raw`^(?!.*\b(?:can|may)\b.* if )(.+?),? ${IF} (.+)`, 'i');
/** The first of two "if"s is sought back from the second, which keeps the search linear. */
const OTHER_WAY =
  /\b(?:otherwise|else|unless|if not|either way|regardless|until)\b|(?:^|[.?] )no ?[:,→–—-]|\? if so\b|; if (?<=\bif\b.*; if )/i;
const CHECKS =
  /\b(?:check|verif|validat|test|compar|inspect|scan|review|determin|evaluat|ask|tr(?:y|ies)\b|attempt|search|look\w* (?:\w+ ){0,3}(?:up|for)\b)|\?$/i;
const ASKS_WHETHER =
  /\b(?:checks?|verif(?:y|ies)|tests?|determines?|asks?|sees?) (?:whether|if)\b/i;
const ONLY_NO = /^(.{1,120}\?)\nno ?[:,→–—-](?!.*\b(?:yes|otherwise)\b)(.*)$/i;
const MAY_FAIL = /\b(?:can|may|might) (fail|time out)\b[^,;:(—]*$/i;
const ONLY_TELLS = /\b(?:warn\w*|errors?|logs?|logged|flags?|flagged|notif\w+|alert\w*)\b/i;
const FAILS =
  /\b(?:fails?|invalid|cannot|can't|unavailable|unreachable|times? out|denied|decline[sd]?|reject(?:s|ed)?|unknown|expired|malformed|wrong)\b/i;
/** The outcome of a check, which could have been another. */
const GOES_WELL =
  /\b(?:valid|correct|succe\w+|approv(?:e[sd]|al)|accept(?:s|ed)|confirm(?:s|ed)|pass(?:es|ed)?|match(?:es)?|agrees?|verifie[sd]|recogni[sz]e[sd]|found|granted|green|ok|yes|2(?:xx|00))\b/i;
const NEGATIVE = /\b(?:no|not|none|missing|empty|absent)\b|n['’]t\b/i;
const LEAVES =
  /\b(?:stop|ends?\b|exit|abort|skip|retr[yi]|again|step \d|fail|reject|refus|throw|block|halt|cancel|terminat|instead|do not|fall|redirect)/i;
/** These make up for a lack, or answer early, so that the reader knows what comes next. */
const MAKES_UP = /\b(?:creat|generat|initiali|use[sd]?\b|default|prompt|ask|fetch|return)/i;
const GOES_ON =
  /\b(?:continue|proceed|back|and|then|next|(?<!(?:alert|warning) is )rais(?!\w+ an? (?:alert|warning)))/i;
/** The step is one that may be left out, so the list simply goes on. */
const OPTIONAL =
  /\b(?:needed|necessary|required|applicable|desired|possible|any|enabled|configured|set|present|provided|given|specified|requested|supported|wants?)\W*$|^(?:you|using|needed|any|available)\b|…/i;
const INSTRUCTION = /^(?!(?:the|an?|it|they) )\S+ (?![a-z]+s\b)/i;
const NAMES_STEPS = /\b(?:flow|steps|sequence|journey)\W*$/i;
/** A step names both ways, as in "approves or rejects". */
const EITHER =
  /\b(approv|accept|pass|succe|grant|confirm)\w* (?:it )?or ((reject|declin|fail|den|refus)\w*)/i;
const THE_OTHERS = /\b(?:others?|the rest|remaining)\b/i;
/** The sentence that tells of a check also tells of its bad outcome. */
const TURNS_DOWN = /\b(?:bad|[45]\d\d|an error|refus\w+|den(?:y|ies)|drops|discards|blocks)\b/i;
const MOST_CASES = 10;
const LONGEST_CONDITION = 120;
/** A longer step is an explanation, which may well say how it goes on. */
const LONGEST_STEP = 180;

interface Case {
  part: Part;
  condition: string;
  /** What happens in this case. */
  text: string;
  /** It opens with a word such as "when". */
  mayBeTime: boolean;
}

/** Each list that is numbered or called a flow, as its steps with what is nested in them. */
function listsOfSteps({ text, parts }: Page): Part[][][] {
  const lines = text.split(/\r\n?|\n/);
  const lists: Part[][][] = [[]];
  for (const part of parts) {
    const steps = lists.at(-1) ?? [];
    const isInOrder =
      /^ *\d+[.)] /.test(lines[part.line - 1] ?? '') ||
      [part.section, part.leadIn].some((name = '') => NAMES_STEPS.test(name.slice(-40)));
    const isStep = part.level === 1 && part.kind === 'item' && isInOrder;
    if (isStep) steps.push([part]);
    else if (part.kind !== 'heading' && part.level > (part.kind === 'item' ? 1 : 0))
      steps.at(-1)?.push(part);
    else if (steps.length > 0) lists.push([]);
  }
  return lists.filter((steps) => steps.length >= 3);
}

function casesIn(part: Part): Case[] {
  return statementsOf(part).flatMap((whole) => {
    const sentence = whole
      .replace(ASKS_WHETHER, '')
      .replace(/ \([^()]*\)/g, '')
      .replace(/^yes ?[:,→–—-]/i, 'If so,')
      .replace(/\.$/, '');
    const [, when, condition, text = ''] = LEADING.exec(sentence) ?? [];
    if (condition) return { part, condition, text, mayBeTime: when !== undefined };
    const [, outcome = '', trailing] = TRAILING.exec(sentence) ?? [];
    return trailing ? { part, condition: trailing, text: outcome, mayBeTime: false } : [];
  });
}

/** After "If it is enabled, encrypt it", a reader of instructions goes on with the next one. */
function isOptionalWork(branch: Case): boolean {
  if (NEGATIVE.test(branch.condition) && MAKES_UP.test(branch.text)) return true;
  return INSTRUCTION.test(branch.text) && !isSuccess(branch) && !turnsAway(branch);
}

function goesWell(condition: string): boolean {
  if (/\bno (?:errors|conflicts|objections|problems)\b/i.test(condition)) return true;
  return GOES_WELL.test(condition) && !NEGATIVE.test(condition) && !FAILS.test(condition);
}

function whatElse({ condition }: Case): string {
  return `The step covers the case “${shorten(condition, LONGEST_CONDITION)}”. What happens otherwise?`;
}

/** A case that meets trouble and does not say what comes next, or is the way on and has no other. */
function questionOn(branch: Case, before: string, isLast: boolean): string | undefined {
  const { part, condition, text, mayBeTime } = branch;
  if (part.text.length > LONGEST_STEP) return undefined;
  const named = `“${shorten(condition, LONGEST_CONDITION)}”`;
  const isGood = goesWell(condition);
  if (text === '' || OPTIONAL.test(condition) || (!isGood && LEAVES.test(text))) return undefined;
  if (!isGood && (FAILS.test(condition) || ONLY_TELLS.test(text)))
    return isLast || MAKES_UP.test(text) || GOES_ON.test(text)
      ? undefined
      : `In the case ${named}, do the later steps still happen?`;
  if (!isGood && isOptionalWork(branch)) return undefined;
  // It takes three signs that this is the outcome of what was just done. Good news counts twice.
  const takesUp =
    /^(?:it|they|so|there|that|this)\b/i.test(condition) ||
    likeness(keywordsOf(condition), keywordsOf(before)) > 0;
  const isOutcome = !mayBeTime || ASKS_WHETHER.test(before);
  const isGate = isOutcome && !isLast && !NEGATIVE.test(condition) && !turnsAway(branch);
  const signs = [CHECKS.test(before), takesUp, isGood, isGood, isOutcome, !isLast, isGate];
  if (signs.filter(Boolean).length < 3) return undefined;
  return whatElse(branch);
}

/** The "rejects" of "approves or rejects", if the later steps go on only from the approval. */
function droppedRefusal(sentence: string, later: string[][]): string | undefined {
  const [, good = '', refusal, bad = ''] = EITHER.exec(sentence) ?? [];
  if (!refusal) return undefined;
  const rest = later.join(' ');
  const mentions = (pattern: string): boolean => new RegExp(pattern, 'i').test(rest);
  const isAnswered = mentions(bad) || OTHER_WAY.test(rest) || THE_OTHERS.test(rest);
  return mentions(String.raw`\b${good}(?:e?s|eds?|al|ss)\b`) && !isAnswered ? refusal : undefined;
}

export function openInLists(page: Page): Fault[] {
  return listsOfSteps(page).flatMap((steps) => {
    const cases = steps.map((step) => step.flatMap(casesIn));
    const said = steps.map((step) => step.flatMap(statementsOf));
    // With many conditions, it is a list of rules.
    if (cases.flat().length > 2) return [];
    return steps.flatMap(([first], index) => {
      const isLast = index === steps.length - 1;
      const [own = [], next = []] = said.slice(index);
      const [branch, ...others] = cases.slice(index, index + 2).flat();
      if (!first || tellerOf(first.text)) return [];
      const [, asked, outcome = ''] = ONLY_NO.exec(own.join('\n')) ?? [];
      if (asked && !LEAVES.test(outcome) && !MAKES_UP.test(outcome) && !ONLY_TELLS.test(outcome))
        return openBranch(`“${asked}” has only a “No”. What happens on “Yes”?`, quoteOf(first));
      const refusal = droppedRefusal(own.at(-1) ?? '', said.slice(index + 1, index + MOST_CASES));
      if (refusal)
        return openBranch(`Only one answer goes on. What follows “${refusal}”?`, quoteOf(first));
      if (OTHER_WAY.test([...own, ...next].join(' '))) return [];
      const trouble = !branch && !isLast && MAY_FAIL.exec(own.at(-1) ?? '')?.[1];
      if (trouble)
        return openBranch(`This step can ${trouble}. What happens then?`, quoteOf(first));
      // Conditions next to each other may answer one another.
      const isAlone = others.length === 0 && cases[index - 1]?.length === 0;
      if (!branch || !isAlone || cases[index + 1]?.[0] || !own.at(-1)?.includes(branch.text))
        return [];
      // A first step's "when" says what starts the flow.
      if (index === 0 && branch.mayBeTime) return [];
      const lead = own.join(' ').split(branch.condition)[0] ?? '';
      const question = questionOn(branch, `${said[index - 1]?.join(' ') ?? ''} ${lead}`, isLast);
      return question ? openBranch(question, quoteOf(branch.part)) : [];
    });
  });
}

/** A case is begun, and then the words stop. */
const BREAKS_OFF =
  /(?:^|[,;] (?:and )?)((?:otherwise|else|on (?:failure|error)|if (?:\w+ ){0,2}\w*(?:not|n['’]t))(?=\W*$)|(?:otherwise|else|if|when|in case)\b[^;]{0,120}?(?=,? ?(?:\.{3}|…)$)|(?:if(?! so:)|in case)\b[^,;]{0,120}?(?=(?:[:,]|,? then| ?→| ->)$))/i;

const STOPS_SHORT =
  /(?:\.{3}|[…:,→]|->|\b(?:then|otherwise|else|on (?:failure|error))|\. If (?:\w+ ){0,2}\w*(?:not|n['’]t))$/i;
const AND_SO_ON = /(?:,[^,]{1,25}){2}, ?(?:\.{3}|…)$|etc\W*$/;

/** After a colon, any paragraph may be what happens. Items that end in commas are one sentence. */
function continues(text: string, next: Part): boolean {
  if (/^(?:\.{3}|…)/.test(next.text)) return true;
  if (next.kind === 'item') return /^\p{Ll}.*,$/u.test(text);
  return text.endsWith(':') || /^\p{Ll}/u.test(next.text);
}

const LAST_CASE = /^(.+?)(?:\. If|→ if|\. On(?= success)) ([^.]+)\.?$/;
const CASE = /^(If [^,:→.]{1,40}(?=,|$)|[^:→]{1,40}?(?= ?(?:[:→]|->))) ?(?:[,:→]|->)?(?: (.+))?$/;

/** "Taken:" with nothing after it, beside a filled "Free: …" under a step that checks something. */
function emptyCase(parts: Part[], index: number): string | undefined {
  const { kind, level = 0, text = '' } = parts[index] ?? {};
  const [, name, outcome] = CASE.exec(text) ?? [];
  const isFilled = (other: Part | undefined): boolean =>
    other?.kind === 'item' && other.level === level && Boolean(CASE.exec(other.text)?.[2]);
  if (!name || outcome || kind !== 'item' || ![parts[index - 1], parts[index + 1]].some(isFilled))
    return undefined;
  const step = parts
    .slice(Math.max(0, index - MOST_CASES), index)
    .findLast((each) => each.level < level);
  return CHECKS.test(step?.text ?? '') || FAILS.test(name) ? name : undefined;
}

/** In running text: something is checked, and the last word is on the case that it goes well. */
export function openInProse({ parts }: Page): Fault[] {
  return parts.flatMap((part, index) => {
    if (part.kind !== 'paragraph' || part.isQuoted) return [];
    const [, before = '', after = ''] = LAST_CASE.exec(part.prose.slice(-LONGEST_STEP * 2)) ?? [];
    const [branch, ...others] = CHECKS.test(before) ? casesIn(part) : [];
    if (!branch || others.length > 0 || !goesWell(branch.condition)) return [];
    const around = `${before} ${after} ${parts[index + 1]?.prose ?? ''}`;
    const isAnswered =
      TURNS_DOWN.test(before) || [OTHER_WAY, FAILS, /\bif\b/i].some((way) => way.test(around));
    return isAnswered ? [] : openBranch(whatElse(branch), quoteOf(part, branch.condition));
  });
}

/** In any list or paragraph, a branch that breaks off and that nothing below takes up. */
export function brokenOff({ parts }: Page): Fault[] {
  return parts.flatMap((part, index) => {
    const { kind, level, text, isQuoted } = part;
    if ((kind !== 'item' && kind !== 'paragraph') || isQuoted) return [];
    const next = parts[index + 1];
    const goesOn =
      next?.kind === 'heading'
        ? text.endsWith(':') && next.level > part.headings.length
        : next !== undefined &&
          (next.kind === 'other' || next.level > level || continues(text, next));
    const stopsShort = STOPS_SHORT.test(text) && !AND_SO_ON.test(text);
    const last = stopsShort ? statementsOf(part).at(-1) : undefined;
    const words = BREAKS_OFF.exec(last ?? '')?.[1]?.trim() ?? emptyCase(parts, index);
    if (!words || words.includes('…') || goesOn) return [];
    const named = shorten(words, LONGEST_CONDITION);
    return openBranch(`The branch “${named}” breaks off. What happens then?`, quoteOf(part));
  });
}
