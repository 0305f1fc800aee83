import { z } from 'zod';

const methodSchema = z.enum(['rules', 'model']);

export type Method = z.infer<typeof methodSchema>;

export const workflowDocsRequestSchema = z
  .strictObject({
    project_root: z
      .string()
      .optional()
      .describe('The folder that holds `product-docs/`. The workspace by default.'),
    prd: z
      .string()
      .min(1)
      .optional()
      .describe("Any PRD in the workspace. The project's latest by default."),
    force: z.boolean().optional().describe('Overwrite output that was edited by hand.'),
    method: methodSchema
      .optional()
      .describe('By default `model` if a default model is configured, else `rules`.'),
  })
  .meta({ id: 'WorkflowDocsRequest' });

export type WorkflowDocsRequest = z.infer<typeof workflowDocsRequestSchema>;

export const workflowDocsResultSchema = z
  .object({
    status: z.literal('generated'),
    prd: z.string(),
    prd_sha256: z.string(),
    method: methodSchema,
    model: z.string().optional(),
    paths: z.array(z.string()).describe('`workflow.md`, `workflow.mmd`, then the other diagrams.'),
    removed: z.array(z.string()).describe('Diagrams of an earlier run that no longer apply.'),
    workflow_count: z.number(),
    gap_count: z.number().describe('How many things the PRD leaves open. The document lists them.'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'WorkflowDocsResult' });

export type WorkflowDocsResult = z.infer<typeof workflowDocsResultSchema>;

export interface WorkflowDocsCheck {
  status: 'up_to_date' | 'stale';
  prd: string;
  paths: string[];
  /** Why the docs are stale. */
  reasons: string[];
  warnings: string[];
}
