import type { Analysis } from '../../adapters/code/analysis.js';
import type { Language } from '../../adapters/code/language.js';
import { languageOf, LANGUAGES } from '../../adapters/code/languages.js';
import { runAnalysis, type Watch } from '../../adapters/code/run-analysis.js';
import { unprocessable } from '../../domain/errors.js';
import type { Findings } from '../../domain/flow/diagram.js';
import { nearest } from '../../domain/flow/nearest.js';
import {
  DEFAULT_DEPTH,
  listedName,
  TIME_BUDGET_SECONDS,
  type FlowRequest,
} from '../../domain/flow/request.js';
import type { NotFollowed, UnresolvedCall } from '../../domain/flow/result.js';
import { namedFew } from '../../domain/flow/walk.js';
import { importedFiles, listedFiles } from './choose-files.js';
import { findPaths } from './find-paths.js';
import type { ProjectFiles } from './project-files.js';
import { SourceSet } from './source-set.js';

/** A request that chooses neither files nor a depth gets a diagram that Mermaid can draw. */
const MAX_UNCHOSEN_MESSAGES = 200;

const WHY_NOT_FOLLOWED = {
  not_listed: 'they are not in the files list',
  test: 'they lead to tests',
  not_read: 'their files were not read',
  not_found: 'no file was found for them in the workspace',
  computed: 'the code computes their names',
};

export interface ReadCalls extends Findings {
  unresolved: UnresolvedCall[];
  notFollowed: NotFollowed[];
  notes: string[];
}

function entryLanguage(file: string): Language {
  const language = languageOf(file);
  if (language) return language;
  const extensions = LANGUAGES.flatMap(({ grammars }) => Object.keys(grammars)).join(', ');
  throw unprocessable(
    'unsupported_language',
    `entry_point.file ${file} is not in a language that Plenum reads. It reads ${extensions}.`,
  );
}

function entryNotFound(
  { entry_point: entry }: FlowRequest,
  { syntaxErrors, entries }: Analysis,
): Error {
  const broken = syntaxErrors.find(({ file }) => file === listedName(entry.file));
  const cause = broken ? ` (it could not be read in full, from line ${broken.line})` : '';
  const meant = namedFew(
    nearest(entry.symbol, entries, ({ symbol }) => symbol).map(
      ({ file, symbol }) => `${file}:${symbol}`,
    ),
  );
  return unprocessable(
    'entry_symbol_not_found',
    `entry_point.symbol ${entry.symbol} not found in ${entry.file}${cause}${meant && `. Try ${meant}`}`,
  );
}

function notFollowedIn(
  { openImports }: Analysis,
  sources: SourceSet,
  isListed: boolean,
): NotFollowed[] {
  const all = openImports.map(({ from, module, to, computed }): NotFollowed => {
    if (computed) return { from, module, reason: 'computed' };
    if (to.kind === 'package') return { from, module, reason: 'package' };
    // With a list, not every folder is walked, so a file that was not found may still exist.
    if (isListed) return { from, module, reason: 'not_listed' };
    if (to.kind !== 'file') return { from, module, reason: 'not_found' };
    return { from, module, reason: sources.isTest(to.path) ? 'test' : 'not_read' };
  });
  return [...new Map(all.map((one) => [`${one.from} ${one.module}`, one])).values()];
}

function notesOn(notFollowed: NotFollowed[]): string[] {
  return Object.entries(WHY_NOT_FOLLOWED).flatMap(([reason, why]) => {
    const named = notFollowed
      .filter((one) => one.reason === reason)
      .map(({ from, module }) => `${module} in ${from}`);
    return named.length > 0
      ? [`These imports were not followed, because ${why}: ${namedFew(named)}.`]
      : [];
  });
}

/** Chooses the files, and follows the calls in them. */
export async function readCalls(
  request: FlowRequest,
  project: ProjectFiles,
  watch: Watch,
): Promise<ReadCalls> {
  const {
    entry_point,
    files,
    max_depth: maxDepth,
    time_budget_seconds: budget = TIME_BUDGET_SECONDS,
  } = request;
  const deadline = Date.now() + budget * 1000;
  const language = entryLanguage(entry_point.file);
  const entry = listedName(entry_point.file);
  const paths = await findPaths(project, language, entry, files?.map(listedName));
  const sources = await SourceSet.open(project, language, paths, watch.signal);
  const choice = await (files ? listedFiles(sources, files, entry) : importedFiles(sources, entry));
  const maxMessages = !files && maxDepth === undefined ? MAX_UNCHOSEN_MESSAGES : undefined;
  const flow = {
    file: project.mountedPath(entry),
    symbol: entry_point.symbol,
    maxDepth: maxDepth ?? DEFAULT_DEPTH,
    maxMessages,
    deadline,
  };
  const analysis = await runAnalysis(
    language,
    { ...sources.jobFor(choice.paths, choice.given), flow },
    watch,
  );
  const { chain } = analysis;
  if (!chain) throw entryNotFound(request, analysis);

  const aside = new Set(
    choice.surrounding
      .filter((path) => !chain.files.includes(path))
      .map((path) => project.nameOf(path)),
  );
  const broken = analysis.syntaxErrors.filter(({ file }) => !aside.has(file));
  const notFollowed = notFollowedIn(analysis, sources, files !== undefined);
  const notes = [
    ...project.notes,
    ...choice.paths
      .flatMap((path) => sources.unreadable.get(path) ?? [])
      .map((reason) => `Warning: ${reason}`),
    ...broken.map(
      ({ file, line }) =>
        `Warning: ${file} could not be read in full, from line ${line}. Only what could be read is drawn.`,
    ),
    ...notesOn(notFollowed),
    ...analysis.notes,
    ...(chain.outOfTime
      ? [
          `Warning: the time budget of ${budget} s ran out, so calls may be missing. Raise time_budget_seconds, or lower max_depth.`,
        ]
      : []),
    ...chain.notes,
  ];
  return { ...chain, hasGaps: chain.unresolved.length + broken.length > 0, notFollowed, notes };
}
