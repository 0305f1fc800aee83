import which from 'which';

/** The program that `variable` names, else the first of `names` on PATH. */
export function findProgram(variable: string, names: string[]): string {
  const candidates = process.env[variable] ? [process.env[variable]] : names;
  for (const candidate of candidates) {
    const path = which.sync(candidate, { nothrow: true });
    if (path) return path;
  }
  throw new Error(
    `These tests need ${candidates[0]}. Run scripts/install-diagram-tools.sh, or set ${variable} to the program.`,
  );
}

export function findChromium(): string {
  return findProgram('PLENUM_CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
}

export function findPlantUml(): string {
  return findProgram('PLENUM_PLANTUML', ['plantuml']);
}
