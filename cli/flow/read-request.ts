import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import type { Renderer } from '../../domain/diagram/sequence.js';
import { badRequest, messageOf } from '../../domain/errors.js';
import { flowRequestSchema, type FlowRequest } from '../../domain/flow/request.js';
import { describeIssues } from '../../domain/schema-issues.js';
import { readText } from '../../domain/text.js';

export interface FlowOptions {
  input?: string;
  entry?: string;
  entries?: boolean;
  files?: string[];
  timeBudget?: number;
  featId?: string;
  featTitle?: string;
  projectRoot?: string;
  srcRoot?: string;
  maxDepth?: number;
  scenarios?: string[];
  renderer?: Renderer;
  onMissingConfig?: string;
  out?: string;
  check?: boolean;
}

async function readInput(input: string): Promise<object> {
  try {
    const bytes = await (input === '-' ? buffer(process.stdin) : readFile(input));
    const json: unknown = JSON.parse(readText(bytes, input));
    if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json;
    throw new Error('it is not a JSON object');
  } catch (error) {
    throw badRequest('invalid_request', `Cannot read the request ${input}: ${messageOf(error)}`);
  }
}

function entryPointOf(entry: string, command: Command): FlowRequest['entry_point'] {
  // The path of a route may hold colons too.
  const [, file, symbol] = /^(.+?\.\w+):(.+)$/.exec(entry) ?? /^(.+):([^:]+)$/.exec(entry) ?? [];
  if (file && symbol) return { file, symbol };
  return command.error('error: --entry takes FILE:SYMBOL, as in app/cli.py:main');
}

/** The request in `--input`, with the flags laid over it. */
export async function readRequest(options: FlowOptions, command: Command): Promise<FlowRequest> {
  if (options.input === undefined && !options.entry) {
    command.error(
      'error: give --entry FILE:SYMBOL or --input REQUEST.json. --entries lists the routes and commands',
    );
  }
  const entry = options.entry === undefined ? undefined : entryPointOf(options.entry, command);
  const flags = Object.entries({
    feat_id: options.featId,
    feat_title: options.featTitle,
    files: options.files,
    entry_point: entry,
    project_root: options.projectRoot,
    src_root: options.srcRoot,
    max_depth: options.maxDepth,
    time_budget_seconds: options.timeBudget,
    scenarios: options.scenarios,
    renderer_override: options.renderer,
    on_missing_config: options.onMissingConfig,
  }).filter(([, value]) => value !== undefined);
  const base =
    options.input === undefined ? { feat_id: entry?.symbol } : await readInput(options.input);
  const parsed = flowRequestSchema.safeParse({ ...base, ...Object.fromEntries(flags) });
  if (parsed.success) return parsed.data;
  throw badRequest(
    'invalid_request',
    `The request needs correcting: ${describeIssues(parsed.error)}`,
  );
}
