import type { ReactNode } from 'react';
import { describeLifting } from '../../domain/round/tally.js';
import { isBlock } from '../../domain/round/vocabulary.js';
import { listed } from '../../domain/words.js';
import { Card } from '../ui/card.js';
import { TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { LocalTime } from '../ui/time.js';
import { Callout } from './callout.js';
import { useRound } from './use-round.js';

/** The reader's own block has a callout of its own. */
export function StandingBlocks(): ReactNode {
  const { round, leads, isMe } = useRound();
  const blocked = round.stakeholders.filter(({ decision }) => isBlock(decision));
  if (blocked.every(({ login, decided_by = login }) => isMe(decided_by))) return null;
  const names = blocked.map(({ login, decided_by }) =>
    decided_by ? `${decided_by} for ${login}` : login,
  );
  const isSignoff = round.stage === 'signoff';
  return (
    <Callout title={`Blocked by ${listed(names)}`} tone="bad">
      {isSignoff || round.pull_request
        ? 'Nothing is approved while a block stands.'
        : 'A block from an earlier sign-off still stands, and will stop the next one too.'}
      {isSignoff && leads && ' Revise the document, or reopen feedback.'}
      {round.policy && ' An admin who has not owned its round can overrule it.'}
    </Callout>
  );
}

export function Overrule({ login }: { login: string }): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Overrule"
      title={`Overrule the block by ${login}`}
      look="link"
      danger
      done="The block is overruled."
      onSubmit={(values) => act('overrule', { login, reason: values.text('reason') })}
    >
      <p className="muted">
        This lifts the block and adds no approval. If the rule is met without it, the round goes on
        to its verdict. The record keeps the block, your name and your reason.
      </p>
      <TextArea label="Reason" name="reason" rows={2} required />
    </FormDialog>
  );
}

export function LiftedBlocks(): ReactNode {
  const { lifted_blocks } = useRound().round;
  if (!lifted_blocks) return null;
  return (
    <Card title="Lifted blocks" count={lifted_blocks.length}>
      <ul className="people">
        {lifted_blocks.map((lifted) => (
          <li key={lifted.login}>
            <p>{describeLifting(lifted)}</p>
            {lifted.note && <p className="muted">The block: “{lifted.note}”</p>}
            {lifted.reason && <p className="muted">Reason: “{lifted.reason}”</p>}
            <p className="muted">
              <LocalTime at={lifted.at} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
