import { Option, type Command } from 'commander';
import { RENDERERS } from '../../domain/diagram/sequence.js';
import { commaList, wholeNumber } from '../options.js';
import type { FlowOptions } from './read-request.js';

/** A comma within the braces of a glob separates nothing. */
function fileList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || [])];
}

export function addFlowCommands(program: Command): void {
  program
    .command('flow')
    .description("draw a sequence diagram from a feature's source code (needs no server)")
    .option('--input <file>', 'a JSON request, or - for stdin; flags replace its values')
    .option(
      '--entry <file:symbol>',
      'where the flow starts, as in app/cli.py:main or "routes.ts:POST /bells"',
    )
    .addOption(
      new Option('--entries', "list the project's routes and commands, and draw nothing").conflicts(
        ['input', 'entry', 'files', 'out', 'check'],
      ),
    )
    .option(
      '--files <files...>',
      'only these files, folders or globs, relative to the source root (default: follow the imports)',
      fileList,
    )
    .option('--feat-id <id>', "starts the caption (default: the entry's symbol)")
    .option('--feat-title <title>', "the diagram's title")
    .option('--project-root <dir>', 'where pharaoh.toml is (default: the current folder)')
    .option('--src-root <dir>', 'the source root, relative to the project root')
    .option('--max-depth <n>', 'how many calls across files to follow (default: 5)', wholeNumber)
    .option(
      '--time-budget <seconds>',
      'then draw what was found so far (default: 120)',
      wholeNumber,
    )
    .option('--scenarios <names>', 'one diagram each, as in default,error_handling', commaList)
    .addOption(new Option('--renderer <name>', "replaces the project's choice").choices(RENDERERS))
    .addOption(
      new Option('--on-missing-config <action>', 'if [pharaoh.diagrams] is absent').choices([
        'fail',
        'prompt',
        'use_default',
      ]),
    )
    .option('--out <file>', 'write .rst, .md, .mmd, .puml or .svg')
    .option('--check', 'write nothing, and fail if --out no longer matches the code')
    .allowExcessArguments()
    .action(async (options: FlowOptions, command: Command) => {
      const words = command.args.join(' ');
      if (words !== '') {
        const entry = options.entry ? `${options.entry} ${words}` : 'routes.ts:POST /bells';
        command.error(
          `error: too many arguments: ${words}. Put an entry with a space in quotes, as in --entry "${entry}"`,
        );
      }
      const { runEntries, runFlow } = await import('./run-flow.js');
      await (options.entries ? runEntries : runFlow)(options, command);
    });
}
