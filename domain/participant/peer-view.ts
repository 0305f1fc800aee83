import { oneLine } from '../markdown.js';
import { agentKey } from '../people.js';
import { isBy, ownComments } from './own-comments.js';
import type { Review, ReviewItem } from './review.js';
import { shorten } from '../words.js';
import { escapeRegExp } from './terms.js';

export interface Said {
  speaker: string;
  text: string;
}

/** The part of a discussion that one persona may see. */
export interface PeerView {
  comments: Said[];
  /** The concerns that people raised and that are still open, one line for each. */
  concerns: string[];
  /** The rest of the summary, one line for each item, with the open ones last. */
  items: string[];
  callout?: string | undefined;
}

const PEER = 'another reviewer';
const VOTE_MARKER =
  /[*_]{0,2}\bvote[*_]{0,2}:[*_ \t]{0,6}(?:ready|changes|reject|abstain|withdraw)\b[*_]{0,2}/gi;
const VOTE_IN_PROSE =
  /\b(?:READY|CHANGES|REJECT|ABSTAIN)\b|(?<=\b[Vv]ot(?:e|es|ed|ing) (?:is |to |for )?)(?:ready|changes|reject|abstain)\b/g;
const ITEM_LENGTH = 300;

/**
 * Models defer to peers that they can identify and to a majority that they can see. So the first
 * opinion in a phase sees no other agent at all, and later ones see no agent's name or vote.
 */
export function peerView(name: string, agents: readonly string[], review: Review): PeerView {
  const blind = !ownComments(name, review).some(({ inCurrentPhase }) => inCurrentPhase);
  const authors = review.comments
    .filter(({ agent }) => agent)
    .map(({ author }) => agentKey(author));
  const unname = nameRemover([...new Set([...agents, ...authors])].filter((key) => key !== name));
  const masked = (text: string, fromPeer: boolean): string => {
    const unnamed = unname(text.replace(VOTE_MARKER, '')).trim();
    return fromPeer ? unnamed.replace(VOTE_IN_PROSE, '[vote withheld]') : unnamed;
  };
  const isPeer = (entry: { author: string; agent: boolean }): boolean =>
    entry.agent && !isBy(name, entry);
  const isVisible = (entry: { author: string; agent: boolean }): boolean =>
    !blind || !isPeer(entry);
  const speakerOf = (entry: { author: string; agent: boolean }): string => {
    if (!entry.agent) return `${oneLine(entry.author)} (a person)`;
    return isPeer(entry) ? PEER : 'you';
  };

  const comments = review.comments.filter(isVisible).map((comment) => ({
    speaker: isBy(name, comment) && comment.vote ? `you (${comment.vote})` : speakerOf(comment),
    text: masked(comment.body, isPeer(comment)),
  }));
  const itemLine = (item: ReviewItem): string => {
    const text = shorten(oneLine(masked(item.text, isPeer(item))), ITEM_LENGTH);
    return `${item.id}, ${item.closed ? 'closed ' : ''}${item.kind} from ${speakerOf(item)}: ${text}`;
  };
  const items = review.items
    .filter((item) => isVisible(item) && !isOpenConcern(item))
    .toSorted((a, b) => Number(b.closed) - Number(a.closed))
    .map(itemLine);
  const { callout } = review;
  const hidesCallout = callout === undefined || (blind && callout.fromAgent);
  return {
    comments: comments.filter(({ text }) => text),
    concerns: review.items.filter(isOpenConcern).map(itemLine),
    items,
    callout: hidesCallout ? callout?.question : masked(callout.text, callout.fromAgent),
  };
}

function isOpenConcern({ kind, agent, closed }: ReviewItem): boolean {
  return kind === 'concern' && !agent && !closed;
}

/** A bare name stays, since it may be an everyday word such as "security". */
function nameRemover(peers: string[]): (text: string) => string {
  if (peers.length === 0) return (text) => text;
  const name = `(?:${peers.map(escapeRegExp).join('|')})`;
  const forms = [
    `@(?:ai[-_])?${name}`,
    `ai[-_]${name}`,
    `(?:the |an? )?${name} (?:reviewer|persona|agent)`,
    `(?<=\\bas )(?:the |an? |your )?${name}(?=,| I )`,
    `(?:the )?${name}(?= (?:said|says|is right|is wrong|raised|noted|asked)\\b)`,
  ];
  const pattern = new RegExp(`(?<![\\w.])(?:${forms.join('|')})(?![\\w-])`, 'gi');
  return (text) => text.replace(pattern, PEER);
}
