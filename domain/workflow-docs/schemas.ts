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
    force: z
      .boolean()
      .optional()
      .describe('Replace output that was edited by hand, and keep a copy.'),
    method: methodSchema
      .optional()
      .describe('By default `model` if a default model is configured, else `rules`.'),
  })
  .meta({ id: 'WorkflowDocsRequest' });

export type WorkflowDocsRequest = z.infer<typeof workflowDocsRequestSchema>;

const checksums = z.record(z.string(), z.string()).describe('Of each file, by its path.');

export const workflowDocsResultSchema = z
  .object({
    status: z.literal('generated'),
    prd: z.string(),
    prd_sha256: z.string(),
    method: methodSchema,
    model: z.string().optional(),
    paths: z.array(z.string()).describe('`workflow.md`, `workflow.mmd`, then the other diagrams.'),
    checksums: checksums.optional(),
    removed: z.array(z.string()).describe('Diagrams of an earlier run that no longer apply.'),
    copies: z
      .array(z.string())
      .optional()
      .describe('Where the hand-edited files that `force` replaced are kept.'),
    workflow_count: z.number(),
    gap_count: z.number().describe('How many questions the document has for the author.'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'WorkflowDocsResult' });

export type WorkflowDocsResult = z.infer<typeof workflowDocsResultSchema>;

export const workflowDocsCheckQuerySchema = workflowDocsRequestSchema
  .pick({ project_root: true, prd: true })
  .extend({
    document: z
      .string()
      .optional()
      .describe('The path of a `workflow.md`, in place of the other two.'),
  });

export type WorkflowDocsCheckQuery = z.infer<typeof workflowDocsCheckQuerySchema>;

export const workflowDocsCheckSchema = z
  .object({
    status: z.enum(['up_to_date', 'stale']),
    prd: z.string(),
    paths: z.array(z.string()),
    checksums,
    reasons: z.array(z.string()).describe('Why the docs are stale.'),
    warnings: z.array(z.string()),
  })
  .meta({ id: 'WorkflowDocsCheck' });

export type WorkflowDocsCheck = z.infer<typeof workflowDocsCheckSchema>;
