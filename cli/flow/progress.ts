import type { AnalysisProgress } from '../../adapters/code/analysis.js';

const CLEAR_LINE = '\r\u001B[K';
const REDRAW_MS = 250;

function describe(progress: AnalysisProgress | undefined): string {
  if (!progress) return 'Finding the files';
  const { filesRead, files, namesResolved } = progress;
  return namesResolved > 0
    ? `Following calls: ${namesResolved} names looked up`
    : `Reading files: ${filesRead} of ${files}`;
}

/** Keeps one line on a terminal up to date while the work runs, and then removes it. */
export async function withProgress<Result>(
  work: (onProgress: (progress: AnalysisProgress) => void) => Promise<Result>,
  terminal: Pick<NodeJS.WriteStream, 'isTTY' | 'write'> = process.stderr,
): Promise<Result> {
  if (!terminal.isTTY) return work(() => {});
  const start = Date.now();
  let latest: AnalysisProgress | undefined;
  const timer = setInterval(() => {
    terminal.write(
      `${CLEAR_LINE}${describe(latest)} (${Math.floor((Date.now() - start) / 1000)} s)`,
    );
  }, REDRAW_MS);
  try {
    return await work((progress) => void (latest = progress));
  } finally {
    clearInterval(timer);
    terminal.write(CLEAR_LINE);
  }
}
