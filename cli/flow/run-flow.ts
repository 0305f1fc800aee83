import { existsSync, statSync } from 'node:fs';
import { dirname, extname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { drawFlow, type FlowContext } from '../../activities/flow/draw-flow.js';
import { listEntries } from '../../activities/flow/list-entries.js';
import { createFolderStore } from '../../adapters/store/folder-store.js';
import { notFound } from '../../domain/errors.js';
import { flowAsRst } from '../../domain/flow/documents.js';
import type { EntriesRequest } from '../../domain/flow/request.js';
import type { DrawnFlow } from '../../domain/flow/result.js';
import { note, print, wantsJson } from '../output.js';
import { keepIfForeign } from './backup.js';
import { throwWithFlagNames, withFlagNames } from './flag-names.js';
import { findLeftovers } from './leftovers.js';
import {
  isUpToDate,
  OUTPUT_FORMATS,
  writeOutput,
  type OutputFile,
  type OutputFormat,
} from './output-files.js';
import { withProgress } from './progress.js';
import { readRequest, type FlowOptions } from './read-request.js';

function formatOf({ out, check }: FlowOptions, command: Command): OutputFormat | undefined {
  if (out === undefined && check) command.error('error: --check needs --out FILE to compare with');
  if (out === undefined) return undefined;
  const known = Object.keys(OUTPUT_FORMATS).join(', ');
  return (
    OUTPUT_FORMATS[extname(out).toLowerCase()] ??
    command.error(`error: --out must end in one of ${known}`)
  );
}

function folderAround(folder: string, path: string): string {
  const inside = relative(folder, path);
  const isOutside = inside.split(sep)[0] === '..' || isAbsolute(inside);
  return isOutside && dirname(folder) !== folder ? folderAround(dirname(folder), path) : folder;
}

async function locally<Request extends EntriesRequest, Result>(
  work: (request: Request, context: FlowContext) => Promise<Result>,
  request: Request,
): Promise<Result> {
  const projectRoot = resolve(request.project_root);
  if (!statSync(projectRoot, { throwIfNoEntry: false })?.isDirectory()) {
    throw notFound(
      'file_not_found',
      `project_root ${projectRoot} is not a folder. Check the path.`,
    );
  }
  const workspace = folderAround(projectRoot, resolve(projectRoot, request.src_root));
  const store = createFolderStore({ workspace, dataDir: join(workspace, '.plenum') });
  return withProgress((onProgress) =>
    work({ ...request, project_root: projectRoot }, { store, workspace, onProgress }),
  );
}

function diagnosticsOf({ diagrams, notes, unresolved, not_followed = [] }: DrawnFlow): string[] {
  const findings = diagrams
    .flatMap(({ review }) => Object.entries(review.axes))
    .filter(([, axis]) => axis.passed === false)
    .map(
      ([name, { severity, reason }]) =>
        `${severity === 'critical' ? 'Review failed' : 'Warning'}: ${name}: ${reason}`,
    );
  const inferred = diagrams[0]?.calls.filter((call) => call.inferred).length ?? 0;
  // Packages are never followed, so they are no news.
  const skipped = not_followed.filter(({ reason }) => reason !== 'package').length;
  const counts = `Calls inferred: ${inferred}; unresolved: ${unresolved.length}; the project's imports not followed: ${skipped}. --json lists them.`;
  const hasCounts = inferred + unresolved.length + skipped > 0;
  return [...notes, ...new Set(findings), ...(hasCounts ? [counts] : [])];
}

async function deliver(
  files: OutputFile[],
  format: OutputFormat,
  check: boolean | undefined,
): Promise<void> {
  for (const file of files) {
    if (!check) {
      const backup = await keepIfForeign(file, format);
      if (backup)
        note(
          `Warning: ${file.path} may hold text that plenum flow did not write. It is kept as ${backup}`,
        );
      await writeOutput(file);
      note(`Wrote ${file.path}`);
    } else if (await isUpToDate(file)) {
      note(`${file.path} is up to date.`);
    } else {
      const why = existsSync(file.path)
        ? 'it differs from what the code gives now'
        : 'it does not exist';
      note(`${file.path} is stale: ${why}. Run this command without --check.`);
      process.exitCode = 1;
    }
  }
}

export async function runEntries(
  { projectRoot = '.', srcRoot = '.' }: FlowOptions,
  command: Command,
): Promise<void> {
  const result = await locally(listEntries, { project_root: projectRoot, src_root: srcRoot }).catch(
    throwWithFlagNames,
  );
  for (const line of result.notes) note(withFlagNames(line));
  const lines = result.entries.map(({ file, symbol }) => `${file}:${symbol}`);
  if (lines.length === 0)
    note(
      'Found no routes or commands of the kinds that Plenum knows. Any function can be an entry point.',
    );
  if (lines.length > 0 || wantsJson(command)) print(command, result, () => lines.join('\n'));
}

export async function runFlow(options: FlowOptions, command: Command): Promise<void> {
  const format = formatOf(options, command);
  if (format?.renderer && options.renderer && options.renderer !== format.renderer) {
    const hint =
      options.renderer === 'plantuml'
        ? 'Write a .puml file; `plantuml -tsvg` draws it.'
        : 'Write a .mmd file.';
    command.error(`error: ${options.out} cannot hold a ${options.renderer} diagram. ${hint}`);
  }
  const request = await readRequest(options, command);
  const renderer_override = format?.renderer ?? request.renderer_override;
  const isByFlags = options.input === undefined;
  const drawing = locally(drawFlow, { ...request, renderer_override });
  const result = await (isByFlags ? drawing.catch(throwWithFlagNames) : drawing);

  if (result.status === 'needs_confirmation') {
    const { rationale, tailoring_patch } = result.proposal;
    note(`${rationale}\n\n${tailoring_patch.patch}`);
  } else {
    for (const line of diagnosticsOf(result)) note(isByFlags ? withFlagNames(line) : line);
  }
  if (result.status !== 'ok') process.exitCode = 1;
  else if (result.out_of_time && options.check) {
    note(`${options.out} could not be checked, because the time ran out.`);
    process.exitCode = 1;
  } else if (format && options.out) {
    const files = await format.files(options.out, result.diagrams);
    await deliver(files, format, options.check);
    const paths = files.map(({ path }) => path);
    for (const path of await findLeftovers(options.out, paths, format)) {
      note(`Warning: ${path} belongs to no current scenario. Delete it if nothing else writes it.`);
    }
  }

  const rst = result.status === 'ok' && !format ? flowAsRst(result.diagrams) : '';
  if (rst !== '' || wantsJson(command)) print(command, result, () => rst);
}
