import { oneLine } from '../markdown.js';
import { namesIn } from '../mentions.js';
import { linesUnderQuotes, type Paragraph, paragraphsOf } from './prose.js';

const MARKER_WORDS = [
  'DECISION',
  'RATIONALE',
  'SUPPORT',
  'QUESTION',
  'Q',
  'PARTIAL',
  'ANSWER',
  'ACTION',
  'TODO',
  'ASSIGNED',
  'DONE',
  'CONCERN',
  'RESOLVED',
  'VOTE',
] as const;

const MARKER = new RegExp(
  String.raw`(?<![\p{L}\p{M}\p{N}_@])(${MARKER_WORDS.join('|')})[ \u00a0]?[:：]`,
  'giu',
);
const STARTS_SENTENCE = /(?:(?:^|\n)\s*(?:\[[ x]\]\s*)?|[.!?…]["'”’)]*\s+|[。！？]\s*)$/i;
const ENDS_SENTENCE = /[.!?:…。！？]["'”’)]*\s*$/;
/** A vote's line, with the next one if its sentence wraps onto that. Thanks and links do not. */
const VOTE_SENTENCE =
  /^\s*[^\n]*(?:(?<=[,;:(–—-])\n[^\n]+|(?<![.!])\n(?!thank|thx|cheers|https?\uFFFC)[\p{Ll}(][^\n]*)?/u;
const LABEL = /^([^:：]{1,60})[:：]/;
const NEXT_WORDS = /^(?:\s(?:[\p{L}\p{M}\p{N}-]|['’](?=\p{Lu}))+){1,3}/u;
const NAME_LENGTH = 100;
const CONTEXT_LENGTH = 400;
const AROUND_LENGTH = 60;

export type MarkerWord = (typeof MARKER_WORDS)[number];

export interface Marker {
  word: MarkerWord;
  text: string;
  /** The first mention in its text. */
  mention: string | undefined;
  /** Up to three words after that mention, which may be the rest of the name. */
  nextWords?: string[];
  /** With a VOTE: the text that leads up to it, the rest of its paragraph, and the next one. */
  around?: { before: string; below: string; nextParagraph: string };
  /** A VOTE on the line under a quote, which Markdown makes part of the quote. */
  underQuote?: boolean;
  /** Bold or in capitals, so surely meant as a marker. */
  emphatic: boolean;
  /** Counted from 0 at the start of the comment. */
  line: number;
}

export interface FoundMention {
  to: string;
  /** Up to three words after it, which may be the rest of the name. */
  nextWords: string[];
  context: string;
  line: number;
}

export interface Markup {
  /** In order of appearance. An unmarked question is given as a QUESTION. */
  markers: Marker[];
  mentions: FoundMention[];
  /** What stands before the first colon of a line. */
  labels: { label: string; line: number }[];
}

interface Hit {
  word: MarkerWord;
  emphatic: boolean;
  start: number;
  textStart: number;
}

export function isMarkerWord(word: string): word is MarkerWord {
  return (MARKER_WORDS as readonly string[]).includes(word.toUpperCase());
}

export function readMarkup(body: string): Markup {
  const paragraphs = /[:?@：？]/.test(body) ? paragraphsOf(body) : [];
  const markers = paragraphs.flatMap((each, index) => markersIn(each, paragraphs[index + 1]));
  const runOn = (/vote/i.test(body) ? linesUnderQuotes(body) : [])
    .flatMap((line) => markersIn(line))
    .flatMap((marker) => (marker.word === 'VOTE' ? { ...marker, underQuote: true } : []));
  return {
    markers: [...markers, ...runOn].sort((a, b) => a.line - b.line),
    mentions: paragraphs.flatMap(mentionsIn),
    labels: paragraphs.flatMap(labelsIn),
  };
}

function findHits({ searchable, boldEdges }: Paragraph): Hit[] {
  return [...searchable.matchAll(MARKER)].flatMap(({ 0: whole, 1: written = '', index: start }) => {
    const word = written.toUpperCase();
    const textStart = start + whole.length;
    const bold =
      boldEdges.starts.has(start) ||
      boldEdges.ends.has(start + written.length) ||
      boldEdges.ends.has(textStart);
    const emphatic = bold || written === word;
    const counts =
      emphatic || STARTS_SENTENCE.test(searchable.slice(Math.max(0, start - 12), start));
    return counts && isMarkerWord(word) ? { word, emphatic, start, textStart } : [];
  });
}

/** Gives the line of each position, asked for in rising order. */
function lineCounter({ text, line }: Paragraph): (position: number) => number {
  let current = line;
  let nextBreak = text.indexOf('\n');
  return (position) => {
    while (nextBreak !== -1 && nextBreak < position) {
      current += 1;
      nextBreak = text.indexOf('\n', nextBreak + 1);
    }
    return current;
  };
}

function markersIn(paragraph: Paragraph, following?: Paragraph): Marker[] {
  const { text, searchable } = paragraph;
  const hits = findHits(paragraph);
  const lineAt = lineCounter(paragraph);

  const questionsBefore = (next: Hit | undefined, from: number): Marker[] => {
    const end = next?.start ?? text.length;
    // A question may share its line with a vote; before another marker, it only leads up to it.
    const to = next && next.word !== 'VOTE' ? searchable.lastIndexOf('\n', end) : end;
    return unmarkedQuestions(paragraph, from, to).map(({ start, question }) => ({
      word: 'QUESTION',
      text: question,
      mention: undefined,
      emphatic: false,
      line: lineAt(start),
    }));
  };

  const leading = questionsBefore(hits[0], 0);
  const marked = hits.flatMap(({ word, emphatic, start, textStart }, position) => {
    const next = hits[position + 1];
    const span = searchable.slice(textStart, next?.start);
    // A vote is one word, so the lines below it are unmarked again.
    const length = word === 'VOTE' ? (VOTE_SENTENCE.exec(span)?.[0].length ?? 0) : span.length;
    const [first] = namesIn(span);
    const marker: Marker = {
      word,
      text: oneLine(text.slice(textStart, textStart + length)),
      mention: first?.name,
      nextWords: first && wordsAt(span, first.index + first.name.length + 1),
      emphatic,
      line: lineAt(start),
    };
    if (word === 'VOTE') {
      marker.around = {
        before: text.slice(Math.max(0, start - AROUND_LENGTH), start),
        below: span.slice(length, length + AROUND_LENGTH).trim(),
        nextParagraph: next ? '' : (following?.searchable.slice(0, AROUND_LENGTH) ?? ''),
      };
    }
    return length < span.length ? [marker, ...questionsBefore(next, textStart + length)] : [marker];
  });
  return [...leading, ...marked];
}

/** Lines that end in a question mark, each joined to the lines from which its sentence wraps. */
function unmarkedQuestions(
  { text, searchable, heading }: Paragraph,
  from: number,
  to: number,
): { start: number; question: string }[] {
  if (heading || to <= from) return [];
  const questions = [];
  let start = from;
  let end = from;
  for (const line of searchable.slice(from, to).split('\n')) {
    end += line.length;
    const question = /[?？]$/.test(line.trimEnd()) ? oneLine(text.slice(start, end)) : '';
    if (/[\p{L}\p{N}]/u.test(question)) questions.push({ start, question });
    end += 1;
    if (line === '' || ENDS_SENTENCE.test(line.slice(-12))) start = end;
  }
  return questions;
}

function mentionsIn(paragraph: Paragraph): FoundMention[] {
  const lineAt = lineCounter(paragraph);
  return namesIn(paragraph.searchable).map(({ name, index }) => ({
    to: name,
    nextWords: wordsAt(paragraph.searchable, index + name.length + 1),
    context: textAround(paragraph.text, index),
    line: lineAt(index),
  }));
}

function wordsAt(text: string, index: number): string[] {
  return (
    NEXT_WORDS.exec(text.slice(index, index + NAME_LENGTH))?.[0]
      .trim()
      .split(/\s/) ?? []
  );
}

function labelsIn({ searchable, line }: Paragraph): Markup['labels'] {
  return searchable.split('\n').flatMap((text, offset) => {
    const label = LABEL.exec(text)?.[1];
    return label ? { label, line: line + offset } : [];
  });
}

function textAround(text: string, index: number): string {
  const from = text.length <= CONTEXT_LENGTH ? 0 : Math.max(0, index - CONTEXT_LENGTH / 4);
  const to = from + CONTEXT_LENGTH;
  const excerpt = oneLine(text.slice(from, to).replace(/\p{Cs}/gu, ''));
  return `${from > 0 ? '…' : ''}${excerpt}${to < text.length ? '…' : ''}`;
}
