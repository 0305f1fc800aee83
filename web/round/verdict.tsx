import type { ReactNode } from 'react';
import { Card } from '../ui/card.js';
import { counted } from '../words.js';
import { Terms } from './terms.js';
import { useRound } from './use-round.js';

export function VerdictCard(): ReactNode {
  const { verdict, signoff_reason } = useRound().round;
  if (!verdict)
    return (
      <Card title="Sign-off">
        <Terms />
      </Card>
    );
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
        <Terms />
        {signoff_reason && <p className="hint">Why the owner went ahead: {signoff_reason}</p>}
      </div>
    </Card>
  );
}
