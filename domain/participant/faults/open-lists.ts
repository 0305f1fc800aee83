import { shorten } from '../../words.js';
import { conditionalOf, isSuccess, turnsAway } from '../../workflow-docs/derive/conditions.js';
import type { Fault } from './fault.js';
import { quoteOf, statementsOf, type Page, type Part } from './page.js';

const ONLY_TELLS = /\b(?:warn\w*|errors?|logs?|logged|flags?|flagged|notif\w+|alert\w*)\b/i;
const FAILS =
  /\b(?:fails?|invalid|cannot|can't|unavailable|unreachable|times? out|denied|declined)\b/i;
const SAYS_WHAT_NEXT =
  /\b(?:stop|end|exit|abort|return|continue|proceed|skip|retr[yi]|again|step|back|fail|reject|throw|rais|block|halt|cancel|terminat|and|then|instead|fall|use|default|creat|next)/i;
const CHECKS = /\b(?:checks?|verif(?:y|ies)|tests?|determines?) (?:whether|if)\b/i;
const MAY_FAIL = /\b(?:can|may|might) (fail|time out)\b[^,;:(—]*$/i;
const TRAILS_OFF = /(?::|,(?: then)? ?(?:\.{3}|…)|,? then| ?→)$/;
const LONGEST_CONDITION = 120;

/** Each numbered list, as its steps with what is nested in them. */
function numberedLists({ text, parts }: Page): Part[][][] {
  const lines = text.split(/\r\n?|\n/);
  const lists: Part[][][] = [[]];
  for (const part of parts) {
    const steps = lists.at(-1) ?? [];
    const isStep =
      part.level === 1 && part.kind === 'item' && /^ *\d+[.)] /.test(lines[part.line - 1] ?? '');
    if (isStep) steps.push([part]);
    else if (part.kind !== 'heading' && part.level > (part.kind === 'item' ? 1 : 0))
      steps.at(-1)?.push(part);
    else if (steps.length > 0) lists.push([]);
  }
  return lists.filter((steps) => steps.length >= 3);
}

/** A branch that meets trouble and does not say what comes next, or is the good case with no other. */
function questionOn(sentence: string, before: string, isLast: boolean): string | undefined {
  const trouble = MAY_FAIL.exec(sentence)?.[1];
  if (trouble) return isLast ? undefined : `This step can ${trouble}. What happens then?`;
  const branch = conditionalOf(sentence.replace(/^when /i, 'If '));
  if (!branch?.text || !/^(?:if|when|on|in case)\b/i.test(sentence)) return undefined;
  const condition = `“${shorten(branch.condition, LONGEST_CONDITION)}”`;
  const isGoodCase = CHECKS.test(before)
    ? isSuccess(branch) || (/^(?:it|they|so)\b/i.test(branch.condition) && !turnsAway(branch))
    : isSuccess(branch) && !isLast;
  if (isGoodCase && /^if/i.test(sentence)) return `What happens if ${condition} is not so?`;
  const isTrouble = ONLY_TELLS.test(branch.text) || FAILS.test(branch.condition);
  return isTrouble && !isLast && !SAYS_WHAT_NEXT.test(branch.text)
    ? `In the case ${condition}, do the later steps still happen?`
    : undefined;
}

function openBranch(question: string | undefined, part: Part): Fault[] {
  return question
    ? [{ topic: 'Open branch', question, blocking: false, places: [quoteOf(part)] }]
    : [];
}

/** A case that ends in a colon or trails off, with nothing under it. */
function emptyCases(step: Part[]): Fault[] {
  return step.flatMap((part, index) => {
    const next = step[index + 1];
    const isLeaf =
      !next ||
      (next.kind === 'item' &&
        next.level <= part.level &&
        /^(?:if|else|otherwise)\b/i.test(next.text));
    const branch = conditionalOf(
      statementsOf(part)
        .at(-1)
        ?.replace(/^when /i, 'If ')
        .replace(TRAILS_OFF, ':') ?? '',
    );
    if (!isLeaf || !TRAILS_OFF.test(part.text) || branch?.text !== '') return [];
    return openBranch(
      `What happens in the case “${shorten(branch.condition, LONGEST_CONDITION)}”?`,
      part,
    );
  });
}

/** The other case is begun, or a condition is, and then the words stop. */
const BREAKS_OFF =
  /(?:^|[,;] (?:but |and )?)((?:otherwise|else|on (?:failure|error))(?=\W*$)|(?:otherwise|else|if|when|unless|in case)\b[^;]{0,120}?(?=(?:\.{3}|…)$))/i;

/** In any list or paragraph, a branch that breaks off and that nothing below takes up. */
export function brokenOff({ parts }: Page): Fault[] {
  return parts.flatMap((part, index) => {
    const { kind, level, text, isQuoted } = part;
    const next = parts[index + 1];
    const sentence = statementsOf(part).at(-1) ?? '';
    if ((kind !== 'item' && kind !== 'paragraph') || isQuoted) return [];
    const isLast = !next || next.kind === 'heading';
    const goesOn =
      !isLast &&
      (next.kind === 'other' ||
        next.level > level ||
        /^(?:\.{3}|…)/.test(next.text) ||
        (next.kind === 'paragraph' && /^\p{Ll}/u.test(next.text)));
    // After a colon, any paragraph may be what happens. After a list of things, dots mean "and so on".
    const hasStopped =
      /(?:\.{3}|…|\b(?:otherwise|else),?)$/i.test(text) &&
      !/(?:,[^,]{1,25}){2}, ?(?:\.{3}|…)$|etc\W*$/.test(text);
    const isEmpty =
      isLast &&
      /^(?:if|otherwise)\b[^,]*:$/i.test(sentence) &&
      (next?.level ?? 0) <= part.headings.length;
    const words = isEmpty ? sentence : hasStopped && !goesOn && BREAKS_OFF.exec(sentence)?.[1];
    return words
      ? openBranch(
          `The branch “${shorten(words.trim(), LONGEST_CONDITION)}” breaks off. What happens then?`,
          part,
        )
      : [];
  });
}

/** Steps that the workflow docs do not take for a flow, such as an RFC's, get a narrower check. */
export function openInLists(page: Page): Fault[] {
  return numberedLists(page).flatMap((steps) => {
    const empty = steps.flatMap(emptyCases);
    if (empty.length > 0) return empty;
    const sentences = steps.map((step) => step.flatMap(statementsOf));
    const all = sentences.flat();
    // Several conditions may answer one another, or make a list of rules.
    const conditions = all.filter(
      (each) =>
        MAY_FAIL.test(each) ||
        /\b(?:if|otherwise|else|unless)\b|^(?:when|on \w+,)/i.test(each.replace(CHECKS, '')),
    );
    const [sentence = ''] = conditions;
    const index = sentences.findIndex((each) => each.at(-1) === sentence);
    const part = steps[index]?.find((each) => statementsOf(each).includes(sentence));
    if (!part || conditions.length > 1 || index === 0) return [];
    const before = all[all.indexOf(sentence) - 1] ?? '';
    return openBranch(questionOn(sentence, before, index === steps.length - 1), part);
  });
}
