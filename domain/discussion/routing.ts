import { tooLarge, unprocessable } from '../errors.js';
import { assertWithinBytes, byteLength, LIMITS } from '../limits.js';
import { agentKey } from '../people.js';
import { DEFAULT_PARTICIPANTS } from './built-in-templates.js';
import type { Discussion } from './discussion.js';
import { rosterIn } from './parse.js';
import type { TurnRequest } from './requests.js';
import type { Cast } from './roster.js';
import { heardTest } from './votes.js';

const MENTIONS_PER_CALLOUT = 10;

export type FullCast = Cast & { agents: readonly string[] };

export interface Speaker {
  name: string;
  /** The turn's question, and then the mentions that this agent has yet to answer. */
  callout?: string | undefined;
  question?: string | undefined;
}

export interface SpeakerRequest extends TurnRequest {
  /** Also ask the listed agents that have not spoken in this phase, so a mention leaves none out. */
  includeUnheard?: boolean;
}

function distinctKeys(names: readonly string[]): string[] {
  return [...new Set(names.map(agentKey))];
}

function assertFewEnough(names: string[]): void {
  if (names.length <= LIMITS.turnParticipants) return;
  throw tooLarge(
    'limit_exceeded',
    `A turn has at most ${LIMITS.turnParticipants} participants, not ${names.length}. Name fewer, in several turns.`,
    { limit: LIMITS.turnParticipants },
  );
}

export function assertKnownAgents(names: string[], agents: readonly string[]): void {
  const unknown = names.find((name) => !agents.includes(agentKey(name)));
  if (unknown === undefined) return;
  throw unprocessable(
    'unknown_participant',
    `There is no agent ${JSON.stringify(unknown)}. Choose from ${agents.join(', ')}, or add it under participants in plenum.yaml.`,
  );
}

/** What can be refused without reading the discussion. */
export function assertTurnRequest(
  { participants = [], callout = '' }: TurnRequest,
  agents: readonly string[],
): void {
  assertFewEnough(distinctKeys(participants));
  assertKnownAgents(participants, agents);
  assertWithinBytes('The callout', byteLength(callout), LIMITS.commentBytes);
}

/** The configured agents that owe a reply to a mention. */
export function mentionedAgents({ awaiting }: Discussion, { agents }: FullCast): string[] {
  return distinctKeys(awaiting.map(({ to }) => to)).filter((name) => agents.includes(name));
}

/** A file that lists nobody, such as one without a header, gets the built-in personas. */
function listedAgents(discussion: Discussion, cast: FullCast): string[] {
  const listed = discussion.metadata.participants;
  if (listed.length === 0) return DEFAULT_PARTICIPANTS;
  return distinctKeys(listed.filter(rosterIn(discussion, cast).isAgent));
}

function defaultSpeakers(
  discussion: Discussion,
  cast: FullCast,
  includeUnheard: boolean,
): string[] {
  const listed = listedAgents(discussion, cast);
  const mentioned = mentionedAgents(discussion, cast);
  if (mentioned.length === 0) return listed;
  if (!includeUnheard) return mentioned;
  const heard = distinctKeys(
    discussion.comments.filter(heardTest(discussion)).map(({ author }) => author),
  );
  return distinctKeys([...mentioned, ...listed.filter((name) => !heard.includes(name))]);
}

function mentionsOf(name: string, { awaiting }: Discussion): string | undefined {
  const mentions = awaiting.filter(({ to }) => agentKey(to) === name).slice(-MENTIONS_PER_CALLOUT);
  return mentions.map(({ context }) => context).join('\n\n') || undefined;
}

export function chooseSpeakers(
  discussion: Discussion,
  request: SpeakerRequest,
  cast: FullCast,
): Speaker[] {
  const names = request.participants
    ? distinctKeys(request.participants)
    : defaultSpeakers(discussion, cast, request.includeUnheard ?? false);
  if (names.length === 0) {
    throw unprocessable(
      'no_participants',
      `${discussion.path} lists no agent. Add one to its participants, or name one in the request: ${cast.agents.join(', ')}.`,
    );
  }
  assertFewEnough(names);
  const question = request.callout?.trim() || undefined;
  // A reply ends the wait for its author's mentions, so a question must not take their place.
  return names.map((name) => ({
    name,
    question,
    callout: [question, mentionsOf(name, discussion)].filter(Boolean).join('\n\n') || undefined,
  }));
}
