import type { ReactNode } from 'react';
import { describeRule } from '../../domain/round/rule.js';
import type { Round } from '../../domain/round/schemas.js';
import { describeTerms, freezeRule } from '../../domain/round/tally.js';
import { sourceOfRule } from '../../domain/round/templates/text.js';
import { durationInWords } from '../words.js';
import { useRound } from './use-round.js';

/** The rule and its source, without any added rule, whose source is always a request. */
export function ruleInWords(round: Round): string {
  const words = describeTerms({ rule: freezeRule(round), policy: round.policy });
  return words.charAt(0).toUpperCase() + words.slice(1) + sourceOfRule(round);
}

/** What an approval takes. */
export function Terms(): ReactNode {
  const { round } = useRound();
  const { added_rule, final_comment_period: period } = round;
  return (
    <div className="stack tight">
      <p className="hint">Rule: {ruleInWords(round)}.</p>
      {added_rule && <p className="hint">Added for this round: {describeRule(added_rule)}.</p>}
      {period && (
        <p className="hint">
          Final comment period: {durationInWords(period.duration)} from when the rule is met.
        </p>
      )}
    </div>
  );
}
