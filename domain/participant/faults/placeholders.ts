import { bySection, type Check } from './fault.js';
import { unfilledSections } from './missing-sections.js';
import { isUnder, quoteOf, statementsOf, type Part, type Quote } from './page.js';
import { isInOpenSection } from './questions.js';

const BLANK = String.raw`(?:insert|describe|fill[ -]in|placeholder|todo|tbd|specify|explain(?= (?:how|why|what) ))\b[^[\]<>]{0,80}`;
const FIELD = String.raw`(?:date|updated|created|author|owner|approver|reviewer|contact|version|status|deciders|name|title)s?`;

/** Marks that an author leaves only to come back to them. */
const SURE = [
  /\b(?:TBD|TBC|TBA)(?=[.,;\]]| \||$)|(?<!\b(?:[Tt]he|[Aa]) )\bFIXME\b|^TK\b(?=[:.]|$)|(?<![\w/=.-])XXX(?![\w/.-]\w|X)|(?<!\p{L})\?{3}/u,
  /\bTODO(?=:|\(| [–—-] |[.\])]?$)|(?:^|[[(]|\| )TODO\b(?!['’]| (?:[Ll]ist|[Aa]pp|[Ii]tem|comment|marker|[/→]))/,
  /(?<=: )TODO(?=[,;] (?!.*\b(?:done|doing|progress)\b)[a-z]+ [^,]+$)/,
  /^(?:tbd|todo|tbc)\b[.:]?(?:$|(?<=:) )|\blorem ipsum\b|\bfill (?:me|this(?: part| section)?) in\b|\(replace me\)/i,
  /(?<=^|[:|(] ?|\b(?:is|are|still|yet) )to be (?:determined|decided|defined|written|filled in)(?: later| by \w+)?(?=[.)]| \||$)/i,
  /\[(?:[A-Z]+ ){1,6}HERE\]|^<!-- ?(?:TODO|TBD|FIXME)\b/,
  new RegExp(
    String.raw`\[${BLANK} [^[\]<>]{1,80}\]|<${BLANK} [^[\]<>=]{1,80}>|\[placeholder\]`,
    'i',
  ),
];

/** Only people do these, so that to say that one is not done is to say so of the plan. */
const DELIBERATED = String.raw`(?:decided?|agreed?|settled?|finali[sz]ed?|negotiated|discuss(?:ed)?|clarif(?:y|ied)|(?:work|figur|sort|flesh|spell)(?:e|ed)? out|(?:pin|nail)(?:n?ed)? down|(?:think|thought) (?:about|through)|look(?:ed)? (?:into|at)|work(?:ed)? on|come back to|writ(?:e|ten) up)\b`;
const SETTLED = String.raw`(?:${DELIBERATED}|(?:determined?|confirm(?:ed)?|cho(?:ose|sen)|pick(?:ed)?|specified|defined|investigated?|find out|check with)\b)`;
const NOT = String.raw`(?:\bnot|n['’]t|\bnobody has|\bno one has)`;
const PIECE = String.raw`(?:details?|more|section|numbers|figures?|diagram|text|link|results|examples?)`;

/** The author says that something is not settled or not written. */
const ADMISSIONS = [
  String.raw`${NOT} yet (?:been )?(?:${SETTLED}|written|sure|clear)|\b(?:we|I) (?:do ?${NOT} yet|still do ?${NOT}) know`,
  String.raw`${NOT} (?:been )?(?:${SETTLED}|written|known|(?<=\bdo not |don['’]t )know|sure|clear|have an answer)(?: (?!because)\S+){0,6} yet\b`,
  String.raw`\b(?:we|I) (?:have ?${NOT}|(?:have )?never) ${SETTLED}|\b(?:is|are|has|have) ?${NOT} (?:been )?(?:${DELIBERATED}|(?<=been )(?:fixed|chosen))(?=\.?$|,| with)`,
  String.raw`\b(?:still being|left to be|let['’]s(?= decide| figure| sort| agree)) ${SETTLED}|\b(?:we|I)(?: will|['’]ll) come back to|(?!discuss)${DELIBERATED}(?: \S+){0,4} (?:later\W*$|closer to\b)`,
  String.raw`^(?:we are |we['’]re )?(?:not sure|no idea) (?:wh|how|about)|\bI(?:['’]| a)m not (?:sure|certain)|\bstill a guess|^(?:this|these)(?: ${PIECE})? (?:is|are) not final\.?$|^I(?:['’]ll| will) (?:add|update|finish)\b|\b(?:still needs?|(?<!\b(?!(?:is|this|remains)\b)\w+s |\b(?:that|which|who) (?:is|are) )(?:awaiting|pending)) (?:an? )?(?:decision|answer|input)\b|\b${PIECE} (?:are |is )?(?:still )?pending\b`,
  String.raw`(?:\bstill (?:(?:need|have|(?:needs|has)(?! to (?:choose|pick))) )?|\b(?:yet|remains?) |\bI (?:need|have) )to (?:be )?(?:${SETTLED}|seen|check (?:if|whether))|(?:^|[,(] ?)needs? to (?:ask|(?:double.)?check|verify|confirm|find out|think about)\b|(?:^|\()needs? to (?!agree to|settle)${DELIBERATED}|(?:\b(?:plan|section) |\b(?:is|are) (?=to be agreed))to be (?:agreed|written)\.?$|\b(?:section|paragraph|this(?: part)?) (?:still )?needs (?:to be |(?:some )?more |further )?(?:re)?(?:writ|work\b|finish|fill|flesh|expand|thought|detail|discussion|investigat)`,
  String.raw`(?:^|[:([—–] ?|\b(?:${PIECE}|number) )to (?:be (?:${SETTLED}|added|completed|written)(?! (?:in|to)\b)|come\b|follow\b(?! (?:the|an?)\b))`,
  String.raw`\b(?:to be|we will|we['’]ll) (?!discuss)${SETTLED}(?:\)|(?: this| it| that)? (?:later|soon|once|closer|(?<=confirmed |decided )after)\b)|\bto be (?:written up\b|(?:${DELIBERATED}|confirmed) with\b)`,
  String.raw`\b(?:is|are|remains?|still) (?:still )?(?:undecided|up in the air|(?<=still )open(?=[.;,]|$)|an open (?:question|point)|under discussion)|\b(?:still un(?:clear|known)|unclear (?:at this \w+|yet|for now))\b`,
  String.raw`(?:^|\b(?:I|we)(?:['’]ll| will)? |\bstill )(?:will |needs? to |have to )?(?:write|fill|flesh|add|finish|complete|expand) (?:(?:this|it|that)(?: section| part)? (?:up|in|out)\b|(?:this|it|details|(?:in|up|out)(?: \w+){1,3})(?: section| part)? (?:later|after|once)\b)`,
];

/** The author leaves a note in place of the text. */
const NOTES = [
  String.raw`(?:^|(?<!status): )(?:coming soon|work in progress|to do)\W*$|^placeholder(?!: )\W*$|(?<!status|state|default): (?:undecided|not yet known|not (?:yet )?decided|_{3,6}|\?)\.?$|^(?:wip|todo)(?:\W*$|[:,]| [–—-] )| [–—-] todo$|^\W*(?:(?:finish|rewrite|expand|complete) this|fill in (?:once|after|later))\b|^(?:more |further )?details will follow\.$|\bnote to self\b|\b${PIECE} coming soon|\((?:number|date)s? pending\)`,
  String.raw`(?:\bgo(?:es)?|\bbe (?:added|listed|written|described|documented)) here[.)\]]{0,2}$|-(?:name|url|id|link|value)-here\b|(?:^\W?|\byou |, )(?:add|insert|put|describe|explain|list|fill in|need)\b.{0,50}\bhere\W*$|\b(?:update|fix|replace|revisit|confirm) this\W*$(?<=^(?:ask|check|todo)\b.*)`,
  String.raw`[[(](?:replace (?:this|with)|(?:to )?fill in|placeholder (?:value|number|figure)|needs? (?:clarification|source|citation|input|review|\w+ing\b))`,
];

/** A sign stands where a value should. */
const BLANKS = [
  /(?<!\bnam(?:e|ing) (?:\w+ ){0,2})\b(?:tbd|tbc|t\.b\.[dc])\b|(?<![\w?])\?\?(?!\w)|\p{Sc}(?:X+|N|_{2,}|\?+)(?![\w$])|\b(?:until|in|from|by|since) (?:\w+ )?v?X\.Y\b/iu,
  /\bTBA\b|\b(?:XX+|NN+|(?<=(?:for|within|after|to|is) )X|(?<=about |roughly )[NX])(?: ?%| (?:[a-z]+ )?(?:ms|seconds|minutes|hours|days|weeks|months|users|[KMG]B)\b)|(?<=\b(?:most|least|to|of|than|about|within|after|is|are) )(?:XX+|XYZ(?= [a-z]+s\b)|\{\{[A-Z_]+\}\})(?= [a-z]|\.$)|(?<=\p{L} )(?:__(?= )|_{3,})(?= ?[%\p{L}.])|\b20\d\d-(?:XX|xx|MM|\?\?)|(?<=\b(?:in|by|Q\d) )20XX\b/u,
  /[[<](?:(?:add|enter|your)\b[^[\]<>]{0,60} [^[\]<>=]{1,40}[\]>](?=\.?$| \|)|(?:link to|name of|number of) [^[\]<>=]{1,60}[\]>])|(?<=[\p{L}:$] |\$)[[<](?:X+|N|\?+|(?:[a-z]+[ -]){0,3}(?:number|amount|value|date|owner|team|link)|(?:[a-z]+ ){1,3}(?:name|here))[\]>]/iu,
  new RegExp(
    String.raw`^\{\{?[^{}:"]+ [^{}:"]+\}\}?$|(?<=^(?:\w+ )?${FIELD}(?::| \|) )(?:\{[^{}]|\{\{|<[a-z ]+>|YYYY-MM-DD$|\(fill)`,
    'i',
  ),
];

/** These are most often blanks, but can be a product's own wording or a remark. */
const PROBABLE = [...BLANKS, new RegExp([...ADMISSIONS, ...NOTES].join('|'), 'i')];

/** What is put off on purpose, or told of another document, need not be settled here. */
const LATER =
  /out of scope|non-? ?goals?|future|roadmap|^(?:links|references|related|implementation tracking|reviews|(?:\S+ )?(?:approvals?|sign-?offs?))$/i;

/** Here an author tells of doubts about other plans, which need not be settled. */
const OTHER_PLANS = /alternative|prior art|other options/i;

/** An author who explains why something is open has left it so on purpose. */
const EXPLAINS =
  /\b(?:because|although|though|as (?:it|the)|open questions)\b|\bif the\b.{0,60}\bnot yet\b|^(?:\S+ ){22}/i;

/** Nobody can fill in the record of an event that is yet to happen. */
const AWAITED =
  /^\W*(?:(?:\w+ )?(?:landed|released|shipped|merged|implemented|stabili[sz]ed|accepted|approved|reviewed|decided|completed|deployed|closed|superseded|signed[ -]off)(?: (?:on|in|by|at))?|(?:approval|acceptance|completion|merge|sign-off) date|(?:\w+ )?(?:PR|pull request|issue|ticket)(?:s|\(s\))?)(?::| \|) \W*(?:TB[DCA]|to be \w+|YYYY-MM-DD)\W*$/i;

/** A plan can be agreed before its day is. */
const PLANNED = /^\W*(?:\w+ )?(?:release|launch|ship|go-live|target)(?: date| version)?(?::| \|) /i;

const GREETING = /\b(?:Hello|Hi|Dear) [[<{]/;
const GAP = /_{3}/;
const MOST_GAPS = 3;

/** The blanks of a form letter or an exercise are for the product or its users to fill. */
function formsIn(parts: Part[]): Set<Part> {
  const greeted = new Set<string | undefined>();
  const gaps = new Map<string | undefined, number>();
  for (const { section, prose } of parts)
    if (GAP.test(prose)) gaps.set(section, (gaps.get(section) ?? 0) + 1);
  const inForms = parts.filter(({ section, prose }) => {
    if (GREETING.test(prose)) greeted.add(section);
    if (GAP.test(prose)) return (gaps.get(section) ?? 0) > MOST_GAPS;
    return greeted.has(section) && /[[<{]/.test(prose);
  });
  return new Set(inForms);
}

function markIn(part: Part, isInForm: boolean): (Quote & { isSure: boolean })[] {
  const isOpen = isInOpenSection(part);
  if (part.kind === 'heading' && /^to-?dos?$/i.test(part.text)) return [];
  // An entry in the table of contents only repeats its heading.
  if (part.links.some(({ target, text }) => target.startsWith('#') && text === part.text))
    return [];
  if ((isOpen && part.prose.includes('?')) || AWAITED.test(part.prose)) return [];
  const statements = /^\?+$/.test(part.prose) ? [part.prose] : statementsOf(part);
  const find = (patterns: RegExp[]): string | undefined =>
    statements.flatMap((each) => patterns.flatMap((pattern) => pattern.exec(each)?.[0] ?? []))[0];
  const sure = find(SURE);
  const isAside = part.kind === 'heading' || part.isQuoted || isInForm;
  const isDeliberate = isOpen || isUnder(part, OTHER_PLANS);
  const mark = sure ?? (isAside ? undefined : find(isDeliberate ? BLANKS : PROBABLE));
  if (mark && !sure && !find(BLANKS) && EXPLAINS.test(quoteOf(part, mark).text)) return [];
  if (!mark || (isUnder(part, LATER) && part.prose.length > mark.length + 2)) return [];
  return [
    { ...quoteOf(part, mark), isSure: sure !== undefined && !isOpen && !PLANNED.test(part.prose) },
  ];
}

export const placeholders: Check = (page, surroundings) => {
  // A section that is all the template's words has its own finding.
  const unfilled = unfilledSections(page, surroundings).map(({ places }) => places[0]?.section);
  const parts = page.parts.filter(({ section }) => !unfilled.includes(section));
  const forms = formsIn(parts);
  const marks = parts.flatMap((part) => markIn(part, forms.has(part)));
  return bySection(marks, (where, places) => ({
    topic: 'Placeholder',
    question: `Something in ${where} looks unfinished. What should it say?`,
    blocking: places.some(({ isSure }) => isSure),
  }));
};
