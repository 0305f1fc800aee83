import { z } from 'zod';
import { remindersSchema, ruleSchema } from '../domain/round/requests.js';

const days = z.number().int().min(1).max(3650);

export const roundsSchema = z
  .strictObject({
    /** For a document that names none. */
    stakeholders: z.array(z.string().trim().min(1)).default([]),
    days: days.default(5),
    signoff_days: days.default(3),
    working_days: z.boolean().default(false),
    reminders: remindersSchema.default(['PT48H', 'PT24H']),
    signoff: ruleSchema.default({ type: 'count' }),
    agents: z.array(z.string().trim().min(1)).max(20).default([]),
    /** Whether approving a PRD generates its workflow docs. */
    generate_workflow_docs: z.boolean().default(false),
  })
  .prefault({});

export type RoundsConfig = z.infer<typeof roundsSchema>;
