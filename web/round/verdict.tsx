import type { ReactNode } from 'react';
import type { Verdict } from '../../domain/round/schemas.js';
import { Card } from '../ui/card.js';
import { counted } from '../words.js';
import { Terms } from './terms.js';
import { useRound } from './use-round.js';

/** It counts for one policy, so it would mislead where several must be met. */
function Progress({ verdict: { approvals, needed } }: { verdict: Verdict }): ReactNode {
  return (
    <>
      <p className="figure">
        {approvals} of {counted(needed, 'approval')}
      </p>
      <div className="bar" aria-hidden="true">
        {approvals > 0 && <span className="good" style={{ flexGrow: approvals }} />}
        {needed > approvals && <span style={{ flexGrow: needed - approvals }} />}
      </div>
    </>
  );
}

export function VerdictCard(): ReactNode {
  const { verdict, signoff_reason, further_policies } = useRound().round;
  if (!verdict)
    return (
      <Card title="Sign-off">
        <Terms />
      </Card>
    );
  return (
    <Card title="Sign-off">
      <div className="stack tight">
        {!further_policies?.length && <Progress verdict={verdict} />}
        <p>{verdict.reason}</p>
        <Terms />
        {signoff_reason && <p className="hint">Why the owner went ahead: {signoff_reason}</p>}
      </div>
    </Card>
  );
}
