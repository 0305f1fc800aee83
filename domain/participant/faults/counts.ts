import { sentencesOf } from '../../workflow-docs/prd/sentences.js';
import type { Check } from './fault.js';
import { quoteOf, type Part } from './page.js';
import { NUMBER_WORDS } from './quantities.js';

const NUMBERS = [...NUMBER_WORDS.keys()].slice(1, 10);
const COUNT = new RegExp(
  String.raw`\b(?:are|has|have|following|these|into|in|of|supports?|offers?|adds?|defines?) (${NUMBERS.join('|')}|[2-9]) (?:[a-z-]+ ){0,2}?[a-z]{3,}s(?: \S+){0,3}:$`,
  'i',
);
const ANY_NUMBER = new RegExp(String.raw`\b(?:one|${NUMBERS.join('|')}|\d+)\b`, 'gi');
/** The list is then a part of what is counted, or something about it. */
const NOT_THE_WHOLE =
  /\b(?:includ\w+|such as|e\.g|example|least|most|first|last|each|between|both|days|weeks|months|hours|minutes|seconds)\b/i;

/** Undefined where the list is broken up, so that its end is not plain. */
function lengthOfList(parts: Part[], start: number): number | undefined {
  let length = 0;
  let index = start;
  for (; (parts[index]?.level ?? 0) > 0 && parts[index]?.kind !== 'heading'; index += 1)
    if (parts[index]?.kind === 'item' && parts[index]?.level === 1) length += 1;
  const [after, next] = [parts[index], parts[index + 1]];
  const goesOn =
    after &&
    after.kind !== 'heading' &&
    ((next?.kind === 'item' && !after.text.endsWith(':')) || after.kind === 'other');
  return length < 2 || goesOn ? undefined : length;
}

export const miscountedLists: Check = ({ parts }) =>
  parts.flatMap((part, index) => {
    if (part.kind !== 'paragraph' || part.level > 0 || !part.prose.endsWith(':')) return [];
    const sentence = sentencesOf(part.prose).at(-1) ?? '';
    const [words, count = ''] = COUNT.exec(sentence) ?? [];
    if (!words || NOT_THE_WHOLE.test(sentence) || sentence.match(ANY_NUMBER)?.length !== 1)
      return [];
    const length = lengthOfList(parts, index + 1);
    if (
      length === undefined ||
      Math.abs(length - (Number(count) || NUMBERS.indexOf(count.toLowerCase()) + 2)) !== 1
    )
      return [];
    return {
      topic: 'Two figures',
      question: `The text says ${count}, and the list below it has ${length}. Which is right?`,
      blocking: false,
      places: [quoteOf(part, words)],
    };
  });
