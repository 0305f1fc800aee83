export interface Person {
  email?: string;
  aliases: string[];
}

/** Configured people, by login. */
export type People = Record<string, Person>;

const AGENT_PREFIX = /^ai[-_]/i;

function bare(name: string): string {
  return name.normalize('NFKC').trim().replace(/^@/, '').replace(/\s+/g, ' ');
}

export function hasAgentPrefix(name: string): boolean {
  return AGENT_PREFIX.test(bare(name));
}

/** `architect`, `AI-Architect` and `@architect` all give `architect`. */
export function nameKey(name: string): string {
  return bare(name).replace(AGENT_PREFIX, '').toLowerCase();
}

/** Like `nameKey`, and a person's aliases give the key of their login. */
export function identityResolver(people: People): (name: string) => string {
  const logins = new Map(
    Object.entries(people).flatMap(([login, { aliases }]) =>
      aliases.map((alias) => [nameKey(alias), nameKey(login)] as const),
    ),
  );
  return (name) => logins.get(nameKey(name)) ?? nameKey(name);
}

export function isAgentName(name: string, agents: readonly string[]): boolean {
  return hasAgentPrefix(name) || agents.some((agent) => nameKey(agent) === nameKey(name));
}
