import { fieldOf } from '../prd/labels.js';
import { splitAll, tidy } from '../prd/sentences.js';
import { END, OTHERWISE, type Branch, type Cited, type Step } from '../process.js';
import {
  conditionalOf,
  GOES_ON,
  isFailure,
  isSuccess,
  onlySupplies,
  statedNext,
  turnsAway,
  type Conditional,
} from './conditions.js';
import type { Written } from './found.js';
import type { Parties } from './parties.js';
import { keywordsOf } from './words.js';

type Way = Conditional & Cited;

interface Parsed {
  written: Written;
  /** What the step does before any condition. Empty if it opens with one. */
  plain: string;
  ways: Way[];
  details: Cited[];
}

const NEW_CLAUSE =
  /(?<=[.!?;]) (?=if |otherwise\b|else\b|on (?:success|failure|error)\b)|, (?=otherwise\b|else\b|if )|(?<=[。；])(?=如果|若)/i;

/** Outside a branch, "stops" and "the process ends" are mostly about something in the flow. */
const ENDS_FLOW = /\b(?:flow|use case|scenario) ends(?: here)?$/i;

/** Such a step follows every answer to the question before it. */
const EITHER_WAY = /^either way\b/i;

export function idOf(number: number | string): string {
  return `s${number}`;
}

function waysIn(text: string, line: number): Way[] {
  return splitAll(text, NEW_CLAUSE)
    .flatMap((clause) => conditionalOf(clause) ?? [])
    .map((way) => ({ ...way, line }));
}

function parse(written: Written): Parsed {
  const [first = written.text] = splitAll(written.text, NEW_CLAUSE);
  const field = conditionalOf(first) ? undefined : fieldOf(written.text);
  const isTitled = field !== undefined && conditionalOf(field.value) !== undefined;
  const ways = waysIn(isTitled ? field.value : written.text, written.line);
  const details: Cited[] = [];
  const bareOf = (text: string): string => text.replace(/^\d*[a-z][.)] /, '');
  // A condition with more of the step's work below it is no way out of the step.
  const lastPlain = written.details.findLastIndex(({ text }) => !conditionalOf(bareOf(text)));
  for (const [index, { text, line, under = [] }] of written.details.entries()) {
    const own = index > lastPlain ? waysIn(bareOf(text), line) : [];
    const [way] = own;
    if (way) way.text = [way.text, ...under.map(tidy)].filter(Boolean).join('; ');
    if (way?.text) ways.push(...own);
    else details.push({ text: [text, under.join('; ')].join(' ').trim(), line });
  }
  // In "If it fails:", what happens is in the list below.
  const [opening] = ways;
  const below = opening?.text === '' ? details.splice(0) : [];
  if (opening) opening.text ||= below.map(({ text }) => tidy(text)).join('; ');
  // "If it fails:" with nothing below is a branch with no handling, not a sentence without a comma.
  if (ways.some(({ text }) => text === '') && !written.text.endsWith(':'))
    return { written, plain: written.text, ways: [], details };
  const plain = isTitled ? field.name : conditionalOf(first) ? '' : first;
  return { written, plain, ways, details };
}

/** Two numbered conditions in a row that are about one thing are two answers to one question. */
function answerAlike(one: Parsed, other: Parsed | undefined, parties: Parties): boolean {
  const [a, b] = [one.ways.at(-1), other?.ways[0]];
  if (!a || !b || one.plain || other?.plain || a.condition === OTHERWISE) return false;
  if (b.condition === OTHERWISE || (isSuccess(a) && turnsAway(b)) || (turnsAway(a) && isSuccess(b)))
    return true;
  // "If large" and "If small" leave out the subject that they share.
  if ([a, b].every(({ condition }) => /^[a-z_]+$/i.test(condition))) return true;
  const words = keywordsOf(a.condition);
  const isShared = [...keywordsOf(b.condition)].some((word) => words.has(word));
  return isShared && parties.actorOf(a.condition) === null;
}

/**
 * Where a branch goes on. `onward` is the step after it in the list, and `rivals` are the other
 * answers to the same question. Null is the PRD's silence.
 */
function nextOf(way: Way, rivals: Way[], onward: string, ids: Set<string>): string | null {
  const stated = statedNext(way.text);
  if (stated) return stated === END ? END : ids.has(idOf(stated)) ? idOf(stated) : null;
  if (onlySupplies(way) || isSuccess(way) || GOES_ON.test(way.text)) return onward;
  if (turnsAway(way)) return null;
  const leaves = (rival: Way): boolean => statedNext(rival.text) !== undefined || isFailure(rival);
  return onward === END || (rivals.length > 0 && rivals.every(leaves)) ? onward : null;
}

function forkOf(ways: Way[]): NonNullable<Step['fork']> {
  const isAside = (way: Way): boolean => statedNext(way.text) !== undefined || turnsAway(way);
  if (ways.some(({ condition }) => condition === OTHERWISE)) return 'complete';
  if (ways.length > 1) return ways.every(isAside) && !ways.some(isSuccess) ? 'passes' : 'complete';
  const passes = ways.every((way) => !isSuccess(way) && (isAside(way) || onlySupplies(way)));
  return passes ? 'passes' : 'open';
}

/** The steps in the PRD's order and with its numbers, and the branches that they state. */
export function linkSteps(
  list: Written[],
  parties: Parties,
): { steps: Step[]; branches: Branch[] } {
  const parsed = list.map(parse);
  const ids = new Set(list.map(({ number }) => idOf(number)));
  const idAt = (index: number): string => (list[index] ? idOf(list[index].number) : END);
  const joinsNext = parsed.map((step, index) => answerAlike(step, parsed[index + 1], parties));
  const branches: Branch[] = [];
  const steps = parsed.map(({ written, plain, ways, details }, index): Step => {
    let [first, last] = [index, index];
    while (joinsNext[first - 1]) first -= 1;
    while (joinsNext[last]) last += 1;
    const alternatives = parsed.slice(first, last + 1).flatMap((step) => step.ways);
    for (const way of ways) {
      const rivals = alternatives.filter((other) => other !== way);
      const rejoins = EITHER_WAY.test(parsed[last + 1]?.plain ?? '') && !statedNext(way.text);
      const next = rejoins ? idAt(last + 1) : nextOf(way, rivals, idAt(last + 1), ids);
      branches.push({ ...parties.action(way), at: idAt(first), condition: way.condition, next });
    }
    const isGated =
      ways.some((way) => isSuccess(way) || way.condition === OTHERWISE) &&
      branches.some(({ at, next }) => at === idAt(index) && next === idAt(index + 1));
    const stated = plain ? statedNext(tidy(plain)) : undefined;
    const ends = stated === END && ENDS_FLOW.test(tidy(plain));
    const jump = ends ? END : stated && ids.has(idOf(stated)) ? idOf(stated) : undefined;
    const colon = details.length > 0 && /[:：]$/.test(plain) ? ':' : '';
    return {
      ...parties.action({ text: tidy(plain || written.text) + colon, line: written.line }),
      id: idAt(index),
      number: written.number,
      next: jump ?? idAt(index + 1),
      ...(plain !== '' && isGated && { isGated }),
      ...(details.length > 0 && { details }),
      ...(plain === '' && { fork: index === first ? forkOf(alternatives) : 'joined' }),
    };
  });
  return { steps, branches };
}
