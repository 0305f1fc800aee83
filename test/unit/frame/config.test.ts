import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../../config/load.js';
import { secretRedactor } from '../../../config/secrets.js';
import { outsideTemporal } from '../../../config/temporal.js';

const parse = (yaml) => parseConfig(yaml, 'plenum.yaml');

describe('plenum.yaml', () => {
  it('may be empty, and a key may have nothing under it', () => {
    expect(parse('')).toMatchObject({ store: 'folder', docs_dir: 'docs', time_zone: 'UTC' });
    expect(parse('participants:\nrounds:\n  # days: 3\n')).toEqual(parse(''));
  });

  it('accepts the starter file with all its examples switched on', () => {
    const starter = readFileSync('cli/setup/starter.yaml', 'utf8');
    const config = parse(starter.replace(/^# (?= *[a-z_]+:)/gm, ''));
    expect(config).toMatchObject({ default_model: 'local/llama3', admins: ['ann'] });
    expect(config.participants.linter.kind).toBe('command');
  });

  it('takes Ai-Ling for a person, and not for Ling', () => {
    const { people } = parse('people: { ai-ling: { aliases: [Ai-Ling] }, ling: {} }');
    expect(Object.keys(people)).toEqual(['ai-ling', 'ling']);
  });

  it('reads days as people write them', () => {
    const week = parse('working_week: [Sunday, MON, Tuesday, wednesday, Thursday, Saturday]');
    expect(week.working_week).toEqual(['sun', 'mon', 'tue', 'wed', 'thu', 'sat']);
  });

  it.each([
    ['timezone: UTC', 'unknown key "timezone"'],
    ['timezone:', 'unknown key "timezone"'],
    ['github: { repo: a/b, token: x }', 'unknown key "github.token"'],
    ['time_zone: Mars/Olympus', 'time_zone: expected a time zone'],
    ['docs_dir: ../docs', 'docs_dir: The path "../docs" leads outside'],
    ['holidays: [2030-02-30]', 'holidays.0: expected a date'],
    ['store: github', 'needs github.repo'],
    ['a: 1\n\tb: 2', /line \d/],
    ['people: { ann: { aliases: [Lee] }, bo: { aliases: [lee] } }', '"lee" also names ann'],
    ['people: { ann: { aliases: [Security] } }', "an agent's name"],
    ['people: { ai-security: {} }', "an agent's name"],
    ['tokens: [{ login: ann, hash: plenum_abc }]', 'expected a hash'],
  ])('refuses %j, and says why', (yaml, message) => {
    expect(() => parse(yaml)).toThrow(message);
    expect(() => parse(yaml)).toThrow('plenum.yaml');
  });
});

describe('an outside Temporal', () => {
  it('is plain by default', () => {
    expect(outsideTemporal({})).toBeUndefined();
    expect(outsideTemporal({ TEMPORAL_ADDRESS: 'temporal:7233' })).toMatchObject({
      connection: { address: 'temporal:7233', tls: false },
      namespace: 'default',
    });
  });

  it('uses TLS with an API key, as Temporal Cloud needs', () => {
    const env = { TEMPORAL_ADDRESS: 'a.b.tmprl.cloud:7233', TEMPORAL_NAMESPACE: 'a.b' };
    expect(outsideTemporal({ ...env, TEMPORAL_API_KEY: 'key' })).toMatchObject({
      connection: { apiKey: 'key', tls: true },
      namespace: 'a.b',
      uiUrl: 'https://cloud.temporal.io',
    });
  });

  it('names a certificate that cannot be read', () => {
    const env = { TEMPORAL_ADDRESS: 'a:1', TEMPORAL_TLS_CLIENT_CERT_PATH: 'missing.pem' };
    expect(() => outsideTemporal(env)).toThrow('TEMPORAL_TLS_CLIENT_CERT_PATH');
  });
});

it('redacts secrets, in JSON too', () => {
  const env = { GITHUB_APP_PRIVATE_KEY: 'line one\nline two', MINE: 'sk-12345678' };
  const config = parse('providers: { openai: { api_key_env: MINE } }');
  const logged = JSON.stringify({ ...env, note: 'kept' });
  expect(JSON.parse(secretRedactor(config, env)(logged))).toEqual({
    GITHUB_APP_PRIVATE_KEY: '[redacted]',
    MINE: '[redacted]',
    note: 'kept',
  });
});
