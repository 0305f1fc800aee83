import { shorten } from '../../words.js';
import { conditionalOf, isSuccess } from '../../workflow-docs/derive/conditions.js';
import type { Fault } from './fault.js';
import { quoteOf, statementsOf, type Page, type Part } from './page.js';

const ONLY_TELLS = /\b(?:warn\w*|errors?|logs?|logged|flags?|flagged|notif\w+|alert\w*)\b/i;
const FAILS =
  /\b(?:fails?|invalid|cannot|can't|unavailable|unreachable|times? out|denied|declined)\b/i;
const SAYS_WHAT_NEXT =
  /\b(?:stop|end|exit|abort|return|continue|proceed|skip|retr[yi]|again|step|back|fail|reject|throw|rais|block|halt|cancel|terminat|and|then|instead|fall|use|default|creat|next)/i;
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

/** A branch that meets trouble and does not say what comes next, says nothing, or is the good case with no other. */
function questionOn(sentence: string, isLeaf: boolean): string | undefined {
  const branch = conditionalOf(sentence.replace(/^when /i, 'If '));
  if (!branch || !/^(?:if|when|on|in case)\b/i.test(sentence)) return undefined;
  const condition = `“${shorten(branch.condition, LONGEST_CONDITION)}”`;
  if (branch.text === '')
    return isLeaf && sentence.endsWith(':') ? `What happens in the case ${condition}?` : undefined;
  if (isSuccess(branch) && /^if/i.test(sentence)) return `What happens if ${condition} is not so?`;
  const isTrouble = ONLY_TELLS.test(branch.text) || FAILS.test(branch.condition);
  return isTrouble && !SAYS_WHAT_NEXT.test(branch.text)
    ? `In the case ${condition}, do the later steps still happen?`
    : undefined;
}

/** Steps that the workflow docs do not take for a flow, such as an RFC's, get a narrower check. */
export function openInLists(page: Page): Fault[] {
  return numberedLists(page).flatMap((steps) => {
    const sentences = steps.map((step) => step.flatMap(statementsOf));
    // Several conditions may answer one another, or make a list of rules.
    const conditions = sentences
      .flat()
      .filter((each) => /\b(?:if|otherwise|else|unless)\b|^(?:when|on \w+,)/i.test(each));
    const [sentence = ''] = conditions;
    const index = sentences.findIndex((each) => each.includes(sentence));
    const step = steps[index] ?? [];
    const part = step.find((each) => statementsOf(each).includes(sentence));
    if (!part || conditions.length > 1 || index === 0 || index === steps.length - 1) return [];
    const question =
      sentences[index]?.at(-1) === sentence
        ? questionOn(sentence, part === step.at(-1))
        : undefined;
    return question
      ? { topic: 'Open branch', question, blocking: false, places: [quoteOf(part)] }
      : [];
  });
}
