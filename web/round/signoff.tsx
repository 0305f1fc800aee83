import { useState, type ReactNode } from 'react';
import type { Round, Stakeholder } from '../../domain/round/schemas.js';
import { ActionButton } from '../ui/action-button.js';
import type { Tone } from '../ui/badge.js';
import { TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import type { FormValues } from '../ui/form.js';
import { useTab } from '../ui/tabs.js';
import { localTime } from '../ui/time.js';
import { Callout } from './callout.js';
import { useRound } from './use-round.js';

/** `contentHash` is that of the text which the signer has read. The service refuses any other. */
function Approve({ contentHash }: { contentHash: string }): ReactNode {
  const { round, act } = useRound();
  const { title, version, version_assumed } = round.document;

  function approve(values: FormValues): Promise<void> {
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

function standingOf(
  me: Stakeholder,
  { deadline, verdict }: Round,
): { title: string; tone: Tone; text: string } {
  const isOwed = verdict?.missing.includes(me.login) ?? true;
  if (!isOwed && (me.stale || me.decision === undefined)) {
    const text = "Under this rule the owner's own approval does not count. You can still block.";
    return { title: 'No sign-off is asked of you', tone: 'neutral', text };
  }
  const changeable = 'You can change your decision until the round closes.';
  if (me.stale) {
    const sections = me.changed_sections?.length ? ` in ${me.changed_sections.join(', ')}` : '';
    const text = `The document has changed${sections} since you approved it.`;
    return { title: 'Your approval no longer counts', tone: 'warn', text };
  }
  switch (me.decision) {
    case undefined:
      return {
        title: 'Your sign-off is needed',
        tone: 'accent',
        text: `Decide by ${localTime(deadline)}.`,
      };
    case 'block':
      return { title: 'You block this document', tone: 'bad', text: changeable };
    case 'abstain':
      return { title: 'You abstain', tone: 'neutral', text: changeable };
    default:
      return { title: 'You have approved', tone: 'good', text: changeable };
  }
}

export function SignoffCallout({ me }: { me: Stakeholder }): ReactNode {
  const { round, act } = useRound();
  const currentHash = round.document.content_hash;
  const [readHash, setReadHash] = useState(currentHash);
  const [, showTab] = useTab();
  const { title, tone, text } = standingOf(me, round);
  const isUnread = readHash !== currentHash;

  function readAgain(): void {
    setReadHash(currentHash);
    showTab('document');
  }

  const actions = (
    <>
      {me.decision && <WithdrawDecision />}
      {me.decision !== 'abstain' && (
        <ActionButton
          label="Abstain"
          done="Your abstention is recorded."
          onClick={() => act('votes', { decision: 'abstain' })}
        />
      )}
      {me.decision !== 'block' && <Block />}
      {tone !== 'good' && !isUnread && <Approve contentHash={readHash} />}
      {isUnread && (
        <button type="button" className="button primary" onClick={readAgain}>
          Read the new text
        </button>
      )}
    </>
  );
  return (
    <Callout title={title} tone={isUnread ? 'warn' : tone} actions={actions}>
      {isUnread && !me.stale ? 'The document has changed since you opened this page.' : text}
    </Callout>
  );
}
