import { keywordsOf, likeness } from '../../workflow-docs/derive/words.js';
import { sentencesOf } from '../../workflow-docs/prd/sentences.js';
import { bySection, type Check } from './fault.js';
import { isUnder, QUOTED, quoteOf, readPage, type Part } from './page.js';

const OPEN_SECTION =
  /\b(?:open|unresolved|outstanding|unanswered|remaining|pending)\b.{0,40}\b(?:questions?|issues|points|items|decisions|topics)\b|\b(?:to (?:be )?(?:decide|discuss|resolve|clarify|settle|confirm|determine)(?:d|ed)?(?: before .*)?|undecided|unknowns|unresolved|decisions needed|needs (?:a )?(?:decision|discussion|input))\W*$/i;
const OPEN_MARK =
  /^\W*(?:open(?: question| point| issue)?|unresolved|undecided|unclear|question(?: for [^:]{1,30})?|Q\d*):/i;
/** The author asks the team, where a rhetorical question would ask the reader. */
const ASKS_TEAM = /^\W*(?:should|shall|do we|who (?:owns|will|decides))\b.*\?\W*$/i;
const OPENS_QUESTION =
  /^\W*(?:(?:if|for|when|once|after)\b[^,]{1,60}, )?(?:and |or |but |(?:in|on|for|to|at) (?=wh))?(?:wh(?:o|at|ich|ere|en)|how|is|are|do|does|has|have|can|could|would|will|should|shall|must|maybe)\b|, or /i;
/** These open an argument, speak to the reader, or try out an example. */
const RHETORIC =
  /^\W*(?:and )?(?:what if|how come)\b|\b(?:really|(?<= )would|might|your?(?! (?:confirm|check)))\b|^\W*(?:\S+ )?\S+$/i;
/** Such a question opens the explanation that follows it. */
const ASKS_TO_EXPLAIN = /^how (?:is|does)\b/i;
/** Here an author asks in order to answer, or asks of another plan than this one. */
const ARGUES =
  /motivation|background|drivers|alternative|\boption\b|rationale|prior art|future|questionnaire|checklist|teach|\?$/i;
/** Only a reader can answer these, so there is nothing for the author to do. */
const INVITES_COMMENT =
  /\b(?:I|we)(?:['’]ve| have)? (?:forgot|overlook|miss)|^\W*(?:anything|any (?:other )?(?:thoughts|suggestions|feedback))\b/i;
const REPLIES =
  /^\W*(?:yes|no|not|maybe|perhaps|probably|possibly|well|sure|of course|it depends)\b|\b(?:answer|question)\b/i;
/** What follows the question hands it on. */
const HANDS_ON =
  /\?\)? \W?(?:not (?:sure|yet|\w+ed\b\W*$)|(?:ask|check with|confirm with) |unsure|unclear|no idea|no(?:body| one) (?:knows|has)|someone|(?:I|we) (?:(?:don't|do not) know|never|haven't|have not)|needs? (?:to (?:ask|check|confirm)|input|an? (?:answer|decision))|(?:cc |ask )?@\w+\W*$)/i;
const ANSWERED =
  /\b(?:answer(?:ed)?|resolved|resolution|decided|decision|closed|edit|update|A)\b ?[:|)]|\| (?:resolved|closed|decided|answered)|^\[x\]|✅|\? ?(?:→|->|[–—-] |\(?(?:yes|no|currently|for now|probably|propos\w+|recommend\w*|lean\w*)\b)/i;
/** A statement in brackets, which is more than an example, a pointer or whose question it is. */
const ANSWER_IN_BRACKETS =
  /\? [([](?!e\.g|i\.e|see\b|owner|for example)(?:[^\s?]+ ){2,60}[^\s?]+[)\]]\.?$/i;

function isOpenHeading(heading: string, depth: number): boolean {
  // Further down, "Questions" are those that someone asked about one option.
  return OPEN_SECTION.test(heading) || (depth === 0 && /^[\d. ]*questions$/i.test(heading));
}

export function isInOpenSection({ headings, belowTitle, leadIn }: Part): boolean {
  if (leadIn !== undefined && leadIn.length < 40 && OPEN_SECTION.test(leadIn)) return true;
  return (
    belowTitle.some(isOpenHeading) &&
    !/\b(?<!to be )(?:resolved|answered|closed)\b/i.test(headings.at(-1) ?? '')
  );
}

/** What stands under a question, or right after one that is a paragraph or heading, is its answer. */
function isFollowedUp(part: Part, next: Part | undefined): boolean {
  if (!next || (next.kind === 'heading' && (part.kind !== 'heading' || next.level <= part.level)))
    return false;
  if (/\?$|^(?:A|Answer) ?:$/i.test(next.prose)) return false;
  return part.kind === 'item'
    ? next.level > part.level || /^(?:(?:A|Answer)\b ?:|(?:Yes|No)[.,])/i.test(next.prose)
    : part.kind !== 'row';
}

/** In running text, what follows a question is its answer only if it takes up its words. */
function isTakenUp(question: string, part: Part, next: Part | undefined): boolean {
  if (!next || !isFollowedUp(part, next)) return false;
  const isNested = next.level > part.level + (part.kind === 'item' ? 0 : 1);
  if (ASKS_TO_EXPLAIN.test(question)) return true;
  if (part.isBold || isNested || (next.kind === 'other' && !ASKS_TEAM.test(question))) return true;
  return (
    REPLIES.test(next.prose) ||
    likeness(keywordsOf(question), keywordsOf(next.text)) >= (ASKS_TEAM.test(question) ? 0.6 : 0.3)
  );
}

function isUnanswered(part: Part, previous: Part | undefined, next: Part | undefined): boolean {
  const { kind, isQuoted, section = '' } = part;
  const prose = part.prose.replace(QUOTED, '…');
  // The author who lists a question as open knows that it is.
  if (isInOpenSection(part)) return false;
  const asks = /\?(?!\w)/.test(prose);
  if (HANDS_ON.test(prose)) return true;
  if ([ANSWERED, ANSWER_IN_BRACKETS, INVITES_COMMENT].some((way) => way.test(prose))) return false;
  if (!asks) return /^open(?: question| point)?: (?:whether|how|what|which|who)\b/i.test(prose);
  const sentences = sentencesOf(prose);
  if (sentences.some((each) => OPEN_MARK.test(each) && !/^\W*Q/i.test(each))) return true;
  if (isQuoted || kind === 'heading' || !/\?(?:\)\.?)?$/.test(prose)) return false;
  if (/faq|asked|questions|problem|persona|demo\b|scenario/i.test(section)) return false;
  // A question in brackets, or after a statement, is an aside that nothing below it takes up.
  const aside = /(?<!^)\(([^()]*\?)\)\.?$/.exec(prose)?.[1];
  if (aside !== undefined) return ASKS_TEAM.test(aside) || /^(?:or|which|who) /i.test(aside);
  const last = sentences.at(-1) ?? '';
  if (OPEN_MARK.test(prose) || (kind === 'item' && /\brequirements$/i.test(section)))
    return !isFollowedUp(part, next);
  // A link leads to the answer.
  if (part.links.some(({ text }) => text === '' || text.includes('?'))) return false;
  if (isUnder(part, ARGUES) || RHETORIC.test(last) || !OPENS_QUESTION.test(last)) return false;
  // A run of questions, or one alone under a heading, is mostly what the product or the text answers.
  const isInRun = [previous, next].some((each) => each?.prose.endsWith('?'));
  const hasLeadIn = part.leadIn?.endsWith(':');
  if (isInRun && hasLeadIn) return false;
  const isAlone = previous?.kind === 'heading' && (next?.kind ?? 'heading') === 'heading';
  const isListed = isInRun || isAlone || kind === 'row' || part.level > 1 || hasLeadIn;
  return (ASKS_TEAM.test(last) || !isListed) && !isTakenUp(last, part, next);
}

export const unansweredQuestions: Check = ({ parts }, { template }) => {
  const prompts = readPage(template?.text ?? '').parts.map(({ text }) => text);
  const places = parts
    .filter(
      (part, index) =>
        isUnanswered(part, parts[index - 1], parts[index + 1]) &&
        !prompts.some((prompt) => prompt.includes(part.text)),
    )
    .map((part) => quoteOf(part, /[^?]{0,12}\?(?!\w)/.exec(part.text)?.[0]));
  return bySection(places, (where) => ({
    topic: 'Unanswered question',
    question: `A question in ${where} has no answer beside it. What is the answer, or who decides it and when?`,
    blocking: false,
  }));
};
