import { type Command, Option } from 'commander';
import type { Round, RoundRow } from '../../domain/round/schemas.js';
import { STAGES } from '../../domain/round/vocabulary.js';
import { ApiClient } from '../api-client.js';
import { withClientOptions } from '../options.js';
import { print } from '../output.js';
import { ROUND_ID_HELP, roundPath } from './options.js';

export function addReadCommands(round: Command): void {
  withClientOptions(round.command('list'))
    .description('list rounds')
    .addOption(new Option('--stage <stage>', 'only these').choices(['open', ...STAGES]))
    .action(async ({ stage }: { stage?: string }, command: Command) => {
      const path = stage ? `/v1/rounds?stage=${stage}` : '/v1/rounds';
      const items = await ApiClient.of(command).getAll<RoundRow>(path);
      const { renderRows } = await import('./render.js');
      print(command, { items, next: null }, () => renderRows(items));
    });

  withClientOptions(round.command('show'))
    .alias('status')
    .description('show a round: who has responded, its items, proposals and verdict')
    .argument('<round>', `${ROUND_ID_HELP}; prd:<key>:<n> for an earlier round`)
    .action(async (id: string, _options: unknown, command: Command) => {
      const found = await ApiClient.of(command).get<Round>(roundPath(id));
      const { renderRound } = await import('./render.js');
      print(command, found, renderRound);
    });
}
