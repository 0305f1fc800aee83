import { bySection, type Check } from './fault.js';
import { unfilledSections } from './missing-sections.js';
import { isUnder, quoteOf, statementsOf, type Part, type Quote } from './page.js';
import { isInOpenSection } from './questions.js';

const BLANK = String.raw`(?:insert|describe|fill[ -]in|placeholder|todo|tbd|specify)\b[^[\]<>]{0,80}`;
const FIELD = String.raw`(?:date|updated|created|author|owner|version|status|deciders|name|title)s?`;

/** Marks that an author leaves only to come back to them. */
const SURE = [
  /\b(?:TBD|TBC|TBA)(?=[.,;\]]| \||$)|\bFIXME\b(?!['’])|(?<![\w/=.-])XXX(?![\w/.-]\w)|(?<!\p{L})\?{3}/u,
  /\bTODO(?=:|\(| [–—-] |[.\])]?$)|(?:^|[[(]|\| )TODO\b(?!['’]| (?:[Ll]ist|[Aa]pp|[Ii]tem|comment|marker|[/→]))/,
  /^(?:tbd|todo|tbc)\b[.:]?(?:$|(?<=:) )|\blorem ipsum\b|\bfill (?:me|this) in\b/i,
  /(?<=^|[:|(] ?|\b(?:is|are|still|yet) )to be (?:determined|decided|defined|written|filled in)(?: later| by \w+)?(?=[.)]| \||$)/i,
  /\[(?:[A-Z]+ ){1,6}HERE\]|^<!-- ?(?:TODO|TBD|FIXME)\b/,
  new RegExp(
    String.raw`\[${BLANK} [^[\]<>]{1,80}\]|<${BLANK} [^[\]<>=]{1,80}>|\[placeholder\]`,
    'i',
  ),
];

/** These are most often blanks, but can be a product's own wording or a remark. */
const PROBABLE = [
  /\bgo(?:es)? here[.)\]]{0,2}$|\b(?:can|could|please|to) (?:you )?fill (?:in (?:the|this)|this)\b.{0,40}(?:\bhere\b|\?$)|\((?:number|figure|date|link)s? pending\)|(?<= )<[NX]>(?= \p{L})/iu,
  /\b(?:do(?:n't| not) (?:yet )?(?:know|have an answer)(?: \w+){0,6} yet|(?:is|remains) undecided|yet to be (?:agreed|confirmed|chosen|settled))\b/i,
  /\b(?:tbd|tbc|TBA)\b|(?<![\w?])\?\?(?!\w)|[$€£](?:X+|N|_{2,}|\?+)(?!\w)|\bv?X\.Y(?:\.Z)?\b(?<=\b(?:until|in|from|by|since) (?:\w+ )?v?X\.Y(?:\.Z)?)/i,
  /\b(?:XX+|NN+|(?<=(?:for|within|after|to|is) )X)(?: ?%| (?:[a-z]+ )?(?:ms|seconds|minutes|hours|days|weeks|months|users|[KMG]B)\b)|(?<=\b(?:most|least|to|of|than|about|within|after|is|are) )XX+(?= [a-z]|\.$)|(?<=\p{L} )_{3,}(?= ?[%\p{L}.])|\b20\d\d-(?:XX|xx|MM|\?\?)|\b20XX\b/u,
  /^(?:coming soon|placeholder|wip|work in progress|to come|to do|to follow)\W*$|\b(?:details?|more|section|numbers|diagram|text) (?:to (?:come|follow)|coming soon|goes here)\b|\bto be (?:confirmed|agreed|specified|discussed|determined|decided) (?:later|soon|with|once|after)\b|(?<=^|[:(—–] ?|still |yet |section |details )to be (?:confirmed|completed|added|agreed|specified|discussed|determined|decided|written)\b(?! in\b)|\bto be (?:confirmed|agreed|determined|decided)\)/i,
  /(?:^|\b(?:I|we)(?:'ll| will)? |\bstill )(?:will |needs? to |have to )?(?:write|fill|flesh|add|finish|complete|expand) (?:(?:this|it|that)(?: section| part)? (?:up|in|out)\b|(?:this|it|details|(?:in|up|out)(?: \w+){1,3})(?: section| part)? (?:later|after|once)\b)/i,
  /\b(?:not (?:yet (?:been )?(?:decided|determined|written|agreed)|(?:decided|sure|written) yet)|(?:haven't|have not) (?:yet )?decided|still undecided|(?:^(?:I |we )?|, |still )needs? to (?:ask|check with|confirm with|find out)|still needs? to (?:decide|figure out|work out)|note to self)\b/i,
  /[[<](?:(?:add|enter|your)\b[^[\]<>]{0,60} [^[\]<>=]{1,40}[\]>](?=\.?$| \|)|(?:link to|name of|number of) [^[\]<>=]{1,60}[\]>])|(?<=\b(?:on|by|is|to|until|after|within) )<(?:date|owner|n|x|number|amount|team)>|(?<=\b(?:the|on|by|to|with|until) )<(?:[a-z]+ ){1,3}(?:name|date|owner|team|here)>|\[(?:X+|N|\?+|number|amount|date|owner|team name)\](?<!^\[X\])(?<=[\p{L}:$] ?\[[^[\]]+\])/iu,
  new RegExp(
    String.raw`^\{\{?[^{}:"]+ [^{}:"]+\}\}?$|(?<=^(?:\w+ )?${FIELD}(?::| \|) )(?:\{[^{}]|\{\{|<[a-z ]+>|YYYY-MM-DD$|\(fill)`,
    'i',
  ),
];

/** What is put off on purpose need not be settled here. */
const LATER = /out of scope|non-? ?goals?|future|roadmap/i;

/** Nobody can fill in the record of an event that is yet to happen. */
const AWAITED =
  /^\W*(?:(?:\w+ )?(?:landed|released|shipped|merged|implemented|stabili[sz]ed|accepted|approved|reviewed|decided|completed|deployed|closed|superseded|signed[ -]off)(?: (?:on|in|by|at))?|(?:approval|acceptance|completion|merge|sign-off) date|(?:\w+ )?(?:PR|pull request|tracking issue)(?:s|\(s\))?)(?::| \|) \W*(?:TB[DCA]|to be \w+|YYYY-MM-DD)\W*$/i;

/** A plan can be agreed before its day is. */
const PLANNED = /^\W*(?:\w+ )?(?:release|launch|ship|go-live|target)(?: date| version)?(?::| \|) /i;

function markIn(part: Part): (Quote & { isSure: boolean })[] {
  const isOpen = isInOpenSection(part);
  if ((isOpen && part.prose.includes('?')) || AWAITED.test(part.prose)) return [];
  const statements = /^\?+$/.test(part.prose) ? [part.prose] : statementsOf(part);
  const find = (patterns: RegExp[]): string | undefined =>
    statements.flatMap((each) => patterns.flatMap((pattern) => pattern.exec(each)?.[0] ?? []))[0];
  const sure = find(SURE);
  const mark = sure ?? (part.kind === 'heading' || part.isQuoted ? undefined : find(PROBABLE));
  if (!mark || (isUnder(part, LATER) && part.prose.length > mark.length + 2)) return [];
  return [
    { ...quoteOf(part, mark), isSure: sure !== undefined && !isOpen && !PLANNED.test(part.prose) },
  ];
}

export const placeholders: Check = (page, surroundings) => {
  // A section that is all the template's words has its own finding.
  const unfilled = unfilledSections(page, surroundings).map(({ places }) => places[0]?.section);
  const parts = page.parts.filter(({ section }) => !unfilled.includes(section));
  return bySection(parts.flatMap(markIn), (where, places) => ({
    topic: 'Placeholder',
    question: `Something in ${where} looks unfinished. What should it say?`,
    blocking: places.some(({ isSure }) => isSure),
  }));
};
