import type { RoundComment } from '../events.js';

const END = '(?![\\p{L}\\p{N}])';
/** These mean assent wherever they stand. */
const PLAIN = `(?:lgtm|sgtm|(?:looks?|sounds) (?:good|great|fine) to me|ship it)${END}|👍|:\\+1:|:thumbsup:|:shipit:`;
/** These also start other sentences, as in "Approved vendors only" and "+1 day". */
const WORDS = `(?:\\+1|(?:i )?approved?|(?:i )?agreed?|(?:looks?|sounds) (?:good|great|fine)|all good|(?:fine|ok|okay) (?:by|with|for) me|no objections?|einverstanden|sieht gut aus|d['’]accord|approuvé|de acuerdo|aprobado|aprovado|approvato|akkoord|godkänt|zgoda|согласен|согласна|同意|賛成)${END}|✅|👌`;
const ASSENT = `(?:${PLAIN}|${WORDS})`;
const THANKS = `(?:many thanks|thanks?(?: you)?(?: a lot| all| so much)?|thx|ty|cheers|from me|for me|from my side|danke|merci|gracias|obrigad[oa]|grazie|bedankt|tack|dzięki|спасибо|谢谢|ありがとう|@[\\w-]+|:tada:|:rocket:)${END}`;
const GOES_ON = `\\s*(?:[^\\s\\p{L}\\p{N}?%]|\\n|$|(?:but|with|overall|apart|except|once|if|though|from me|to|on)${END})`;

const ANY = new RegExp(`(?<![\\p{L}\\p{N}])(?:${ASSENT}|${THANKS})|👍`, 'giu');
const HAS_ASSENT = new RegExp(ASSENT, 'iu');
/** Only these say nothing else. What someone puts in words of their own stays an item. */
const SHORTHAND = new RegExp(`${PLAIN}|\\+1|✅|👌`, 'iu');
const LEADS = new RegExp(
  `^(?:[\\s*_,.!]|${THANKS})*(?:(?:this|it|that) )?(?:(?:${PLAIN})(?!\\s*\\?|\\W*not\\W*$)|(?:${WORDS})(?=${GOES_ON}))`,
  'iu',
);
const ENDS = new RegExp(
  `(?:(?:^|\\s)(?:${PLAIN})|^\\s*(?:(?:otherwise|so|overall) )?(?:${WORDS}))(?:[^\\p{L}\\p{N}?]|${THANKS})*$`,
  'iu',
);
const DENIES =
  /\b(?:not|no(?! objection)|never|cannot|without|before|until|nicht|kein|pas)\b|n['’]t\b/i;
export const DISSENTS = /[?？👎❌🚫⛔🛑]|~~/u;
const EDGE_LENGTH = 200;

/** Nothing but thanks, assent and punctuation. */
export function isCourtesy(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text.replace(ANY, '')) && !DISSENTS.test(text);
}

/** `words` are the writer's own, without quotes and signature. */
export function assentIn(words: string): RoundComment['assent'] {
  if (isCourtesy(words) && SHORTHAND.test(words)) return 'alone';
  if (isCourtesy(words)) return HAS_ASSENT.test(words) ? 'with_text' : undefined;
  const clauses = words.slice(-EDGE_LENGTH).split(/[.,;!\n]/);
  const last = clauses.findLast((clause) => HAS_ASSENT.test(clause) || !isCourtesy(clause)) ?? '';
  const isAtEnd = ENDS.test(last) && !DENIES.test(last);
  return isAtEnd || LEADS.test(words.slice(0, EDGE_LENGTH)) ? 'with_text' : undefined;
}
