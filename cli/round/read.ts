import { type Command, Option } from 'commander';
import { type Stage, STAGES } from '../../domain/round/vocabulary.js';
import { apiOf } from '../api-client.js';
import { withClientOptions } from '../options.js';
import { print } from '../output.js';
import { ROUND_ID_HELP, roundId } from './options.js';

export function addReadCommands(round: Command): void {
  withClientOptions(round.command('list'))
    .description('list rounds')
    .addOption(new Option('--stage <stage>', 'only these').choices(['open', ...STAGES]))
    .action(async ({ stage }: { stage?: Stage | 'open' }, command: Command) => {
      const items = await apiOf(command).getAll('/v1/rounds', { stage });
      const { renderRows } = await import('./render.js');
      print(command, { items, next: null }, () => renderRows(items));
    });

  withClientOptions(round.command('show'))
    .alias('status')
    .description('show a round: its rule, who has responded, its items, proposals and verdict')
    .argument('<round>', `${ROUND_ID_HELP}; <kind>:<key>:<n> for an earlier round`)
    .action(async (id: string, _options: unknown, command: Command) => {
      const api = apiOf(command);
      const found = await api.get('/v1/rounds/{id}', { id: await roundId(api, id) });
      const { renderRound } = await import('./render.js');
      print(command, found, renderRound);
    });
}
