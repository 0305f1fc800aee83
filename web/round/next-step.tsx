import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Round } from '../../domain/round/schemas.js';
import { pageOf } from '../links.js';
import { ActionButton } from '../ui/action-button.js';
import { LocalTime } from '../ui/time.js';
import { counted } from '../words.js';
import { Callout } from './callout.js';
import { roundLook } from './looks.js';
import { SignoffCallout, WithdrawDecision } from './signoff.js';
import { useRound } from './use-round.js';

function Closed({ round }: { round: Round }): ReactNode {
  const { label, tone } = roundLook(round);
  const { version, version_assumed } = round.document;
  const record = round.record && (
    <Link className="button" href={pageOf.file(round.record)}>
      Read the record
    </Link>
  );
  return (
    <Callout title={label} tone={tone} actions={record}>
      This round closed on <LocalTime at={round.closed_at ?? round.deadline} />
      {!version_assumed && `, at version ${version}`}. The document below is as it stands today.
    </Callout>
  );
}

function ForStakeholder(): ReactNode {
  const { round, me, act } = useRound();
  if (!me) return null;
  if (round.stage === 'signoff') return <SignoffCallout me={me} />;
  if (me.decision === 'block') {
    return (
      <Callout title="Your block stands" tone="bad" actions={<WithdrawDecision />}>
        It will stop the next sign-off too, until you withdraw it or decide otherwise.
      </Callout>
    );
  }
  if (round.stage !== 'feedback' || me.responded) return null;
  const nothingToAdd = (
    <ActionButton
      label="I have nothing to add"
      done="You have responded."
      onClick={() => act('feedback', { type: 'none' })}
    />
  );
  return (
    <Callout title={`${round.owner} asks for your feedback`} actions={nothingToAdd}>
      Read the document and give feedback by <LocalTime at={round.deadline} />.
    </Callout>
  );
}

function ForOwner({ round }: { round: Round }): ReactNode {
  const { stage, stakeholders, items, verdict } = round;
  if (stage === 'feedback' && stakeholders.every(({ responded }) => responded)) {
    return (
      <Callout title="Everyone has responded" tone="good">
        You can close feedback now, without waiting for the deadline.
      </Callout>
    );
  }
  if (stage === 'synthesis') {
    const open = items.filter(({ status }) => status === 'open').length;
    return (
      <Callout title="Feedback is in">
        {open > 0
          ? `Work through ${counted(open, 'open item')}, and then request sign-off.`
          : 'No item is open. Request sign-off when the document is ready.'}
      </Callout>
    );
  }
  if (verdict?.state === 'blocked') {
    return (
      <Callout title={`Blocked by ${verdict.blocked_by.join(', ')}`} tone="bad">
        Nothing is approved until they decide otherwise. Revise the document, or reopen feedback.
      </Callout>
    );
  }
  if (verdict?.state === 'no_quorum') {
    return (
      <Callout title="The deadline passed without a verdict" tone="warn">
        Late decisions still count. You can also extend the deadline, or cancel the round.
      </Callout>
    );
  }
  return null;
}

/** What the round asks of the reader, if anything. */
export function NextStep(): ReactNode {
  const { round, leads } = useRound();
  if (round.stage === 'closed') return <Closed round={round} />;
  if (round.stage === 'opening') {
    return (
      <Callout title="The round is opening" tone="neutral">
        Plenum is waiting for GitHub. This page follows along by itself.
      </Callout>
    );
  }
  return (
    <>
      <ForStakeholder />
      {leads && <ForOwner round={round} />}
    </>
  );
}
