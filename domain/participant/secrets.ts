export type Environment = Readonly<Record<string, string | undefined>>;

/** Shorter values are placeholders, such as the key that a local server ignores. */
const SHORTEST_SECRET = 8;

export interface Secrets {
  /** The environment without any secret, under its own name or another. */
  readonly publicEnv: Record<string, string>;
  redact(text: string): string;
}

/** `names` are the variables that hold secrets. `withheld` matches others to keep from programs. */
export function secretsOf(env: Environment, names: readonly string[], withheld: RegExp): Secrets {
  const values = names
    .map((name) => env[name]?.trim() ?? '')
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .sort((a, b) => b.length - a.length);
  const isPublic = (entry: [string, string | undefined]): entry is [string, string] => {
    const [name, value] = entry;
    if (value === undefined || names.includes(name) || withheld.test(name)) return false;
    return !values.some((secret) => value.includes(secret));
  };
  return {
    publicEnv: Object.fromEntries(Object.entries(env).filter(isPublic)),
    redact: (text) => values.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text),
  };
}
