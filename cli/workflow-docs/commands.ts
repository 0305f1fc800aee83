import { Option, type Command } from 'commander';
import type { WorkflowDocsOptions } from './run.js';

export function addWorkflowDocsCommands(program: Command): void {
  program
    .command('workflow-docs')
    .description('write workflow docs and diagrams from a PRD (needs no server)')
    .argument('[dir]', 'the project, whose product-docs/workflows/ is written', '.')
    .option('--prd <file>', "any PRD (default: the project's latest)")
    .option('--force', 'replace output that was edited by hand, and keep a copy')
    .addOption(
      new Option('--check', 'write nothing, and fail if the docs are stale').conflicts('force'),
    )
    .addOption(
      new Option('--method <method>', 'default: model if one is configured, else rules').choices([
        'rules',
        'model',
      ]),
    )
    .option('--config <file>', 'the configuration (default: plenum.yaml in the project)')
    .action(async (dir: string, options: WorkflowDocsOptions, command: Command) => {
      const { runWorkflowDocs } = await import('./run.js');
      await runWorkflowDocs(dir, options, command);
    });
}
