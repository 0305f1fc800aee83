import { blockTokens } from '../../markdown/reading.js';
import { FOLDED, type HistoryMark, historyMarkAt } from './history-marks.js';
import { opensSignature } from './mail-lines.js';

/** A comment without the notification that a reply by e-mail repeats. */
export interface Reply {
  /** The writer's lines, with the passages that they answer. */
  own: string[];
  /** What follows: a signature, or lines that may be the writer's or someone else's. */
  doubtful: string[];
}

/** `isSetOff`: the message is in a quote or a fenced block, which shows where it ends. */
type Mark = HistoryMark & { isSetOff: boolean };

const SIGNATURE_LINES = 40;
const QUOTED = /^\s*>/;
const FOOTER =
  /^\W{0,8}(?:Reply to this email directly(?:,| or) view it on|You are receiving this because you[\w /]{1,60}\.\s?(?:Message|$))/;
const FOOTER_GOES_ON =
  /^\W{0,8}(?:Message ID:|You are rec|$)|view it on GitHub|unsubscribe|https?:/;
/** Some clients start the earlier message on the writer's last line. */
const RUN_ON = new RegExp(
  `(?<=[^\\s>*-]) {0,8}(?=${FOLDED.source}|-{4,12} ?Original [Mm]essage ?-{4}|\\b(?:On|Am|Le|El|Em|Op|Den) .{0,25}\\d{4}.{0,90}\\*\\*\\*@)`,
  'g',
);

export function readReply(body: string): Reply {
  const lines = body.split(/\r\n?|\n/).flatMap((line) => splitRunOn(line));
  const prose = withoutFences(lines);
  const first = (test: (line: string, at: number) => unknown): number => {
    const found = prose.findIndex(test);
    return found < 0 ? prose.length : found;
  };
  const footer = first((line) => !QUOTED.test(line) && FOOTER.test(line));
  const marks = marksIn(prose.slice(0, footer + 1), footer < prose.length);
  const history = marks.find(({ isSure, isSetOff }) => isSure && !isSetOff);
  const end = history?.start ?? lines.length;
  const quote = marks.find((mark) => mark.isSetOff && mark.isSure && mark.start < end);

  // Without a mark, nothing shows where the writer's words end and the notification begins.
  const isUnmarked = history !== undefined && history.end > footer;
  const unclear = marks.find(
    (mark) => !mark.isSetOff || !(mark.attribution || QUOTED.test(prose[mark.end - 1] ?? '')),
  );
  const doubt = Math.min(
    unclear?.start ?? end,
    first((line, at) => line === '-- ' || (isUnmarked && !line.trim() && prose[at - 1]?.trim())),
  );

  // Passages that the writer answers stay, as they do on the web.
  const unmarked = lines.map((line, at) =>
    quote && at >= quote.start && at < quote.end && !QUOTED.test(line) ? '' : line,
  );
  const last = unmarked.slice(0, doubt).findLastIndex((line) => !/^\s*(?:>|$)/.test(line));
  const isRepeated = (line: string, at: number): boolean =>
    quote !== undefined && at > last && QUOTED.test(line);
  const kept = unmarked.slice(0, end).map((line, at) => (isRepeated(line, at) ? '' : line));
  // On the web, "---" and "Regards" end nothing.
  const isMail = history !== undefined || lines.some(isRepeated);
  const signed = (line: string, at: number): boolean =>
    at > last - SIGNATURE_LINES && at < doubt && opensSignature(line);
  const own = isMail ? Math.min(doubt, first(signed)) : doubt;
  return { own: kept.slice(0, own), doubtful: [...kept.slice(own), ...below(lines, footer)] };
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

/** Above a footer without `>`, a quote below a mark is part of the notification's own text. */
function marksIn(prose: readonly string[], hasBareFooter: boolean): Mark[] {
  const unquoted = prose.map((line) => line.replace(/^\s*>[\s>]*/, ''));
  const marks: Mark[] = [];
  for (const [index, line] of prose.entries()) {
    const isQuoted = QUOTED.test(line);
    if (FOOTER.test(unquoted[index] ?? '')) {
      // The footer shows whose message the last mark began.
      const opening = marks.findLast(({ isSetOff }) => isSetOff === isQuoted);
      if (opening) opening.isSure = true;
      let start = index;
      while (start > 0 && /^[\s—-]*$/.test(prose[start - 1] ?? '')) start -= 1;
      marks.push({ start, end: index + 1, isSure: true, isSetOff: isQuoted });
      continue;
    }
    const mark = index < (marks.at(-1)?.end ?? 0) ? undefined : historyMarkAt(unquoted, index);
    if (!mark) continue;
    const next = prose.slice(mark.end, mark.end + 4).find((below) => below.trim()) ?? '';
    const hasQuote = isQuoted || (!hasBareFooter && QUOTED.test(next));
    const isSure = mark.isSure || (hasQuote && mark.attribution === 'addressed');
    marks.push({ ...mark, isSure, isSetOff: hasQuote || (next === '```' && !isSure) });
  }
  return marks;
}

/** The notification ends with its footer, so someone may have answered below it. */
function below(lines: readonly string[], footer: number): string[] {
  const rest = lines.slice(footer);
  const start = rest.findIndex((line) => !FOOTER.test(line) && !FOOTER_GOES_ON.test(line));
  return start < 0 ? [] : ['', ...rest.slice(start)];
}
