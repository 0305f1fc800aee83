import { z } from 'zod';
import { agentKey, personKey } from '../domain/people.js';
import { giteaSchema, githubSchema } from './forge.js';
import { kindIssues, kindsSchema } from './kinds.js';
import {
  defaultModelSchema,
  participantIssues,
  participantNames,
  participantsSchema,
  providersSchema,
} from './participants.js';
import { workspacePathSchema } from './paths.js';
import { absenceIssues, personSchema, timeZoneSchema } from './people.js';
import { roundsSchema } from './rounds.js';
import { signInIssues, signInSchema } from './sign-in.js';
import { tokensSchema } from './tokens.js';

const name = z.string().trim().min(1);

/** `Monday`, `mon` and `MON` are the same day. */
const weekday = z.preprocess(
  (day) =>
    String(day)
      .toLowerCase()
      .replace(/(?<=^...)(s|nes|rs|ur)?day$/, ''),
  z.enum(['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun']),
);

export const configSchema = z.strictObject({
  store: z.enum(['folder', 'github', 'gitea']).default('folder'),
  docs_dir: workspacePathSchema.default('docs'),
  templates_dir: workspacePathSchema.default('templates'),
  time_zone: timeZoneSchema.default('UTC'),
  working_week: z.array(weekday).min(1).default(['mon', 'tue', 'wed', 'thu', 'fri']),
  holidays: z.array(z.iso.date('expected a date, such as 2030-12-25')).default([]),
  github: githubSchema.optional(),
  gitea: giteaSchema.optional(),
  providers: providersSchema,
  default_model: defaultModelSchema,
  participants: participantsSchema,
  rounds: roundsSchema,
  kinds: kindsSchema,
  people: z.record(name, personSchema.prefault({})).default({}),
  admins: z.array(name).default([]),
  mail_from: name.optional(),
  /** When the daily digest goes out, in `time_zone`. */
  digest_time: z.iso
    .time({ precision: -1, error: 'expected a time, such as 08:30' })
    .default('08:00'),
  public_url: z
    .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
    .transform((url) => url.replace(/\/+$/, ''))
    .optional(),
  sign_in: signInSchema.optional(),
  tokens: tokensSchema,
  /** For each login, unless names are taken on trust. */
  requests_per_minute: z.number().int().positive().default(600),
});

export type Config = z.infer<typeof configSchema>;

function peopleIssues(config: Config): string[] {
  const agents = participantNames(config);
  const isTaken = (name: string): boolean => agents.includes(agentKey(name));
  const owners = new Map<string, string>();
  const issues = config.tokens
    .filter(({ login }) => isTaken(login))
    .map(({ login }) => `tokens: "${login}" is an agent's name`);
  for (const [login, { aliases }] of Object.entries(config.people)) {
    for (const alias of [login, ...aliases]) {
      const key = personKey({ login: alias });
      const owner = owners.get(key) ?? login;
      owners.set(key, owner);
      if (owner !== login) issues.push(`people.${login}: "${alias}" also names ${owner}`);
      if (isTaken(alias)) issues.push(`people.${login}: "${alias}" is an agent's name`);
    }
  }
  return issues;
}

/** What the schema cannot see, because it spans several keys. */
export function configIssues(config: Config): string[] {
  const lacksRepository = config.store !== 'folder' && !config[config.store];
  return [
    ...(lacksRepository ? [`store: ${config.store} needs ${config.store}.repo`] : []),
    ...(config.github && config.gitea
      ? ['github and gitea: a service has one repository, so keep one of them']
      : []),
    ...participantIssues(config),
    ...peopleIssues(config),
    ...absenceIssues(config),
    ...kindIssues(config),
    ...signInIssues(config),
  ];
}
