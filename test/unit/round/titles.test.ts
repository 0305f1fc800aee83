import { expect, it } from 'vitest';
import { reviewTitle } from '../../../domain/round/templates/text.js';

it.each([
  ['prd', true, 'PRD Review: Kites v1'],
  ['epic', true, 'Epic Review: Kites v1'],
  ['adr', true, 'ADR Review: Kites'],
  ['adr', undefined, 'ADR Review: Kites v1'],
])('titles the issue of a %s whose version is assumed: %s', (type, version_assumed, title) => {
  const document = { type, title: 'Kites', version: '1', version_assumed };
  expect(reviewTitle({ document })).toBe(title);
});
