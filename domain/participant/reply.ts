import { tooLarge } from '../errors.js';
import { byteLength, formatBytes, LIMITS } from '../limits.js';
import { fenceMarkdown, oneLine, quoteMarkdown } from '../markdown.js';
import { blocksOf, tokensOf } from '../markdown/reading.js';
import type { Answer, AnswerFinding } from './answer.js';
import { withoutReasoning } from './json-reply.js';
import { latestVote, ownComments } from './own-comments.js';
import { quoteSource, type QuoteSource } from './quotes.js';
import type { Finding, Reply, Review, TokenCount } from './review.js';

interface ReplyContext {
  name: string;
  review: Review;
  /** What Plenum has to say about this reply. They lead it, so nothing in it can hide them. */
  notices?: string[];
  tokens?: TokenCount | undefined;
}

const LABELS = { concern: 'CONCERN:', question: 'Q:', suggestion: 'Suggestion:' };
const LEADING_LABEL = /^(?:[-*] )?\**(concern|question|q|suggestion)\**:\**\s*/i;
const UNVERIFIED = 'Unverified quote, not found in the proposal';

/** Turns what a model or a command answered into the comment to publish. */
export function replyFrom(answer: Answer, context: ReplyContext): Reply {
  const { name, review, notices = [], tokens } = context;
  const used = tokens && { tokens };
  const prose = withoutReasoning(answer.comment);
  const stated = answer.findings.filter(({ text }) => withoutReasoning(text));
  const inPhase = ownComments(name, review).filter(({ inCurrentPhase }) => inCurrentPhase);
  const hasNewVote = answer.vote !== null && answer.vote !== latestVote(inPhase);
  if (!prose && stated.length === 0 && !hasNewVote) return { status: 'no_response', ...used };

  const checked = checkFindings(stated, review.proposal);
  const parts = [selfContained(prose), ...checked.map(({ paragraph }) => paragraph)];
  const body = parts.filter(Boolean).join('\n\n') || 'Nothing to add.';
  const comment = [...notices.map((notice) => `_${notice}_`), body].join('\n\n');
  if (byteLength(comment) > LIMITS.commentBytes) {
    const limit = formatBytes(LIMITS.commentBytes);
    const detail = `The reply of ${name} is over the limit of ${limit}. Have it say less.`;
    throw tooLarge('limit_exceeded', detail, used);
  }
  return {
    status: 'replied',
    comment,
    ...(answer.vote && { vote: answer.vote }),
    findings: checked.length > 0 ? checked.map(({ finding }) => finding) : inferred(prose, answer),
    ...used,
  };
}

/** Marks the block quotes in a model's own words that nobody in the discussion wrote. */
export function markUnverifiedQuotes(comment: string, review: Review): string {
  const blocks = tokensOf(comment).filter(
    ({ type, level }) => type === 'blockquote_open' && level === 0,
  );
  if (blocks.length === 0) return comment;
  const source = quoteSource([review.text, ...(review.earlier ?? [])].join('\n\n'));
  const lines = comment.split(/\r\n?|\n/);
  for (const [start, end] of blocks.flatMap(({ map }) => (map ? [map] : [])).reverse()) {
    const quoted = lines.slice(start, end).map((line) => line.replace(/^[\s>]+/, ''));
    if (!source.check(quoted.join(' ')).verified) lines.splice(start, 0, `> ${UNVERIFIED}:`);
  }
  return lines.join('\n');
}

interface CheckedFinding {
  finding: Finding;
  paragraph: string;
}

function checkFindings(findings: AnswerFinding[], proposal: string): CheckedFinding[] {
  if (findings.length === 0) return [];
  const source = quoteSource(proposal);
  return findings.map((finding) => checkFinding(finding, source));
}

function checkFinding(stated: AnswerFinding, source: QuoteSource): CheckedFinding {
  const { type } = stated;
  const text = oneLine(withoutReasoning(stated.text)).replace(LEADING_LABEL, '');
  const quote = oneLine(stated.quote ?? '');
  const check = quote ? source.check(quote) : undefined;
  const section = check?.section ?? (stated.section ? source.heading(stated.section) : undefined);
  const citation = check && (check.verified ? `“${quote}”` : `${UNVERIFIED}: “${quote}”`);
  return {
    finding: {
      type,
      text: citation ? `${text} (${citation})` : text,
      ...(section && { section }),
      line: check?.line,
    },
    paragraph: `${LABELS[type]} ${text}${citation ? `\n\n${quoteMarkdown(citation)}` : ''}`,
  };
}

/** A round keeps findings only, so a reply that lists none gives its marked lines, or itself. */
function inferred(prose: string, { vote }: Answer): Finding[] {
  const marked = prose.split('\n').flatMap((line): Finding[] => {
    const label = LEADING_LABEL.exec(line)?.[1]?.toLowerCase();
    const text = line.replace(LEADING_LABEL, '').trim();
    if (!label || !text) return [];
    return [{ type: label === 'concern' || label === 'suggestion' ? label : 'question', text }];
  });
  if (marked.length > 0 || !prose || vote === 'READY' || vote === 'ABSTAIN') return marked;
  return [{ type: vote ? 'concern' : 'suggestion', text: prose }];
}

/** Prose that leaves a code fence or an HTML comment open would swallow the findings after it. */
function selfContained(prose: string): string {
  const endsCleanly = blocksOf(`${prose}\n\n# end`).at(-1)?.kind === 'heading';
  return endsCleanly ? prose : fenceMarkdown(prose);
}
