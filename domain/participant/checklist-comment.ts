import { escapeMarkdown, oneLine, quoteMarkdown } from '../markdown.js';
import type { Coverage } from './coverage.js';
import type { Quote } from './faults/page.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Finding } from './review.js';
import { shorten } from '../words.js';

export interface CheckedPoint {
  point: Pick<ChecklistPoint, 'topic' | 'question' | 'blocking'>;
  state: Coverage['state'] | 'withdrawn';
  evidence: Quote[];
  /** The id of the question about it that is still open in the discussion. */
  askedAs?: string;
}

const QUOTE_LENGTH = 240;
const MOST_QUOTES = 5;

export function checklistComment(result: string, points: CheckedPoint[], isFirst: boolean): string {
  const open = points.filter(({ state }) => state === 'open');
  const covered = points.filter(({ state }) => state === 'covered');
  const fresh = open.filter(({ askedAs }) => !askedAs);
  const waiting = open.filter(({ askedAs }) => askedAs);
  const settled = points.filter(({ state, askedAs }) => state !== 'open' && askedAs);
  return [
    `_A rule-based review, with no model: ${result}._`,
    ...settled.flatMap(closing),
    ...questions('To settle before this is ready:', fresh.filter(isBlocking)),
    ...questions('Worth answering, but not blocking:', fresh.filter(isOptional)),
    ...list('Still to settle', waiting.filter(isBlocking)),
    ...list('Still open, but not blocking', waiting.filter(isOptional)),
    ...list('Looks covered', isFirst ? covered : []),
  ].join('\n\n');
}

export function findingOf({ point, evidence }: CheckedPoint): Finding {
  const quotes = evidence.slice(0, MOST_QUOTES).map((each) => {
    const place = each.line ? `line ${each.line}` : each.section ? undefined : each.author;
    return `“${excerpt(each)}”${place ? ` (${place})` : ''}`;
  });
  const isOwn = evidence.every(({ author }) => author === undefined);
  const source =
    quotes.length > 0
      ? ` ${isOwn ? 'The document says' : 'See'}: ${[...quotes, ...more(evidence)].join(' ')}`
      : '';
  const { section, line } = evidence[0] ?? {};
  return {
    type: point.blocking ? 'concern' : 'question',
    text: `${point.topic}: ${point.question}${source} (Rule-based check, no model.)`,
    ...(section && { section }),
    ...(line && isOwn && { line }),
  };
}

const isBlocking = ({ point }: CheckedPoint): boolean => point.blocking;
const isOptional = ({ point }: CheckedPoint): boolean => !point.blocking;

function questions(lead: string, points: CheckedPoint[]): string[] {
  if (points.length === 0) return [];
  const asked = points.flatMap(({ point, evidence }) => [
    `Q: **${escapeMarkdown(point.topic)}.** ${escapeMarkdown(point.question)}`,
    ...quote(evidence),
  ]);
  return [lead, ...asked];
}

function closing({ point, state, evidence, askedAs }: CheckedPoint): string[] {
  const source = evidence[0]?.author ? 'in a comment' : 'in the proposal';
  const ended =
    state === 'withdrawn' ? 'is withdrawn, since my checks no longer ask it' : 'no longer applies';
  const outcome = state === 'covered' ? `is now covered ${source}` : ended;
  return [`ANSWER: ${askedAs} “${escapeMarkdown(point.topic)}” ${outcome}.`, ...quote(evidence)];
}

function list(label: string, points: CheckedPoint[]): string[] {
  const topics = points.map(({ point, askedAs }) =>
    escapeMarkdown(askedAs ? `${point.topic} (${askedAs})` : point.topic),
  );
  return topics.length > 0 ? [`${label}: ${topics.join(', ')}.`] : [];
}

/** In a block quote, the quoted words can hold no marker or mention. */
function quote(evidence: Quote[]): string[] {
  const quotes = evidence
    .slice(0, MOST_QUOTES)
    .filter(({ text }) => text)
    .map((each) => {
      const source = [each.author ?? each.section, each.line && `line ${each.line}`]
        .filter(Boolean)
        .join(', ');
      const credit = source ? ` (${shorten(oneLine(source), QUOTE_LENGTH)})` : '';
      return quoteMarkdown(`“${excerpt(each)}”${credit}`);
    });
  return [...quotes, ...more(evidence)];
}

/** Whether one of these lines of an earlier comment quotes the place. */
export function isQuotedIn(lines: string[], place: Quote): boolean {
  if (lines.length === 0) return false;
  const quoted = quoteMarkdown(`“${excerpt(place)}”`);
  return lines.some((line) => line.startsWith(quoted));
}

function more(evidence: Quote[]): string[] {
  return evidence.length > MOST_QUOTES ? [`And ${evidence.length - MOST_QUOTES} more there.`] : [];
}

function excerpt({ text }: Quote): string {
  return shorten(text, QUOTE_LENGTH);
}
