import { secretsOf, type Environment, type Secrets } from '../domain/participant/secrets.js';
import type { AgentsConfig } from './participants.js';
import { CLIENT_SECRET_VARIABLE } from './sign-in.js';

export type { Environment };

const SECRET_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'GITHUB_TOKEN',
  'GITHUB_APP_PRIVATE_KEY',
  'GITHUB_WEBHOOK_SECRET',
  'GITEA_TOKEN',
  'GITEA_WEBHOOK_SECRET',
  'SLACK_WEBHOOK_URL',
  'SMTP_URL',
  'PLENUM_TOKEN',
  CLIENT_SECRET_VARIABLE,
  'TEMPORAL_API_KEY',
  'TEMPORAL_TLS_CLIENT_KEY_DATA',
];
/** Not secret by value, but whoever reaches Temporal can act as anyone. */
const ACCESS_VARIABLES = /^(?:TEMPORAL_|GITHUB_APP_ID$)/;

/** Plenum's own secrets, and the keys of the configured providers. */
export function configuredSecrets({ providers }: AgentsConfig, env: Environment): Secrets {
  const keyVariables = Object.values(providers).flatMap(({ api_key_env }) => api_key_env ?? []);
  return secretsOf(env, [...SECRET_VARIABLES, ...keyVariables], ACCESS_VARIABLES);
}

/** Replaces the environment's secrets in text that is bound for a log or a workflow's history. */
export function secretRedactor(config: AgentsConfig, env: Environment): (text: string) => string {
  return configuredSecrets(config, env).redact;
}
