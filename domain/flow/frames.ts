// Turns what a walk found into messages, with frames around those that may not run or may repeat.
import type { Block, Branch, Step } from '../diagram/sequence.js';
import type { Frame } from './outline.js';
import type { Passage } from './walk.js';

const OTHERWISE = 'otherwise';

/** A condition within a condition shares its frame, while the label stays this short. */
const MAX_JOINED_LABEL = 80;

/** What one call draws, and the frames of its function that are not yet drawn around it. */
interface Drawn {
  frames: Frame[];
  steps: Step[];
}

interface Arm {
  frame: Frame;
  items: Drawn[];
}

/** A frame that stands for a condition of the code's own, and not for an exception. */
const conditions = new WeakSet<Step>();

function runsOf(items: Drawn[], keyOf: (frame: Frame | undefined) => unknown): Drawn[][] {
  const runs: Drawn[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]?.frames[0]) === keyOf(item.frames[0])) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

function armsOf(items: Drawn[]): Arm[] {
  return runsOf(items, (frame) => frame).flatMap((run) => {
    const frame = run[0]?.frames[0];
    const inner = run.map(({ frames, steps }) => ({ frames: frames.slice(1), steps }));
    return frame ? [{ frame, items: inner }] : [];
  });
}

/** The arms of a branch that is all that an `else` holds, as with `elif`. */
function chainedArms([only, ...others]: Step[]): Branch[] | undefined {
  if (!only || others.length > 0 || !conditions.has(only) || !('steps' in only)) return undefined;
  return [{ label: only.label, steps: only.steps }, ...(only.kind === 'alt' ? only.otherwise : [])];
}

/** `isFollowed`: the function draws more after these arms, which an arm that leaves would skip. */
function choiceOf(arms: Arm[], isFollowed: boolean): Step[] {
  const [first] = arms;
  if (!first) return [];
  const isLoop = first.frame.kind === 'loop';
  const isCondition = !isLoop && first.frame.kind !== 'handler';
  const [branch, ...otherwise] = arms.flatMap(({ frame, items }, index): Branch[] => {
    const { kind, exit } = frame;
    const steps = framed(items, isFollowed);
    const isElse = kind === 'otherwise' || kind === 'rest';
    const isNoted = exit === 'raises' || (exit !== undefined && isFollowed);
    const chained = isElse && !isNoted ? chainedArms(steps) : undefined;
    if (chained && (index > 0 || chained.length === 1)) return chained;
    const label = isElse && index > 0 ? OTHERWISE : frame.label;
    const [inner, ...more] =
      arms.length === 1 && !isNoted && isCondition ? (chainedArms(steps) ?? []) : [];
    const joined = `${label}, and ${inner?.label}`;
    if (inner && more.length === 0 && joined.length <= MAX_JOINED_LABEL)
      return [{ ...inner, label: joined }];
    return [{ label: isNoted ? `${label}, then ${exit}` : label, steps }];
  });
  if (!branch) return [];
  const block: Block =
    otherwise.length > 0
      ? { kind: 'alt', ...branch, otherwise }
      : { kind: isLoop ? 'loop' : 'opt', ...branch };
  if (isCondition) conditions.add(block);
  return [block];
}

/** What follows an arm that leaves is its `else` only if that arm draws something. */
function withoutLoneRests(items: Drawn[]): Drawn[] {
  const frames = items.flatMap((item) => item.frames);
  const drawn = new Set(frames.filter(({ kind }) => kind !== 'rest').map(({ choice }) => choice));
  return items.map(({ frames, steps }) => ({
    frames: frames.filter(({ choice }) => drawn.has(choice)),
    steps,
  }));
}

function framed(items: Drawn[], isFollowed: boolean): Step[] {
  return runsOf(items, (frame) => frame?.choice).flatMap((run, index, runs) =>
    run[0]?.frames[0]
      ? choiceOf(armsOf(run), isFollowed || index < runs.length - 1)
      : run.flatMap(({ steps }) => steps),
  );
}

export function stepsOf(passages: Passage[]): Step[] {
  const items = passages.map(({ frames, call, inner }): Drawn => {
    const steps = stepsOf(inner);
    if (!call) return { frames, steps };
    const { from, to, label, async } = call;
    return {
      frames,
      steps: [{ kind: 'message', from, to, label, arrow: async ? 'async' : 'sync' }, ...steps],
    };
  });
  return framed(withoutLoneRests(items.filter(({ steps }) => steps.length > 0)), false);
}
