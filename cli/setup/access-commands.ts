import type { Command } from 'commander';
import { tokenIdOf, type TokenRow } from '../../config/tokens.js';
import { apiOf } from '../api-client.js';
import { withClientOptions, withWorkspaceOptions, type WorkspaceOptions } from '../options.js';
import { note, print } from '../output.js';
import { table } from '../round/table.js';
import type { TokenOptions } from './token.js';

type ListOptions = WorkspaceOptions & { mine?: boolean };

function withDataOptions(command: Command): Command {
  return withWorkspaceOptions(command).option(
    '--data <dir>',
    "the service's data folder (default: .plenum in the workspace)",
  );
}

function hereOrMine(command: Command): Command {
  return withClientOptions(
    withDataOptions(command).option('--mine', 'ask the service at --url, as PLENUM_TOKEN'),
  );
}

function renderTokens({ items }: { items: TokenRow[] }): string {
  if (items.length === 0) return 'There are no tokens.';
  return table([
    ['ID', 'LOGIN', 'FROM', 'MADE', 'LAST USED', 'WORKS', 'NAME'],
    ...items.map((token) => [
      token.id,
      token.login,
      token.source === 'config' ? 'plenum.yaml' : 'account page',
      token.created_at?.slice(0, 10) ?? '-',
      token.last_used_at?.slice(0, 10) ?? (token.source === 'own' ? 'never' : '-'),
      token.works ? 'yes' : 'no',
      token.name?.replace(/\p{Cc}/gu, ' ') ?? '',
    ]),
  ]);
}

export function addAccessCommands(program: Command): void {
  const token = program.command('token').description('manage API tokens');
  withWorkspaceOptions(token.command('create'))
    .description("add a new token's hash to the configuration, and print the token")
    .argument('<login>', 'the person who will act with it')
    .option('--if-none', 'do nothing if the configuration has a token or `sign_in` already')
    .action(async (login: string, options: TokenOptions, command: Command) => {
      const { createToken } = await import('./token.js');
      const created = await createToken(login, options);
      print(command, created, () => JSON.stringify(created));
      note(
        created.token
          ? 'Keep the token now: only its hash is stored. It works at once.'
          : 'The configuration has a token or `sign_in` already.',
      );
    });

  hereOrMine(token.command('list'))
    .description("list everyone's tokens in this workspace, or with --mine your own on a service")
    .action(async (options: ListOptions, command: Command) => {
      const items = options.mine
        ? await apiOf(command).getAll('/v1/tokens')
        : await (await import('./access.js')).listTokens(options);
      print(command, { items }, renderTokens);
    });

  hereOrMine(token.command('revoke'))
    .description('end a token at once, with the sign-ins and tokens that were made with it')
    .argument('<id>', 'as `plenum token list` shows it, or the token itself', tokenIdOf)
    .action(async (id: string, options: ListOptions, command: Command) => {
      const revoked = options.mine
        ? await apiOf(command).delete('/v1/tokens/{id}', { id })
        : await (await import('./access.js')).revokeToken(id, options);
      print(command, revoked, ({ login }) => `Revoked the token ${revoked.id} of ${login}.`);
    });

  const account = program.command('account').description('manage those who have signed in');
  withDataOptions(account.command('forget'))
    .description(
      "end a person's sign-ins through the provider and their tokens, and free the login",
    )
    .argument('<login>')
    .action(async (login: string, options: WorkspaceOptions, command: Command) => {
      const { forgetAccount } = await import('./access.js');
      print(
        command,
        await forgetAccount(login, options),
        () =>
          `Forgot the account of ${login}. They can sign in again if the allow list admits them.`,
      );
    });
}
