const EMOJI =
  /\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{Regional_Indicator}|\u200D|\uFE0F|\u20E3/gu;
const NUMBERING = /^(?:\d+(?:\.\d+)*(?:[.)、]\s*|\s+)|[ivx]+[.)]\s+|[一二三四五六七八九十]+、\s*)/;

export function withoutEmoji(text: string): string {
  return text.replace(EMOJI, '').replace(/\s+/g, ' ').trim();
}

/** What two spellings of one heading share: `## 2. 🎯 Goals:` and `goals` give the same key. */
export function headingKey(heading: string): string {
  return plainHeading(heading)
    .replace(NUMBERING, '')
    .replace(/ ?[:.]$/, '');
}

/** A key that keeps `1.1 Requirements` and `2.1 Requirements` apart. */
export function numberedKey(heading: string): string {
  const { number, words } = partsOf(heading);
  return `${number} ${words}`;
}

/**
 * The headings that a typed name can mean. It may leave out their number, their words, their
 * last words or their parent, but what it gives must agree.
 */
export function headingsMeant(headings: readonly string[], typed: string): string[] {
  const wanted = partsOf(typed);
  const fits = (heading: string, isStartEnough = false): boolean => {
    const { number, words } = partsOf(heading);
    const agrees =
      words === wanted.words || (isStartEnough && words.startsWith(`${wanted.words} `));
    if (wanted.words === '') return wanted.number !== '' && number === wanted.number;
    return agrees && (!number || !wanted.number || number === wanted.number);
  };
  const tests = [
    (heading: string) => heading === typed,
    (heading: string) => fits(heading),
    (heading: string) => fits(heading.split(' > ').at(-1) ?? ''),
    (heading: string) => fits(heading, true),
  ];
  return tests.map((test) => headings.filter(test)).find((found) => found.length > 0) ?? [];
}

function plainHeading(heading: string): string {
  return withoutEmoji(heading.normalize('NFKC').replace(/^\s*#+\s|[*`]/g, '')).toLowerCase();
}

/** A label or an anchor spells a heading with dashes. */
function partsOf(heading: string): { number: string; words: string } {
  const plain = `${plainHeading(heading)
    .replace(/^#(\d+)-/, '$1 ')
    .replace(/^[#§] ?/, '')} `;
  const number = NUMBERING.exec(plain)?.[0] ?? '';
  const words = plain.slice(number.length).replace(/[\s_-]+/g, ' ');
  return { number: number.replace(/[.)、\s]+$/, ''), words: words.replace(/[:. ]+$/, '') };
}
