import { isAttribution } from './mail-lines.js';

/** The lines that a mail client puts above an earlier message. `end` is the first line after them. */
export interface HistoryMark {
  start: number;
  end: number;
  /** The message is the forge's notification, and no mail that someone has pasted. */
  isSure: boolean;
  /** Only of "… wrote:", which a person may also type above a quote. */
  attribution?: 'addressed' | 'plain';
}

const MAX_MARK_LENGTH = 300;
const MAX_HEADER_LINES = 10;

/** A forge masks the addresses in a comment that came by e-mail. */
const MASKED = /\*\*\*@\*\*\*/;
const FORGE = /\*\*\*@\*\*\*|\bnotifications@github\.|\[[\w.-]+\/[\w.-]+\].*#\d+\)/;
const ADDRESS = /\*\*\*@\*\*\*|(?:<|mailto:|&lt;)\s?[^\s<>@]{1,64}@/;
const YEAR = /(?<!\d)(?:19|20)\d\d(?!\d)|\d\d?[./]\d\d?[./]\d\d/;
const TIME = /\d[:.h]\d\d(?![.\d])/;

const LABELLED = labelled('\\p{L}[\\p{L} -]{0,24}?');
const FROM = labelled(
  'from|von|de|da|van|från|fra|od|от|от кого|отправитель|від|lähettäjä|差出人|送信者|发件人|寄件者|寄件人|보낸 ?사람',
);
const SENT_OR_SUBJECT = labelled(
  'sent|gesendet|envoyé|enviad[oa](?: el| em)?|inviato|verzonden|skickat|sendt|wysłan[eo]|отправлено|lähetetty|送信日時|发送时间|寄件日期|보낸 ?날짜|subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|тема|件名|主题|主旨',
);
const RULE = /^\s*[-_=*]{3,}\s*$/;
/** "-----Original Message-----" */
const TITLE =
  /^[\s*]*[-—]{2,}[^-—]{0,40}(?:origin|mail|mess|mens|nachricht|bericht|meddel|wiadomoś|сообщени|[邮郵]件|メッセージ)[^-—]{0,20}[-—]{2}/i;
/** The library knows these only in a few orders of words. */
const WROTE =
  /wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|geschreven|skrev|napisał|pisze|написал|пишет|写道|寫道|書きました/;
/** How GitHub's pages fold an earlier message away. */
export const FOLDED =
  /(?<!`)<(?:span|div) class="email-(?:hidden-toggle|hidden-reply|quoted-reply)"/;

/** The mark that has its deciding line at `index`: a title, a sender, or the end of "… wrote:". */
export function historyMarkAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const line = lines[index] ?? '';
  const isTitle = TITLE.test(line) && (ADDRESS.test(line) || isAttribution(line.trim()));
  if (!isTitle && !FOLDED.test(line)) return headerAt(lines, index) ?? attributionAt(lines, index);
  return { start: index, end: index + 1, isSure: !isTitle || MASKED.test(line) };
}

/** "From:", "Sent:", "To:" and "Subject:". "From: the API" and "From: 20, To: 40" are no header. */
function headerAt(lines: readonly string[], index: number): HistoryMark | undefined {
  const line = (lines[index] ?? '').slice(0, MAX_MARK_LENGTH);
  const [isFrom, hasAddress] = [FROM.test(line), ADDRESS.test(line)];
  if (!isFrom && !(hasAddress && LABELLED.test(line))) return undefined;
  let end = index + 1;
  // A long value is wrapped, and some clients leave an empty line between two labels.
  for (let next = end; next <= end + 1 && next < index + MAX_HEADER_LINES; next += 1) {
    if (LABELLED.test(lines[next] ?? '')) end = next + 1;
  }
  const header = lines.slice(index, end).flatMap((one) => one.slice(0, MAX_MARK_LENGTH) || []);
  // In a language that is not known, it takes four lines and a date.
  const isHeader = isFrom
    ? hasAddress || header.some((one) => SENT_OR_SUBJECT.test(one))
    : header.length >= 4 && header.some((one) => YEAR.test(one) && TIME.test(one));
  if (!isHeader) return undefined;
  const isFull = header.length >= 3 && header.some((one) => FORGE.test(one));
  const above = lines[index - 1]?.trim() ? index - 1 : index - 2;
  const start = [RULE, TITLE].some((heading) => heading.test(lines[above] ?? '')) ? above : index;
  return { start, end, isSure: isFrom && (isFull || MASKED.test(line)) };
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
  const wrapped = lines.slice(start, index + 1);
  const text = wrapped.join(' ').replace(/\s+/g, ' ').trim();
  const hasAddress = ADDRESS.test(text);
  // More words before the date than a weekday and a month need may be the writer's own.
  const hasOwnWords = /^\/|^(?:[^\s\d<*]+ ){5}/.test(text);
  const mayBe = hasAddress || (!hasOwnWords && (YEAR.test(text) || TIME.test(text)));
  if (text.length > MAX_MARK_LENGTH || !mayBe) return undefined;
  // A colon after a time and an address says so in any language.
  const isStamped = /[:：]$/.test(text)
    ? (dated !== undefined && (hasAddress || WROTE.test(text))) ||
      WROTE.test(/@\S+ ?(\S+)/.exec(text)?.[1] ?? '')
    : hasAddress && YEAR.test(text.slice(0, 10));
  const isKnown = isStamped || isAttribution(text);
  if (!isKnown && !(MASKED.test(text) && /[:：-]$/.test(text))) return undefined;
  const isAddressed = isKnown && hasAddress && !hasOwnWords;
  const attribution = isAddressed ? 'addressed' : 'plain';
  return { start, end: index + 1, isSure: isAddressed && FORGE.test(text), attribution };
}

function labelled(words: string): RegExp {
  return new RegExp(`^[\\s*_|]{0,9}(?:<b>)?(?:${words})[\\s*_]{0,9}[:：|]`, 'iu');
}
