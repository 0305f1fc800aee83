import type { ReactNode } from 'react';
import type { Stakeholder } from '../../domain/round/schemas.js';
import { ActionButton } from '../ui/action-button.js';
import { Input } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { useRound } from './use-round.js';

/** Names a delegate for the reader's own seat, or takes the seat back. */
export function Delegation({ me }: { me: Stakeholder }): ReactNode {
  const { act } = useRound();
  if (me.delegate) {
    const stands = me.decided_by ? ` What ${me.decided_by} decided stands until you decide.` : '';
    return (
      <ActionButton
        label="Take my seat back"
        look="link"
        done={`${me.delegate} is no longer named as your delegate.${stands}`}
        onClick={() => act('delegate', { delegate: null })}
      />
    );
  }
  return (
    <FormDialog
      label="Delegate"
      title="Delegate your seat"
      look="link"
      done="Your delegate is named."
      onSubmit={(values) => act('delegate', { delegate: values.text('delegate') ?? '' })}
    >
      <Input
        label="Login"
        name="delegate"
        required
        hint="One person, other than the owner. In this round they can respond and decide in your seat, and a later decision of yours replaces theirs."
      />
    </FormDialog>
  );
}
