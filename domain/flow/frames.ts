// Turns what a walk found into messages, with frames around those that may not run or may repeat.
import type { Block, Branch, Step } from '../diagram/sequence.js';
import { allOf } from './conditions.js';
import type { Frame } from './outline.js';
import { NOT_DRAWN_NOTE, type Passage } from './passage.js';

const OTHERWISE = 'otherwise';
const AS_ABOVE = 'as above';

/** A condition within a condition shares its frame, while the label stays this short. */
const MAX_JOINED_LABEL = 80;

/** Guard clauses in a row share a frame, whose label names this many. */
const MAX_NAMED_GUARDS = 3;

/** Below this many frames of guard clauses, further ones stand side by side. */
const MAX_NESTED_GUARDS = 2;

/** `test` marks a frame for a condition of the code's own. It is how the frame's label starts. */
type Part = Step & { test?: string };

/** What one call draws, and the frames of its function that are not yet drawn around it. */
interface Drawn {
  frames: Frame[];
  steps: Part[];
}

interface Arm {
  frame: Frame;
  items: Drawn[];
}

interface Context {
  /** The function draws more after these items, which an arm that leaves would skip. */
  isFollowed: boolean;
  guardsAround: number;
}

function armOf(frame: Frame): Frame {
  return frame.after?.arm ?? frame;
}

/** The items that share their outermost choice, or have none. */
function runsOf(items: Drawn[]): Drawn[][] {
  const runs: Drawn[][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && run[0]?.frames[0]?.choice === item.frames[0]?.choice) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The arms exclude each other, so what follows an arm can join it across the others. */
function armsOf(run: Drawn[]): Arm[] {
  const arms = new Map<Frame, Arm>();
  for (const { frames, steps } of run) {
    const [frame, ...inner] = frames;
    if (!frame) continue;
    const arm = arms.get(armOf(frame)) ?? { frame, items: [] };
    arms.set(armOf(frame), arm);
    arm.items.push({ frames: inner, steps });
  }
  return [...arms.values()];
}

/** The one arm of all these items, if they follow a guard clause that draws nothing itself. */
function guardOf(items: Drawn[]): Arm | undefined {
  const [arm, ...others] = armsOf(items);
  const isWhole = others.length === 0 && arm?.items.length === items.length;
  return isWhole && arm.frame.after && arm.frame.kind !== 'handler' ? arm : undefined;
}

/** One frame for guard clauses in a row. `earlier` are the conditions that its label starts with. */
function guarded({ frame, items }: Arm, context: Context, earlier: string[] = []): Part[] {
  const tests = [...earlier, frame.label];
  const next = guardOf(items);
  if (next) return guarded(next, context, tests);
  const isLong = tests.length > MAX_NAMED_GUARDS + 1;
  const more = `${tests.length - MAX_NAMED_GUARDS} more conditions`;
  const label = allOf(isLong ? [...tests.slice(0, MAX_NAMED_GUARDS), more] : tests);
  const runs = runsOf(items);
  const beside = context.guardsAround >= MAX_NESTED_GUARDS && guardOf(runs.at(-1) ?? []);
  const steps = framed(beside ? runs.slice(0, -1).flat() : items, {
    isFollowed: context.isFollowed || Boolean(beside),
    guardsAround: context.guardsAround + 1,
  });
  const block: Part = { kind: 'opt', label, steps, test: label };
  return beside ? [block, ...guarded(beside, context, [AS_ABOVE])] : [block];
}

/** The condition that is all that an arm holds, as with `elif`. */
function soleCondition([only, ...others]: Part[]): (Block & { test: string }) | undefined {
  const test = others.length === 0 ? only?.test : undefined;
  return only && 'steps' in only && test !== undefined ? { ...only, test } : undefined;
}

function choiceOf(arms: Arm[], context: Context): Part[] {
  const [first] = arms;
  if (!first) return [];
  const isLoop = first.frame.kind === 'loop';
  const isCondition = arms.every(({ frame }) => !isLoop && frame.kind !== 'handler');
  let test = first.frame.label;
  const [branch, ...otherwise] = arms.flatMap(({ frame, items }, index): Branch[] => {
    const { kind, exit, earlierExits = [] } = frame;
    const steps = framed(items, context);
    const isElse = kind === 'otherwise' && index > 0;
    const label = isElse ? OTHERWISE : frame.label;
    if (exit === 'raises' || exit === 'exits' || (exit && context.isFollowed))
      return [{ label: `${label}, then ${[...earlierExits, exit].join(' or ')}`, steps }];
    const inner = soleCondition(steps);
    if (inner && isElse) return [inner, ...(inner.kind === 'alt' ? inner.otherwise : [])];
    if (inner?.kind !== 'opt' || !isCondition || arms.length > 1) return [{ label, steps }];
    const both = allOf([label, inner.test]);
    const joined = both + inner.label.slice(inner.test.length);
    if (joined.length > MAX_JOINED_LABEL) return [{ label, steps }];
    test = both;
    return [{ label: joined, steps: inner.steps }];
  });
  if (!branch) return [];
  const block: Block =
    otherwise.length > 0
      ? { kind: 'alt', ...branch, otherwise }
      : { kind: isLoop ? 'loop' : 'opt', ...branch };
  return [isCondition ? { ...block, test } : block];
}

function framed(items: Drawn[], outer: Context): Part[] {
  return runsOf(items).flatMap((run, index, runs) => {
    if (!run[0]?.frames[0]) return run.flatMap(({ steps }) => steps);
    const context = { ...outer, isFollowed: outer.isFollowed || index < runs.length - 1 };
    const guard = guardOf(run);
    return guard ? guarded(guard, context) : choiceOf(armsOf(run), context);
  });
}

function withoutOptionalFrames(items: Drawn[]): Drawn[] {
  const drawn = new Set(items.flatMap(({ frames }) => frames));
  return items.map(({ frames, steps }) => ({
    frames: frames.filter(({ after }) => !after?.optional || drawn.has(after.last ?? after.arm)),
    steps,
  }));
}

function messageOf({ call, recursion, isAsAbove, outsideFrom }: Passage): Step[] {
  if (outsideFrom) return [{ kind: 'note', over: outsideFrom, text: NOT_DRAWN_NOTE }];
  const arrow = call ?? recursion;
  if (!arrow) return [];
  const mark = recursion ? 'recursion into ' : isAsAbove ? `${AS_ABOVE}, ` : '';
  const { from, to, label, async } = arrow;
  return [{ kind: 'message', from, to, label: mark + label, arrow: async ? 'async' : 'sync' }];
}

export function stepsOf(passages: Passage[]): Step[] {
  const items = passages
    .map((one) => ({ frames: one.frames, steps: [...messageOf(one), ...stepsOf(one.inner)] }))
    .filter(({ steps }) => steps.length > 0);
  return framed(withoutOptionalFrames(items), { isFollowed: false, guardsAround: 0 });
}
