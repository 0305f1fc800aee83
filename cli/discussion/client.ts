import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type {
  DeliberationResult,
  TurnRequest,
  TurnResult,
  VoteChoice,
} from '../../domain/discussion/requests.js';
import { readText } from '../../domain/text.js';
import { apiOf } from '../api-client.js';
import { followRun } from '../follow-run.js';
import { print } from '../output.js';
import { readNamedFile } from './files.js';
import { renderCommented, renderDeliberation, renderStanding, renderTurn } from './render.js';

const STDIN = '-';

async function readInput(file: string): Promise<string> {
  if (file === STDIN) return readText(await buffer(process.stdin), 'The input');
  return readText(await readNamedFile(file), file);
}

export async function create(path: string, command: Command): Promise<void> {
  const { title, body, bodyFile, template, participants } = command.opts<{
    title: string;
    body?: string;
    bodyFile?: string;
    template?: string;
    participants?: string[];
  }>();
  const proposal = bodyFile === undefined ? (body ?? '') : await readInput(bodyFile);
  const discussion = await apiOf(command).post('/v1/discussions', {
    body: { path, title, body: proposal, template, participants },
  });
  print(command, discussion, () => `Opened ${discussion.path}.\n${renderStanding(discussion)}`);
}

export async function edit(path: string, command: Command): Promise<void> {
  const { author, title, body, bodyFile, participants, revision } = command.opts<{
    author?: string;
    title?: string;
    body?: string;
    bodyFile?: string;
    participants?: string[];
    revision?: string;
  }>();
  const proposal = bodyFile === undefined ? body : await readInput(bodyFile);
  if ((proposal ?? title ?? participants) === undefined)
    command.error('error: give --body, --body-file, --title or --participants');
  const api = apiOf(command);
  const before = await api.get('/v1/discussions/{path}', { path });
  const discussion = await api.put('/v1/discussions/{path}/proposal', {
    path,
    body: {
      ...{ author, title, participants },
      body: proposal ?? before.body,
      revision: revision ?? before.proposal_revision,
    },
  });
  const isChanged = discussion.proposal_revision !== before.proposal_revision;
  const outcome = isChanged ? 'Saved your edit.' : 'Nothing has changed.';
  print(command, discussion, () => `${outcome}\n${renderCommented(discussion)}`);
}

export async function comment(
  path: string,
  argument: string | undefined,
  command: Command,
): Promise<void> {
  const {
    author,
    vote,
    text: option,
    contentHash,
    phase,
  } = command.opts<{
    author?: string;
    vote?: VoteChoice;
    text?: string;
    contentHash?: string;
    phase?: string;
  }>();
  if (argument !== undefined && option !== undefined)
    command.error('error: give the text only once');
  const written = argument ?? option;
  if (written === undefined && vote === undefined) command.error('error: give a text, or --vote');
  const text = written === STDIN ? await readInput(STDIN) : written;
  const discussion = await apiOf(command).post('/v1/discussions/{path}/comments', {
    path,
    body: { author, text, vote, content_hash: contentHash, phase },
  });
  const added = discussion.notice
    ? `Added your comment, with no vote. ${discussion.notice}`
    : 'Added your comment.';
  print(command, discussion, () => `${added}\n${renderCommented(discussion)}`);
}

export async function phase(
  path: string,
  name: string | undefined,
  command: Command,
): Promise<void> {
  const { author } = command.opts<{ author?: string }>();
  const discussion = await apiOf(command).post('/v1/discussions/{path}/phase', {
    path,
    body: { author, phase: name },
  });
  print(command, discussion, renderStanding);
}

export async function turn(path: string, command: Command): Promise<void> {
  const { author, participants, callout } = command.opts<TurnRequest>();
  const api = apiOf(command);
  const run = await followRun<TurnResult>(
    api,
    await api.post('/v1/discussions/{path}/turns', {
      path,
      body: { author, participants, callout },
    }),
  );
  print(command, run, ({ result }) => renderTurn(result));
}

export async function deliberate(path: string, command: Command): Promise<void> {
  const { maxTurns, tokenBudget } = command.opts<{ maxTurns?: number; tokenBudget?: number }>();
  const api = apiOf(command);
  const started = await api.post('/v1/discussions/{path}/deliberations', {
    path,
    body: { max_turns: maxTurns, token_budget: tokenBudget },
  });
  const run = await followRun<DeliberationResult>(api, started);
  print(command, run, ({ result }) => renderDeliberation(result));
}
