import { asSignInError } from '../../adapters/sign-in/provider.js';
import { LOOPBACK } from '../../api/access.js';
import { configuredProvider } from '../../api/sign-in/provider.js';
import type { Config } from '../../config/schema.js';
import type { Environment } from '../../config/secrets.js';
import { providerUrl } from '../../config/sign-in.js';
import { newSecret } from '../../config/tokens.js';
import { includesPerson, personNamed } from '../../domain/people.js';

/** Making the address that a sign-in begins at reads the provider's metadata. GitHub has none. */
export async function probeSignIn(config: Config, env: Environment): Promise<string> {
  const provider = configuredProvider(config, env);
  const url = providerUrl(config);
  const challenge = { state: newSecret(), verifier: newSecret(), nonce: newSecret() };
  await provider?.authorizationUrl(challenge, []).catch((error: unknown) => {
    throw new Error(`${url} gives no OpenID Connect metadata (${asSignInError(error).message}).`);
  });
  const found = config.sign_in?.provider === 'github' ? 'was not asked' : 'answers';
  return `${url} ${found}; its application must have the callback ${provider?.callbackUrl}; only a sign-in tests the client's id and secret`;
}

export function signInWarnings(config: Config): string[] {
  const { sign_in, public_url, admins, people } = config;
  if (!sign_in) return [];
  const plain = [public_url, providerUrl(config)].filter(
    (url) => url?.startsWith('http:') && !LOOPBACK.test(new URL(url).hostname),
  );
  const unlisted = admins.filter((name) => {
    const admin = personNamed(name, people);
    const isKnownByAddress = sign_in.provider === 'oidc' && people[admin.login]?.email;
    return !isKnownByAddress && !includesPerson(sign_in.allow.logins, admin.login);
  });
  return [
    ...plain.map((url) => `${url} is not HTTPS, so sign-ins can be read on the way`),
    ...unlisted.map(
      (name) =>
        `the admin ${name} cannot sign in through the provider until sign_in.allow.logins names them`,
    ),
  ];
}
