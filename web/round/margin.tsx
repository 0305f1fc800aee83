import { useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import type { Span } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { addedElement } from '../content/render.js';
import { useMedia } from '../ui/use-media.js';
import { ItemEntry } from './item.js';
import type { ReadDocument } from './use-passages.js';

/** The stylesheet gives the notes a margin from this width on. */
const HAS_MARGIN = '(width >= 75rem)';

interface Note {
  item: Item;
  span: Span;
}

function blockOf({ startContainer: { parentElement } }: Range, root: Element): Element {
  const inner = parentElement?.closest('p, li, h1, h2, h3, h4, h5, h6');
  // A note must not be folded away, or scroll off with a table.
  const outer = ['details', 'table', 'blockquote', 'pre']
    .map((tag) => parentElement?.closest(tag))
    .find(Boolean);
  return (
    outer ?? inner ?? [...root.children].find((block) => block.contains(parentElement)) ?? root
  );
}

/** In the margin a note starts level with its passage's block, and otherwise it follows that. */
function place(slot: HTMLElement, block: Element, inMargin: boolean): void {
  if (block.matches('li, .prose')) block[inMargin ? 'prepend' : 'append'](slot);
  else block[inMargin ? 'before' : 'after'](slot);
}

function BlockNotes({ block, children }: { block: Element; children: ReactNode }): ReactNode {
  const inMargin = useMedia(HAS_MARGIN);
  const [slot] = useState(() => addedElement('div', 'notes'));
  useLayoutEffect(() => {
    place(slot, block, inMargin);
    return () => slot.remove();
  }, [slot, block, inMargin]);
  return createPortal(children, slot);
}

function useHighlight(name: string, ranges: () => Range[]): void {
  useEffect(() => {
    CSS.highlights?.set(name, new Highlight(...ranges()));
    return () => void CSS.highlights?.delete(name);
  });
}

function isUnder({ clientX: x, clientY: y }: MouseEvent, range: Range): boolean {
  return [...range.getClientRects()].some(
    ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
  );
}

/** Marks these items' passages in the document, and puts each item beside its own. */
export function Margin({ items, read }: { items: Item[]; read: ReadDocument }): ReactNode {
  const { rendering, page, places } = read;
  const { root } = rendering;
  const [active, setActive] = useState<string>();
  const notes = items
    .flatMap((item) => (places.get(item.id) ?? []).map((span) => ({ item, span })))
    .sort((a, b) => a.span.start - b.span.start);
  // Made when they are needed, since a range does not survive the text's move onto the page.
  const rangesOf = (some: Note[]): Range[] => some.map(({ span }) => page.rangeOf(span));
  useHighlight('passage', () => rangesOf(notes));
  useHighlight('active-passage', () => rangesOf(notes.filter(({ item }) => item.id === active)));

  useEffect(() => {
    function choose(event: MouseEvent | FocusEvent): void {
      const inNote = (event.target as Element).closest<HTMLElement>('[data-item]')?.dataset.item;
      const isPointed = ({ span }: Note): boolean =>
        event instanceof MouseEvent && isUnder(event, page.rangeOf(span));
      setActive(inNote ?? notes.find(isPointed)?.item.id);
    }
    const listening = new AbortController();
    for (const name of ['click', 'focusin'] as const)
      root.addEventListener(name, choose, { signal: listening.signal });
    return () => listening.abort();
  });

  const byBlock = new Map<Element, Item[]>();
  for (const { item, span } of notes) {
    const block = blockOf(page.rangeOf(span), root);
    byBlock.set(block, [...(byBlock.get(block) ?? []), item]);
  }
  return [...byBlock].map(([block, beside]) => (
    <BlockNotes key={beside[0]?.id} block={block}>
      <ul aria-label="Feedback on this passage">
        {beside.map((item) => (
          <ItemEntry
            key={item.id}
            item={item}
            places={places.get(item.id)}
            beside={item.id === active ? 'active' : 'idle'}
          />
        ))}
      </ul>
    </BlockNotes>
  ));
}
