import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Discussion } from '../../domain/discussion/discussion.js';
import type { DeliberationResult, TurnResult } from '../../domain/discussion/requests.js';
import type { Run } from '../../domain/run.js';
import { readText } from '../../domain/text.js';
import { ApiClient } from '../api-client.js';
import { print } from '../output.js';
import { readNamedFile } from './files.js';
import { renderDeliberation, renderStanding, renderTurn } from './render.js';

const STDIN = '-';

function urlOf(path: string, action: string): string {
  return `/v1/discussions/${encodeURIComponent(path)}/${action}`;
}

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
  const request = { path, title, body: proposal, template, participants };
  const discussion = await ApiClient.of(command).post<Discussion>('/v1/discussions', request);
  print(command, discussion, () => `Opened ${discussion.path}.\n${renderStanding(discussion)}`);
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
  } = command.opts<{ author?: string; vote?: string; text?: string }>();
  if (argument !== undefined && option !== undefined)
    command.error('error: give the text only once');
  const written = argument ?? option;
  if (written === undefined && vote === undefined) command.error('error: give a text, or --vote');
  const text = written === STDIN ? await readInput(STDIN) : written;
  const discussion = await ApiClient.of(command).post<Discussion>(urlOf(path, 'comments'), {
    author,
    text,
    vote,
  });
  print(command, discussion, () => `Added your comment.\n${renderStanding(discussion)}`);
}

export async function phase(
  path: string,
  name: string | undefined,
  command: Command,
): Promise<void> {
  const { author } = command.opts<{ author?: string }>();
  const discussion = await ApiClient.of(command).post<Discussion>(urlOf(path, 'phase'), {
    author,
    phase: name,
  });
  print(command, discussion, renderStanding);
}

export async function turn(path: string, command: Command): Promise<void> {
  const { participants, callout } = command.opts<{ participants?: string[]; callout?: string }>();
  const api = ApiClient.of(command);
  const run = await api.follow<TurnResult>(
    await api.post<Run>(urlOf(path, 'turns'), { participants, callout }),
  );
  print(command, run, ({ result }) => renderTurn(result));
}

export async function deliberate(path: string, command: Command): Promise<void> {
  const { maxTurns, tokenBudget } = command.opts<{ maxTurns?: number; tokenBudget?: number }>();
  const api = ApiClient.of(command);
  const request = { max_turns: maxTurns, token_budget: tokenBudget };
  const run = await api.follow<DeliberationResult>(
    await api.post<Run>(urlOf(path, 'deliberations'), request),
  );
  print(command, run, ({ result }) => renderDeliberation(result));
}
