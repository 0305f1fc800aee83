import { keywordsOf } from '../../workflow-docs/derive/words.js';
import type { Check, Fault } from './fault.js';
import { quoteOf, sentencesIn, type Part } from './page.js';

interface Figure {
  written: string;
  /** What it measures: time, size, a share, money, or the noun that it counts. */
  measure: string;
  value: number;
  /** Whether it is a lifetime, a limit, a delay or a rate. Empty if its clause does not say. */
  role: string;
  /** The other words of its clause, which say what it is the figure of, each with the one before it. */
  words: Map<string, string>;
  part: Part;
}

const UNITS: [RegExp, measure: string, factor: number][] = [
  [/^(ms|milliseconds?)$/, 'time', 0.001],
  [/^(s|secs?|seconds?)$/, 'time', 1],
  [/^(mins?|minutes?)$/, 'time', 60],
  [/^(h|hrs?|hours?)$/, 'time', 3600],
  [/^days?$/, 'time', 86_400],
  [/^weeks?$/, 'time', 604_800],
  [/^months?$/, 'time', 2_592_000],
  [/^years?$/, 'time', 31_104_000],
  [/^ki?b$/, 'size', 1],
  [/^mi?b$/, 'size', 1024],
  [/^gi?b$/, 'size', 1024 ** 2],
  [/^(%|percent)$/, 'share', 1],
  [/^(\$|usd|dollars?)$/, 'dollars', 1],
  [/^(€|eur|euros?)$/, 'euros', 1],
  [/^(£|gbp|pounds?)$/, 'pounds', 1],
];

const NUMBER_WORDS = 'two three four five six seven eight nine ten'.split(' ');
const FIGURE = new RegExp(
  String.raw`(?<![\w.,:/#–-]|\d (?:to|or|-) )(?:([$€£]) ?)?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?|(?:${NUMBER_WORDS.join('|')})(?= ))(?![\d.,]?\d|[–-]\d| (?:to|or|-) \d)(?:[ -]?(?:(?:business|working|calendar|concurrent|failed|active|API|login) )?(%|[a-z]+\b))?`,
  'gi',
);

const ROLES = Object.entries({
  rate: /\b(?:per|every|a) (?:second|minute|hour|day|month|\d+)\b|\/(?:s|sec|min|day|mo|month)\b/i,
  lifetime:
    /\b(?:expir\w+|time[sd]? ?out|ttl|valid|lasts?|stays?|ret(?:ain\w*|ention)|ke(?:eps?|pt)|stored|deleted|purged|period|trial|window)\b/i,
  limit: /\b(?:max|maximum|limit(?:s|ed)?|up to|at most|exceeds?|cap(?:ped)?|larger than)\b/i,
  delay: /\b(?:within|under|latency|less than)\b|</i,
  repeats: /\bretr(?:y|ies|ied)\b/i,
});

/** These say how a figure bounds something, not what it is the figure of. */
const BOUNDS = keywordsOf(
  `within after before under up least most max maximum minimum less more than over per each every all only about
   limit exceed cap may take long longer kept keep last set expire expiry expiration valid ttl stay retain retention
   stored deleted purged automatically size target reach achieve allow support default time second minute`,
);
/** Figures here are of another time or another plan. */
const OTHER_WORLD =
  /\b(?:alternatives?|options?|background|problem|prior art|history|change ?log|examples?|future|roadmap|timeline|milestones?|phases?|estimates?|scenarios?|competit\w+|(?:month|week|year) \d)\b/i;
const CONTRAST =
  /\b(?:currently|today|previously|was|were|instead|e\.g|example|would|phase|p\d\d)\b/i;
const LONGEST_SENTENCE = 500;
const MOST_FIGURES = 1000;

function wordsIn(clause: string): Figure['words'] {
  const tokens = clause.match(/\p{Script=Latin}+|[^\s-]/gu) ?? [];
  const stems = tokens.map(
    (token) => [...keywordsOf(token)].find((word) => !BOUNDS.has(word)) ?? '',
  );
  return new Map(stems.flatMap((stem, index) => (stem ? [[stem, stems[index - 1] ?? '']] : [])));
}

function figuresIn(part: Part): Figure[] {
  const clauses = sentencesIn(part.prose)
    .filter((sentence) => sentence.length < LONGEST_SENTENCE && !CONTRAST.test(sentence))
    .flatMap((sentence) => sentence.replace(/^[A-Z]+[-\w.]*\d\S*/, '').split(/[;,] /));
  return clauses.flatMap((clause) => {
    const figures = [...clause.matchAll(FIGURE)].flatMap(
      ([written, currency, number = '', noun = '']) => {
        const unit = currency ?? noun.toLowerCase();
        const count = /^[a-z]{3,}s$/.test(noun)
          ? noun.replace(/^(retries|attempts)$/, 'times')
          : undefined;
        const [, measure = count, factor = 1] = UNITS.find(([names]) => names.test(unit)) ?? [];
        const spelled = NUMBER_WORDS.indexOf(number.toLowerCase());
        const value = factor * (spelled >= 0 ? spelled + 2 : Number(number.replaceAll(',', '')));
        const role =
          ROLES.find(([, cue]) => cue.test(clause))?.[0] ??
          (currency || /^(share|euros|dollars|pounds)$/.test(measure ?? '') ? 'amount' : '');
        // What is counted is also what the figure is of.
        const words = wordsIn(
          clause.replace(written, currency || measure === count ? ` 0 ${noun}` : ' 0 '),
        );
        return measure
          ? { written: currency ? currency + number : written, measure, value, role, words, part }
          : [];
      },
    );
    // With two of a measure in one clause, the words do not say which is of what.
    return figures.filter((figure) =>
      figures.every((other) => other === figure || other.measure !== figure.measure),
    );
  });
}

/** Two clauses are about one thing if they give it one role, and one says little that the other does not. */
function disagree(one: Figure, other: Figure): boolean {
  if (
    one.measure !== other.measure ||
    Math.abs(one.value / other.value - 1) < (one.measure === 'share' ? 1e-9 : 0.03)
  )
    return false;
  const shared = [...one.words.keys()].filter((word) => other.words.has(word));
  const [fewer = 0, more = 0] = [one, other]
    .map(({ words }) => words.size - shared.length)
    .sort((a, b) => a - b);
  // An access token is not a refresh token.
  const qualifiers = shared.map(
    (word) =>
      [one, other].filter(({ words }) => words.get(word) && !shared.includes(words.get(word) ?? ''))
        .length,
  );
  if (shared.length === 0 || qualifiers.includes(2) || one.part === other.part) return false;
  const [a, b] = [one.part, other.part];
  // The rows of one table, and like lines under like headings, differ on purpose.
  const areSiblings = a.section === b.section && a.kind !== 'paragraph' && a.kind === b.kind;
  const areCousins =
    a.section !== b.section && a.headings.length > 2 && a.headings.at(-2) === b.headings.at(-2);
  const isSameRole = one.role !== '' && one.role === other.role;
  if (
    areSiblings &&
    (a.kind === 'row' || fewer > 0 || shared.length < 2 || !isSameRole || one.role === 'amount')
  )
    return false;
  if (areCousins && shared.length < 3) return false;
  if (shared.length === 1)
    return isSameRole && more <= 2 && (fewer === 0 || (more === 1 && !qualifiers.includes(1)));
  return (
    (isSameRole || one.role === '' || other.role === '') &&
    fewer <= (shared.length - (isSameRole ? 0 : 1)) / 2 &&
    more <= shared.length + 3
  );
}

export const conflictingFigures: Check = ({ parts }) => {
  const figures = parts
    .filter(
      ({ kind, isQuoted, headings }) =>
        kind !== 'heading' &&
        !isQuoted &&
        !headings.slice(1).some((heading) => OTHER_WORLD.test(heading)),
    )
    .flatMap(figuresIn)
    .slice(0, MOST_FIGURES);
  const faults = new Map<string, Fault>();
  for (const [index, figure] of figures.entries()) {
    const earlier = figures.slice(0, index).find((other) => disagree(other, figure));
    if (!earlier) continue;
    faults.set([earlier.value, figure.value].sort().join(), {
      topic: 'Two figures',
      question: `One place says ${earlier.written} and another ${figure.written}. If they are about one thing, which is right?`,
      blocking: false,
      places: [earlier, figure].map(({ part, written }) => quoteOf(part, written)),
    });
  }
  return [...faults.values()];
};
