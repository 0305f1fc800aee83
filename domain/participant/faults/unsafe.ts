import type { Check } from './fault.js';
import { isUnder, quoteOf, statementsOf } from './page.js';

const SECRET = String.raw`(?:passwords?|card numbers?)`;
const CLEAR = String.raw`(?:(?:in|as) (?:plain|clear)[ -]?text|in the clear|unencrypted|unhashed)`;
const KEPT = String.raw`(?:stor(?:e|es|ed)|sav(?:e|es|ed)|ke(?:ep|eps|pt)|log(?:s|ged)?|writ(?:e|es|ten)|e-?mail(?:s|ed)?)`;
const WEAK_HASH = String.raw`(?:unsalted )?(?:md5|sha-?1)\b`;
const KEY = String.raw`(?:passwords?|(?:api|secret|private|signing) keys?|credentials)`;
const FEW_WORDS = String.raw`(?: \S+){0,5}?`;

const UNSAFE = new RegExp(
  [
    String.raw`${SECRET}${FEW_WORDS} ${KEPT}${FEW_WORDS} ${CLEAR}`,
    String.raw`${KEPT}${FEW_WORDS} (?:${SECRET}${FEW_WORDS} ${CLEAR}|(?:plain|clear)[ -]?text ${SECRET})`,
    String.raw`passwords?${FEW_WORDS} (?:hashed|stored) (?:with|using|as) ${WEAK_HASH}`,
    String.raw`hash(?:es)?${FEW_WORDS} passwords? (?:with|using) ${WEAK_HASH}`,
    String.raw`${KEY} (?:is|are|will be) (?:hard[ -]?coded|(?:committed|checked in)(?: to| into)? (?:the )?(?:repo|git))`,
    String.raw`(?:we|will) hard[ -]?code${FEW_WORDS} ${KEY}`,
    String.raw`(?:we|will) (?:disable|skip|turn off) (?:tls|ssl|certificate)(?: certificate)? (?:verification|validation|checks?)`,
    String.raw`(?:tls|ssl|certificate) (?:verification|validation|checks?) (?:is|are|will be) (?:disabled|skipped|turned off)`,
    String.raw`(?:share|shares) (?:one|a single|the same) (?:admin|root) (?:password|account|login)`,
  ]
    .map((source) => String.raw`\b${source}`)
    .join('|'),
  'i',
);
/** The sentence forbids the practice, supposes it, or tells of another time or place. */
const NOT_THE_PLAN =
  /\b(?:no|not|never|nor|none|nothing|cannot|avoid\w*|prevent\w*|forbid\w*|prohibit\w*|reject\w*|refus\w+|stop\w*|instead|rather than|today|currently|previously|legacy|old|was|were|used to|if|when|unless|would|could|might|risks?|attackers?|detect\w*|warn\w*|flags?|tests?|testing|dev|development|local\w*|demo|mock\w*)\b|n['’]t\b|\?$|❌/i;
const ASIDE =
  /problem|background|motivation|context|current|alternative|option|rejected|out of scope|non-? ?goals?|threat|risk|prior art|anti-?pattern|\b(?:not|never|avoid|don't)\b/i;

export const unsafePractices: Check = ({ parts }) => {
  const places = parts
    .filter(
      (part) => !part.isQuoted && !isUnder(part, ASIDE) && !NOT_THE_PLAN.test(part.leadIn ?? ''),
    )
    .flatMap((part) => {
      const planned = statementsOf(part).filter((statement) => !NOT_THE_PLAN.test(statement));
      const unsafe = new Set(planned.flatMap((statement) => UNSAFE.exec(statement)?.[0] ?? []));
      return Array.from(unsafe, (words) => quoteOf(part, words));
    });
  const question = 'This describes a well-known way to get breached. What will you do instead?';
  return places.length > 0 ? [{ topic: 'Unsafe practice', question, blocking: true, places }] : [];
};
