import { LIMITS } from '../limits.js';
import { hasAgentPrefix } from '../people.js';
import type { IssueComment } from '../tracker/issue.js';
import { type Command, parseCommands } from './commands.js';
import type { RoundComment } from './comments.js';
import { fitBytes } from '../words.js';

const ALTERED_MARK = '(from an edited or deleted comment)';

/** A GitHub comment in the form that a round's workflow takes, which cannot parse Markdown. */
export function readComment(
  comment: Omit<IssueComment, 'url'>,
  knownAltered = false,
): RoundComment {
  const { id, author, bot, body, createdAt, updatedAt } = comment;
  const altered = knownAltered || Date.parse(updatedAt) > Date.parse(createdAt);
  const commands = parseCommands(body);
  return {
    id,
    author,
    agent: bot || hasAgentPrefix(author),
    at: new Date(createdAt).toISOString(),
    altered,
    commands: altered ? commands.map(markBlock) : commands,
    text: commands.length === 0 ? body.trim() : '',
  };
}

/** Such a block counts, since the edit may be its author's. But anyone with write access can edit. */
function markBlock(command: Command): Command {
  if (command.kind !== 'vote' || command.decision !== 'block' || !command.note?.trim())
    return command;
  return { ...command, note: fitBytes(`${ALTERED_MARK} ${command.note}`, LIMITS.commentBytes) };
}
