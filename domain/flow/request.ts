import { posix } from 'node:path';
import { z } from 'zod';
import { RENDERERS } from '../diagram/sequence.js';
import { tooLarge, unprocessable } from '../errors.js';
import { LIMITS } from '../limits.js';

const MAX_SCENARIOS = 10;

const name = z.string().trim().min(1).max(300);
const path = z.string().min(1).max(1024);

export const scenariosSchema = z.array(name).min(1).max(MAX_SCENARIOS);

export const flowRequestSchema = z
  .strictObject({
    feat_id: name.describe('Starts the caption.'),
    feat_title: z.string().trim().max(300).optional().describe("The diagram's title."),
    files: z
      .array(path)
      .min(1)
      .describe(
        `Relative to src_root; ${LIMITS.flowFiles} at most. Only calls among them are drawn.`,
      ),
    entry_point: z.strictObject({
      file: path.describe('One of files.'),
      symbol: name.describe('A function, a class or Class.method.'),
    }),
    project_root: z.string().default('.').describe('Where pharaoh.toml and .pharaoh/ are.'),
    src_root: z.string().default('.').describe('Relative to project_root.'),
    renderer_override: z.enum(RENDERERS).optional(),
    max_depth: z.int().min(1).default(5).describe(`${LIMITS.flowDepth} at most.`),
    scenarios: scenariosSchema.optional().describe('One diagram each.'),
    on_missing_config: z.enum(['fail', 'prompt', 'use_default']).optional(),
    tailoring_path: z.string().nullish().describe('The folder of diagram-conventions.yaml.'),
    reporter_id: z.string().nullish().describe('Accepted, and not used.'),
    papyrus_workspace: z.string().nullish().describe('Accepted, and not used.'),
  })
  .meta({ id: 'FlowRequest' });

export type FlowRequest = z.output<typeof flowRequestSchema>;

/** The one spelling of a listed file, so that `./a.py` and `a.py` are the same participant. */
export function listedName(file: string): string {
  return posix.normalize(file.replaceAll('\\', '/'));
}

/** Refuses what can be refused without reading a file. */
export function checkFlowRequest({ files, entry_point, max_depth }: FlowRequest): void {
  if (files.length > LIMITS.flowFiles) {
    throw tooLarge(
      'limit_exceeded',
      `files lists ${files.length} files, over the limit of ${LIMITS.flowFiles}. List one feature's files.`,
      { limit: LIMITS.flowFiles },
    );
  }
  if (max_depth > LIMITS.flowDepth) {
    throw tooLarge(
      'limit_exceeded',
      `max_depth is ${max_depth}, over the limit of ${LIMITS.flowDepth}. Lower it.`,
      { limit: LIMITS.flowDepth },
    );
  }
  if (!files.map(listedName).includes(listedName(entry_point.file))) {
    throw unprocessable(
      'entry_file_not_listed',
      `entry_point.file ${entry_point.file} is not in the files list`,
    );
  }
}
