import type { Frame } from './outline.js';
import type { FlowCall } from './result.js';

/** What the arm for a target outside the project holds. */
export const NOT_DRAWN_NOTE = 'not drawn';

/** One call that a function makes, with all that follows from it. */
export interface Passage {
  /** Those of the calling function. */
  frames: Frame[];
  /** Undefined for a call within a file, which is not drawn. */
  call?: Required<FlowCall>;
  /** Tells the called function from all others. */
  callee?: string;
  /** It is no call, but what the function around it does for some kinds of object. */
  isVariant?: boolean;
  /** It calls a function that is still running. Within a file, this is all that is drawn of it. */
  recursion?: Required<FlowCall>;
  /** What the callee does was drawn before, and is left out. */
  isAsAbove?: boolean;
  /** It is no call, but the arm for a target outside the project. This file makes the call. */
  outsideFrom?: string;
  /** Its label, if it constructs an exception. */
  exception?: string;
  inner: Passage[];
}

/** The same for passages that draw the same. A getter is not drawn each time, so it does not count. */
export function storyKey(passages: Passage[]): string {
  return passages
    .map(({ frames, call, inner }) => {
      const inside = storyKey(inner);
      if (!inside && (!call || call.label.startsWith('get '))) return '';
      return `[${[frames.map(({ label }) => label), call?.to, call?.label, inside].join()}]`;
    })
    .join('');
}
