import { shorten } from '../words.js';
import { type Ballot, ballotSchema } from './discussion.js';
import type { Marker } from './markers.js';

const FIRST_WORD = /^[^\p{L}\p{N}`~]*([\p{L}\p{N}_]+)(.*)$/su;
const HTML_TAG = /<\/?[a-z]+ ?\/?>/gi;
/** Punctuation and emoji add nothing to a vote, but a question mark does. */
const SAYS_MORE = /[\p{L}\p{N}?？]/u;
const QUOTED_LENGTH = 40;

/** A VOTE marker that starts with a vote. */
export interface WrittenVote {
  ballot: Ballot;
  /** False if words follow it, as in "ready only once the price is fixed". Then it is no vote. */
  alone: boolean;
  line: number;
}

export function writtenVotes(markers: Marker[]): WrittenVote[] {
  return markers.flatMap(({ word, text, line }) => {
    if (word !== 'VOTE') return [];
    const [, first = '', rest = ''] = FIRST_WORD.exec(text) ?? [];
    const ballot = ballotSchema.safeParse(first.toUpperCase()).data;
    return ballot ? { ballot, alone: !SAYS_MORE.test(rest.replace(HTML_TAG, '')), line } : [];
  });
}

/** The writer's last word decides: if that is no vote, neither is what they wrote before it. */
export function lastBallot(markers: Marker[]): Ballot | null {
  const last = writtenVotes(markers).at(-1);
  return last?.alone ? last.ballot : null;
}

/** What to tell the writer of a VOTE marker that is no vote. */
export function whyNoVote(marker: Marker): string | undefined {
  const [vote] = writtenVotes([marker]);
  if (vote?.alone) return undefined;
  const written = JSON.stringify(shorten(marker.text, QUOTED_LENGTH));
  return vote
    ? `${written} is no vote, because more follows ${vote.ballot}; write the vote alone on its line`
    : `${written} is no vote; write READY, CHANGES, REJECT, ABSTAIN or WITHDRAW`;
}
