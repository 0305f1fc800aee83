import { posix } from 'node:path';
import picomatch from 'picomatch';
import { z } from 'zod';
import { RENDERERS } from '../diagram/sequence.js';
import { tooLarge, unprocessable } from '../errors.js';
import { LIMITS } from '../limits.js';

const MAX_SCENARIOS = 10;
const MAX_TIME_BUDGET_SECONDS = 1500;

/** The time to match a glob grows as a power of its wildcards, and with the ways through its braces. */
const MAX_WILDCARDS = 5;
const MAX_ALTERNATIVES = 64;

export const DEFAULT_DEPTH = 5;
export const TIME_BUDGET_SECONDS = 120;

const name = z.string().trim().min(1).max(300);
const path = z.string().min(1).max(1024);

export const scenariosSchema = z.array(name).min(1).max(MAX_SCENARIOS);

const roots = {
  project_root: z.string().default('.').describe('Where pharaoh.toml and .pharaoh/ are.'),
  src_root: z.string().default('.').describe('Relative to project_root.'),
};

export const entriesRequestSchema = z.strictObject(roots).meta({ id: 'FlowEntriesRequest' });

export type EntriesRequest = z.output<typeof entriesRequestSchema>;

export const flowRequestSchema = z
  .strictObject({
    feat_id: name.describe('Starts the caption.'),
    feat_title: z.string().trim().max(300).optional().describe("The diagram's title."),
    files: z
      .array(path)
      .min(1)
      .optional()
      .describe(
        `Files, folders or globs, relative to src_root; ${LIMITS.flowFiles} files at most. Only calls among them are drawn. Without it, the imports are followed from the entry point.`,
      ),
    entry_point: z.strictObject({
      file: path.describe('Relative to src_root.'),
      symbol: name.describe('A function, a class, Class.method, or a route such as POST /bells.'),
    }),
    ...roots,
    renderer_override: z.enum(RENDERERS).optional(),
    max_depth: z
      .int()
      .min(1)
      .optional()
      .describe(
        `${LIMITS.flowDepth} at most. By default ${DEFAULT_DEPTH}, or less if the diagram would be too large.`,
      ),
    time_budget_seconds: z
      .int()
      .min(1)
      .max(MAX_TIME_BUDGET_SECONDS)
      .optional()
      .describe(`After this, what was found so far is drawn. ${TIME_BUDGET_SECONDS} by default.`),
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

export function isGlob(item: string): boolean {
  return /[*?{]/.test(item);
}

/** The test of whether a file lies in the folder, or fits the glob, that an item of `files` names. */
export function coveredBy(item: string): (name: string) => boolean {
  const pattern = listedName(item).replace(/\/$/, '');
  if (pattern === '.') return (name) => !name.startsWith('../');
  // Picomatch would hand these on to its regular expression.
  const plain = pattern.replace(/[()|+]/g, '\\$&');
  const fits = isGlob(pattern) && picomatch(plain, { nonegate: true, noextglob: true });
  return (name) => `${name}/`.startsWith(`${pattern}/`) || (fits && fits(name));
}

function checkGlob(item: string): void {
  const wildcards = item.match(/\*{1,2}/g)?.length ?? 0;
  const alternatives = item.split('}').reduce((ways, part) => ways * part.split(',').length, 1);
  if (wildcards <= MAX_WILDCARDS && alternatives <= MAX_ALTERNATIVES) return;
  throw tooLarge(
    'limit_exceeded',
    `The glob ${item} has more than ${MAX_WILDCARDS} wildcards or ${MAX_ALTERNATIVES} alternatives. Split it into simpler ones.`,
    { limit: wildcards > MAX_WILDCARDS ? MAX_WILDCARDS : MAX_ALTERNATIVES },
  );
}

export function checkEntryListed(files: string[], entry: string): void {
  if (files.some((item) => coveredBy(item)(listedName(entry)))) return;
  throw unprocessable(
    'entry_file_not_listed',
    `entry_point.file ${entry} is not in the files list`,
  );
}

export function checkFileCount(count: number): void {
  if (count <= LIMITS.flowFiles) return;
  throw tooLarge(
    'limit_exceeded',
    `files lists ${count} files, over the limit of ${LIMITS.flowFiles}. List one feature's files.`,
    { limit: LIMITS.flowFiles },
  );
}

/** Refuses what can be refused without reading a file. */
export function checkFlowRequest({
  files,
  entry_point,
  max_depth = DEFAULT_DEPTH,
}: FlowRequest): void {
  checkFileCount(files?.length ?? 0);
  if (max_depth > LIMITS.flowDepth) {
    throw tooLarge(
      'limit_exceeded',
      `max_depth is ${max_depth}, over the limit of ${LIMITS.flowDepth}. Lower it.`,
      { limit: LIMITS.flowDepth },
    );
  }
  const globs = files?.filter(isGlob) ?? [];
  globs.forEach(checkGlob);
  // A glob is matched only against files that exist, since a made-up name could make that slow.
  if (files && globs.length === 0) checkEntryListed(files, entry_point.file);
}
