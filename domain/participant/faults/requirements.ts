import { labelOf, tellerOf } from '../../workflow-docs/prd/labels.js';
import { bySection, type Check } from './fault.js';
import { isUnder, quoteOf, statementsOf, type Part, type Quote } from './page.js';
import { qualityIn } from './qualities.js';
import { quantitiesIn } from './quantities.js';

const DEMAND =
  /\b(?:must|shall|should|needs? to|ha(?:s|ve) to|(?:is|are) (?:required|expected) to)\b/i;
/** "It should be easy to…" and "this should be fast, because…" foretell, and demand nothing. */
const FORECAST =
  /\b(?:it|this|that|there|which|we|you|they|I) (?:\w+ )?should\b|\bshould (?:\w+ )?(?:help|be (?:minimal|sufficient|straightforward|as \w+ as))\b|\b(?:will|not|\w+n['’]t) (?:need|have) to\b|\b(?:because|since|would|could|might|if|so (?:\w+ ){1,4}should)\b|\?$/i;
/** A figure, an example or a named means gives a tester something to hold on to. */
const CONCRETE =
  /(?<![A-Za-z-])\d|[(:…]|\b(?:using|use(?= .* for )|via|by|such as|through|without \w+ing|(?<!well |cope )with(?= (?:an?|the) ))\b/;
const STAGE = /\b(?:phase|batch|sprint|release|epic|milestone) \d+/gi;
const REQUIREMENTS =
  /\b(?:requirements?|acceptance criteria|NFRs?|quality attributes)\W*(?:\(\w+\))?$/i;
const ASIDE =
  /motivation|background|drivers|alternative|prior art|drawback|question|future|vision|principle|philosophy|persona|problem|rationale|context/i;
/** With no "must", these only adorn a behaviour that can be tested, as in "Mail is sent reliably". */
const ADORNMENT =
  / (?:reliab|instant|seamless|graceful|smooth)ly\b| scale (?=to)|\b(?:user-)?friendly (?=errors?|messages?)/gi;
/** Nobody tests a taste. */
const LOOKS =
  /\b(?:styles?|aesthetics?|themes?|visual design|design system|readable code|look and feel|principles)\b/i;
const STATES_A_FACT = /\b(?:can|may|might) be\b/i;
const CHECK_COLUMN = /\b(?:check|accept|verif|test|criteri)/i;
const LONGEST_VAGUE_WORDS = 28;
/** Outside a list of requirements, a longer sentence is an argument. */
const LONGEST_IN_PROSE = 18;

function hasMeasure(sentence: string): boolean {
  return quantitiesIn(sentence).some(({ noun }) => !noun);
}

/** Of each table row, the cells of some length in a column for checks. They say how it is met. */
function checksIn(parts: Part[]): string[][] {
  let columns: string[] = [];
  return parts.map(({ kind, prose, line }, index) => {
    if (kind !== 'row') return [];
    const cells = prose.split(' | ');
    const checks = cells.filter(
      (cell, column) => CHECK_COLUMN.test(columns[column] ?? '') && cell.split(' ').length > 3,
    );
    // The line of dashes stands between a table's head and its first row.
    if (parts[index + 1]?.line === line + 2) columns = cells;
    return checks;
  });
}

function vagueDemandIn(part: Part, next: Part | undefined, checks: string[] = []): Quote[] {
  const { prose, kind, level, isQuoted } = part;
  const isExplained =
    next?.kind === 'item' && next.level > level && (kind === 'item' || prose.endsWith(':'));
  const isMeasuredRow = kind === 'row' && /(?<![A-Z\d.-])\d/.test(prose.replace(STAGE, ''));
  if (kind === 'heading' || isQuoted || isExplained || isMeasuredRow) return [];
  const id = labelOf(prose.slice(0, 80).replace(' | ', ': '))?.id ?? '';
  const hasId = /^(N?FR|REQ|AC)/.test(id);
  // "The system must:" makes a demand of each item under it.
  const isDemanded = /\b(?:must|shall)\b(?! not| avoid)[^.]{0,80}:$/i.test(
    part.leadIn?.slice(-100) ?? '',
  );
  const isListed = hasId || isDemanded || isUnder(part, REQUIREMENTS);
  const isListedRow = kind === 'row' && REQUIREMENTS.test(part.section ?? '');
  const statements = statementsOf(part).flatMap((each) => each.split(' | '));
  const [isAside, isOfLooks] = [isUnder(part, ASIDE), LOOKS.test(part.section ?? '')];
  let lastMeasured: number | undefined;
  const [vague] = statements.flatMap((sentence, index) => {
    const statement = (labelOf(sentence)?.rest ?? sentence)
      .replace(/^\[.\] /, '')
      .replace(/^[^:]{1,40}: /, '');
    const isDemand = DEMAND.test(statement);
    // A short cell is a label or a rating, as "Low". An item in lower case only ends its lead-in,
    // and one such as "Easy to read" is a motto.
    const isEntry =
      (kind === 'item' && /^(?!\w+ to )\P{Ll}/u.test(prose)) ||
      hasId ||
      (isListedRow && statement.split(' ').length > 3);
    const isRequirement =
      (isListed &&
        (isDemand ||
          (isEntry && !STATES_A_FACT.test(statement) && !isOfLooks && !LOOKS.test(sentence)))) ||
      /\b(?:MUST|SHALL|SHOULD)\b/.test(statement);
    if (!isRequirement && (!isDemand || FORECAST.test(statement) || isAside)) return [];
    const isBare =
      checks.every((cell) => cell.includes(sentence)) &&
      !CONCRETE.test(statement.replace(/^(?:The )?…/, '')) &&
      !/(?<![A-Za-z-])\d/.test(statements[index + 1]?.replace(STAGE, '') ?? '') &&
      (lastMeasured ??= statements.findLastIndex(hasMeasure)) < index + 2 &&
      !tellerOf(statement) &&
      statement.split(' ').length <= (isRequirement ? LONGEST_VAGUE_WORDS : LONGEST_IN_PROSE);
    const demanded = isRequirement ? statement : statement.slice(statement.search(DEMAND));
    const main = demanded.replace(/(?:;| (?:when|if|where|that|so|after|once)\b).*/, '');
    const words = isBare && qualityIn(isDemand || isDemanded ? main : main.replace(ADORNMENT, ''));
    return words || [];
  });
  return vague === undefined ? [] : [quoteOf(part, vague)];
}

export const untestableRequirements: Check = ({ parts }) => {
  const checks = checksIn(parts);
  return bySection(
    parts.flatMap((part, index) => vagueDemandIn(part, parts[index + 1], checks[index])),
    (where) => ({
      topic: 'Nothing to test',
      question: `A requirement in ${where} names a quality and no measure. Which figure or observation would show that it is met?`,
      blocking: false,
    }),
  );
};
