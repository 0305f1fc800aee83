import type { Command } from 'commander';
import { portNumber, withWorkspaceOptions, type WorkspaceOptions } from '../options.js';
import { note, print } from '../output.js';
import type { DemoOptions } from './demo.js';
import type { TokenOptions } from './token.js';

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
    .description('check the configuration, Temporal, the forge and the models')
    .action(async (options: WorkspaceOptions, command: Command) => {
      const { diagnose, renderDiagnosis } = await import('./doctor.js');
      const diagnosis = await diagnose(options, process.env);
      print(command, diagnosis, renderDiagnosis);
      if (!diagnosis.ok) process.exitCode = 1;
    });

  const token = program.command('token').description('manage API tokens');
  withWorkspaceOptions(token.command('create'))
    .description("add a new token's hash to the configuration, and print the token")
    .argument('<login>', 'the person who will act with it')
    .option('--if-none', 'do nothing if the configuration has a token already')
    .action(async (login: string, options: TokenOptions, command: Command) => {
      const { createToken } = await import('./token.js');
      const created = await createToken(login, options);
      print(command, created, () => JSON.stringify(created));
      note(
        created.token
          ? 'Keep the token now: only its hash is stored. It works from the next start of the API.'
          : 'The configuration has a token already.',
      );
    });
}
