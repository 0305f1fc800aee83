import { devNull } from 'node:os';
import { expect, it, onTestFinished, vi } from 'vitest';
import { profileFrom } from '../../../adapters/sign-in/oidc.js';
import { assertSafeToListen } from '../../../api/access.js';
import { configuredProvider } from '../../../api/sign-in/provider.js';
import { signInWarnings } from '../../../cli/setup/sign-in-checks.js';
import { followAccess } from '../../../config/access-file.js';
import { parseConfig } from '../../../config/load.js';
import { githubApiUrl, providerUrl } from '../../../config/sign-in.js';
import { tokenHash } from '../../../config/tokens.js';
import { denialOf } from '../../../domain/admission.js';
import { returnPath } from '../../../domain/return-path.js';
import { tempFolder } from '../../support/folder.js';

function configWith(sign_in, more = {}) {
  const usual = { provider: 'github', client_id: 'id', allow: { logins: ['ann'] } };
  const config = { public_url: 'https://p.example', sign_in: { ...usual, ...sign_in }, ...more };
  return parseConfig(JSON.stringify(config), 'plenum.yaml');
}

it.each([
  [{ allow: null }, {}, 'sign_in.allow: name the'],
  [{ allow: { logins: [], groups: [] } }, {}, 'sign_in.allow: name the'],
  [{ allow: { logins: ['*'] } }, {}, 'no wildcard'],
  [{ allow: { groups: ['acme:team'] } }, {}, 'organisation/team'],
  [{ client_secret: 'x' }, {}, 'unknown key "sign_in.client_secret"'],
  [{ provider: 'gitlab' }, {}, 'expected github, gitea or oidc'],
  [{ provider: 'gitea' }, {}, 'sign_in.base_url'],
  [{ provider: 'oidc' }, {}, 'sign_in.issuer'],
  [{}, { public_url: null }, 'needs `public_url`'],
])('refuses the sign-in %j with %j', (signIn, more, reason) => {
  expect(() => configWith(signIn, more)).toThrow(reason);
});

it('needs the secret, and no token, to listen beyond loopback', () => {
  expect(() => assertSafeToListen('0.0.0.0', configWith({}))).not.toThrow();
  expect(() => configuredProvider(configWith({}), {})).toThrow('Set SIGN_IN_CLIENT_SECRET');
});

it.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ['https://git.example/api/v3', 'https://git.example'],
])("signs in at the repository's own GitHub, %s", (base_url, site) => {
  expect(providerUrl(configWith({}, { github: { repo: 'a/b', base_url } }))).toBe(site);
  expect(githubApiUrl(site)).toBe(base_url);
});

it.each([
  ['sign_in: { allow: { logins: [ann], group: [acme] } }', 'sign_in.allow.group'],
  ['tokens: [{ login: ann }]', 'tokens.0.hash'],
])('admits nobody by %s, and says why once', (text, key) => {
  const folder = tempFolder({ 'plenum.yaml': text });
  onTestFinished(folder.remove);
  const warn = vi.fn();
  const access = followAccess(folder.path('plenum.yaml'), configWith({}), warn);
  expect([access().allow.logins, access().tokens.size]).toEqual([[], 0]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining(key)]]);
});

it('keeps the tokens of a configuration that can be read only once, as from a pipe', () => {
  const config = configWith({}, { tokens: [{ login: 'bo', hash: tokenHash('key') }] });
  const { tokens, allow } = followAccess(devNull, config, () => {})();
  expect([tokens.get(tokenHash('key')), allow.logins]).toEqual(['bo', ['ann']]);
});

it('warns of plain HTTP, and of an admin who could not sign in', () => {
  const config = configWith({}, { public_url: 'http://p.example', admins: ['Ann', 'bo'] });
  expect(signInWarnings(config)).toEqual([
    expect.stringContaining('http://p.example is not HTTPS'),
    expect.stringContaining('the admin bo'),
  ]);
});

it.each([
  ['ANN', [], undefined],
  ['ann@example.com', [], undefined],
  ['bo', ['staff'], undefined],
  ['bo', ['Staff', 'staff/old'], 'not_allowed'],
  ['ann@elsewhere.example', [], 'not_allowed'],
  ['Boss', ['staff'], 'admin_not_listed'],
  ['boss@example.com', ['staff'], undefined],
  ['annie', ['staff'], 'name_reserved'],
  ['Security', ['staff'], 'name_reserved'],
  ['AI-Helper', ['staff'], 'name_reserved'],
  ['ai-ling', ['staff'], undefined],
  ['ａｎｎ', [], 'unusable_name'],
  ['@ann', [], 'unusable_name'],
  ['Ann Lee', ['staff'], 'unusable_name'],
])('judges %s in %j: %s', (name, groups, denial) => {
  const rules = {
    allow: { logins: ['ann'], groups: ['staff'] },
    people: {
      ann: { email: 'ann@example.com', aliases: ['Annie'] },
      boss: { email: 'boss@example.com', aliases: [] },
      'ai-ling': { aliases: [] },
    },
    agents: ['security'],
    admins: ['ann', 'boss'],
    groupsIgnoreCase: false,
  };
  expect(denialOf({ name, groups }, rules)).toBe(denial);
});

it('takes an address only if the provider says that this very one is verified', () => {
  const claims = { loginClaim: 'email', groupsClaim: 'roles' };
  const token = { sub: '1', email: 'a@example.com', preferred_username: 'boss' };
  const info = { ...token, email_verified: true, roles: 'staff' };
  expect(profileFrom([token, info], claims)).toEqual({
    subject: '1',
    name: 'a@example.com',
    groups: ['staff'],
  });
  for (const other of [token, { ...info, email_verified: 'false' }, { ...info, email: 'b@c.d' }]) {
    expect(() => profileFrom([token, other], claims)).toThrow('not verified');
  }
});

it.each([
  ...['https://example.com', '//example.com', '/\\example.com', '/\t/example.com'],
  ...['/.//example.com', 'javascript:alert(1)', '//', '/v1/sign-in', '/sign-in?next=/a', undefined],
])('does not come back to %j', (asked) => {
  expect(returnPath(asked)).toBe('/');
});

it('comes back to a page with its query and its heading', () => {
  expect(returnPath('/files/docs%2Fü.md?a=1#b')).toBe('/files/docs%2F%C3%BC.md?a=1#b');
});
