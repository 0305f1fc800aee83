import { Option, type Command } from 'commander';
import { RENDERERS } from '../../domain/diagram/sequence.js';
import { commaList, wholeNumber } from '../options.js';
import type { FlowOptions } from './read-request.js';

export function addFlowCommands(program: Command): void {
  program
    .command('flow')
    .description("draw a sequence diagram from a feature's source code (needs no server)")
    .option('--input <file>', 'a JSON request, or - for stdin; flags replace its values')
    .option('--entry <file:symbol>', 'where the flow starts, as in app/cli.py:main')
    .option(
      '--files <files...>',
      'the files of the feature, relative to the source root',
      commaList,
    )
    .option('--feat-id <id>', "starts the caption (default: the entry's symbol)")
    .option('--feat-title <title>', "the diagram's title")
    .option('--project-root <dir>', 'where pharaoh.toml is (default: the current folder)')
    .option('--src-root <dir>', 'the source root, relative to the project root')
    .option('--max-depth <n>', 'how many calls across files to follow (default: 5)', wholeNumber)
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
    .action(async (options: FlowOptions, command: Command) => {
      const { runFlow } = await import('./run-flow.js');
      await runFlow(options, command);
    });
}
