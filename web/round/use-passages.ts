import { useMemo } from 'react';
import type { FoundPassage } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { PageText } from '../content/page-text.js';
import { render, type Rendering } from '../content/render.js';
import { useRound } from './use-round.js';

export interface ReadDocument {
  rendering: Rendering;
  page: PageText;
  /** Where each item's passage is now, by the item's id. An item without a quote is not in it. */
  places: Map<string, FoundPassage[]>;
}

/** The round's document as a reader sees it, with its items' passages. */
export function usePassages(text: string): ReadDocument {
  const { items, document } = useRound().round;
  const read = useMemo(() => {
    const rendering = render(text, document.path, true);
    return { rendering, page: new PageText(rendering.root) };
  }, [text, document.path]);
  const places = useMemo(() => {
    const placesOf = ({ id, quote, around }: Item): [string, FoundPassage[]][] =>
      quote ? [[id, read.page.passages.find({ quote, around })]] : [];
    return new Map(items.flatMap(placesOf));
    // An item's quote never changes, and items are only added.
  }, [read, items.length]);
  return { ...read, places };
}
