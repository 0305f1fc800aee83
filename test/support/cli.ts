import { execa, type Options } from 'execa';
import { packagePath } from '../../config/package.js';

export const PLENUM = packagePath('dist/cli/main.js');

/** Runs the built `plenum` command. It never throws: look at `exitCode`, `stdout` and `stderr`. */
export function runCli(args: string[], options: Options = {}, program = PLENUM) {
  return execa(process.execPath, [program, ...args], { reject: false, ...options });
}

/** Starts `serve`, `api` or `worker` as a real process, and waits until it is ready. */
export async function spawnPlenum(args: string[], options: Options = {}, program = PLENUM) {
  const child = runCli([...args, '--json'], { forceKillAfterDelay: 60_000, ...options }, program);
  const serving = await new Promise<{ url: string; temporal_url: string }>((resolve, reject) => {
    let printed = '';
    child.stdout?.on('data', (chunk) => {
      printed += chunk;
      if (printed.endsWith('\n}\n')) resolve(JSON.parse(printed));
    });
    void child.then(({ stderr }) => reject(new Error(`plenum ${args[0]} ended: ${stderr}`)));
  });
  return {
    ...serving,
    pid: child.pid as number,
    ended: child.then(() => undefined),
    /** Sends the signal, and gives the result once the process has ended. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return await child;
    },
  };
}
