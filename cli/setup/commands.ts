import type { Command } from 'commander';
import { portNumber, withWorkspaceOptions, type WorkspaceOptions } from '../options.js';
import { print } from '../output.js';
import { addAccessCommands } from './access-commands.js';
import type { DemoOptions } from './demo.js';

export function addSetupCommands(program: Command): void {
  program
    .command('demo')
    .description('serve a copy of the example workspace, and run a turn and a round in it')
    .option('--workspace <dir>', 'where the copy goes', 'demo-workspace')
    .option('--port <port>', 'the port to listen on (default: 3000, or a free one)', portNumber)
    .action(async (options: DemoOptions, command: Command) => {
      const { runDemo } = await import('./demo.js');
      await runDemo(options, command);
    });

  withWorkspaceOptions(program.command('init'))
    .description("find the repository's RFCs, ADRs and PRDs, and write a starter plenum.yaml")
    .action(async (options: WorkspaceOptions, command: Command) => {
      const { renderStart, writeStarterConfig } = await import('./init.js');
      print(command, await writeStarterConfig(options), renderStart);
    });

  withWorkspaceOptions(program.command('doctor'))
    .description('check the configuration, Temporal, the forge, the sign-in and the models')
    .action(async (options: WorkspaceOptions, command: Command) => {
      const { diagnose, renderDiagnosis } = await import('./doctor.js');
      const diagnosis = await diagnose(options, process.env);
      print(command, diagnosis, renderDiagnosis);
      if (!diagnosis.ok) process.exitCode = 1;
    });

  addAccessCommands(program);
}
