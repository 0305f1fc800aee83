import { isDecided } from '../../../domain/decision/decision.js';
import { mostAlike, rarity, termsOf } from '../../../domain/decision/related.js';
import { STATES } from '../../../domain/document/convention.js';
import type { Related } from '../../../domain/round/schemas.js';
import { shorten } from '../../../domain/words.js';
import { type LogTables, matching } from './tables.js';

const SEARCHED_WORDS = 12;
const CANDIDATES = 10;
const TITLE_LENGTH = 200;

/** The index proposes those with a document's most telling words, and `mostAlike` judges them. */
export function findRelated(
  tables: LogTables,
  { path, title, text }: { path: string; title: string; text: string },
): Related[] {
  const total = tables.count();
  const rarities = new Map<string, number>();
  const rarityOf = (word: string): number => {
    const known = rarities.get(word) ?? rarity(tables.count(matching([word], 'OR')), total);
    rarities.set(word, known);
    return known;
  };
  const own = termsOf(title, text);
  const words = [...own.values()]
    .sort((a, b) => b.count * rarityOf(b.word) - a.count * rarityOf(a.word))
    .slice(0, SEARCHED_WORDS)
    .map(({ word }) => word);
  if (words.length === 0) return [];

  const states = STATES.filter(isDecided);
  const candidates = tables
    .select({ match: matching(words, 'OR'), states, open: [path], limit: CANDIDATES })
    .map((entry) => ({ ...entry, terms: termsOf(entry.title, tables.text(entry.path)) }));
  return mostAlike(own, candidates, rarityOf).map((found) => ({
    path: found.path,
    title: shorten(found.title, TITLE_LENGTH),
    state: found.state,
    decided_at: found.decided_at,
  }));
}
