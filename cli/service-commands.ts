import type { Command } from 'commander';
import {
  DEFAULT_HOST,
  DEFAULT_PORT,
  portNumber,
  withWorkspaceOptions,
  type WorkspaceOptions,
} from './options.js';
import { print } from './output.js';
import type { ServePlan } from './serve.js';

interface ListenOptions extends WorkspaceOptions {
  host: string;
  port: number;
}

function serviceCommand(program: Command, name: string, description: string): Command {
  return withWorkspaceOptions(program.command(name).description(description))
    .option('--data <dir>', 'the folder for work in flight (default: .plenum in the workspace)')
    .option('--host <host>', 'the address to listen on', DEFAULT_HOST);
}

async function run(command: Command, plan: ServePlan): Promise<void> {
  const { serve, renderServing } = await import('./serve.js');
  await serve(plan, (serving) => print(command, serving, renderServing));
}

export function addServiceCommands(program: Command): void {
  serviceCommand(program, 'serve', 'run the API, the dashboard and a worker')
    .option('--port <port>', 'the port to listen on', portNumber, DEFAULT_PORT)
    .action(({ host, port, ...options }: ListenOptions, command: Command) =>
      run(command, { ...options, api: { host, port }, worker: {} }),
    );

  serviceCommand(program, 'api', 'run the API and the dashboard alone')
    .option('--port <port>', 'the port to listen on', portNumber, DEFAULT_PORT)
    .action(({ host, port, ...options }: ListenOptions, command: Command) =>
      run(command, { ...options, api: { host, port } }),
    );

  serviceCommand(program, 'worker', 'run a worker alone')
    .option('--port <port>', 'serve /healthz and /metrics on this port', portNumber)
    .action(({ host, port, ...options }: ListenOptions, command: Command) =>
      run(command, { ...options, worker: { monitor: port ? { host, port } : undefined } }),
    );
}
