import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { stringify } from 'yaml';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import { configPath } from '../../config/load.js';
import { kindNoun } from '../../domain/document/kind-noun.js';
import { conflict, hasCode } from '../../domain/errors.js';
import { counted, listed } from '../../domain/words.js';
import type { WorkspaceOptions } from '../options.js';
import { findKinds, type FoundKind } from './find-kinds.js';

export interface Started {
  path: string;
  kinds: FoundKind[];
}

export async function writeStarterConfig(options: WorkspaceOptions): Promise<Started> {
  const path = configPath(options.workspace, options.config);
  const workspace = resolve(options.workspace);
  await Promise.all([workspace, dirname(path)].map((folder) => mkdir(folder, { recursive: true })));
  const kinds = await findKinds(
    createFolderStore({ workspace, dataDir: join(workspace, '.plenum') }),
  );
  const starter = await readFile(new URL('starter.yaml', import.meta.url), 'utf8');
  await writeFile(path, starter + kindsSection(kinds), { flag: 'wx' }).catch((error: unknown) => {
    if (!hasCode(error, 'EEXIST')) throw error;
    throw conflict('config_exists', `${path} exists already. Edit it, or move it away first.`);
  });
  return { path, kinds };
}

function kindsSection(kinds: FoundKind[]): string {
  if (kinds.length === 0) return '\n# kinds:\n#   adr: { paths: [docs/adr/*.md] }\n';
  const entries = kinds.map(({ name, paths, approved }) => [
    name,
    { paths, statuses: approved && { approved } },
  ]);
  const lead =
    '# The first kind whose paths match a file wins. A kind also takes the keys of `rounds`.';
  return `\n${lead}\n${stringify({ kinds: Object.fromEntries(entries) })}`;
}

export function renderStart({ path, kinds }: Started): string {
  const found = kinds.flatMap(({ name, paths, documents, states, with_warnings, approved }) => {
    const byState = Object.entries(states).map(([state, count]) => `${count} ${state}`);
    return [
      `Found ${counted(documents, kindNoun(name))} (${name}) in ${listed(paths)}: ${listed(byState)}.`,
      ...(approved ? [`  An approved one will say "${approved}", as most here do.`] : []),
      ...(with_warnings
        ? [`  \`plenum inspect\` has warnings about ${with_warnings} of them.`]
        : []),
    ];
  });
  const none =
    'Found no RFCs, ADRs, KEPs or PRDs. Name their folders under `kinds`, or start one with `plenum draft`.';
  return [
    ...(found.length > 0 ? found : [none]),
    `Wrote ${path}. Next: plenum doctor, then plenum serve.`,
  ].join('\n');
}
