// The analysis words its advice with the keys of a request. Whoever typed flags is told the flags.
import { PlenumError } from '../../domain/errors.js';

const FLAGS: Record<string, string> = {
  'entry_point.file': 'the entry file',
  'entry_point.symbol': 'the entry',
  max_depth: '--max-depth',
  project_root: '--project-root',
  src_root: '--src-root',
  time_budget_seconds: '--time-budget',
};

/** Not within a path or a call, where it is a name of the project's. */
const KEY = new RegExp(`(?<![^\\s])(${Object.keys(FLAGS).join('|')})(?=[.,:]?(\\s|$))`, 'g');

export function withFlagNames(text: string): string {
  return text.replace(KEY, (key) => FLAGS[key] ?? key);
}

export function throwWithFlagNames(error: unknown): never {
  if (!(error instanceof PlenumError)) throw error;
  throw new PlenumError({ ...error.problem, detail: withFlagNames(error.message) });
}
