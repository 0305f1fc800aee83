import { keywordsOf } from '../../workflow-docs/derive/words.js';
import type { Check, Fault } from './fault.js';
import { quoteOf, sentencesIn, type Part } from './page.js';

interface Figure {
  written: string;
  /** What it measures: time, size, a share, money, or the noun that it counts. */
  measure: string;
  value: number;
  /** The other words of its clause, which say what it is the figure of. */
  words: Set<string>;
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
  String.raw`(?<![\w.,:/#–-])(?:([$€£]) ?)?(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?|(?:${NUMBER_WORDS.join('|')})(?= ))(?![\d.,]?\d|[–-]\d| (?:to|or) \d)(?:[ -]?(?:(?:business|working|calendar|concurrent|failed|active) )?(%|[a-z]+\b))?`,
  'gi',
);
/** These say how a figure bounds something, not what it is the figure of. */
const BOUNDS = keywordsOf(
  'within after under up least most max maximum minimum less more over per each every all only about limit limited exceed may take takes long longer kept keep last lasts set',
);
/** Figures here are of another time or another plan. */
const OTHER_WORLD =
  /\b(?:alternatives?|options?|background|context|problem|motivation|prior art|history|change ?log|examples?|future|roadmap|timeline|milestones?|phases?|estimates?|scenarios?|competit\w+)\b/i;
const CONTRAST = /\b(?:currently|today|previously|was|were|instead|e\.g|example|if|phase|p\d\d)\b/i;
const LONGEST_SENTENCE = 500;
const MOST_FIGURES = 1000;

function figuresIn(part: Part): Figure[] {
  const clauses = sentencesIn(part.prose)
    .filter((sentence) => sentence.length < LONGEST_SENTENCE && !CONTRAST.test(sentence))
    .flatMap((sentence) => sentence.split(/; |, (?=and |but )/));
  return clauses.flatMap((clause) => {
    const figures = [...clause.matchAll(FIGURE)].flatMap(
      ([written, currency, number = '', noun = '']) => {
        const unit = currency ?? noun.toLowerCase();
        const isCount = /^[a-z]{3,}s$/.test(noun);
        const [, measure, factor] = UNITS.find(([names]) => names.test(unit)) ?? [
          undefined,
          isCount ? unit : undefined,
          1,
        ];
        const value =
          NUMBER_WORDS.indexOf(number.toLowerCase()) + 2 > 1
            ? NUMBER_WORDS.indexOf(number.toLowerCase()) + 2
            : Number(number.replaceAll(',', ''));
        const rest = clause
          .replace(written, currency ? ` ${noun}` : ' ')
          .replace(/^[A-Z]+[-\w.]*\d\S*/, '');
        const words = new Set([...keywordsOf(rest)].filter((word) => !BOUNDS.has(word)));
        return measure
          ? {
              written: currency ? currency + number : written,
              measure,
              value: value * factor,
              words,
              part,
            }
          : [];
      },
    );
    // With two of a measure in one clause, the words do not say which is of what.
    return figures.filter((figure) =>
      figures.every((other) => other === figure || other.measure !== figure.measure),
    );
  });
}

/** Two clauses are about one thing if one says little that the other does not. */
function disagree(one: Figure, other: Figure): boolean {
  if (
    one.measure !== other.measure ||
    one.part === other.part ||
    Math.abs(one.value / other.value - 1) < 0.03
  )
    return false;
  const isCount = !UNITS.some(([, measure]) => measure === one.measure);
  const shared = [...one.words].filter((word) => other.words.has(word)).length;
  const [fewer = 0, more = 0] = [one.words.size - shared, other.words.size - shared].sort(
    (a, b) => a - b,
  );
  // The rows of one table, and like lines under like headings, differ on purpose.
  const [a, b] = [one.part, other.part];
  const areSiblings = a.section === b.section && a.kind !== 'paragraph' && a.kind === b.kind;
  const areCousins =
    a.section !== b.section &&
    a.headings.length > 2 &&
    a.headings.at(-2) === b.headings.at(-2) &&
    shared < 3;
  if (areSiblings) return a.kind === 'item' && more === 0 && shared >= 3;
  return (
    !areCousins && shared + Number(isCount) >= 2 && fewer <= (shared - 1) / 2 && more <= shared + 3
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
