import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { DeliberationOutcome } from '../../../web/discussion/run-outcome.js';

it('a deliberation warns only of agents whose last call failed', () => {
  const turnInWhich = (failing: string) => ({
    responses: ['security', 'architect'].map((participant) =>
      participant === failing
        ? { participant, status: 'failed', error: 'It is down.' }
        : { participant, status: 'replied' },
    ),
  });
  const history = [turnInWhich('security'), turnInWhich('architect')];
  const result = { stop_reason: 'max_turns', turns: 2, tokens: { input: 0, output: 0 }, history };
  const shown = renderToStaticMarkup(createElement(DeliberationOutcome, { result }));
  expect(shown.match(/\w+: It is down/g)).toEqual(['Architect: It is down']);
});
