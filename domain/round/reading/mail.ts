import { blockTokens } from '../../markdown/reading.js';
import { FOLDED, FORGE_ADDRESS, type HistoryMark, historyMarkAt } from './history-marks.js';
import { opensSignature } from './mail-lines.js';

/** A comment without the earlier messages that a reply by e-mail repeats. */
export interface Reply {
  /** The writer's lines, with the passages that they answer. */
  own: string[];
  /** What follows: a signature, or lines that may be the writer's or someone else's. */
  doubtful: string[];
}

const SIGNATURE_LINES = 40;
const QUOTED = /^\s*>/;
const FOOTER =
  /^\W{0,8}(?:Reply to this email directly(?:,| or) view it on|You are receiving this because you)/;
const FOOTER_GOES_ON = /^\W{0,8}(?:Message ID:|$)|view it on GitHub|unsubscribe|https?:/;
/** Some clients start the earlier message on the writer's last line. */
const RUN_ON = new RegExp(
  `(?<=[^\\s>*-]) {0,8}(?=${FOLDED.source}|-{4,12} ?Original [Mm]essage ?-{4}|\\b(?:On|Am|Le|El|Em|Op|Den) .{0,25}\\d{4}.{0,90}\\*\\*\\*@)`,
  'g',
);

export function readReply(body: string): Reply {
  const lines = body.split(/\r\n?|\n/).flatMap((line) => splitRunOn(line));
  const prose = withoutFences(lines);
  const footer = prose.findIndex((line) => !QUOTED.test(line) && FOOTER.test(line));
  const { quoted, bare } = firstMarks(footer < 0 ? prose : prose.slice(0, footer));
  if (footer >= 0) {
    // Without a mark, nothing shows where the writer's words end and the notification begins.
    const end = bare?.start ?? trimmedEnd(lines, footer);
    const sure = (bare ?? quoted) ? end : Math.min(end, firstParagraphEnd(lines));
    const { own, doubtful } = withoutQuotedHistory(lines.slice(0, sure), quoted, true);
    return { own, doubtful: [...doubtful, ...lines.slice(sure, end), ...belowFooter(lines)] };
  }
  const above = lines.slice(0, bare?.start);
  const { own, doubtful } = withoutQuotedHistory(above, quoted, bare?.isSure ?? false);
  if (!bare) return { own, doubtful };
  const below = bare.isSure ? belowPastedMail(lines, bare) : lines.slice(bare.start);
  return { own, doubtful: [...doubtful, ...below] };
}

function splitRunOn(line: string): string[] {
  if (QUOTED.test(line) || !/\*\*\*@|class="email-|-Original|- Original/.test(line)) return [line];
  return line.split(RUN_ON);
}

/** A mail that is pasted in a fenced block is no history. The backticks keep its place. */
function withoutFences(lines: readonly string[]): string[] {
  const prose = [...lines];
  for (const { type, map, level } of blockTokens(lines)) {
    if (type === 'fence' && map && !(level > 0 && QUOTED.test(lines[map[0]] ?? ''))) {
      prose.fill('```', map[0], map[1]);
    }
  }
  return prose;
}

/** The first mark above lines with `>`, and the first above lines without, which ends the reply. */
function firstMarks(prose: readonly string[]): { quoted?: HistoryMark; bare?: HistoryMark } {
  const unquoted = prose.map((line) => line.replace(/^\s*>[\s>]*/, ''));
  let quoted: HistoryMark | undefined;
  for (const [index, line] of prose.entries()) {
    if (QUOTED.test(line) && quoted) continue;
    const mark = FOOTER.test(unquoted[index] ?? '')
      ? { start: index, end: index + 1, isSure: true }
      : historyMarkAt(unquoted, index);
    if (!mark) continue;
    const next = prose.slice(mark.end, mark.end + 4).find((below) => below.trim()) ?? '';
    const isSetOff = QUOTED.test(line) || QUOTED.test(next) || (next === '```' && !mark.isSure);
    if (!isSetOff) return { quoted, bare: mark };
    if (mark.isSure || (mark.isTimed && next !== '```')) quoted ??= mark;
  }
  return { quoted };
}

/** Drops the quote that ends a mail. Passages that the writer answers stay, as they do on the web. */
function withoutQuotedHistory(
  lines: string[],
  mark: HistoryMark | undefined,
  isAboveHistory: boolean,
): Reply {
  const delimiter = withoutFences(lines).indexOf('-- ');
  const signed = delimiter < 0 ? lines.length : delimiter;
  let end = signed;
  if (mark && mark.start < signed) {
    while (end > 0 && /^\s*(?:>|$)/.test(lines[end - 1] ?? '')) end -= 1;
    if (end <= mark.end) end = Math.min(end, mark.start);
  }
  const endsInHistory = lines.slice(end, signed).some((line) => line.trim());
  const signatureEnd = mark && mark.start > signed ? mark.start : lines.length;
  const belowMark = lines.slice(signatureEnd < lines.length ? mark?.end : lines.length);
  // On the web, "---" and "Regards" end nothing.
  const isMail = isAboveHistory || endsInHistory || signatureEnd < lines.length;
  const signature = isMail ? signatureStart(lines.slice(0, end)) : end;
  const isMark = (line: string, at: number): boolean =>
    mark !== undefined && mark.isSure && at >= mark.start && at < mark.end && !QUOTED.test(line);
  return {
    own: lines.slice(0, signature).map((line, at) => (isMark(line, at) ? '' : line)),
    doubtful: [
      ...lines.slice(signature, end),
      ...lines.slice(signed, signatureEnd),
      ...belowMark.filter((line) => !QUOTED.test(line)),
    ],
  };
}

function signatureStart(lines: readonly string[]): number {
  const first = lines.length - SIGNATURE_LINES;
  const start = withoutFences(lines).findIndex((line, at) => at >= first && opensSignature(line));
  return start < 0 ? lines.length : start;
}

function firstParagraphEnd(lines: readonly string[]): number {
  const end = lines.findIndex((line, index) => !line.trim() && lines[index - 1]?.trim());
  return end < 0 ? lines.length : end;
}

/** Leaves out the dash and the empty lines above a footer. */
function trimmedEnd(lines: readonly string[], footer: number): number {
  return lines.slice(0, footer).findLastIndex((line) => !/^[\s—-]*$/.test(line)) + 1;
}

/** The notification ends with its footer, so someone may have answered below it. */
function belowFooter(lines: readonly string[]): string[] {
  const below = lines.slice(lines.findLastIndex((line) => FOOTER.test(line)) + 1);
  const start = below.findIndex((line) => !FOOTER_GOES_ON.test(line));
  return start < 0 ? [] : ['', ...below.slice(start)];
}

/** A command below the body of a mail that is no notification may be from whoever pasted it. */
function belowPastedMail(lines: readonly string[], { start, end }: HistoryMark): string[] {
  const mail = lines.slice(start);
  if (mail.some((line) => FORGE_ADDRESS.test(line) || FOLDED.test(line))) return [];
  const body = lines.slice(end);
  const first = body.findIndex((line) => line.trim());
  const command = body.findIndex(
    (line, index) => index > first && line.startsWith('/') && !body[index - 1]?.trim(),
  );
  const hasWords = body.slice(0, command).some((line) => /^[^:]+$/.test(line.trim()));
  return command >= 0 && hasWords ? ['', ...body.slice(command)] : [];
}
