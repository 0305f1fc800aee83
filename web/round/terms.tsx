import type { ReactNode } from 'react';
import { describeRule } from '../../domain/round/rule.js';
import type { Round } from '../../domain/round/schemas.js';
import { rulesInWords } from '../../domain/round/shown.js';
import { durationInWords } from '../words.js';
import { useRound } from './use-round.js';

function capitalized(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** The rule and its source, without any added rule, whose source is always a request. */
export function ruleInWords(round: Round): string {
  return capitalized(
    rulesInWords(round)
      .map(([, words]) => words)
      .join(', as well as '),
  );
}

/** What an approval takes. */
export function Terms(): ReactNode {
  const { round } = useRound();
  const { added_rule, final_comment_period: period } = round;
  return (
    <div className="stack tight">
      {rulesInWords(round).map(([label, words], index) => (
        <p key={index} className="hint">
          {label}: {capitalized(words)}.
        </p>
      ))}
      {added_rule && <p className="hint">Added for this round: {describeRule(added_rule)}.</p>}
      {period && (
        <p className="hint">
          Final comment period: {durationInWords(period.duration)} from when the rule is met.
        </p>
      )}
    </div>
  );
}
