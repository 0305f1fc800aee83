import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { Round, Stakeholder } from '../../domain/round/schemas.js';
import { isSettled } from '../../domain/round/shown.js';
import { approves, votersOf } from '../../domain/round/tally.js';
import { isBlock } from '../../domain/round/vocabulary.js';
import { queries } from '../api/queries.js';
import { ActionButton } from '../ui/action-button.js';
import type { Tone } from '../ui/badge.js';
import { TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { ExternalLink } from '../ui/page.js';
import { useTab } from '../ui/tabs.js';
import { localTime } from '../ui/time.js';
import { Callout } from './callout.js';
import { useRound } from './use-round.js';
import { standInNote, type Seats } from './use-seats.js';

/** `contentHash` is that of the text which the signer has read. The service refuses any other. */
function Approve({ contentHash }: { contentHash: string }): ReactNode {
  const { round, act } = useRound();
  const { title, version, version_assumed } = round.document;

  function approve(values: FormValues): Promise<Round> {
    const note = values.text('note');
    const decision = note ? 'approve-note' : 'approve';
    return act('votes', { decision, note, content_hash: contentHash });
  }

  return (
    <FormDialog
      label="Approve"
      look="button primary"
      icon="check"
      done="Your approval is recorded."
      onSubmit={approve}
    >
      <p className="muted">
        You approve {!version_assumed && `version ${version} of `}“{title}”. If its text changes
        before the verdict, you will be asked again.
      </p>
      <TextArea
        label="Note"
        name="note"
        rows={2}
        hint="“ACTION: @name …” waits in that person's inbox once the round has closed."
      />
    </FormDialog>
  );
}

function Block(): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Block"
      danger
      done="Your block is recorded."
      onSubmit={(values) => act('votes', { decision: 'block', note: values.text('note') })}
    >
      <TextArea
        label="Reason"
        name="note"
        rows={3}
        required
        hint="One block stops approval. Say what has to change."
      />
    </FormDialog>
  );
}

function Reject({ contentHash }: { contentHash: string }): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Reject"
      danger
      done="Your rejection is recorded."
      onSubmit={(values) =>
        act('votes', { decision: 'reject', note: values.text('note'), content_hash: contentHash })
      }
    >
      <TextArea
        label="Reason"
        name="note"
        rows={3}
        required
        hint="The round closes as rejected once as many reject as the rule needs to approve. Until then, yours is a block."
      />
    </FormDialog>
  );
}

export function WithdrawDecision(): ReactNode {
  const { act } = useRound();
  return (
    <ActionButton
      label="Withdraw"
      done="Your decision is withdrawn."
      onClick={() => act('votes', { decision: 'withdraw' })}
    />
  );
}

interface Standing {
  title: string;
  tone: Tone;
  text: string;
}

/** For a seat in which the reader has decided, or nobody has. */
function ownStanding(seat: Stakeholder, round: Round): Standing {
  const { deadline, verdict, owner, stage } = round;
  const noun = round.pull_request ? 'pull request' : 'document';
  if (!votersOf(round).includes(seat) && (seat.stale || seat.decision === undefined)) {
    const whose = seat.login === owner ? "the owner's own approval" : 'an approval in this seat';
    const text = `Under this rule ${whose} does not count. You can still block.`;
    return { title: 'No sign-off is asked of you', tone: 'neutral', text };
  }
  const changeable = 'You can change your decision until the round closes.';
  if (seat.stale) {
    const sections = seat.changed_sections?.length ? ` in ${seat.changed_sections.join(', ')}` : '';
    const text = `The ${noun} has changed${sections} since you approved it.`;
    return { title: 'Your approval no longer counts', tone: 'warn', text };
  }
  switch (seat.decision) {
    case undefined:
      if (isSettled(verdict) || stage === 'synthesis')
        return {
          title: 'You have not decided',
          tone: 'neutral',
          text: 'Your review would still count.',
        };
      return {
        title: verdict?.final_at ? 'You have not decided' : 'Your sign-off is needed',
        tone: 'accent',
        text: `Decide by ${localTime(verdict?.final_at ?? deadline)}.`,
      };
    case 'block':
      return { title: `You block this ${noun}`, tone: 'bad', text: changeable };
    case 'reject':
      return { title: `You reject this ${noun}`, tone: 'bad', text: changeable };
    case 'abstain':
      return { title: 'You abstain', tone: 'neutral', text: changeable };
    default:
      return { title: 'You have approved', tone: 'good', text: changeable };
  }
}

/** For a seat in which someone else has decided: the reader's delegate, or the seat's holder. */
function othersStanding(seat: Stakeholder, isOwnSeat: boolean): Standing {
  const { login, decided_by = login, decision, stale } = seat;
  const title = `${decided_by} has decided${isOwnSeat ? ' for you' : ''}`;
  if (stale)
    return {
      title,
      tone: 'warn',
      text: 'The document has changed since, so that approval no longer counts.',
    };
  const isFinal = isBlock(decision) && !isOwnSeat;
  const text = isFinal
    ? 'A delegate cannot lift that block.'
    : 'A decision of yours would replace theirs.';
  return { title, tone: 'neutral', text };
}

export function SignoffCallout({ seat, seats }: { seat: Stakeholder; seats: Seats }): ReactNode {
  const { round, me, act } = useRound();
  const currentHash = round.document.content_hash;
  const [readHash, setReadHash] = useState(currentHash);
  const [, showTab] = useTab();
  const pull = round.pull_request;
  const shown = useQuery({ ...queries.roundDocument(round), enabled: !pull }).data;
  const isOnScreen = shown?.content_hash === readHash && readHash === currentHash;
  const isUnread = !pull && readHash !== currentHash;
  const mine = seats.decided?.decision;
  const isOthers = seat.decision !== undefined && !mine;
  const { title, tone, text } = isOthers
    ? othersStanding(seat, seat === me)
    : ownStanding(seat, round);

  function readAgain(): void {
    setReadHash(currentHash);
    showTab('document');
  }

  // Nobody should decide on a text that the page cannot show.
  const deciding = pull ? (
    <ExternalLink href={`${pull.url}/files`}>Review on the pull request</ExternalLink>
  ) : (
    <>
      {mine !== 'reject' && isOnScreen && <Reject contentHash={readHash} />}
      {mine !== 'block' && <Block />}
      {!(mine && approves(seat)) && isOnScreen && <Approve contentHash={readHash} />}
    </>
  );
  const actions = (
    <>
      {mine && <WithdrawDecision />}
      {mine !== 'abstain' && (
        <ActionButton
          label="Abstain"
          done="Your abstention is recorded."
          onClick={() => act('votes', { decision: 'abstain' })}
        />
      )}
      {deciding}
      {isUnread && (
        <button type="button" className="button primary" onClick={readAgain}>
          Read the new text
        </button>
      )}
    </>
  );
  const mayDecide = !isOthers || seat === me || !isBlock(seat.decision);
  return (
    <Callout title={title} tone={isUnread ? 'warn' : tone} actions={mayDecide && actions}>
      {isUnread && !seat.stale ? 'The document has changed since you opened this page.' : text}{' '}
      {standInNote(seats, me)}
    </Callout>
  );
}
