import { z } from 'zod';
import { RENDERERS } from '../diagram/sequence.js';

const callSchema = z.object({
  from: z.string(),
  to: z.string(),
  label: z.string(),
  line: z.number().describe('In the calling file, from 1.'),
  async: z.boolean(),
  inferred: z.boolean().describe('The type checker did not name this target itself.'),
  in_handler: z.boolean().optional().describe('Only in the scenario error_handling.'),
});

const unresolvedSchema = z.object({
  from: z.string(),
  label: z.string(),
  line: z.number(),
  candidates: z.array(z.string()).describe('What it may reach, as file:Class.method.'),
});

const notFollowedSchema = z.object({
  from: z.string(),
  module: z.string().describe('As the import writes it.'),
  reason: z.enum(['package', 'not_listed', 'test', 'not_read', 'not_found', 'computed']),
});

const axisSchema = z.object({
  passed: z.union([z.boolean(), z.literal('n/a')]),
  reason: z.string(),
  severity: z.enum(['critical', 'warning']).optional().describe('Only on a failed axis.'),
});

const reviewSchema = z.object({
  parent_need_id: z.string(),
  diagram_type: z.literal('feat_flow_extract'),
  renderer: z.enum(RENDERERS),
  axes: z.object({
    trace_to_parent: axisSchema,
    caption_present: axisSchema,
    parser_clean: axisSchema,
    required_elements_for_type: axisSchema,
    element_count_within_bounds: axisSchema,
  }),
  overall: z.enum(['pass', 'fail']),
  blockers: z.array(z.string()).describe('The names of the axes that failed critically.'),
});

const diagramSchema = z.object({
  scenario: z.string(),
  renderer: z.enum(RENDERERS),
  caption: z.string(),
  diagram_block: z.string().describe('An RST directive.'),
  source: z.string().describe('The diagram without its RST wrapper.'),
  element_count: z.number(),
  participant_count: z.number(),
  message_count: z.number(),
  calls: z.array(callSchema),
  review: reviewSchema,
});

const drawnSchema = z.object({
  status: z.enum(['ok', 'review_failed']),
  diagrams: z.array(diagramSchema),
  unresolved: z.array(unresolvedSchema),
  not_followed: z
    .array(notFollowedSchema)
    .optional()
    .describe('Absent from the runs of 0.3.0 and before.'),
  out_of_time: z
    .literal(true)
    .optional()
    .describe('The time budget ran out, so calls may be missing.'),
  notes: z.array(z.string()),
});

const proposalSchema = z.object({
  rationale: z.string(),
  tailoring_patch: z.object({
    target_file: z.string(),
    section: z.string(),
    patch: z.string().describe('TOML to add to that file.'),
  }),
});

export const flowResultSchema = z
  .union([
    drawnSchema,
    z.object({ status: z.literal('needs_confirmation'), proposal: proposalSchema }),
  ])
  .meta({ id: 'FlowResult' });

export type FlowCall = z.infer<typeof callSchema>;
export type UnresolvedCall = z.infer<typeof unresolvedSchema>;
export type ReviewAxis = z.infer<typeof axisSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type FlowDiagram = z.infer<typeof diagramSchema>;
export type DrawnFlow = z.infer<typeof drawnSchema>;
export type Proposal = z.infer<typeof proposalSchema>;
export type FlowResult = z.infer<typeof flowResultSchema>;
export type NotFollowed = z.infer<typeof notFollowedSchema>;

export interface FlowEntry {
  kind: 'route' | 'command';
  file: string;
  symbol: string;
  line: number;
}

export interface FlowEntries {
  entries: FlowEntry[];
  notes: string[];
}
