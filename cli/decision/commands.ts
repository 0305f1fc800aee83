import { type Command, InvalidArgumentError, Option } from 'commander';
import { STATES } from '../../domain/document/convention.js';
import { wholeNumber, withWorkspaceOptions } from '../options.js';
import type { SearchOptions } from './search.js';

function pageSize(text: string): number {
  if (wholeNumber(text) === 0) throw new InvalidArgumentError('Expected 1 or more.');
  return Number(text);
}

export function addDecisionCommands(program: Command): void {
  withWorkspaceOptions(program.command('search'))
    .description('search the decision log, or list it, newest first; it needs no server')
    .argument('[query...]', 'words that must all occur in the text, the feedback or the reasons')
    .option('--data <dir>', 'the folder for the index (default: .plenum in the workspace)')
    .option('--kind <kind>', 'only this kind of document, or `discussion`')
    .addOption(new Option('--state <state>', 'only in this state').choices([...STATES, 'bypassed']))
    .option('--person <login>', 'only where this person took part')
    .option('--limit <count>', 'the size of a page (default: 25, or all with --csv)', pageSize)
    .option('--cursor <next>', 'continue from the page before')
    .option('--csv', 'print CSV')
    .action(async (words: string[], options: SearchOptions, command: Command) => {
      const { search } = await import('./search.js');
      await search(words.join(' '), options, command);
    });
}
