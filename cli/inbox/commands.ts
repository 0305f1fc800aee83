import { Option, type Command } from 'commander';
import { apiOf } from '../api-client.js';
import { withClientOptions } from '../options.js';
import { note, print, wantsJson } from '../output.js';
import { ownLogin } from './whoami.js';

async function showInbox(named: string | undefined, command: Command): Promise<void> {
  const api = apiOf(command);
  const login = named?.trim() || (await ownLogin(api, process.env.PLENUM_AUTHOR));
  if (!login) command.error('error: say whose inbox: give a login, or set PLENUM_AUTHOR');
  const inbox = await api.get('/v1/inbox/{login}', { login });

  const { describeItem, headline } = await import('../../domain/inbox/wording.js');
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  print(command, inbox, ({ items }) =>
    [
      `${headline(items, inbox.login)}.`,
      ...items.map((item) => describeItem(item, { timeZone })),
    ].join('\n\n'),
  );
  if (!wantsJson(command)) for (const warning of inbox.warnings) note(`warning: ${warning}`);
}

export function addInboxCommands(program: Command): void {
  withClientOptions(program.command('inbox'))
    .description('show what waits on a person, most urgent first')
    .argument('[login]', "a login or an alias (default: the token's login, or PLENUM_AUTHOR)")
    .action((login: string | undefined, _options: object, command: Command) =>
      showInbox(login, command),
    );

  withClientOptions(program.command('mcp'))
    .description('serve the Model Context Protocol on stdin and stdout, for a coding assistant')
    .addOption(new Option('--author <login>', 'who you are, without a token').env('PLENUM_AUTHOR'))
    .action(async ({ author }: { author?: string }, command: Command) => {
      const { serveMcp } = await import('../mcp/server.js');
      await serveMcp(apiOf(command), author);
    });
}
