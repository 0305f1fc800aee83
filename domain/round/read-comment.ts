import { hasAgentPrefix } from '../people.js';
import type { IssueComment } from '../tracker/issue.js';
import { parseCommands } from './commands.js';
import type { RoundComment } from './comments.js';

/** A GitHub comment in the form that a round's workflow takes, which cannot parse Markdown. */
export function readComment(comment: Omit<IssueComment, 'url'>, altered = false): RoundComment {
  const { id, author, bot, body, createdAt, updatedAt } = comment;
  const commands = parseCommands(body);
  return {
    id,
    author,
    agent: bot || hasAgentPrefix(author),
    at: new Date(createdAt).toISOString(),
    altered: altered || Date.parse(updatedAt) > Date.parse(createdAt),
    commands,
    text: commands.length === 0 ? body.trim() : '',
  };
}
