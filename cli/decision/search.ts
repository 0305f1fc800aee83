import type { Command } from 'commander';
import { createMetrics } from '../../adapters/metrics.js';
import { decisionsCsv } from '../../domain/decision/csv.js';
import {
  type DecisionPage,
  type DecisionQuery,
  decisionQuerySchema,
  type DecisionRow,
} from '../../domain/decision/schemas.js';
import { oneLine } from '../../domain/markdown.js';
import { openDecisionLog, openStore } from '../../worker/store.js';
import { openWorkspace, prepareDataDir } from '../open-workspace.js';
import type { WorkspaceOptions } from '../options.js';
import { note, print, wantsJson } from '../output.js';

export interface SearchOptions extends WorkspaceOptions, Partial<DecisionQuery> {
  csv?: boolean;
}

export async function search(q: string, options: SearchOptions, command: Command): Promise<void> {
  if (options.csv && wantsJson(command)) command.error('error: give --csv or --json, not both');
  const workspace = await openWorkspace(options);
  // The log says so itself if it cannot keep its index there.
  await prepareDataDir(workspace.dataDir).catch(() => undefined);
  const store = await openStore({ ...workspace, env: process.env, metrics: createMetrics() });
  const log = openDecisionLog({ ...workspace, store }, note);
  try {
    await log.build();
    const limit = options.limit ?? (options.csv ? undefined : decisionQuerySchema.parse({}).limit);
    const page = await log.search({ ...options, q, limit });
    print(command, page, options.csv ? ({ items }) => decisionsCsv(items) : renderPage);
    if (wantsJson(command)) return;
    for (const warning of page.warnings) note(`warning: ${warning}`);
    if (page.next) note(`There are more. Add --cursor ${page.next} for the next page.`);
  } finally {
    await log.close();
  }
}

function renderPage({ items }: DecisionPage): string {
  return items.map(renderRow).join('\n\n') || 'No decision matches.';
}

function renderRow({ path, title, kind, state, decided_at, record, snippet }: DecisionRow): string {
  const facts = [kind, state, decided_at?.slice(0, 10)].filter(Boolean).join(', ');
  const lines = [`${oneLine(title)} (${facts})`, path, record && `Record: ${record}`, snippet];
  return lines.filter(Boolean).join('\n  ');
}
