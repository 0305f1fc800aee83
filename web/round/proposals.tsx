import { diffLines, diffWordsWithSpace } from 'diff';
import { memo, type ReactNode } from 'react';
import type { Proposal } from '../../domain/round/schemas.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { FormDialog } from '../ui/form-dialog.js';
import { useRound } from './use-round.js';

/** Past this many changed words, a diff by word is slow to make and hard to read. */
const MAX_WORD_EDITS = 400;

const Diff = memo(function Diff({ before, after }: { before: string; after: string }): ReactNode {
  const changes =
    diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ??
    diffLines(`${before}\n`, `${after}\n`);
  return (
    <div className="diff" dir="auto">
      {changes.map(({ added, removed, value }, index) => {
        if (added) return <ins key={index}>{value}</ins>;
        return removed ? <del key={index}>{value}</del> : value;
      })}
    </div>
  );
});

function Accept({ proposal: { number, section, items } }: { proposal: Proposal }): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Accept"
      title={`Accept proposal ${number}`}
      look="button small"
      done="The document has the new wording."
      onSubmit={() => act(`proposals/${number}/accept`)}
    >
      <p className="muted">
        This replaces the section “{section}”, raises the document's version, and marks{' '}
        {items.join(', ')} as incorporated.
      </p>
    </FormDialog>
  );
}

function ProposalCard({ proposal }: { proposal: Proposal }): ReactNode {
  const { leads } = useRound();
  const { number, section, old_text, new_text, rationale, items, status } = proposal;
  const action =
    status === 'accepted' ? (
      <Badge label="Accepted" tone="good" />
    ) : (
      leads && <Accept proposal={proposal} />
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
