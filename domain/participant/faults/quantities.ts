/** A number and its unit, in digits or in words. */
export interface Quantity {
  written: string;
  index: number;
  /** Time, size, a share, a currency or a count. A range is a measure apart. */
  measure: string;
  /** In the measure's own unit. Of a range, its upper end. */
  value: number;
  /** Of a count, the word for what is counted. */
  noun?: string | undefined;
  /** "Two", "third" and the "daily" of "daily users" are used for much else than to state a figure. */
  isLoose: boolean;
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
  [/^bytes?$/, 'size', 1 / 1024],
  [/^(ki?b|kilobytes?)$/, 'size', 1],
  [/^(mi?b|megabytes?)$/, 'size', 1024],
  [/^(gi?b|gigabytes?)$/, 'size', 1024 ** 2],
  [/^(ti?b|terabytes?)$/, 'size', 1024 ** 3],
  [/^(%|percent)$/, 'share', 1],
  [/^(usd|dollars?)$/, '$', 1],
  [/^(€|eur|euros?)$/, '€', 1],
  [/^(gbp|pounds?)$/, '£', 1],
];

function counting(words: string, first: number, step = 1): [string, number][] {
  return words.split(/,\s+/).map((word, index) => [word, first + index * step]);
}

export const NUMBER_WORDS = new Map([
  ...counting(
    `one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen, fourteen,
     fifteen, sixteen, seventeen, eighteen, nineteen`,
    1,
  ),
  ...counting('twenty, thirty, forty, fifty, sixty, seventy, eighty, ninety', 20, 10),
  ...counting('third, fourth, fifth, sixth, seventh, eighth, ninth, tenth', 3),
]);
const SCALES = new Map(Object.entries({ dozen: 12, hundred: 100, thousand: 1e3, k: 1e3, million: 1e6, M: 1e6 }));
const FRACTIONS = new Map(Object.entries({ half: 0.5, quarter: 0.25 }));

const WORD = `(?:${[...NUMBER_WORDS.keys()].join('|')})`;
const SCALE = `(?:${[...SCALES.keys()].join('|')})`;
const PERIOD = '(?:second|minute|hour|day|week|month|year|[kmgt][a-z]{3}byte)';
const NUMBER = [
  String.raw`\d{1,3}(?:[, ]\d{3})+(?!\d)|\d+(?:\.\d+)?`,
  String.raw`${WORD}(?:-${WORD})?\b(?! (?:of|or|and|to|per|party)\b|-party)`,
  // In "5 euros a month", the month is no figure.
  String.raw`(?:(?:half|quarter of) an?|(?<=\b(?:within|for|after|under|than|to|about|once|lasts?|is) )an?|every)(?= ${PERIOD}\b)|a(?= ${SCALE}\b)`,
  String.raw`(?=(?:hour|dai|night|week|month|year)ly\b)`,
].join('|');
const QUANTITY = new RegExp(
  String.raw`(?<![\p{L}\d_.,:/#§–-]|\d (?:to|or|-) )(\p{Sc} ?)?(\d+(?:[–-]| to ))?(${NUMBER})(?![\d.,/:]?\d|[–-]\d| (?:to|or|-) \d)(?: ?(${SCALE})\b)?\+?((?:[ -]?(?:%|[a-z]+\b)){0,4})`,
  'giu',
);
/** These end the words that belong to a number. */
const SMALL_WORD =
  /^(?:an?|the|and|or|of|to|in|on|at|by|for|from|with|per|as|is|are|was|has|its|this|that|plus|across|always|unless|does|less|versus|if|when|which)$/i;
/** "A depth of 5" and "the depth is 5" count depth. */
const NAMED_BEFORE = /\b([a-z]{3,30})(?: of| is| (?:is )?(?:set|capped|limited|defaults) (?:to|at)| ?[=:]|(?<=\bport|ed|en),?) $/i;
/** In "phase 2", the number is a name. */
const NUMBERS_A_THING =
  /(?:\b(?:phase|step|option|section|version|tier|level|layer|stage|sprint|week|day|item|rule|line|commit|decision|status|code|returns?)s?|(?<=\S )\p{Lu}\w*|\p{Lu}{2}) $/u;

function valueOf(number: string): number {
  const words = number.toLowerCase().split(/[ -]/);
  if (/^\d/.test(number)) return Number(words.join('').replaceAll(',', ''));
  const sum = words.reduce((all, word) => all + (NUMBER_WORDS.get(word) ?? FRACTIONS.get(word) ?? 0), 0);
  return sum || 1;
}

export function quantitiesIn(clause: string): Quantity[] {
  const found: Quantity[] = [];
  const pattern = new RegExp(QUANTITY);
  for (let match = pattern.exec(clause); match; match = pattern.exec(clause)) {
    const { 0: all, 1: currency, 2: from, 3: number = '', 4: scale = '', 5: tail = '', index } = match;
    const words = tail.match(/%|[a-z]+/gi) ?? [];
    const end = words.findIndex((word) => SMALL_WORD.test(word));
    const own = currency ? [] : words.slice(0, end < 0 ? undefined : end);
    const unitOf = (word: string): (typeof UNITS)[number] | undefined =>
      UNITS.find(([names]) => names.test(word.toLowerCase()));
    const isOrdinal = /^(?:third|\w+th)$/i.test(number);
    const isSingle = number === '1' || isOrdinal || tail.startsWith('-');
    const head =
      own.find((word, at) => (at < 2 && unitOf(word)) || /^(?:\w{2,}[^su]s|\w*children|people|staff)$/.test(word)) ??
      (isSingle ? own.at(tail.startsWith('-') ? 0 : -1) : undefined);
    const written = all.slice(0, all.length - tail.length + (head ? tail.indexOf(head) + head.length : 0));
    pattern.lastIndex = index + Math.max(1, written.length);
    const [, unit = currency?.trim(), factor = 1] = unitOf(head ?? '') ?? [];
    const before = clause.slice(Math.max(0, index - 50), index);
    const noun = head ?? (own.length === 0 && !isSingle ? NAMED_BEFORE.exec(before)?.[1] : undefined);
    if (unit ? isOrdinal : !noun || NUMBERS_A_THING.test(before) || /^(?:19|20)\d\d$|^[Oo]ne$|^0|\./.test(number)) continue;
    const value = valueOf(number) * (SCALES.get(scale) ?? SCALES.get(scale.toLowerCase()) ?? 1) * factor;
    const measure = `${unit ?? 'count'}${from ? ' range' : ''}`;
    found.push({ written, index, measure, value, noun: unit ? undefined : noun, isLoose: unit ? number === '' && own.length > 1 : isOrdinal || /^two$/i.test(number) });
  }
  return found;
}
