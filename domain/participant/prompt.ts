import { unprocessable } from '../errors.js';
import { byteLength } from '../limits.js';
import { fitBytes } from '../words.js';
import type { Answer } from './answer.js';
import { peerView, type Said } from './peer-view.js';
import {
  commentText,
  earlierText,
  systemPrompt,
  userPrompt,
  type ModelPersona,
  type PromptParts,
} from './prompt-text.js';
import type { Review } from './review.js';
import { BYTES_PER_TOKEN } from './tokens.js';

export interface PersonaPrompt {
  system: string;
  prompt: string;
  /** What the persona could not be shown. */
  omitted: { comments: number; proposalPercent: number; concerns: number };
}

/** Room for the headings and notes that appear once there are comments, or cuts. */
const HEADINGS_BYTES = 256;
const SMALLEST_ROOM_BYTES = 512;
const CALLOUT_SHARE = 0.25;
/** Concerns are shortened so that the proposal keeps this share of the room, if it needs it. */
const PROPOSAL_SHARE = 0.5;
const SHORTEST_CONCERN_BYTES = 90;
const EARLIER_BYTES = { least: 200, most: 6000 };

/** Fills `tokenBudget` with people's open concerns, the proposal, the summary and the newest comments. */
export function personaPrompt(
  persona: ModelPersona,
  agents: readonly string[],
  review: Review,
  tokenBudget: number,
): PersonaPrompt {
  const view = peerView(persona.name, agents, review);
  const system = systemPrompt(persona);
  const budget = Math.max(0, tokenBudget * BYTES_PER_TOKEN);
  const frame: PromptParts = {
    proposal: '',
    proposalIsCut: false,
    items: [],
    comments: [],
    omittedComments: 0,
    phase: review.phase,
    callout: view.callout && firstBytes(view.callout, budget * CALLOUT_SHARE),
  };
  let room = budget - byteLength(system + userPrompt(frame)) - HEADINGS_BYTES;
  if (room < SMALLEST_ROOM_BYTES) {
    throw unprocessable(
      'model_context_exceeded',
      `The instructions for ${persona.name} leave no room for the proposal in the model's context. Raise the provider's context_tokens, or shorten the prompt and checklist.`,
    );
  }

  const whole = titled(review);
  const concerns = concernsThatFit(
    view.concerns,
    room - Math.min(byteLength(whole), room * PROPOSAL_SHARE),
    room - SMALLEST_ROOM_BYTES / 2,
  );
  room -= total(concerns, itemSize);
  const proposal = firstBytes(whole, room);
  room -= byteLength(proposal);
  const earlier = earlierThatFit(review.earlier ?? [], room);
  room -= total(earlierText(earlier), itemSize);
  const commentSize = (comment: Said): number => byteLength(commentText(comment)) + 2;
  const itemRoom = Math.max(room / 2, room - total(view.comments, commentSize));
  const items = newestThatFit(view.items, itemSize, itemRoom);
  const comments = newestThatFit(view.comments, commentSize, room - total(items, itemSize));

  const omittedComments = view.comments.length - comments.length;
  const proposalIsCut = proposal.length < whole.length;
  const proposalPercent = proposalIsCut ? Math.ceil(100 * (1 - proposal.length / whole.length)) : 0;
  return {
    system,
    prompt: userPrompt({
      ...frame,
      proposal,
      proposalIsCut,
      earlier,
      items: [...items, ...concerns],
      comments,
      omittedComments,
    }),
    omitted: {
      comments: omittedComments,
      proposalPercent,
      concerns: view.concerns.length - concerns.length,
    },
  };
}

/** Says what the persona did not read, and withholds a READY if that was a concern or part of the proposal. */
export function qualify(
  answer: Answer,
  { omitted }: PersonaPrompt,
): { answer: Answer; notices: string[] } {
  const withholds = omitted.proposalPercent + omitted.concerns > 0 && answer.vote === 'READY';
  const count = omitted.comments === 1 ? '1 comment' : `${omitted.comments} older comments`;
  const notices = [
    omitted.proposalPercent > 0 &&
      `The proposal is too long for this model's context: the last ${omitted.proposalPercent}% was not read.`,
    omitted.concerns > 0 &&
      `There are too many open concerns for this model's context: the oldest ${omitted.concerns} went unread.`,
    withholds && 'A reviewer cannot approve what it has not read, so this counts as an abstention.',
    omitted.comments > 0 &&
      `The discussion is too long for this model's context: ${count} gave way to the summary.`,
  ];
  return {
    answer: withholds ? { ...answer, vote: 'ABSTAIN' } : answer,
    notices: notices.filter((notice) => notice !== false),
  };
}

function titled({ title, proposal }: Review): string {
  return proposal.includes(title) ? proposal : `# ${title}\n\n${proposal}`;
}

function firstBytes(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

function itemSize(item: string): number {
  return byteLength(item) + 1;
}

/** Each is shortened before any is left out, and to stay legible they may take up to `most`. */
function concernsThatFit(concerns: string[], room: number, most: number): string[] {
  if (total(concerns, itemSize) <= room) return concerns;
  const share = Math.max(SHORTEST_CONCERN_BYTES, Math.floor(room / concerns.length) - 1);
  return newestThatFit(
    concerns.map((concern) => fitBytes(concern, share)),
    itemSize,
    most,
  );
}

/** They share what the proposal leaves, and never cost it a line. */
function earlierThatFit(decisions: string[], room: number): string[] {
  const frame = total(earlierText(decisions.map(() => '')), itemSize) + HEADINGS_BYTES;
  const share = Math.min(EARLIER_BYTES.most, Math.floor((room - frame) / decisions.length));
  return share >= EARLIER_BYTES.least ? decisions.map((text) => fitBytes(text, share)) : [];
}

function total<Entry>(entries: Entry[], sizeOf: (entry: Entry) => number): number {
  return entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
}

/** An entry too large for the room by itself is passed over, so that it does not cost the rest. */
function newestThatFit<Entry>(
  entries: Entry[],
  sizeOf: (entry: Entry) => number,
  room: number,
): Entry[] {
  const kept: Entry[] = [];
  let used = 0;
  for (const entry of entries.toReversed()) {
    const size = sizeOf(entry);
    if (size > room) continue;
    used += size;
    if (used > room) break;
    kept.push(entry);
  }
  return kept.reverse();
}
