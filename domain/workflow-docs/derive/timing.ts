import { sentencesOf, tidy } from '../prd/sentences.js';
import type { Timing } from '../process.js';
import { uniqueTexts } from './words.js';

const AMOUNT = String.raw`(?:\d+(?:[.,]\d+)?|an?|one|two|three|four|five|six|seven|ten|fifteen|thirty)`;
const UNIT = String.raw`(?:ms|milliseconds?|secs?|seconds?|mins?|minutes?|hours?|(?:business |working )?days?|weeks?|months?|years?)`;
const SPAN = String.raw`(?:${AMOUNT} ${UNIT}|\d+ ?(?:ms|s|h))\b`;
const CLOCK = String.raw`(?: at \d{1,2}(?::\d\d)?(?: ?[ap]m)?)?`;
const PERIOD = String.raw`(?:hour|day|night|morning|evening|week|month|(?:mon|tues|wednes|thurs|fri|satur|sun)day)`;
const SCHEDULE = String.raw`(?:(?:every|each|once an?) (?:${SPAN}|${PERIOD})|nightly|daily|hourly|weekly|monthly)\b${CLOCK}`;

const TIME = new RegExp(
  [
    String.raw`\b${SCHEDULE}`,
    String.raw`\b(?:up to |more than |less than |at least )?${SPAN} (?:before|after|later|ahead|late|in advance)\b`,
    String.raw`\b(?:within|after|for|in under|in less than|under|up to|in) ${SPAN}`,
    String.raw`[<≤] ?${SPAN}`,
  ].join('|'),
  'i',
);

const JOB = new RegExp(String.raw`^(?:an? )?${SCHEDULE}`, 'i');

/** Each sentence of the texts that names a time. */
export function timingsIn(texts: string[]): Timing[] {
  return uniqueTexts(texts.flatMap(sentencesOf).map(tidy)).flatMap((text) => {
    const when = TIME.exec(text)?.[0];
    return when === undefined ? [] : { when: tidy(when), text };
  });
}

/** "Every night, the system …": work that a clock starts. */
export function isScheduled(sentence: string): boolean {
  return JOB.test(sentence);
}

const UNIT_SECONDS: [RegExp, number][] = [
  [/\b(ms|millisecond)|\dms/, 0.001],
  [/\b(sec|s\b)|\ds\b/, 1],
  [/\bmin/, 60],
  [/\b(hour|h\b)|\dh\b/, 3600],
  [/\bweek|\b(mon|tues|wednes|thurs|fri|satur|sun)day/, 604_800],
  [/day|daily|night|morning|evening/, 86_400],
  [/\bmonth/, 2_592_000],
  [/\byear/, 31_536_000],
];

const NUMBER_WORDS: Record<string, number> = {
  two: 2,
  three: 3,
  four: 4,
  five: 5,
  six: 6,
  seven: 7,
  ten: 10,
  fifteen: 15,
  thirty: 30,
};

/** Roughly how long a time is, to put times in order. Times in other words come last. */
export function roughSeconds({ when }: Timing): number {
  const text = when.toLowerCase().replace(/ at \d.*/, '');
  const unit = UNIT_SECONDS.find(([pattern]) => pattern.test(text))?.[1];
  const digits = /\d+(\.\d+)?/.exec(text)?.[0];
  const spelled = Object.entries(NUMBER_WORDS).find(([word]) => text.split(' ').includes(word));
  return unit === undefined ? Number.MAX_VALUE : unit * Number(digits ?? spelled?.[1] ?? 1);
}
