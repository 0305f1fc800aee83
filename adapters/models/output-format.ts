import { z } from 'zod';

/** A schema in the forms that a provider and a prompt need. */
export interface OutputFormat {
  jsonSchema: Record<string, unknown>;
  keys: string[];
  /** OpenAI enforces a schema only if every object in it is closed and has no optional key. */
  strict: boolean;
  /** For the prompt, since a server may ignore the schema in the request without a word. */
  instruction: string;
}

/** A provider answers these with a 400. The reply is still checked against the whole schema. */
const UNSUPPORTED = [
  'default',
  'minLength',
  'maxLength',
  'minimum',
  'maximum',
  'maxItems',
] as const;

export function outputFormat(schema: z.ZodType): OutputFormat {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, {
    target: 'draft-7',
    unrepresentable: 'any',
    override: ({ jsonSchema: node }) => {
      for (const keyword of UNSUPPORTED) delete node[keyword];
    },
  });
  return {
    jsonSchema,
    keys: Object.keys(jsonSchema.properties ?? {}),
    strict: isStrict(jsonSchema),
    instruction: `Give only a JSON object that fits this schema:\n${JSON.stringify(jsonSchema)}`,
  };
}

function isStrict(node: unknown): boolean {
  if (typeof node !== 'object' || node === null) return true;
  const { type, properties, required, additionalProperties } = node as z.core.JSONSchema.BaseSchema;
  const isClosed =
    additionalProperties === false &&
    Object.keys(properties ?? {}).every((key) => required?.includes(key));
  return (type !== 'object' || isClosed) && Object.values(node).every(isStrict);
}
