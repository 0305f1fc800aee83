const EMOJI =
  /\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{Regional_Indicator}|\u200D|\uFE0F|\u20E3/gu;
const NUMBERING = /^(?:\d+(?:\.\d+)*(?:[.)、]\s*|\s+)|[ivx]+[.)]\s+|[一二三四五六七八九十]+、\s*)/;

export function withoutEmoji(text: string): string {
  return text.replace(EMOJI, '').replace(/\s+/g, ' ').trim();
}

/** What two spellings of one heading share: `## 2. 🎯 Goals:` and `goals` give the same key. */
export function headingKey(heading: string): string {
  return withoutEmoji(heading.normalize('NFKC').replace(/^\s*#+\s|[*`]/g, ''))
    .toLowerCase()
    .replace(NUMBERING, '')
    .replace(/ ?[:.]$/, '');
}
