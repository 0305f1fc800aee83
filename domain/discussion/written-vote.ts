import { isCondition } from '../conditions.js';
import { shorten } from '../words.js';
import { type Ballot, ballotSchema } from './discussion.js';
import { type Marker, readMarkup } from './markers.js';

const FIRST_WORD = /^[^\p{L}\p{N}`~]*([\p{L}\p{N}_]+)(.*)$/su;
const HTML_TAG = /<\/?[a-z][^<>]*>/gi;
const SHORTCODE = /:(?:[a-z][\w-]*|[+-]1|100):/g;
/** Punctuation and emoji add nothing to a vote, but a question mark does. */
const SAYS_MORE = /[\p{L}\p{N}?？]/u;
const AGAINST = /[👎❌❎✖🚫⛔🛑🙅❓❔]|:(?:-1|thumbsdown|x|no_entry\w*|no_good|stop_sign):/u;
const ENDS_SENTENCE =
  /(?:^|\n|(?<!\be\.g|\bi\.e)[.!?…。！？]["'”’)]*|\p{Extended_Pictographic}[\p{M}\p{EMod}]*)\s*(?:\[[ x]\]\s*)?$/iu;
/** These start a condition right under a vote, but a new thought after a blank line. */
const LOOSE_CONDITION = /^\W*(?:if|once|when|after|until|as soon as|but|except|pending)\b/i;
const LIKE_REJECT =
  /^\W*?(?:(?:reject\w*|block\w*|veto\w*|against|nay|not ready|no(?! ?[\p{L}\p{N}])|-1)\b|👎|:thumbsdown:)/iu;
const REPORTS = /\b(?:wrote|writes|said|says|voted):\s*$/i;
const QUOTED_LENGTH = 40;

type Objection = 'REJECT' | 'CHANGES';

/** A VOTE marker, as far as it can be read. */
export interface WrittenVote {
  /** The vote that it names, whether or not it casts it. */
  ballot: Ballot | undefined;
  /** Also for a word such as NO, which is no vote but may mean one. */
  objection: Objection | undefined;
  /** False if words follow it, as in "ready only once the price is fixed". */
  alone: boolean;
  /** Why it is no vote, to tell its writer. */
  fault: string | undefined;
  line: number;
}

/** The VOTE markers of one text. */
export function writtenVotes(markers: Marker[]): WrittenVote[] {
  const votes = markers.filter(({ word }) => word === 'VOTE').map(readVote);
  const named = [...new Set(votes.flatMap(({ ballot, objection }) => ballot ?? objection ?? []))];
  return votes.map(({ quoted, ...vote }) => {
    const { ballot, objection } = vote;
    // An objection yields only to a stronger one.
    const rival = named.find((other) => other !== ballot && (!objection || other === 'REJECT'));
    const why = vote.fault ?? (rival && `, because the text also has another vote; send only one`);
    return { ...vote, fault: why && `${quoted} is no vote${why}` };
  });
}

export function votesIn(text: string): WrittenVote[] {
  return /vote/i.test(text) ? writtenVotes(readMarkup(text).markers) : [];
}

/** The writer's last word decides: if that is no vote, neither is what they wrote before it. */
export function lastBallot(votes: WrittenVote[]): Ballot | null {
  const last = votes.findLast(({ ballot, objection }) => ballot ?? objection);
  return last?.ballot && !last.fault ? last.ballot : null;
}

export function rejectAmong(votes: WrittenVote[]): WrittenVote | undefined {
  return votes.find(({ objection }) => objection === 'REJECT');
}

function readVote(marker: Marker): WrittenVote & { quoted: string } {
  const { text, line } = marker;
  const [, first = '', rest = ''] = FIRST_WORD.exec(text) ?? [];
  const ballot = ballotSchema.safeParse(first.toUpperCase()).data;
  const alone = !SAYS_MORE.test(rest.replace(HTML_TAG, '').replace(SHORTCODE, ''));
  const quoted = JSON.stringify(shorten(text, QUOTED_LENGTH));
  const vote = { ballot, objection: objectionOf(ballot, text), alone, line };
  return { ...vote, quoted, fault: faultOf(vote, marker) };
}

function objectionOf(ballot: Ballot | undefined, text: string): Objection | undefined {
  if (ballot === 'REJECT' || ballot === 'CHANGES') return ballot;
  return !ballot && LIKE_REJECT.test(text) ? 'REJECT' : undefined;
}

function faultOf(
  { ballot, objection, alone }: Omit<WrittenVote, 'fault'>,
  { text, around, underQuote }: Marker,
): string | undefined {
  if (!ballot) return '; write READY, CHANGES, REJECT, ABSTAIN or WITHDRAW';
  if (underQuote)
    return ', because it is part of the quote above it; put a blank line between them';
  const follows = `, because more follows ${ballot}; write the vote alone on its line`;
  if (!alone) return follows;
  // The other votes clear the way, so they must be beyond doubt.
  if (objection) return undefined;
  const { before = '', below = '', nextParagraph = '' } = around ?? {};
  if (AGAINST.test(text)) return follows;
  const lead = before.replace(/<br ?\/?>/gi, '\n').replace(HTML_TAG, '');
  if (!ENDS_SENTENCE.test(lead.replace(SHORTCODE, '.')) || AGAINST.test(lastWord(lead))) {
    return ', because it does not start a line or a sentence; write the vote alone on its line';
  }
  if (REPORTS.test(lead))
    return ", because it reads as someone else's; write yours alone in a comment";
  const isConditional = LOOSE_CONDITION.test(below) || isCondition(below || nextParagraph);
  return isConditional
    ? `, because what follows ${ballot} reads as a condition; send the vote without it`
    : undefined;
}

function lastWord(text: string): string {
  return /\S*(?= *$)/.exec(text)?.[0] ?? '';
}
