import { z } from 'zod';
import { finalPeriodSchema, remindersSchema, ruleSchema } from '../domain/round/requests.js';

const days = z.number().int().min(1).max(3650);

const settings = z.strictObject({
  /** For a document that names none. */
  stakeholders: z.array(z.string().trim().min(1)),
  days,
  signoff_days: days,
  working_days: z.boolean(),
  reminders: remindersSchema,
  signoff: ruleSchema,
  final_comment_period: finalPeriodSchema.optional(),
  agents: z.array(z.string().trim().min(1)).max(20),
  /** Whether approving a PRD generates its workflow docs. */
  generate_workflow_docs: z.boolean(),
});

export type RoundsConfig = z.infer<typeof settings>;

const DEFAULTS: RoundsConfig = {
  stakeholders: [],
  days: 5,
  signoff_days: 3,
  working_days: false,
  reminders: ['PT48H', 'PT24H'],
  signoff: { type: 'count' },
  agents: [],
  generate_workflow_docs: false,
};

/** What `rounds` takes, and each kind too. */
export const roundsOverridesSchema = settings.partial();

export function withOverrides(base: RoundsConfig, own: Partial<RoundsConfig>): RoundsConfig {
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

export const roundsSchema = roundsOverridesSchema
  .transform((own) => withOverrides(DEFAULTS, own))
  .prefault({});
