import { useState, type ReactNode } from 'react';

const STEP = 50;

interface LongListProps<Item> {
  items: Item[];
  /** How many are shown at first. */
  first?: number;
  className?: string;
  children(item: Item, index: number): ReactNode;
}

/** A list that may have thousands of rows, and draws only those that were asked for. */
export function LongList<Item>(props: LongListProps<Item>): ReactNode {
  const { items, first = STEP, className = 'rows', children } = props;
  const [shown, setShown] = useState(first);
  const hidden = items.length - shown;
  return (
    <>
      <ul className={className}>{items.slice(0, shown).map(children)}</ul>
      {hidden > 0 && (
        <button type="button" className="link more" onClick={() => setShown(shown + STEP)}>
          Show {hidden > STEP ? `${STEP} of ${hidden.toLocaleString('en')}` : hidden} more
        </button>
      )}
    </>
  );
}
