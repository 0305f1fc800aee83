export function heading(title: string): void {
  console.log(`\n${title}`);
}

function line(label: string, value: number, unit: string): string {
  const shown = Number.isInteger(value) ? value : Number(value.toPrecision(3));
  return `  ${label.padEnd(64)} ${shown} ${unit}`.trimEnd();
}

export function figure(label: string, value: number, unit = ''): void {
  console.log(line(label, value, unit));
}

/** A figure beside its target. A miss is printed, not thrown: speed depends on the machine. */
export function target(
  label: string,
  value: number,
  unit: string,
  { atMost = Infinity, atLeast = -Infinity }: { atMost?: number; atLeast?: number },
): void {
  const bound = atMost === Infinity ? `at least ${atLeast}` : `at most ${atMost}`;
  const verdict = value <= atMost && value >= atLeast ? 'met' : 'MISSED';
  console.log(`${line(label, value, unit)}  (${bound}: ${verdict})`);
}

export function percentile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** How many milliseconds `work` takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
