import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Round } from '../../domain/round/schemas.js';
import { isBlock } from '../../domain/round/vocabulary.js';
import { pageOf } from '../links.js';
import { ActionButton } from '../ui/action-button.js';
import { LocalTime } from '../ui/time.js';
import { counted } from '../words.js';
import { StandingBlocks } from './blocks.js';
import { Callout } from './callout.js';
import { Changes } from './changes.js';
import { roundLook } from './looks.js';
import { Check } from './pull-request.js';
import { SignoffCallout, WithdrawDecision } from './signoff.js';
import { useRound } from './use-round.js';
import { standInNote, useSeats } from './use-seats.js';
import { FinalPeriod, Holds } from './waiting.js';

function whatClosed({ outcome, closed_by }: Round): string {
  if (outcome !== 'bypassed')
    return closed_by ? `${closed_by} closed this round` : 'This round closed';
  return closed_by ? `${closed_by} merged the pull request` : 'The pull request was merged';
}

function Closed({ round }: { round: Round }): ReactNode {
  const { label, tone } = roundLook(round);
  const { version, version_assumed } = round.document;
  const record = round.record && (
    <Link className="button" href={pageOf.file(round.record)}>
      Read the record
    </Link>
  );
  return (
    <Callout title={label} tone={tone} actions={record} quote={round.reason}>
      {whatClosed(round)} on <LocalTime at={round.closed_at ?? round.deadline} />
      {!version_assumed && `, at version ${version}`}.{' '}
      {round.postponed_until && (
        <>
          It is postponed until <LocalTime at={round.postponed_until} />.{' '}
        </>
      )}
      {round.outcome === 'bypassed' && 'The round had not approved its documents.'}
    </Callout>
  );
}

function ForStakeholder(): ReactNode {
  const { round, me, act, isMe } = useRound();
  const seats = useSeats();
  const { decided, standsInFor } = seats;
  const all = me ? [me, ...standsInFor] : standsInFor;
  if (round.stage === 'signoff' || round.pull_request) {
    const seat = decided ?? me ?? all.find(({ decision, stale }) => !decision || stale) ?? all[0];
    if (!seat) return null;
    return (
      <>
        <SignoffCallout seat={seat} seats={seats} />
        <Changes seat={seat} />
      </>
    );
  }
  if (isBlock(decided?.decision)) {
    return (
      <Callout title="Your block stands" tone="bad" actions={<WithdrawDecision />}>
        It will stop the next sign-off too, until you withdraw it or decide otherwise.{' '}
        {standInNote(seats, me)}
      </Callout>
    );
  }
  if (round.stage !== 'feedback' || all.every(({ responded }) => responded)) return null;
  const nothingToAdd = (
    <ActionButton
      label="I have nothing to add"
      done="You have responded."
      onClick={() => act('feedback', { type: 'none' })}
    />
  );
  return (
    <Callout
      title={
        isMe(round.owner) ? 'You are a stakeholder too' : `${round.owner} asks for your feedback`
      }
      actions={nothingToAdd}
    >
      Read the document and give feedback by <LocalTime at={round.deadline} />. {standInNote(seats)}
    </Callout>
  );
}

function ForOwner({ round }: { round: Round }): ReactNode {
  const { stage, stakeholders, items, verdict, pull_request } = round;
  if (stage === 'feedback' && !pull_request && stakeholders.every(({ responded }) => responded)) {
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
        Plenum is waiting for the forge. This page follows along by itself.
      </Callout>
    );
  }
  return (
    <>
      <Check />
      <FinalPeriod />
      <ForStakeholder />
      <StandingBlocks />
      <Holds />
      {leads && <ForOwner round={round} />}
    </>
  );
}
