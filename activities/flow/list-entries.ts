import type { Language } from '../../adapters/code/language.js';
import { LANGUAGES } from '../../adapters/code/languages.js';
import { runAnalysis, type Watch } from '../../adapters/code/run-analysis.js';
import { notFound } from '../../domain/errors.js';
import type { EntriesRequest } from '../../domain/flow/request.js';
import type { FlowEntries, FlowEntry } from '../../domain/flow/result.js';
import { LIMITS } from '../../domain/limits.js';
import type { FlowContext } from './draw-flow.js';
import { ProjectFiles } from './project-files.js';
import { SourceSet } from './source-set.js';

/** The commands that settings declare, such as the scripts of `pyproject.toml`. */
function declaredCommands(sources: SourceSet): FlowEntry[] {
  return [...sources.settings].flatMap(([path, text]) =>
    (sources.language.commandsIn?.({ path, text }) ?? []).flatMap(
      ({ specifier, symbol }): FlowEntry[] => {
        const to = sources.resolve(path, specifier);
        const code = to.kind === 'file' ? sources.textOf(to.path) : undefined;
        const line =
          (code?.split('\n').findIndex((one) => one.includes(`def ${symbol}(`)) ?? -1) + 1;
        return to.kind === 'file' && line > 0
          ? [{ kind: 'command', file: sources.project.nameOf(to.path), symbol, line }]
          : [];
      },
    ),
  );
}

async function entriesIn(
  language: Language,
  project: ProjectFiles,
  paths: string[],
  watch: Watch,
): Promise<FlowEntry[]> {
  const sources = await SourceSet.open(project, language, paths, watch.signal);
  const all = sources.codeBelow(project.mountedPath('.'));
  if (all.length === 0) return [];
  const files = all.slice(0, LIMITS.flowFiles);
  if (files.length < all.length) {
    project.notes.push(
      `Warning: only the first ${files.length} of ${all.length} ${language.name} files were read. Set src_root to a folder with fewer.`,
    );
  }
  await sources.readFound(files);
  const { entries, syntaxErrors } = await runAnalysis(language, sources.jobFor(files), watch);
  project.notes.push(
    ...[...sources.unreadable.values()].sort().map((reason) => `Warning: ${reason}`),
    ...syntaxErrors.map(
      ({ file, line }) =>
        `Warning: ${file} has a syntax error at line ${line}, so entries may be missing.`,
    ),
  );
  return [...declaredCommands(sources), ...entries];
}

/** The routes and commands below the source root. It writes nothing, so it is safe to run twice. */
export async function listEntries(
  request: EntriesRequest,
  context: FlowContext,
): Promise<FlowEntries> {
  const project = new ProjectFiles(context.store, context.workspace, request);
  const paths = await project.list([]);
  const root = project.mountedPath('.');
  if (!paths.some((path) => path.startsWith(`${root}/`))) {
    throw notFound(
      'file_not_found',
      `src_root ${request.src_root} holds no files. It is relative to project_root.`,
    );
  }
  const found: FlowEntry[] = [];
  for (const language of LANGUAGES)
    found.push(...(await entriesIn(language, project, paths, context)));
  const entries = [
    ...new Map(found.map((entry) => [`${entry.file}:${entry.symbol}`, entry])).values(),
  ];
  entries.sort((one, other) =>
    one.file === other.file ? one.line - other.line : one.file < other.file ? -1 : 1,
  );
  return { entries, notes: project.notes };
}
