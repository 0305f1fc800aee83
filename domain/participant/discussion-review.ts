import { currentPhase, type Discussion } from '../discussion/discussion.js';
import { heardTest } from '../discussion/votes.js';
import { agentKey } from '../people.js';
import type { Review, ReviewItem } from './review.js';

interface DiscussionSnapshot {
  /** The whole file. */
  text: string;
  discussion: Discussion;
  callout?: string | undefined;
  question?: string | undefined;
}

export function discussionReview({
  text,
  discussion,
  callout,
  question,
}: DiscussionSnapshot): Review {
  const { metadata, body, comments, awaiting } = discussion;
  const agents = new Set(
    comments.filter(({ agent }) => agent).map(({ author }) => agentKey(author)),
  );
  const isAgent = (name: string): boolean => agents.has(agentKey(name));
  const isCurrent = heardTest(discussion);
  const fromAgent = awaiting.some(
    ({ from, context }) => isAgent(from) && callout?.includes(context),
  );
  return {
    text,
    title: metadata.title,
    path: discussion.path,
    proposal: body,
    comments: comments.map((comment) => ({
      author: comment.author,
      agent: comment.agent,
      body: comment.body,
      vote: comment.vote,
      inCurrentPhase: isCurrent(comment),
    })),
    items: itemsOf(discussion, isAgent),
    phase: currentPhase(discussion),
    callout: callout ? { text: callout, fromAgent, question } : undefined,
  };
}

function itemsOf(discussion: Discussion, isAgent: (name: string) => boolean): ReviewItem[] {
  const item = (
    kind: ReviewItem['kind'],
    { id, participant, line }: { id: string; participant: string; line: number },
    text: string,
    closed: boolean,
  ): ReviewItem & { line: number } => {
    return { id, kind, author: participant, agent: isAgent(participant), text, closed, line };
  };
  const { decisions, questions, concerns, actions } = discussion;
  return [
    ...decisions.map((it) => item('decision', it, it.decision, false)),
    ...questions.map((it) => item('question', it, it.question, it.status === 'ANSWERED')),
    ...concerns.map((it) => item('concern', it, it.concern, it.status === 'RESOLVED')),
    ...actions.map((it) => item('action', it, it.action, it.status === 'DONE')),
  ].sort((a, b) => a.line - b.line);
}
