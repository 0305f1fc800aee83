import { Keyring } from '../../api/sign-in/keyring.js';
import { type TokenRow, tokenRowSchema } from '../../config/tokens.js';
import { notFound } from '../../domain/errors.js';
import { samePerson } from '../../domain/people.js';
import { openWorkspace } from '../open-workspace.js';
import type { WorkspaceOptions } from '../options.js';
import { note } from '../output.js';
import { removeToken } from './token.js';

async function withKeyring<Result>(
  options: WorkspaceOptions,
  work: (keyring: Keyring) => Result | Promise<Result>,
): Promise<Result> {
  const workspace = await openWorkspace(options);
  const keyring = new Keyring(workspace, note);
  if (!keyring.store.exists) {
    note(
      `${workspace.dataDir} holds no sign-ins or own tokens. If the service runs with --data, give that too.`,
    );
  }
  try {
    return await work(keyring);
  } finally {
    keyring.store.close();
  }
}

export function listTokens(options: WorkspaceOptions): Promise<TokenRow[]> {
  return withKeyring(options, (keyring) => tokenRowSchema.array().parse(keyring.tokens()));
}

export function revokeToken(id: string, options: WorkspaceOptions): Promise<TokenRow> {
  return withKeyring(options, async (keyring) => {
    const token = keyring.tokens().find((one) => one.id === id);
    if (!token)
      throw notFound('token_not_found', 'No token has that id. `plenum token list` shows the ids.');
    const left = token.source === 'config' && (await removeToken(token.hash, options));
    if (left && !left.sign_in && left.tokens.length === 0) {
      note(
        'That was the last token. From its next start Plenum takes names on trust, from anyone who can reach it, also through a proxy. Create another token first.',
      );
    }
    if (keyring.store.exists) keyring.store.remove(token.hash);
    return { ...tokenRowSchema.parse(token), works: false };
  });
}

export function forgetAccount(
  login: string,
  options: WorkspaceOptions,
): Promise<{ login: string }> {
  return withKeyring(options, (keyring) => {
    const accounts = keyring.accountsOf(login);
    if (accounts.length === 0) {
      throw notFound('account_not_found', `Nobody has signed in through the provider as ${login}.`);
    }
    for (const account of accounts) keyring.store.forgetAccount(account);
    for (const { id } of keyring.tokens().filter((token) => samePerson(token.login, login))) {
      note(`The token ${id} of ${login} comes from plenum.yaml, and still works.`);
    }
    return { login };
  });
}
