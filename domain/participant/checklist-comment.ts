import { escapeMarkdown, oneLine, quoteMarkdown } from '../markdown.js';
import type { Coverage, Sentence } from './coverage.js';
import type { ChecklistPoint } from './personas/persona.js';
import type { Finding } from './review.js';
import { shorten } from '../words.js';

export interface CheckedPoint {
  point: ChecklistPoint;
  state: Coverage['state'];
  evidence: Sentence | undefined;
  /** The id of the question about it that is still open in the discussion. */
  askedAs?: string;
}

const QUOTE_LENGTH = 240;

export function checklistComment(points: CheckedPoint[], isFirst: boolean): string {
  const open = points.filter(({ state }) => state === 'open');
  const covered = points.filter(({ state }) => state === 'covered');
  const fresh = open.filter(({ askedAs }) => !askedAs);
  const waiting = open.filter(({ askedAs }) => askedAs);
  const settled = points.filter(({ state, askedAs }) => state !== 'open' && askedAs);
  return [
    headline(covered.length, open.length),
    ...settled.flatMap(closing),
    ...questions('To settle before this is ready:', fresh.filter(isBlocking)),
    ...questions('Worth answering, but not blocking:', fresh.filter(isOptional)),
    ...list('Still to settle', waiting.filter(isBlocking)),
    ...list('Still open, but not blocking', waiting.filter(isOptional)),
    ...list('Looks covered', isFirst ? covered : []),
  ].join('\n\n');
}

export function findingOf({ point, evidence }: CheckedPoint): Finding {
  const source = evidence ? ` The document says: “${excerpt(evidence)}”` : '';
  return {
    type: point.blocking ? 'concern' : 'question',
    text: `${point.topic}: ${point.question}${source} (Rule-based check, no model.)`,
    ...(evidence?.section && { section: evidence.section }),
  };
}

const isBlocking = ({ point }: CheckedPoint): boolean => point.blocking;
const isOptional = ({ point }: CheckedPoint): boolean => !point.blocking;

function headline(covered: number, open: number): string {
  const result =
    covered + open === 0
      ? 'nothing on my checklist applies here'
      : `${covered} of ${covered + open} relevant checklist points covered`;
  return `_A rule-based review, with no model: ${result}._`;
}

function questions(lead: string, points: CheckedPoint[]): string[] {
  if (points.length === 0) return [];
  const asked = points.flatMap(({ point, evidence }) => [
    `Q: **${escapeMarkdown(point.topic)}.** ${escapeMarkdown(point.question)}`,
    ...quote(evidence),
  ]);
  return [lead, ...asked];
}

function closing({ point, state, evidence, askedAs }: CheckedPoint): string[] {
  const source = evidence?.author ? 'in a comment' : 'in the proposal';
  const outcome = state === 'covered' ? `is now covered ${source}` : 'no longer applies';
  return [`ANSWER: ${askedAs} “${escapeMarkdown(point.topic)}” ${outcome}.`, ...quote(evidence)];
}

function list(label: string, points: CheckedPoint[]): string[] {
  const topics = points.map(({ point, askedAs }) =>
    escapeMarkdown(askedAs ? `${point.topic} (${askedAs})` : point.topic),
  );
  return topics.length > 0 ? [`${label}: ${topics.join(', ')}.`] : [];
}

/** In a block quote, the quoted words can hold no marker or mention. */
function quote(evidence: Sentence | undefined): string[] {
  if (!evidence?.text) return [];
  const source = evidence.author ?? evidence.section;
  const credit = source ? ` (${shorten(oneLine(source), QUOTE_LENGTH)})` : '';
  return [quoteMarkdown(`“${excerpt(evidence)}”${credit}`)];
}

function excerpt({ text }: Sentence): string {
  return shorten(text, QUOTE_LENGTH);
}
