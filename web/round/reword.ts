import { Passages } from '../../domain/document/passage.js';
import type { Item } from '../../domain/round/schemas.js';
import { PageText } from '../content/page-text.js';
import { putWording, withoutAddresses } from '../content/put-wording.js';
import { render } from '../content/render.js';

/** Each try renders the whole document. */
const MAX_TRIES = 8;

function shown(markdown: string): PageText {
  return new PageText(render(markdown, '', true).root);
}

function spaced(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The Markdown with a suggestion in it. Undefined unless a reader then sees that change, and no other. */
export function reworded(
  text: string,
  { quote = '', around, replacement = '' }: Item,
): string | undefined {
  const page = shown(text);
  const [place, another] = page.passages.find({ quote, around });
  if (!place || another || place.edited) return undefined;
  const wanted = spaced(
    page.text.slice(0, place.start) + shown(replacement).text.trim() + page.text.slice(place.end),
  );
  // The Markdown has all the occurrences that a reader sees, and perhaps more in comments.
  const earlier = page.passages.find({ quote }).filter(({ start }) => start < place.start).length;
  return new Passages(withoutAddresses(text))
    .find({ quote })
    .slice(earlier, earlier + MAX_TRIES)
    .map((span) => putWording(text, span, quote, replacement))
    .find((after) => after !== undefined && spaced(shown(after).text) === wanted);
}
