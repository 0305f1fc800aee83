export type Environment = Readonly<Record<string, string | undefined>>;

const SECRET_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'OPENAI_API_KEY',
  'GITHUB_TOKEN',
  'GITHUB_APP_PRIVATE_KEY',
  'GITHUB_WEBHOOK_SECRET',
  'SLACK_WEBHOOK_URL',
  'SMTP_URL',
  'PLENUM_TOKEN',
  'TEMPORAL_API_KEY',
  'TEMPORAL_TLS_CLIENT_KEY_DATA',
];
/** Not secret by value, but whoever reaches Temporal can act as anyone. */
const ACCESS_VARIABLES = /^(?:TEMPORAL_|GITHUB_APP_ID$)/;
/** Shorter values are placeholders, such as the key that a local server ignores. */
const SHORTEST_SECRET = 8;

export interface Secrets {
  /** The environment without any secret, under its own name or another. */
  readonly publicEnv: Record<string, string>;
  redact(text: string): string;
}

/** `keyVariables` are the further variables that providers take their keys from. */
export function secretsOf(env: Environment, keyVariables: readonly string[] = []): Secrets {
  const names = [...SECRET_VARIABLES, ...keyVariables];
  const values = names
    .map((name) => env[name]?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const isPublic = (entry: [string, string | undefined]): entry is [string, string] => {
    const [name, value] = entry;
    if (value === undefined || names.includes(name) || ACCESS_VARIABLES.test(name)) return false;
    return !values.some((secret) => value.includes(secret));
  };
  return {
    publicEnv: Object.fromEntries(Object.entries(env).filter(isPublic)),
    redact: (text) => values.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text),
  };
}
