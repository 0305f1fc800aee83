import { z } from 'zod';
import { durationMs, isoDuration } from '../domain/duration.js';
import { BUILT_IN_PERSONAS } from '../domain/participant/personas/built-in.js';
import { agentKey, hasAgentPrefix } from '../domain/people.js';

const PROVIDER_KINDS = ['anthropic', 'openai', 'openai-compatible'] as const;
const BUILT_IN_PROVIDERS = ['anthropic', 'openai'];
const HOUR_MS = 3_600_000;

const text = z.string().trim().min(1);
const term = text.regex(/^[^*]/, 'expected a term that starts with a word; * stands for an ending');
const timeout = isoDuration.refine(
  (duration) => (durationMs(duration) ?? 0) <= HOUR_MS,
  'expected an hour (PT1H) at most',
);
const modelName = z
  .string()
  .regex(/^[^/\s]+\/\S+$/, 'expected provider/model, such as local/llama3');

const modelLimits = {
  context_tokens: z.number().int().min(2048).optional(),
  max_output_tokens: z.number().int().min(256).optional(),
};

export const providerSchema = z.strictObject({
  kind: z.enum(PROVIDER_KINDS).optional(),
  base_url: z
    .url({ protocol: /^https?$/, error: 'expected an http or https URL' })
    .refine(
      (url) => !/^https?:\/\/[^/]*@/.test(url),
      'holds credentials; put the key in an environment variable and name it in api_key_env',
    )
    .optional(),
  api_key_env: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, 'expected the name of an environment variable, not the key')
    .optional(),
  ...modelLimits,
  structured_output: z.boolean().default(true),
  timeout: timeout.default('PT5M'),
  models: z.record(text, z.strictObject(modelLimits)).default({}),
});

const pointSchema = z.strictObject({
  topic: text,
  question: text,
  covered_by: z.array(term).default([]),
  applies_when: z.array(term).min(1).optional(),
  blocking: z.boolean().default(true),
});

const participantSchema = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({
      kind: z.literal('command'),
      command: z.tuple([text], z.union([z.string(), z.number().transform(String)]), {
        error: 'expected a list of the program and its arguments, such as [node, tools/lint.js]',
      }),
      timeout: timeout.default('PT2M'),
    }),
    z.strictObject({
      kind: z.literal('checklist'),
      checklist: z.array(pointSchema).min(1).optional(),
    }),
    z.strictObject({
      kind: z.literal('model'),
      model: modelName.optional(),
      prompt: text.optional(),
      concerns: z.array(text).optional(),
      checklist: z
        .array(z.union([text, pointSchema]))
        .min(1)
        .optional(),
    }),
  ],
  { error: 'expected command, checklist or model' },
);

export const providersSchema = z.record(z.string(), providerSchema).default({});
export const defaultModelSchema = modelName.optional();
export const participantsSchema = z.record(z.string(), participantSchema).default({});

export type ProviderConfig = z.infer<typeof providerSchema>;
export type ParticipantConfig = z.infer<typeof participantSchema>;

/** The keys of `plenum.yaml` that define agents and their models. */
export interface AgentsConfig {
  providers: Record<string, ProviderConfig>;
  default_model?: string | undefined;
  participants: Record<string, ParticipantConfig>;
}

/** Every agent by name. A built-in persona follows `default_model` unless it is configured. */
export function participantConfigs(config: AgentsConfig): Map<string, ParticipantConfig> {
  const kind = config.default_model ? 'model' : 'checklist';
  return new Map<string, ParticipantConfig>([
    ...[...BUILT_IN_PERSONAS.keys()].map((name) => [name, { kind }] as const),
    ...Object.entries(config.participants).map(([name, entry]) => [agentKey(name), entry] as const),
  ]);
}

export function participantNames(config: AgentsConfig): string[] {
  return [...participantConfigs(config).keys()];
}

/** What the schemas cannot see, because it spans several keys. */
export function participantIssues(config: AgentsConfig): string[] {
  return [
    ...Object.entries(config.providers).flatMap(([name, entry]) => providerIssues(name, entry)),
    ...modelIssues('default_model', config.default_model, config),
    ...Object.entries(config.participants).flatMap(([name, entry]) => [
      ...nameIssues(name, config),
      ...personaIssues(name, entry, config),
    ]),
  ];
}

function providerIssues(name: string, provider: ProviderConfig): string[] {
  const { kind, base_url, models } = provider;
  if (/[/\s]/.test(name)) return [`providers.${name}: a name holds no slash or space`];
  if (!kind && !BUILT_IN_PROVIDERS.includes(name)) {
    return [`providers.${name}.kind: expected one of ${PROVIDER_KINDS.join(', ')}`];
  }
  if (kind === 'openai-compatible' && !base_url) {
    return [`providers.${name}.base_url: give the server's URL, such as http://127.0.0.1:11434/v1`];
  }
  const isCramped = [provider, ...Object.values(models)]
    .map((limits) => ({ ...provider, ...limits }))
    .some(
      ({ context_tokens = Infinity, max_output_tokens = 0 }) => max_output_tokens >= context_tokens,
    );
  return isCramped ? [`providers.${name}: max_output_tokens leaves no room in context_tokens`] : [];
}

function modelIssues(key: string, model: string | undefined, config: AgentsConfig): string[] {
  const provider = model?.split('/')[0];
  const known = new Set([...BUILT_IN_PROVIDERS, ...Object.keys(config.providers)]);
  if (provider === undefined || known.has(provider)) return [];
  return [
    `${key}: unknown provider "${provider}"; add it under providers, or use one of ${[...known].join(', ')}`,
  ];
}

function nameIssues(name: string, config: AgentsConfig): string[] {
  if (!/^\p{L}([\p{L}\p{N}_-]{0,38}[\p{L}\p{N}])?$/u.test(name) || hasAgentPrefix(name)) {
    return [
      `participants.${name}: a name is one word of letters, digits, - and _, without the AI- prefix`,
    ];
  }
  const first = Object.keys(config.participants).find(
    (other) => agentKey(other) === agentKey(name),
  );
  return first === name ? [] : [`participants.${name}: names ignore case, so it repeats ${first}`];
}

function personaIssues(name: string, entry: ParticipantConfig, config: AgentsConfig): string[] {
  const key = `participants.${name}`;
  if (entry.kind === 'checklist' && !entry.checklist && !BUILT_IN_PERSONAS.has(agentKey(name))) {
    return [`${key}.checklist: list the points to check`];
  }
  if (entry.kind !== 'model') return [];
  if (!entry.model && !config.default_model) {
    return [`${key}.model: name a model here, or set default_model`];
  }
  return modelIssues(`${key}.model`, entry.model, config);
}
