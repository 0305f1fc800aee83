/** A number and its unit, in digits or in words. */
export interface Quantity {
  written: string;
  index: number;
  /** Time, size, a share, a currency or a count. A range is a measure apart. */
  measure: string;
  /** In the measure's own unit. Of a range, its upper end. */
  value: number;
  /** Of a count, the word for what is counted. */
  noun?: string;
}

const DAY = 86_400;
const UNITS: [RegExp, measure: string, factor: number][] = [
  [/^(ms|milliseconds?)$/, 'time', 0.001],
  [/^(s|secs?|seconds?)$/, 'time', 1],
  [/^(mins?|minutes?)$/, 'time', 60],
  [/^(h|hrs?|hours?|hourly)$/, 'time', 3600],
  [/^(d|days?|daily|nightly)$/, 'time', DAY],
  [/^week(s|ly)?$/, 'time', 7 * DAY],
  [/^month(s|ly)?$/, 'time', 30 * DAY],
  [/^year(s|ly)?$/, 'time', 360 * DAY],
  [/^twice$/, 'count', 2],
  [/^bytes?$/, 'size', 1 / 1024],
  [/^(ki?b|kilobytes?)$/, 'size', 1],
  [/^(mi?b|megabytes?)$/, 'size', 1024],
  [/^(gi?b|gigabytes?)$/, 'size', 1024 ** 2],
  [/^(ti?b|terabytes?)$/, 'size', 1024 ** 3],
  [/^fps$/, 'frames', 1],
  [/^(px|pixels?)$/, 'pixels', 1],
  [/^(%|percent)$/, 'share', 1],
  [/^(usd|dollars?)$/, '$', 1],
  [/^(€|eur|euros?)$/, '€', 1],
  [/^(gbp|pounds?)$/, '£', 1],
];

function counting(words: string, first: number, step = 1): [string, number][] {
  return words.split(' ').map((word, index) => [word, first + index * step]);
}

export const NUMBER_WORDS = new Map([
  ...counting('one two three four five six seven eight nine ten eleven twelve thirteen', 1),
  ...counting('fourteen fifteen sixteen seventeen eighteen nineteen', 14),
  ...counting('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);
const FRACTIONS = new Map(counting('quarter half', 0.25, 0.25));
const SCALES = {
  dozen: 12,
  hundred: 100,
  thousand: 1e3,
  k: 1e3,
  million: 1e6,
  m: 1e6,
  billion: 1e9,
};

const WORD = `(?:${[...NUMBER_WORDS.keys()].join('|')})`;
const SCALE = `(?:${Object.keys(SCALES).join('|')})`;
const PERIOD = '(?:second|minute|hour|day|week|month|year|[kmgt][a-z]{3}byte)';
const NUMBER = [
  String.raw`\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+(?:\.\d+)?`,
  String.raw`${WORD}(?:-${WORD})?\b(?! (?:of|or|and|to|per|party)\b|-party)`,
  // In "5 euros a month", the month is no figure.
  String.raw`(?:(?:half|quarter of) an?|(?<=\b(?:within|for|after|under|than|to|about|once|lasts?|is) )an?|every(?! second of))(?= ${PERIOD}\b)(?! second (?!of|or|and|after|on|in|for)[a-z])|a(?= ${SCALE}\b)`,
  String.raw`(?=twice\b|(?:hour|dai|night|week|month|year)ly\b(?!:))`,
].join('|');
const QUANTITY = new RegExp(
  String.raw`(?<![\p{L}\d_.,:/#§×–-]|[–-]\p{Sc}|\d (?:to|or|-) )(\p{Sc} ?)?(\d+(?:[–-]| to ))?(${NUMBER})(?![\d.,/:x×]?\d|[–-]\p{Sc}?\d| (?:to|or|-) \d|(?:st|nd|rd|th)\b)(?: ?(${SCALE})\b)?\+?(?=((?:[ -]?(?:%|[a-z]+\b)){0,4}))`,
  'giu',
);
/** From such a word on, the words no longer belong to the number. */
const REST =
  /\b(?:an?|the|and|or|of|to|in|on|at|by|for|from|with|per|as|is|are|was|has|its|this|that|plus|across|always|unless|does|means|less|versus|if|when|which)\b.*/i;
const PLURAL = /^(?:\w{2,}[^su]s|\w*children|people|staff)$/;
/** Years, and the numbers that are used for much else than to state a figure. */
const NO_COUNT = /^(?:19|20)\d\d$|^(?:1|one|two)$|^0|\./i;
/** "A depth of 5" and "the depth is 5" count depth. */
const NAMED_BEFORE =
  /\b([a-z]{3,30})(?: of| is| (?:is )?(?:set|capped|limited|defaults) (?:to|at)| ?[=:]|(?<=\bport|ed|en),?) $/i;
/** In "phase 2", the number is a name. */
const NUMBERS_A_THING =
  /(?:\b(?:phase|step|option|section|version|tier|level|layer|stage|sprint|week|day|item|rule|line|commit|decision|(?:status|code)(?: of)?|returns?)s?|(?<=\S )\p{Lu}\w*|\p{Lu}{2}) $/u;

function valueOf(number: string, scale = ''): number {
  const words = number.toLowerCase().split(/[ -]/);
  const spelled = words.map((word) => NUMBER_WORDS.get(word) ?? FRACTIONS.get(word) ?? 0);
  const times = Object.entries(SCALES).find(([name]) => name === scale.toLowerCase())?.[1] ?? 1;
  if (/^\d/.test(number)) return times * Number(number.replace(/[, ]/g, ''));
  return times * (spelled.reduce((sum, each) => sum + each) || 1);
}

function unitOf(word = ''): (typeof UNITS)[number] | undefined {
  return UNITS.find(([names]) => names.test(word.toLowerCase()));
}

/** Of the words after a number, its unit or the thing that it counts. */
function headOf(tail: string, words: string[]): string | undefined {
  if (tail.startsWith('-')) return words[0];
  return words.find((word, at) => (at < 2 && unitOf(word)) || PLURAL.test(word));
}

export function quantitiesIn(clause: string): Quantity[] {
  return [...clause.matchAll(QUANTITY)].flatMap(({ index, ...match }): Quantity[] => {
    const { 0: start, 1: currency, 2: from, 3: number = '', 4: scale, 5: tail = '' } = match;
    const words = currency ? [] : (tail.replace(REST, '').match(/%|[a-z]+/gi) ?? []);
    const head = headOf(tail, words);
    const written = start + (head ? tail.slice(0, tail.indexOf(head) + head.length) : '');
    const [, unit = currency?.trim(), factor = 1] = unitOf(head) ?? [];
    const measure = `${unit ?? 'count'}${from ? ' range' : ''}`;
    const found = { written, index, measure, value: valueOf(number, scale) * factor };
    if (/^\dD$/.test(written)) return [];
    if (head === 'twice') return [{ ...found, noun: 'times' }];
    // The "daily" of "daily users" is no figure.
    if (unit) return !number && words.length > 1 ? [] : [found];
    const before = clause.slice(Math.max(0, index - 50), index);
    const noun = words.length > 0 ? head : NAMED_BEFORE.exec(before)?.[1];
    if (!noun || NUMBERS_A_THING.test(before) || NO_COUNT.test(number)) return [];
    // A large number that is not round was counted on some day, and not chosen.
    const isTally = found.value > 100 && found.value % 10 > 0 && Math.log2(found.value) % 1 > 0;
    return isTally ? [] : [{ ...found, noun }];
  });
}
