import { randomUUID } from 'node:crypto';
import { InvalidArgumentError, Option, type Command } from 'commander';

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 3000;

export interface WorkspaceOptions {
  workspace: string;
  data?: string;
  config?: string;
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(text);
}

export function portNumber(text: string): number {
  const port = wholeNumber(text);
  if (port > 65535) throw new InvalidArgumentError('Expected a port from 0 to 65535.');
  return port;
}

function headerText(text: string): string {
  if (/^[!-~]{1,200}$/.test(text)) return text;
  throw new InvalidArgumentError('Expected 1 to 200 ASCII characters, with no space.');
}

/** For an option that takes `a,b`, and may be given more than once. */
export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((item) => item.trim() || [])];
}

/** The options of a command that calls the API; `apiOf` reads them. */
export function withClientOptions(command: Command): Command {
  return command.addOption(
    new Option('--url <url>', 'where Plenum is serving')
      .env('PLENUM_URL')
      .default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`),
  );
}

/** The options of a command that changes something through one request. */
export function withRequestOptions(command: Command): Command {
  return withClientOptions(command).addOption(
    new Option('--idempotency-key <key>', 'a repeat with the same key has no second effect')
      .argParser(headerText)
      .default(randomUUID(), 'a new one'),
  );
}

export function withWorkspaceOptions(command: Command): Command {
  return command
    .option('--workspace <dir>', 'the folder of your documents', '.')
    .option('--config <file>', 'the configuration (default: plenum.yaml in the workspace)');
}
