// The ways in which a statement leaves its block, and what they mean for the statements after it.
import { allOf } from '../../domain/flow/conditions.js';
import type { Exit, Frame } from '../../domain/flow/outline.js';

const MAX_LABEL = 80;

const KEYWORDS: Record<Exit, string> = {
  returns: 'return',
  raises: 'raise',
  exits: 'exit',
  breaks: 'break',
  'continues the loop': 'continue',
};

export interface Jump {
  exit: Exit;
  /** As in `break outer`. */
  label?: string;
}

export interface Arm {
  /** Undefined if no label says when the arm is taken. */
  frame?: Frame;
  ways: Way[];
}

/** Exactly one of the arms is taken. */
interface Fork {
  choice: number;
  arms: Arm[];
}

export type Way = Jump | Fork;

export function jumpsIn(ways: Way[]): Jump[] {
  return ways.flatMap((way) =>
    'arms' in way ? way.arms.flatMap((arm) => jumpsIn(arm.ways)) : [way],
  );
}

export function alwaysLeaves(ways: Way[]): boolean {
  return ways.some((way) => !('arms' in way) || way.arms.every((arm) => alwaysLeaves(arm.ways)));
}

/** These jumps may be taken, and no label says when. */
export function perhaps(choice: number, jumps: Jump[]): Way[] {
  return jumps.length > 0 ? [{ choice, arms: [{ ways: jumps }, { ways: [] }] }] : [];
}

/** What is left of the ways outside a statement that some of the jumps only lead to the end of. */
export function without(ways: Way[], choice: number, isCaught: (jump: Jump) => boolean): Way[] {
  const jumps = jumpsIn(ways);
  const left = jumps.filter((jump) => !isCaught(jump));
  return left.length === jumps.length ? ways : perhaps(choice, left);
}

/** Any call may raise, so the code after it is never taken for certain. A `raise` adds little. */
export function earlyExits(ways: Way[]): Exit[] {
  return jumpsIn(ways).flatMap(({ exit }) => (exit === 'raises' ? [] : [exit]));
}

function areFatal(exits: Exit[]): boolean {
  return exits.every((exit) => exit === 'exits');
}

/** For each early exit, the conditions that lead to it; undefined where they have no labels. */
function pathsTo(ways: Way[]): (string | undefined)[][] {
  return ways
    .flatMap((way) => ('arms' in way ? way.arms : []))
    .filter((arm) => earlyExits(arm.ways).length > 0)
    .flatMap(({ frame, ways: inner }) => {
      const label = frame?.kind === 'handler' ? undefined : frame?.label;
      return alwaysLeaves(inner) ? [[label]] : pathsTo(inner).map((path) => [label, ...path]);
    });
}

function labelAfter(fork: Fork): string {
  const paths = pathsTo([fork]);
  const label = allOf(paths.map((path) => `not (${allOf(path.map((one) => one ?? ''))})`));
  if (paths.flat().every(Boolean) && label.length <= MAX_LABEL) return label;
  return `no early ${[...new Set(earlyExits([fork]))].map((exit) => KEYWORDS[exit]).join(' or ')}`;
}

/** The frames of what follows these ways. If only one arm goes on, it is more of that arm. */
export function framesAfter(ways: Way[]): Frame[] {
  return ways.flatMap((way): Frame[] => {
    if (!('arms' in way)) return [];
    const [open, ...others] = way.arms.filter((arm) => !alwaysLeaves(arm.ways));
    if (open?.frame && others.length === 0) {
      const exits = way.arms.flatMap((arm) => (arm === open ? [] : earlyExits(arm.ways)));
      const after = { arm: open.frame, optional: exits.length === 0, vital: areFatal(exits) };
      const inner = framesAfter(open.ways);
      const next = open.frame.kind === 'otherwise' ? inner[0]?.after : undefined;
      const last = next?.optional ? (next.last ?? next.arm) : undefined;
      return [{ ...open.frame, after: { ...after, last } }, ...inner];
    }
    if (!open || earlyExits([way]).length === 0) return [];
    // It overlaps with the fork's arms, so it is a choice of its own.
    const arm: Frame = { kind: 'branch', choice: way.choice + 0.5, label: labelAfter(way) };
    return [{ ...arm, after: { arm, optional: false, vital: areFatal(earlyExits([way])) } }];
  });
}
