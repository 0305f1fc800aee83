/** An exact fraction, so that two votes of three meet a share of 2/3. */
export interface Share {
  numerator: number;
  denominator: number;
}

const RECURRING_DENOMINATORS = [3, 6, 7, 9];

/** Reads `2/3`, `0.5`, or `0.67`, which is how people write 2/3. Undefined unless in (0, 1]. */
export function readShare(written: string | number): Share | undefined {
  const [, top, bottom] = /^(\d+) ?\/ ?(\d+)$/.exec(String(written)) ?? [];
  const share = top ? lowestTerms(Number(top), Number(bottom)) : fromDecimal(String(written));
  return share && share.numerator > 0 && share.numerator <= share.denominator ? share : undefined;
}

function fromDecimal(written: string): Share | undefined {
  if (!/^\d(\.\d{1,15})?$/.test(written)) return undefined;
  const value = Number(written);
  const places = written.split('.')[1]?.length ?? 0;
  const recurring = RECURRING_DENOMINATORS.map((denominator) =>
    lowestTerms(Math.round(value * denominator), denominator),
  ).find(
    ({ numerator, denominator }) =>
      places > 1 && Number((numerator / denominator).toFixed(places)) === value,
  );
  return recurring ?? lowestTerms(Math.round(value * 10 ** places), 10 ** places);
}

function lowestTerms(numerator: number, denominator: number): Share {
  let [divisor, rest] = [numerator, denominator];
  while (rest > 0) [divisor, rest] = [rest, divisor % rest];
  return { numerator: numerator / divisor, denominator: denominator / divisor };
}

/** How many of `total` make up the share. */
export function neededOf(total: number, { numerator, denominator }: Share): number {
  return Math.ceil((total * numerator) / denominator);
}

export function formatShare({ numerator, denominator }: Share): string {
  return numerator === denominator ? 'all' : `at least ${numerator}/${denominator}`;
}
