import type { ReactNode } from 'react';
import { Card } from '../ui/card.js';
import { counted } from '../words.js';
import { describeRule } from './rule-fields.js';
import { useRound } from './use-round.js';

export function VerdictCard(): ReactNode {
  const { verdict, rule, signoff_reason } = useRound().round;
  if (!verdict) return null;
  const { approvals, needed, reason } = verdict;
  return (
    <Card title="Sign-off">
      <div className="stack tight">
        <p className="figure">
          {approvals} of {counted(needed, 'approval')}
        </p>
        <div className="bar" aria-hidden="true">
          {approvals > 0 && <span className="good" style={{ flexGrow: approvals }} />}
          {needed > approvals && <span style={{ flexGrow: needed - approvals }} />}
        </div>
        <p>{reason}</p>
        <p className="hint">Rule: {describeRule(rule)}, and no block.</p>
        {signoff_reason && <p className="hint">Why the owner went ahead: {signoff_reason}</p>}
      </div>
    </Card>
  );
}
