export type Environment = Record<string, string | undefined>;

const SECRET_NAME = /(TOKEN|SECRET|API_KEY|PRIVATE_KEY|KEY_DATA|PASSWORD|WEBHOOK_URL|SMTP_URL)$/;
/** Shorter values, such as a placeholder key for a local model server, would mangle plain words. */
const SHORTEST_SECRET = 8;

/** Replaces the environment's secrets in text that is bound for a log or a workflow's history. */
export function secretRedactor(env: Environment): (text: string) => string {
  const secrets = Object.entries(env)
    .flatMap(([name, value = '']) => (SECRET_NAME.test(name) ? [value.trim()] : []))
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
  return (text) => secrets.reduce((safe, secret) => safe.replaceAll(secret, '[redacted]'), text);
}
