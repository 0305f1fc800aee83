import { keywordsOf } from '../../workflow-docs/derive/words.js';
import { sentencesOf } from '../../workflow-docs/prd/sentences.js';
import type { Part } from './page.js';

export interface Figure {
  written: string;
  /** What it measures: time, size, a share, money, or the noun that it counts. A range is apart. */
  measure: string;
  /** Of a range, its upper end. */
  value: number;
  /** Whether it is a lifetime, a limit, a delay or a rate. Empty if its clause does not say. */
  role: string;
  /** The other words of its clause, which say what it is the figure of, each with the one before it. */
  words: Map<string, string>;
  /** The file or symbol that its clause opens with. */
  name: string;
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
  [/^ti?b$/, 'size', 1024 ** 3],
  [/^(%|percent)$/, 'share', 1],
  [/^(\$|usd|dollars?)$/, 'dollars', 1],
  [/^(€|eur|euros?)$/, 'euros', 1],
  [/^(£|gbp|pounds?)$/, 'pounds', 1],
];

const THOUSANDS = new Map(Object.entries({ k: 1e3, m: 1e6, million: 1e6 }));
const NUMBER_WORDS = 'two three four five six seven eight nine ten eleven twelve'.split(' ');
const FIGURE = new RegExp(
  String.raw`(?<![\w.,:/#§–-]|\d (?:to|or|-) )(?:([$€£]) ?)?(\d+(?:[–-]| to ))?(\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+(?:\.\d+)?|(?:${NUMBER_WORDS.join('|')})(?=[ -]))(?![\d.,]?\d|[–-]\d| (?:to|or|-) \d)(?:[ -]?(?:(?:business|consecutive|working|calendar|concurrent|failed|active|API|login|[a-z]{3,}ly|parallel|simultaneous|recent) ){0,2}(%|[a-z]+\b))?`,
  'gi',
);

const ROLES = Object.entries({
  least: /\b(?:at least|min(?:imum)? (?=\D))/i,
  rate: /\b(?:per|every|a) (?:second|minute|hour|day|month)\b|\b(?:per|every) \d|\/(?:s|sec|min|day|mo|month)\b/i,
  lifetime:
    /\b(?:expir\w+|time[sd]? ?out|ttl|valid|lasts?|stays?|ret(?:ain\w*|ention)|ke(?:eps?|pt)|stored|deleted?|purged?|pruned?|discard\w*|removed|period|trial|window)\b/i,
  limit:
    /\b(?:max|maximum|limit(?:s|ed)?|up to|at most|exceeds?|cap(?:ped)?|(?:larger|more|longer) than|within|under|latency|less than)\b|</i,
});

/** These say how a figure bounds something, not what it is the figure of. */
const BOUNDS = keywordsOf(
  `within after before under up least most max maximum minimum less more than over per each every all only about
   limit exceed cap may take long longer kept keep last set expire expiry expiration valid ttl stay retain retention
   stored deleted purged removed old because since automatically size target reach achieve allow support default time second minute out timeout
   also but which there these those at roughly around approximately just still currently does do use used get need
   via you your alway always never no finish give go stop once larger bigger smaller above below ms hour day week month year mb gb kb one two three four five six seven eight nine ten length new run taken
   without good bad neutral us older`,
);
/** Counts of these are of the text's own parts, or of anything at all. */
const NO_UNIT =
  /^(?:ways|things|options|reasons|cases|parts|kinds|types|approaches|problems|issues|changes|points|steps|methods|examples|this|plus|across|always|unless|does|less|versus|as|is|was|has|its)$/;
/** The figure is of another time, of one of several things, or part of a formula or an example. */
const CONTRAST =
  /\b(?:currently|today|previously|was|were|instead|e\.g|example|for instance|suppose|assum(?:e|ing)|imagine|let['’]s say|would|took|ago|measured|peak(?:ed|s)|versus|I want|wants to|tier \d|observed|the (?:first|second|third)|[a-z]\d+|phase|percentile|from \S*\d\S*(?: \w+)? to)\b|\$\$|^(?:for|given|consider|take|with) an? [^,]*\d|^\d[^,]{0,40} (?:means?|equals?|is equal to) \d/i;
const CODE_NAME =
  /\b[a-z][\w-]+\.[a-z]{2,4}\b|\b[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+\b|\b[A-Z][a-z]+(?:[A-Z][a-z]+){2,}/;
/** A figure in a message that the product shows is only a sample. */
const SAMPLE_TEXT = /"\S[^"]*\d[^"]*"|“[^“”]*\d[^“”]*”/g;
const LONGEST_SENTENCE = 500;
/** How many words on each side of a figure are taken to say what it is of. */
const REACH = 9;

/** A setting such as `lease_seconds: float = 60` has its unit in its name. */
const SETTING =
  /\b((?:[a-z]{1,20}_){1,6})([a-z]+s)(?:: \w+)? ?[=:] ?(\d+(?:\.\d+)?)(?![\w ]*[a-z])/gi;

function spelledOut(text: string): string {
  return text.replace(SETTING, (_, name: string, unit: string, value: string) =>
    `${name.replaceAll('_', ' ')}${value.replace(/\.0$/, '')} ${unit}`.toLowerCase(),
  );
}

function wordsIn(clause: string): Figure['words'] {
  const tokens: string[] =
    clause
      .replace(/\b(?:inactiv\w+|(?:without|no) activity)/gi, 'idle')
      .match(/\p{Script=Latin}+|[^\s-]/gu) ?? [];
  const at = tokens.indexOf('\0');
  const stems = tokens
    .slice(Math.max(0, at - REACH - 3), at + REACH + 1)
    .map((token) => [...keywordsOf(token)].find((word) => !BOUNDS.has(word)) ?? '');
  return new Map(stems.flatMap((stem, index) => (stem ? [[stem, stems[index - 1] ?? '']] : [])));
}

export function figuresIn(part: Part): Figure[] {
  // "One" is a figure only before a unit.
  const text = spelledOut(part.current).replace(
    /\bone(?=[ -](?:minute|hour|day|week|month|year)\b)/g,
    '1',
  );
  const clauses = sentencesOf(text.replace(SAMPLE_TEXT, '…'))
    .filter((sentence) => sentence.length < LONGEST_SENTENCE && !CONTRAST.test(sentence))
    .flatMap((sentence) =>
      sentence
        .replace(/^[A-Z]+[-\w.]*\d\S*/, '')
        .split(
          /; | and (?=(?:\S+ ){0,3}\d)(?<=\d\S* \S+ .*)|, (?=.*\d)(?<=\d.*)|, (?=and |but |so |which )| \| (?<=\d\S*(?: [a-z]+){3,9} \| )/,
        ),
    );
  return clauses.flatMap((clause) => {
    const figures = [...clause.matchAll(FIGURE)].flatMap(
      ({ 0: written, 1: currency, 2: from, 3: number = '', 4: noun = '', index }) => {
        const unit = currency ?? noun.toLowerCase();
        const count =
          /^(?:[a-z]{3,}s|[a-z]*children|people|staff)$/.test(noun) && !NO_UNIT.test(noun)
            ? noun.replace(/^(retries|attempts|tries)$/, 'times').replace(/^chars$/, 'characters')
            : undefined;
        const [, measure = count, factor = 1] = UNITS.find(([names]) => names.test(unit)) ?? [];
        const spelled = NUMBER_WORDS.indexOf(number.toLowerCase());
        const scale = currency ? THOUSANDS.get(noun.toLowerCase()) : undefined;
        const value =
          (scale ?? 1) *
          factor *
          (spelled >= 0 ? spelled + 2 : Number(number.replace(/[, ]/g, '')));
        const role =
          ROLES.find(([, cue]) => cue.test(clause))?.[0] ??
          (currency || /^(share|euros|dollars|pounds)$/.test(measure ?? '') ? 'amount' : '');
        // What is counted is also what the figure is of.
        const isNamed = currency ? !scale : measure === count && measure !== 'characters';
        const kept = isNamed ? written.slice(written.indexOf(number) + number.length) : '';
        const words = wordsIn(
          `${clause.slice(0, index)} \0 ${kept}${clause.slice(index + written.length)}`,
        );
        // "It answers in 200 ms" does not say what does.
        return measure && (words.size > 1 || !/^it\b/i.test(clause))
          ? {
              written: currency && scale === undefined ? currency + number : written,
              measure: from ? `${measure} range` : measure,
              value,
              role,
              name: CODE_NAME.exec(clause)?.[0] ?? '',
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
