import { labelOf, tellerOf } from '../../workflow-docs/prd/labels.js';
import { bySection, type Check } from './fault.js';
import { isUnder, quoteOf, statementsOf, type Part, type Quote } from './page.js';

/** Qualities of a product that have a usual measure, so that to demand one without it is a fault. */
const MEASURABLE =
  'fast|quick|responsive(?! (?:on|to|across|design|layout))|snappy|instant(?:aneous)?|performant|efficient|scalable|reliable|accurate|intuitive|(?:user|beginner)[ -]friendly|easy (?:for \\w+ )?to (?:use|learn|navigate|pick up|understand|integrate|extend|maintain|install|set up|configure|read)|(?<=highly )\\w+|(?:simple|easy)(?= for)|modest|cheap|seamless|smooth|delightful|highly available|lightweight|negligible|minimal|acceptable|reasonable|resilient|robust|(?<=kept )(?:low|small)|clear and \\w+';
const QUALITY = `${MEASURABLE}|secure|stable|easy|simple|modern|clean|beautiful|pleasant|polished|flexible|maintainable|extensible|good|great|nice|low|small|helpful|useful|relevant|unobtrusive|adequate|sufficient|appropriate|attractive|appealing|engaging|enjoyable|convenient|straightforward|understandable|optimal|timely|painless|effortless|frictionless|powerful|meaningful|elegant|safe and \\w+`;
const ENDS = String.raw`(?=$|[.,;)]| (?:and|enough|to (?:use|understand|learn|navigate|maintain)|for|even|under|at|on|in|when|as|during|regardless|across|so|with)\b)`;

function vague(qualities: string): string {
  return [
    String.raw`\b(?:be|is|are|feels?|looks?|remains?|stays?|kept) (?:\w+ly |very |as )?(?:${qualities})${ENDS}`,
    String.raw`\bfeels? (?:\w+ly )?(?!like|free)[a-z]+(?=$|[.,;]| (?:to|for|and)\b)`,
    String.raw`\b(?:quickly|gracefully(?=\.?$)|promptly|efficiently|seamlessly|smoothly|reliably|(?:load|respond|run|start|open|return|render)s? fast|(?:perform|scale|work)s? (?:well|adequately|acceptably)|in a (?:timely|user[ -]friendly|reasonable|sensible) (?:manner|fashion|way)|as (?:fast|quick(?:ly)?|small|little|low) as possible|in near[ -]real[ -]time)${ENDS}`,
    String.raw`\b(?:good|great|high|acceptable|reasonable|adequate|sufficient|excellent|optimal|seamless|smooth|intuitive|minimal|low|small|negligible|fast|user[ -]friendly|(?:no|not \w+|without) (?:\w+ )?(?:noticeable|perceptible|significant|undue|annoying|excessive|unnecessary|much)) (?:performance|user experience|experience|UX|interface|(?:amount of |response |load )?times?|time ?frame|speed|availability|latency|overhead|downtime|delays?|lag|slowdown|throughput|accuracy|security|reliability|quality|usability|capacity|impact|(?:memory |resource )?footprint|(?:amount of )?(?:memory|resources|CPU|battery|bandwidth))\b`,
    String.raw`\b(?:handle|support|serve|scale|cope)s? (?:to |with )?(?:an? )?(?:very )?(?:large|high|heavy|huge|many|lots of|lot of) (?:numbers?|volumes?|amounts?|loads?|traffic|(?:concurrent|simultaneous) \w+|users|data ?sets|files)\b`,
    String.raw`\bnot (?:(?:be|feel|become) (?:too \w+|slow|sluggish|laggy)|take too long|(?:noticeably|significantly) (?:slow|degrade|affect|impact|increase))`,
  ].join('|');
}

const VAGUE_ANYWHERE = new RegExp(vague(MEASURABLE), 'i');
const VAGUE_REQUIREMENT = new RegExp(
  String.raw`${vague(QUALITY)}|\b(?:gracefully|appropriately|properly|adequately|easily|as soon as possible)${ENDS}|^(?:${QUALITY})(?:$|[.,]| and (?:${QUALITY})\.?$)`,
  'i',
);
const DEMAND =
  /\b(?:must|shall|should|needs? to|ha(?:s|ve) to|(?:is|are) (?:required|expected) to)\b/i;
/** "It should be easy to…" and "this should be fast, because…" foretell, and demand nothing. */
const FORECAST =
  /\b(?:it|this|that|which|we|you|they|I) (?:\w+ )?should\b|\b(?:because|since|would|if)\b|\?$/i;
/** A figure, an example or a named means gives a tester something to hold on to. */
const CONCRETE =
  /(?<![A-Za-z-])\d|[(:…]|\b(?:using|via|by|such as|through|with(?!\.?$| (?:minimal|low|no|little|good|high|large|long|big|heavy|many)))\b/;
const STAGE = /\b(?:phase|batch|sprint|release|epic|milestone) \d+/gi;
const REQUIREMENTS =
  /\b(?:requirements?|acceptance criteria|NFRs?|quality attributes)\W*(?:\(\w+\))?$/i;
const ASIDE =
  /motivation|background|alternative|prior art|drawback|question|future|vision|principle|persona|problem|rationale|consequence/i;
const LONGEST_VAGUE_WORDS = 28;

function vagueDemandIn(part: Part, next: Part | undefined): Quote[] {
  const { prose, kind, level, isQuoted } = part;
  const isExplained =
    next?.kind === 'item' && next.level > level && (kind === 'item' || prose.endsWith(':'));
  if (
    kind === 'heading' ||
    isQuoted ||
    isExplained ||
    (kind === 'row' && /(?<![A-Z\d.-])\d/.test(prose.replace(STAGE, '')))
  )
    return [];
  const id = labelOf(prose.slice(0, 80).replace(' | ', ': '))?.id ?? '';
  const hasId = /^(N?FR|REQ|AC)/.test(id);
  const isListed = hasId || isUnder(part, REQUIREMENTS);
  const isListedRow = kind === 'row' && REQUIREMENTS.test(part.section ?? '');
  const statements = statementsOf(part).flatMap((each) => each.split(' | '));
  return statements.flatMap((sentence, index) => {
    const statement = (labelOf(sentence)?.rest ?? sentence)
      .replace(/^\[.\] /, '')
      .replace(/^[^:]{1,40}: /, '');
    const isDemand = DEMAND.test(statement);
    // A short cell is a label or a rating, as "Low".
    const isEntry = kind === 'item' || hasId || (isListedRow && statement.split(' ').length > 3);
    const isRequirement =
      (isListed && (isDemand || isEntry)) || /\b(?:MUST|SHALL|SHOULD)\b/.test(statement);
    if (!isRequirement && (!isDemand || FORECAST.test(statement) || isUnder(part, ASIDE)))
      return [];
    const isBare =
      !CONCRETE.test(statement.replace(/^(?:The )?…/, '')) &&
      !/(?<![A-Za-z-])\d/.test(statements[index + 1]?.replace(STAGE, '') ?? '') &&
      !tellerOf(statement) &&
      statement.split(' ').length <= LONGEST_VAGUE_WORDS;
    const demanded = isRequirement ? statement : statement.slice(statement.search(DEMAND));
    const main = demanded.replace(/ (?:when|if|where|that|so)\b.*/, '');
    const words = isBare && (isRequirement ? VAGUE_REQUIREMENT : VAGUE_ANYWHERE).exec(main)?.[0];
    return words ? quoteOf(part, words) : [];
  });
}

export const untestableRequirements: Check = ({ parts }) =>
  bySection(
    parts.flatMap((part, index) => vagueDemandIn(part, parts[index + 1]).slice(0, 1)),
    (where) => ({
      topic: 'Nothing to test',
      question: `A requirement in ${where} names a quality and no measure. Which figure or observation would show that it is met?`,
      blocking: false,
    }),
  );
