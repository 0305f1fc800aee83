import type { ReactNode } from 'react';
import type { Proposal } from '../../domain/round/schemas.js';
import { Diff } from '../content/diff.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { FormDialog } from '../ui/form-dialog.js';

import { ApprovalsAtStake } from './edit-document.js';
import { useRound } from './use-round.js';

function Accept({ proposal: { number, section, items } }: { proposal: Proposal }): ReactNode {
  const { round, act } = useRound();
  const open = items.filter((id) =>
    round.items.some((item) => item.id === id && item.status === 'open'),
  );
  const resolved = items.filter((id) => !open.includes(id));
  return (
    <FormDialog
      label="Accept"
      title={`Accept proposal ${number}`}
      look="button small"
      done="The document has the new wording."
      onSubmit={() => act('proposals/{n}/accept', {}, { n: number })}
    >
      <p className="muted">
        This replaces the section “{section}”, and raises the document's version.
        {open.length > 0 && ` It marks ${open.join(', ')} as incorporated.`}
        {resolved.length > 0 && ` It leaves ${resolved.join(', ')} resolved as before.`}
      </p>
      <ApprovalsAtStake round={round} />
    </FormDialog>
  );
}

function ProposalCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { round, leads } = useRound();
  const { number, section, old_text, new_text, rationale, items, status } = proposal;
  const action =
    status === 'accepted' ? (
      <Badge label="Accepted" tone="good" />
    ) : (
      leads && !round.pull_request && <Accept proposal={proposal} />
    );
  return (
    <Card title={`Proposal ${number}: ${section}`} action={action}>
      <div className="stack tight">
        <p>{rationale}</p>
        <Diff before={old_text.trim()} after={new_text.trim()} />
        <p className="hint">Written by a model, in answer to {items.join(', ')}.</p>
      </div>
    </Card>
  );
}

export function Proposals(): ReactNode {
  return useRound().round.proposals.map((proposal) => (
    <ProposalCard key={proposal.number} proposal={proposal} />
  ));
}
