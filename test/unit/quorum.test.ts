import { describe, expect, it } from 'vitest';
import { percentOf, readFraction, readPercentage, votesNeeded } from '../../domain/quorum.js';

describe('readFraction', () => {
  it.each([
    ['4 / 6', 2, 3],
    [0.67, 2, 3],
    ['0.7', 7, 10],
    [1, 1, 1],
  ])('reads %s as %i/%i', (written, numerator, denominator) => {
    expect(readFraction(written)).toEqual({ numerator, denominator });
  });

  it.each(['0', '0/0', '3/2', '1/0', 1.5, 'half'])('refuses %s', (written) => {
    expect(readFraction(written)).toBeUndefined();
  });
});

describe('votesNeeded', () => {
  it.each([
    [66, 3, 2],
    [67, 3, 3],
    [66.67, 3, 2],
    [66.7, 3, 2],
    [66.68, 3, 3],
    [66.7, 2000, 1333],
    ['2/3', 2000, 1334],
    [50, 4, 2],
    [7, 100, 7],
    [100, 200, 200],
    [50, 0, 0],
  ])('a percentage of %s among %i takes %i', (written, total, needed) => {
    expect(votesNeeded(total, readPercentage(written))).toBe(needed);
  });

  it('is one more than everyone when the share is out of reach', () => {
    expect(votesNeeded(4, readPercentage('9/2'))).toBe(5);
  });
});

describe('percentOf', () => {
  it('rounds to the decimals asked for', () => {
    expect([percentOf(2, 3, 1), percentOf(1, 2, 1), percentOf(0, 0, 1)]).toEqual([66.7, 50, 0]);
  });
});
