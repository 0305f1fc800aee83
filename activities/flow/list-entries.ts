import type { Language } from '../../adapters/code/language.js';
import { LANGUAGES } from '../../adapters/code/languages.js';
import { runAnalysis, type Watch } from '../../adapters/code/run-analysis.js';
import { notFound } from '../../domain/errors.js';
import { foldersAbove } from '../../domain/flow/imports.js';
import type { EntriesRequest } from '../../domain/flow/request.js';
import type { FlowEntries, FlowEntry } from '../../domain/flow/result.js';
import { namedFew } from '../../domain/flow/walk.js';
import { LIMITS } from '../../domain/limits.js';
import type { FlowContext } from './draw-flow.js';
import { ProjectFiles } from './project-files.js';
import { SourceSet } from './source-set.js';

/** Packages whose way of declaring routes is not read. */
const UNREAD_FRAMEWORK =
  /^(flask_rest(x|ful|plus)|flask\.views|django\.urls|rest_framework|aiohttp\.web|tornado\.web|@hapi\/hapi|@trpc\/server|next\/server)$/;

/** What the list may lack, so that nobody takes it for complete. */
function limitsOf(sources: SourceSet, root: string): string[] {
  const aside = sources.filesBelow(root).flatMap((path) => {
    const folders = foldersAbove(path)
      .filter((one) => one.length > root.length)
      .map((one) => `${one}/`);
    const top = [path, ...folders].findLast((one) => sources.isSetAside(one, root));
    return top ? [sources.project.nameOf(top) + (top === path ? '' : '/')] : [];
  });
  const unread = [
    ...new Set(aside),
    ...[...sources.minified].sort().map((path) => sources.project.nameOf(path)),
  ];
  const frameworks = new Set(
    [...sources.imports.values()].flatMap((table) =>
      [...table.keys()].filter((one) => UNREAD_FRAMEWORK.test(one)),
    ),
  );
  return [
    ...(unread.length > 0
      ? [`Not searched, as tests, built code or links: ${namedFew(unread)}.`]
      : []),
    ...[...frameworks]
      .sort()
      .map(
        (name) =>
          `Routes that are declared with ${name} are not listed. Give the function, or Class.method, as the entry.`,
      ),
  ];
}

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
  const root = project.mountedPath('.');
  const all = sources.codeBelow(root);
  const files = all.slice(0, LIMITS.flowFiles);
  if (files.length < all.length) {
    project.notes.push(
      `Warning: only the first ${files.length} of ${all.length} ${language.name} files were read. Set src_root to a folder with fewer.`,
    );
  }
  await sources.readFound(files);
  project.notes.push(...limitsOf(sources, root));
  if (all.length === 0) return [];
  const { entries, syntaxErrors } = await runAnalysis(language, sources.jobFor(files), watch);
  project.notes.push(
    ...[...sources.unreadable.values()].sort().map((reason) => `Warning: ${reason}`),
    ...syntaxErrors.map(
      ({ file, line }) =>
        `Warning: ${file} could not be read in full, from line ${line}, so entries may be missing.`,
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
