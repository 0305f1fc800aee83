import type { z } from 'zod';
import { describeIssues } from '../schema-issues.js';
import { shorten } from '../words.js';

export type Reading<Output> = { output: Output } | { problem: string };

interface Candidate {
  json: string;
  fenced: boolean;
}

const REASONING_TAG = '(?:think|thinking|reasoning)';
const LANDMARK = new RegExp(`</?${REASONING_TAG}>|\\{\\s*"`, 'gi');
const REASONING_END = new RegExp(`</${REASONING_TAG}>`, 'gi');
const LEADING_REASONING = new RegExp(`^\\s*<(${REASONING_TAG})>[^]*?(?:</\\1>|$)`, 'i');
const FENCE_OPENING = /```(?:json)?\s*$/i;
const PROBLEM_LENGTH = 400;

/**
 * The JSON answer in a text that may wrap it in prose, a code fence or reasoning. `keys` are the
 * answer's own, and tell a broken answer from some other object in the prose. A draft never
 * stands in for a broken answer, and a problem never repeats the text.
 */
export function readJsonReply<Output>(
  text: string,
  schema: z.ZodType<Output>,
  keys: readonly string[],
): Reading<Output> {
  const candidates = findObjects(text).map((found) => ({ ...found, reading: read(found, schema) }));
  const answers = candidates.filter(
    ({ json, reading }) =>
      'output' in reading || !json.endsWith('}') || keys.some((key) => json.includes(`"${key}"`)),
  );
  const last = answers.at(-1) ?? candidates.at(-1);
  if (!last) return { problem: 'it holds no JSON object' };
  const rivals = answers.filter(
    ({ fenced, reading }) =>
      (fenced || !last.fenced) && JSON.stringify(reading) !== JSON.stringify(last.reading),
  );
  if ('output' in last.reading && rivals.length > 0) {
    return { problem: 'it holds several different answers' };
  }
  return last.reading;
}

/** For models that put their reasoning inside a field of the answer. */
export function withoutReasoning(text: string): string {
  return text.replace(LEADING_REASONING, '').trim();
}

function read<Output>({ json }: Candidate, schema: z.ZodType<Output>): Reading<Output> {
  const value = parseJson(json);
  if (value === undefined) return { problem: 'its JSON is cut off or malformed' };
  const result = schema.safeParse(value);
  if (result.success) return { output: result.data };
  return { problem: shorten(describeIssues(result.error), PROBLEM_LENGTH) };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** The outermost objects that stand outside reasoning. A tag inside a JSON string is just text. */
function findObjects(text: string): Candidate[] {
  let found: Candidate[] = [];
  let position = 0;
  for (;;) {
    const landmark = search(LANDMARK, text, position);
    if (!landmark) return found;
    const { index } = landmark;
    if (landmark[0].startsWith('</')) {
      // Some chat templates open the reasoning themselves, so only its end shows.
      found = [];
      position = index + 1;
    } else if (landmark[0].startsWith('<')) {
      position = (search(REASONING_END, text, index)?.index ?? text.length) + 1;
    } else {
      const json = text.slice(index, endOfObject(text, index));
      found.push({ json, fenced: FENCE_OPENING.test(text.slice(Math.max(0, index - 20), index)) });
      // Half a draft runs on past the end of its reasoning.
      const ends = [...json.matchAll(REASONING_END)];
      const draftEnd = ends.length > 0 && parseJson(json) === undefined ? ends.at(-1) : undefined;
      position = index + (draftEnd?.index ?? json.length);
    }
  }
}

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  const cursor = new RegExp(pattern);
  cursor.lastIndex = from;
  return cursor.exec(text);
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (inString && character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{') depth++;
    else if (!inString && character === '}' && --depth === 0) return index + 1;
  }
  return text.length;
}
