import { secretsOf, type Environment } from '../domain/participant/secrets.js';
import type { AgentsConfig } from './participants.js';

export type { Environment };

/** Replaces the environment's secrets in text that is bound for a log or a workflow's history. */
export function secretRedactor(config: AgentsConfig, env: Environment): (text: string) => string {
  const keyVariables = Object.values(config.providers).flatMap(
    ({ api_key_env }) => api_key_env ?? [],
  );
  return secretsOf(env, keyVariables).redact;
}
