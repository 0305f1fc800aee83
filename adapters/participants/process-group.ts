import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';

export interface ProcessRequest {
  program: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
  timeoutMs: number;
  maxOutputBytes: number;
  signal?: AbortSignal | undefined;
}

export interface ProcessResult {
  ending: 'exited' | 'timed_out' | 'too_much_output' | 'cancelled';
  exitCode: number | null;
  exitSignal: string | null;
  stdout: string;
  /** Its last part, which is where a crash says why. */
  stderr: string;
}

const GRACE_MS = 1000;
const STDERR_BYTES = 64 * 1024;

/**
 * Runs a program without a shell, as the leader of a new process group, and ends that whole group
 * however the run ends. Rejects only if the program cannot start.
 */
export async function runProcessGroup(request: ProcessRequest): Promise<ProcessResult> {
  const { program, args, cwd, env, signal } = request;
  const child = spawn(program, args, { cwd, env, detached: true, windowsHide: true });
  await once(child, 'spawn');
  const watchdog = startWatchdog(child);
  const exited = once(child, 'exit');
  const closed = once(child, 'close');

  const output: Buffer[] = [];
  let outputBytes = 0;
  let stderr = Buffer.alloc(0);
  let stop: (ending: ProcessResult['ending']) => void = () => undefined;
  const stopped = new Promise<ProcessResult['ending']>((resolve) => (stop = resolve));
  child.stdout.on('data', (chunk: Buffer) => {
    outputBytes += chunk.length;
    if (outputBytes > request.maxOutputBytes) stop('too_much_output');
    else output.push(chunk);
  });
  child.stderr.on('data', (chunk: Buffer) => {
    stderr = Buffer.concat([stderr, chunk]).subarray(-STDERR_BYTES);
  });
  // A program need not read its input.
  child.stdin.on('error', () => undefined).end(request.input);

  const timer = setTimeout(stop, request.timeoutMs, 'timed_out');
  const cancel = (): void => stop('cancelled');
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  const ending = await Promise.race([stopped, exited.then(() => 'exited' as const)]);
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);

  signalGroup(child, 'SIGTERM');
  await withinGrace(closed);
  signalGroup(child, 'SIGKILL');
  // A process that left the group may hold the pipes open for ever.
  await withinGrace(closed);
  for (const stream of child.stdio) stream?.destroy();
  watchdog.kill();

  return {
    ending: outputBytes > request.maxOutputBytes ? 'too_much_output' : ending,
    exitCode: child.exitCode,
    exitSignal: child.signalCode,
    stdout: Buffer.concat(output).toString(),
    stderr: stderr.toString(),
  };
}

function withinGrace(event: Promise<unknown>): Promise<unknown> {
  return Promise.race([event, delay(GRACE_MS, undefined, { ref: false })]);
}

function signalGroup(leader: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (leader.pid) process.kill(-leader.pid, signal);
  } catch {
    // The group is empty already, or this system has no process groups.
    leader.kill(signal);
  }
}

/** Its input closes when the worker dies, even by SIGKILL, and it then ends the group. */
function startWatchdog(leader: ChildProcess): ChildProcess {
  const script = 'read -r line; kill -s KILL -- "-$1"';
  return spawn('/bin/sh', ['-c', script, 'plenum-watchdog', String(leader.pid)], {
    detached: true,
    env: {},
    stdio: ['pipe', 'ignore', 'ignore'],
  }).on('error', () => undefined);
}
