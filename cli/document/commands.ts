import type { Command } from 'commander';
import { commaList, withWorkspaceOptions } from '../options.js';
import type { DraftOptions } from './draft.js';
import type { InspectOptions } from './inspect.js';
import type { VerifyOptions } from './verify.js';

export function addDocumentCommands(program: Command): void {
  program
    .command('inspect')
    .description('show what Plenum reads in documents')
    .argument('<files...>', 'Markdown files')
    .option('--kind <kind>', 'read them as this kind, wherever they are')
    .option('--workspace <dir>', "the repository's root (default: a folder above each file)")
    .option('--config <file>', 'the configuration (default: plenum.yaml in the workspace)')
    .action(async (files: string[], options: InspectOptions, command: Command) => {
      await (await import('./inspect.js')).inspect(files, options, command);
    });

  withWorkspaceOptions(program.command('draft'))
    .description("start the next document of a kind, from the repository's template and numbering")
    .argument('<kind>', 'such as adr, rfc, kep or prd')
    .argument('<title...>', 'its title')
    .option('--from <discussion>', 'carry over its decisions and open questions, and link the two')
    .option(
      '--supersedes <documents>',
      'by path or number; marked once this is approved',
      commaList,
    )
    .option('--in <folder>', "where it goes (default: beside the kind's latest document)")
    .action(async (kind: string, title: string[], options: DraftOptions, command: Command) => {
      await (await import('./draft.js')).draft(kind, title.join(' '), options, command);
    });

  program
    .command('verify')
    .description('recompute verdicts, and compare documents with what was signed')
    .argument('[records...]', 'the records of closed rounds')
    .option('--all', 'every record of the workspace')
    .option('--workspace <dir>', 'where the documents are (default: a folder above the record)')
    .option('--config <file>', 'with --all: the configuration (default: plenum.yaml)')
    .option('--document <file>', 'with one record: compare this file instead')
    .action(async (records: string[], options: VerifyOptions, command: Command) => {
      if (records.length > 0 === (options.all === true))
        command.error('error: name one or more records, or give --all');
      if (options.document !== undefined && records.length !== 1)
        command.error('error: --document goes with one record');
      await (await import('./verify.js')).verify(records, options, command);
    });
}
