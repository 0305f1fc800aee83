import type { Command } from 'commander';

/** Users' text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

/** A command's result, on stdout: as JSON with `--json`, else as `render` words it. */
export function print<Result>(
  command: Command,
  result: Result,
  render: (result: Result) => string,
): void {
  const text = wantsJson(command) ? JSON.stringify(result, null, 2) : printable(render(result));
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

/** Progress and diagnostics, on stderr. */
export function note(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}
