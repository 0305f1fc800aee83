import { opensSignature } from './mail-lines.js';

const MAX_SIGNATURE_LINES = 15;
const CLOSING =
  /^(?:[-—–]{1,2} ?\p{Lu}\p{L}+|(?:many )?thanks|thank you|best|br|sincerely|yours(?: \p{L}+)?|(?:mit )?(?:\p{L}+ )?gr(?:ü(?:ß|ss)en?|u(?:ß|ss))|danke|merci|(?:un )?saludos?|atentamente|atenciosamente|cumprimentos|(?:\p{L}+ )?saluti|(?:met vriendelijke )?groet(?:en)?|(?:med vänliga? )?hälsning(?:ar)?|pozdrawiam|с уважением)[,.!]?$/iu;

/** The lines above a closing such as "Thanks," if only names, titles and addresses follow it. */
export function aboveSignature(lines: readonly string[]): string[] {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  let end = filled.length;
  for (const [back, line] of filled.slice(1).slice(-MAX_SIGNATURE_LINES).reverse().entries()) {
    if (CLOSING.test(line) || (line.length < 40 && opensSignature(line))) {
      end = filled.length - 1 - back;
    } else if (!isNameLike(line)) break;
  }
  return filled.slice(0, end);
}

/** "Ann Lee | Head of Legal", a phone number or an address, and no sentence. */
export function isNameLike(text: string): boolean {
  const words = text.split(/\s+/).filter((word) => /^\p{L}/u.test(word) && !/@|\.\w/.test(word));
  const plain = words.filter((word) => !/^\p{Lu}/u.test(word));
  return text.length < 100 && !/[!?。]$/.test(text) && plain.length * 2 < Math.max(1, words.length);
}
