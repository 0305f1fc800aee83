import type { ReactNode } from 'react';
import { Card } from '../ui/card.js';
import { TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { Notice } from '../ui/notice.js';
import { useTab } from '../ui/tabs.js';
import { PeriodFields, readPeriod } from './period-fields.js';
import { describeRule, readRule, RuleFields } from './rule-fields.js';
import { useRound } from './use-round.js';

function CloseFeedback(): ReactNode {
  const { round, act } = useRound();
  const [, showTab] = useTab();
  const silent = round.stakeholders.filter(({ responded }) => !responded);

  async function close(): Promise<void> {
    await act('close-feedback', {});
    showTab('feedback');
  }

  return (
    <FormDialog label="Close feedback" done="Feedback is closed." onSubmit={close}>
      <p className="muted">
        The round moves on to synthesis. Feedback that comes later is kept, and marked as late.
      </p>
      {silent.length > 0 && (
        <Notice tone="warn">
          No response yet from {silent.map(({ login }) => login).join(', ')}.
        </Notice>
      )}
    </FormDialog>
  );
}

function RequestSignoff(): ReactNode {
  const { round, act } = useRound();
  const concerns = round.items.filter(
    ({ type, status, agent }) => type === 'concern' && status === 'open' && !agent,
  );
  return (
    <FormDialog
      label="Request sign-off"
      look={round.stage === 'synthesis' ? 'button primary' : 'button'}
      done="Sign-off is requested."
      onSubmit={(values) =>
        act('request-signoff', {
          reason: values.text('reason'),
          rule: readRule(values),
          ...readPeriod(values),
        })
      }
    >
      {concerns.length > 0 && (
        <TextArea
          label="Reason to go on"
          name="reason"
          rows={2}
          required
          hint={`Concerns are still open: ${concerns.map(({ id }) => id).join(', ')}. Your reason goes into the record.`}
        />
      )}
      <RuleFields usual={describeRule(round.rule)} />
      <PeriodFields />
    </FormDialog>
  );
}

function ReopenFeedback(): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Reopen feedback"
      done="Feedback is open again."
      onSubmit={(values) => act('reopen-feedback', readPeriod(values))}
    >
      <p className="muted">Approvals given so far are cleared. Blocks stay.</p>
      <PeriodFields />
    </FormDialog>
  );
}

function CancelRound(): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Cancel round"
      look="link"
      danger
      done="The round is cancelled."
      onSubmit={(values) => act('cancel', { reason: values.text('reason') })}
    >
      <p className="muted">
        The round closes for good and leaves a record. The document gets its earlier status back.
      </p>
      <TextArea label="Reason" name="reason" rows={2} />
    </FormDialog>
  );
}

export function OwnerActions(): ReactNode {
  const { round, leads } = useRound();
  if (!leads) return null;
  return (
    <Card title="As the owner" action={<CancelRound />}>
      <div className="buttons even">
        {round.stage === 'feedback' ? <CloseFeedback /> : <ReopenFeedback />}
        {round.stage !== 'signoff' && <RequestSignoff />}
      </div>
    </Card>
  );
}
