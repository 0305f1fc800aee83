import { useLayoutEffect, useState } from 'react';
import { showDraft, useDraftSlot } from '../ui/drafts.js';

/** A text as it was at one time, with any short fields that are edited along with it, by label. */
export interface Version {
  text: string;
  fields?: Record<string, string>;
  /** What the service needs to tell that nobody has changed it since. */
  revision: string;
}

interface Edit {
  base: Version;
  mine: Version;
}

export interface Editing extends Edit {
  /** Someone has saved other words since this edit began. */
  clashes: boolean;
  change(change: Partial<Version>): void;
  /** Goes on from the current version, with one that holds both edits. */
  merge(merged: Omit<Version, 'revision'>): void;
  end(): void;
}

function isSame(a: Version, b: Version): boolean {
  return a.text === b.text && JSON.stringify(a.fields) === JSON.stringify(b.fields);
}

/** An edit of `current`, which the browser keeps until it ends. `page` lists it meanwhile. */
export function useEdit(current: Version, title: string, page: string): Editing {
  const slot = useDraftSlot<Edit>(title, page);
  const [kept, setKept] = useState(() => slot?.read()?.data);
  useLayoutEffect(() => slot && showDraft(slot.key), [slot?.key]);

  function keep(edit: Edit | undefined): void {
    const data = edit && !isSame(edit.mine, edit.base) ? edit : undefined;
    const href = location.pathname + location.search;
    setKept(data);
    slot?.write(data && { title, text: data.mine.text, href, data });
  }

  // A save whose answer was lost has still happened.
  const isSaved = kept !== undefined && isSame(kept.mine, current);
  useLayoutEffect(() => {
    if (isSaved) keep(undefined);
  }, [isSaved]);

  const { base, mine } = kept ?? { base: current, mine: current };
  return {
    base,
    mine,
    clashes: base.revision !== current.revision && !isSame(base, current),
    change: (change) => keep({ base, mine: { ...mine, ...change } }),
    merge: (merged) => keep({ base: current, mine: { ...current, ...merged } }),
    end: () => keep(undefined),
  };
}
