import { Passages, type Span } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { PageText } from '../content/page-text.js';
import { render } from '../content/render.js';
import { wordsOf } from '../content/word-diff.js';

/** Each try renders the whole document. */
const MAX_TRIES = 8;

function shown(markdown: string): PageText {
  return new PageText(render(markdown, '', true).root);
}

function withoutSpace(text: string): string {
  return text.replace(/\s/g, '');
}

/** Only the words that differ are replaced, so that the others keep their formatting. */
function replaced(
  text: string,
  { start, end }: Span,
  quote: string,
  replacement: string,
): string | undefined {
  const [old, next] = [wordsOf(quote), wordsOf(replacement)];
  const isSame = (index: number): boolean => old.at(index)?.trim() === next.at(index)?.trim();
  let lead = '';
  // One word of each stays, to stand for an insertion's or a deletion's place.
  for (; old.length > 1 && next.length > 1 && isSame(0); next.shift()) lead += old.shift();
  for (; old.length > 1 && next.length > 1 && isSame(-1); next.pop()) old.pop();
  const from = start + (new Passages(text.slice(start, end)).find({ quote: lead })[0]?.end ?? 0);
  const [words] = new Passages(text.slice(from, end)).find({ quote: old.join('') });
  if (!words) return undefined;
  const [before, after] = [text.slice(0, from + words.start), text.slice(from + words.end)];
  const wording = next.join('').trim();
  return (
    before + wording + (wording === '' && before.endsWith(' ') ? after.replace(/^ /, '') : after)
  );
}

/** The Markdown with a suggestion in it. Undefined unless a reader then sees that change, and no other. */
export function reworded(
  text: string,
  { quote = '', around, replacement = '' }: Item,
): string | undefined {
  const page = shown(text);
  const [place, another] = page.passages.find({ quote, around });
  if (!place || another || place.edited) return undefined;
  const wanted = withoutSpace(
    page.text.slice(0, place.start) + shown(replacement).text + page.text.slice(place.end),
  );
  // The Markdown has all the occurrences that a reader sees, and perhaps more in addresses and comments.
  const earlier = page.passages.find({ quote }).filter(({ start }) => start < place.start).length;
  return new Passages(text)
    .find({ quote })
    .slice(earlier, earlier + MAX_TRIES)
    .map((span) => replaced(text, span, quote, replacement))
    .find((after) => after !== undefined && withoutSpace(shown(after).text) === wanted);
}
