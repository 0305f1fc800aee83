import { isCondition } from '../../conditions.js';
import { isCourtesy } from './assent.js';
import { opensSignature } from './mail-lines.js';

const MAX_SIGNATURE_LINES = 15;
const CLOSING =
  /^(?:[-—–]{1,2} ?\p{Lu}\p{L}+|(?:many )?thanks|thank you|best|br|sincerely|yours(?: \p{L}+)?|(?:mit )?(?:\p{L}+ )?gr(?:ü(?:ß|ss)en?|u(?:ß|ss))|danke|merci|(?:un )?saludos?|atentamente|atenciosamente|cumprimentos|(?:\p{L}+ )?saluti|(?:met vriendelijke )?groet(?:en)?|(?:med vänliga? )?hälsning(?:ar)?|pozdrawiam|с уважением)[,.!]?$/iu;
const CONDITION = /\b(?:but|once|if|unless|provided|only|as (?:long|soon) as)\b/;

/** The lines above a closing such as "Thanks," if only names, titles and addresses follow it. */
export function aboveSignature(lines: readonly string[]): string[] {
  const filled = lines.map((line) => line.trim()).filter(Boolean);
  let end = filled.length;
  for (const [back, line] of filled.slice(1).slice(-MAX_SIGNATURE_LINES).reverse().entries()) {
    if (isClosing(line)) end = filled.length - 1 - back;
    else if (!isNameLike(line)) break;
  }
  return filled.slice(0, end);
}

/** "Ann Lee | Head of Legal", a phone number or an address. Words in capitals are no name. */
export function isNameLike(text: string): boolean {
  if (text.length >= 100 || /[!?。]$|\b(?:no|not|never|stop)\b/i.test(text)) return false;
  const words = text.split(/\s+/).filter((word) => /^\p{L}/u.test(word) && !/@|\.\w/.test(word));
  const plain = words.filter((word) => !/^\p{Lu}(?!\p{Lu})|^(?:C.O|VP)\b/u.test(word));
  return plain.length * 2 < Math.max(1, words.length);
}

/** Whether the lines below set a condition, or carry a sentence on in lower case and are no thanks or signature. */
export function goesOn(below: string): boolean {
  const line = below.trim().split('\n', 1)[0]?.trim() ?? '';
  const isRightBelow = !/^\s*\n/.test(below);
  if (isCondition(line)) return true;
  if (isRightBelow && (/^(?:but|except)\b/i.test(line) || /^[👎❌🚫⛔🛑]/u.test(line))) return true;
  if (!/^\p{Ll}/u.test(line)) return false;
  const condition = line.search(CONDITION);
  if (!isRightBelow) return condition === 0;
  const isPolite = /^(?:thank|cheers|sent from|\S+$)/.test(line) || isCourtesy(line);
  return condition >= 0 || !(isPolite || isClosing(line));
}

function isClosing(line: string): boolean {
  return CLOSING.test(line) || (line.length < 40 && opensSignature(line));
}
