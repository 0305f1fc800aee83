import type { Action, Mention, Voter } from '../discussion/discussion.js';
import { OPEN } from '../discussion/parse.js';
import type { DiscussionFacts, Duty } from './work.js';

export function discussionDuties(discussion: DiscussionFacts): Duty[] {
  const { path, metadata, awaiting, actions } = discussion;
  const about = { source: 'discussion', id: path, title: metadata.title, deadline: null } as const;

  const votes = missingVoters(discussion).map(({ participant, stale }): Duty => ({
    name: participant,
    kind: 'vote',
    ...about,
    detail: stale
      ? 'The proposal has changed since your READY. Read it, and vote again.'
      : `Vote in the ${metadata.phase.replaceAll('_', ' ')} phase.`,
    from: null,
  }));
  const mentions = awaiting
    .filter((mention) => !actions.some((action) => onlyAssigns(mention, action)))
    .map(({ to, from, context, line }): Duty => ({
      name: to,
      kind: 'mention',
      ...about,
      detail: context,
      from,
      line,
    }));
  const tasks = actions.flatMap(({ id, assignee, participant, action, status, line }): Duty[] => {
    if (assignee === null || status === 'DONE') return [];
    const task = { detail: action, from: participant, action_id: id, line };
    return [{ name: assignee, kind: 'action', ...about, ...task }];
  });
  return [...votes, ...mentions, ...tasks];
}

function missingVoters({ metadata, phases, votes, consensus }: DiscussionFacts): Voter[] {
  const isVoting = phases.some(({ name, voting }) => voting && name === metadata.phase);
  if (!isVoting || consensus.reached || metadata.status.toUpperCase() !== OPEN) return [];
  return votes.filter(({ agent, vote }) => !agent && vote === null);
}

/** `ACTION: @ann book it` is a mention too, but Ann has one thing to do, not two. */
function onlyAssigns({ from, to, context, line }: Mention, task: Action): boolean {
  if (from !== task.participant) return false;
  const [handle, action, around] = [folded(`@${to}`), folded(task.action), folded(context)];
  const isInAction = line === task.line || context.includes(task.action);
  const isFirstNamed = action.startsWith(handle, action.indexOf('@'));
  const isNamedOnce = around.indexOf(handle) === around.lastIndexOf(handle);
  return isInAction && isFirstNamed && isNamedOnce;
}

/** The mention of `Ann-Lee` may have been written as `@Ann Lee`. */
function folded(text: string): string {
  return text.replace(/[._-]/g, ' ');
}
