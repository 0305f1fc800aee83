import { isAttribution } from './mail-lines.js';

/** The lines that a mail client puts above an earlier message. `end` is the first line after them. */
export interface HistoryMark {
  start: number;
  end: number;
  /** False if a person might have typed it. */
  isSure: boolean;
  /** It gives the minute, which is proof enough above lines with `>`. */
  isTimed?: boolean;
}

const MAX_MARK_LENGTH = 300;
const MAX_HEADER_LINES = 10;

/** A forge masks the addresses in a comment that came by e-mail. */
export const FORGE_ADDRESS = /\*\*\*@\*\*\*|\bnotifications@|@(?:no)?reply\./i;
const ADDRESS = /(?:<|mailto:|&lt;)\s?[^\s<>@]{1,64}@/;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|\d\d?[./]\d\d?[./]\d\d/;
const TIME = /\d[:.h]\d\d(?![.\d])/;

const LABELLED = /^[\s*_|]*(?:<b>)?(\p{L}[\p{L} -]{0,24}?)[\s*_]*[:：|]/u;
const LABELS = Object.entries({
  from: 'from|von|de|da|van|från|fra|od|от|от кого|отправитель|від|lähettäjä|差出人|送信者|发件人|寄件者|寄件人|보낸 ?사람',
  sent: 'sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt|wysłan[eo]|отправлено|lähetetty|送信日時|发送时间|寄件日期|보낸 ?날짜',
  date: 'date|datum|fecha|data|dato|дата|日付|日時|日期|时间|发送日期',
  to: 'to|cc|an|à|a|pour|para|aan|till|til|do|кому|宛先|收件人|收件者',
  subject:
    'subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|тема|件名|主题|主旨',
}).map(([kind, words]) => ({ kind, pattern: new RegExp(`^(?:${words})$`, 'iu') }));

const RULE = /^\s*[-_=*]{3,}\s*$/;
const DASHED_TITLE = /^[\s*]*[-—]{2,}([^-—]{1,60})[-—]{2,}(?:[\s*]*$| \p{L}+ ?:.*@)/u;
/** The library knows these only in a few orders of words. */
const WROTE =
  /wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|napisał|pisze|написал|пишет|写道|寫道|書きました/;
const EARLIER =
  /origin|forward|reply|ursprüngl|weitergeleit|transf[ée]r|transmis|réexpédi|reenviad|encaminhad|inoltrat|oorspronkel|doorgestuurd|ursprungl|oprindel|vidarebefordr|videresend|oryginaln|przekaz|исходн|пересыла|перенаправ|переадрес|原|转发|轉寄|元の|転送/i;
const MESSAGE =
  /message|mail|nachricht|mensaje|mensagem|messaggio|bericht|meddel|mejl|melding|besked|wiadomoś|сообщени|邮件|郵件|メッセージ/i;
/** How GitHub's pages fold an earlier message away. */
export const FOLDED =
  /(?<!`)<(?:span|div) class="email-(?:hidden-toggle|hidden-reply|quoted-reply)"/;

/** The mark that has its deciding line at `index`: a title, a sender, or the end of "… wrote:". */
export function historyMarkAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const line = lines[index] ?? '';
  if (FOLDED.test(line) || isTitle(line)) return { start: index, end: index + 1, isSure: true };
  return headerAt(lines, index) ?? foreignHeaderAt(lines, index) ?? attributionAt(lines, index);
}

/** "-----Original Message-----" */
function isTitle(line: string): boolean {
  const title = DASHED_TITLE.exec(line)?.[1] ?? '';
  return (EARLIER.test(title) && MESSAGE.test(title)) || (title !== '' && ADDRESS.test(line));
}

/** "From:", "Sent:", "To:" and "Subject:". "From: the API" and "From: 20, To: 40" are no header. */
function headerAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const line = lines[index] ?? '';
  const isFromForge = FORGE_ADDRESS.test(line);
  if (labelOf(line) !== 'from') return undefined;
  let [start, end] = [index, index + 1];
  while (index - start < MAX_HEADER_LINES && labelOf(lines[start - 1])) start -= 1;
  // A long value is wrapped, and some clients leave an empty line between two labels.
  for (let next = end; next <= end + 1 && next < index + MAX_HEADER_LINES; next += 1) {
    if (labelOf(lines[next])) end = next + 1;
  }
  const kinds = new Set(lines.slice(start, end).map(labelOf));
  const hasAddress = ADDRESS.test(line) || /\w@\w/.test(line);
  const isSure =
    isFromForge ||
    kinds.has('sent') ||
    (kinds.has('subject') && (hasAddress || kinds.has('date'))) ||
    (hasAddress && kinds.has('date'));
  if (!isSure && !ADDRESS.test(line)) return undefined;
  return { start: isSure ? withHeading(lines, start) : start, end, isSure };
}

/** In any other language: four labelled lines, with an address and a date among them. */
function foreignHeaderAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const header = lines.slice(index, index + 4);
  if (header.length < 4 || !header.every((line) => LABELLED.test(line.slice(0, 60))))
    return undefined;
  if (header.some((line) => labelOf(line) === 'from' || line.startsWith('|'))) return undefined;
  const isDated = header.some((line) => YEAR.test(line) && TIME.test(line));
  if (!isDated || !header.some((line) => ADDRESS.test(line) || FORGE_ADDRESS.test(line)))
    return undefined;
  return { start: withHeading(lines, index), end: index + 4, isSure: false };
}

function labelOf(line = ''): string | undefined {
  const label = LABELLED.exec(line.slice(0, 60))?.[1];
  return label && LABELS.find(({ pattern }) => pattern.test(label))?.kind;
}

/** Takes in the rule or the "Begin forwarded message:" above a header. */
function withHeading(lines: readonly string[], start: number): number {
  const above = lines[start - 1]?.trim() ? start - 1 : start - 2;
  const line = (lines[above] ?? '').trim();
  const introduces = /^[^.,]{1,40}:$/.test(line) && EARLIER.test(line) && MESSAGE.test(line);
  return RULE.test(line) || DASHED_TITLE.test(line) || introduces ? above : start;
}

/** "On DATE, NAME wrote:", on up to three lines. "On Monday we wrote:" has no date or address. */
function attributionAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const last = (lines[index] ?? '').trim();
  if (!/[:：]$|\d.*@.*>$|-$/.test(last.slice(-MAX_MARK_LENGTH))) return undefined;
  const dated = [index, index - 1, index - 2].find((start) => {
    const wrapped = lines.slice(start, index + 1);
    if (start < 0 || !wrapped.every((line) => line.trim())) return false;
    return YEAR.test(wrapped[0] ?? '') && TIME.test(wrapped.join(' '));
  });
  let start = dated ?? index;
  // Some clients name the sender first, and wrap the date.
  const above = lines[start - 1] ?? '';
  if (!last.includes('@') && above.includes('@') && WROTE.test(above)) start -= 1;
  const text = lines
    .slice(start, index + 1)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
  const isFromForge = FORGE_ADDRESS.test(text);
  const hasAddress = isFromForge || ADDRESS.test(text);
  const hasDate = YEAR.test(text) || TIME.test(text);
  if (text.length > MAX_MARK_LENGTH || !(hasAddress || hasDate)) return undefined;
  // More words before the date than a weekday and a month need may be the writer's own.
  const hasOwnWords = /^\/|^(?:[^\s\d<*]+ ){5}/.test(text);
  if (hasOwnWords && !hasAddress) return undefined;
  // A colon after a time and an address says so in any language.
  const isTimed = dated !== undefined;
  const isStamped = /[:：]$/.test(text)
    ? isFromForge ||
      (isTimed && (text.includes('@') || WROTE.test(text))) ||
      WROTE.test(/@\S+> ?(\S+)/.exec(text)?.[1] ?? '')
    : hasAddress && YEAR.test(text.slice(0, 10));
  if (!isStamped && !isAttribution(text)) return undefined;
  const isSure = isFromForge || (hasAddress && !hasOwnWords);
  return { start: hasOwnWords ? index + 1 : start, end: index + 1, isSure, isTimed };
}
