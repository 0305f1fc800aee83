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

function blockOf([first]: Range[], root: Element): Element {
  const parentElement = first?.startContainer.parentElement ?? null;
  const inner = parentElement?.closest('p, li, h2, h3, h4, h5, h6');
  // A note must not be folded away, or scroll off with a table.
  const outer = ['details', 'table', 'blockquote', 'pre']
    .map((tag) => parentElement?.closest(tag))
    .find(Boolean);
  return (
    outer ?? inner ?? [...root.children].find((block) => block.contains(parentElement)) ?? root
  );
}

/** In the margin, notes start level with their passage's block, and otherwise they follow it. */
function place(slots: HTMLElement[], block: Element, inMargin: boolean): void {
  if (block.matches('li, .prose')) block[inMargin ? 'prepend' : 'append'](...slots);
  else block[inMargin ? 'before' : 'after'](...slots);
}

/** Gives each note an element in the text. It keeps that, and so any open form, while others come and go. */
function useSlots(
  notes: Note[],
  { rendering: { root }, page }: ReadDocument,
): (id: string) => HTMLElement {
  const inMargin = useMedia(HAS_MARGIN);
  const [slots] = useState(() => new Map<string, HTMLElement>());

  function slotOf(id: string): HTMLElement {
    const slot = slots.get(id) ?? addedElement('div', 'notes');
    slots.set(id, slot);
    return slot;
  }

  useLayoutEffect(() => {
    const byBlock = new Map<Element, HTMLElement[]>();
    for (const { item, span } of notes) {
      const block = blockOf(page.rangesOf(span), root);
      byBlock.set(block, [...(byBlock.get(block) ?? []), slotOf(item.id)]);
    }
    for (const [block, beside] of byBlock) place(beside, block, inMargin);
    return () => slots.forEach((slot) => slot.remove());
  }, [root, inMargin, notes.map(({ item }) => item.id).join()]);
  return slotOf;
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
  const rangesOf = (some: Note[]): Range[] => some.flatMap(({ span }) => page.rangesOf(span));
  useHighlight('passage', () => rangesOf(notes));
  useHighlight('active-passage', () => rangesOf(notes.filter(({ item }) => item.id === active)));

  useEffect(() => {
    function choose(event: MouseEvent | FocusEvent): void {
      const inNote = (event.target as Element).closest<HTMLElement>('[data-item]')?.dataset.item;
      const isPointed = ({ span }: Note): boolean =>
        event instanceof MouseEvent && page.rangesOf(span).some((range) => isUnder(event, range));
      setActive(inNote ?? notes.find(isPointed)?.item.id);
    }
    const listening = new AbortController();
    for (const name of ['click', 'focusin'] as const)
      root.addEventListener(name, choose, { signal: listening.signal });
    return () => listening.abort();
  });

  const slotOf = useSlots(notes, read);
  return notes.map(({ item }) =>
    createPortal(
      <ul aria-label="Feedback on this passage">
        <ItemEntry
          item={item}
          places={places.get(item.id)}
          beside={item.id === active ? 'active' : 'idle'}
        />
      </ul>,
      slotOf(item.id),
      item.id,
    ),
  );
}
