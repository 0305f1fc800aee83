import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import type { DocumentInfo } from '../../domain/document/read.js';
import { hasCode, notFound } from '../../domain/errors.js';
import { assertWithinBytes, LIMITS } from '../../domain/limits.js';
import { readText } from '../../domain/text.js';
import { note, print, wantsJson } from '../output.js';
import { table } from './table.js';

type Inspection = Omit<DocumentInfo, 'statusText'>;

export function addInspectCommand(program: Command): void {
  program
    .command('inspect')
    .description('show what a round would read in a PRD or an epic')
    .argument('<file>', 'a Markdown file')
    .action(async (file: string, _options: unknown, command: Command) => {
      const inspection = await inspect(file);
      print(command, inspection, describe);
      if (!wantsJson(command))
        inspection.warnings.forEach((warning) => note(`warning: ${warning}`));
    });
}

async function inspect(file: string): Promise<Inspection> {
  const bytes = await readFile(file).catch((error: unknown) => {
    if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) throw error;
    throw notFound('file_not_found', `${file} is not a file. Check the path.`);
  });
  assertWithinBytes(file, bytes.length, LIMITS.documentBytes);
  const { readDocument } = await import('../../domain/document/read.js');
  const { statusText, ...inspection } = readDocument(readText(bytes, file));
  return inspection;
}

function describe({ title, version, status, owner, stakeholders, summary }: Inspection): string {
  const fields = table([
    ['Title', title || '(none)'],
    ['Version', version],
    ['Status', status],
    ['Owner', owner ?? '(whoever opens the round)'],
    ['Stakeholders', stakeholders.join(', ') || '(none)'],
  ]);
  return `${fields}\n\n${summary}`.trimEnd();
}
