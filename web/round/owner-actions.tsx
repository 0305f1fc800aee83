import type { ReactNode } from 'react';
import { describeRule } from '../../domain/round/rule.js';
import { Card } from '../ui/card.js';
import { Input, TextArea } from '../ui/fields.js';
import { FormDialog } from '../ui/form-dialog.js';
import { Notice } from '../ui/notice.js';
import { useTab } from '../ui/tabs.js';
import { PeriodFields, readPeriod } from './period-fields.js';
import { readRule, RuleFields } from './rule-fields.js';
import { ruleInWords } from './terms.js';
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

function SignoffRule(): ReactNode {
  const { round } = useRound();
  const { rule, rule_source, added_rule, policy } = round;
  if (rule_source !== 'policy') {
    return <RuleFields usual={ruleInWords(round)} ownerMayCount={policy?.owner_counts} />;
  }
  return (
    <RuleFields
      label="Added condition"
      usual={added_rule ? `As before: ${describeRule(added_rule)}` : 'None'}
      hint={`The rule stays: ${ruleInWords(round)}. You can add a condition that asks for more.`}
      ownerMayCount={rule.owner_counts ?? false}
    />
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
      <SignoffRule />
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
  const { round, act } = useRound();
  return (
    <FormDialog
      label="Cancel round"
      look="link"
      danger
      done="The round is cancelled."
      onSubmit={(values) => act('cancel', { reason: values.text('reason') })}
    >
      <p className="muted">
        The round closes for good and leaves a record.{' '}
        {round.pull_request
          ? 'The pull request stays open, and its check does not pass.'
          : 'The document gets its earlier status back.'}
      </p>
      <TextArea label="Reason" name="reason" rows={2} />
    </FormDialog>
  );
}

function RejectDocument(): ReactNode {
  const { act } = useRound();
  return (
    <FormDialog
      label="Close as rejected"
      danger
      done="The round is closing as rejected."
      onSubmit={(values) => act('reject', { reason: values.text('reason') })}
    >
      <p className="muted">
        The round closes for good and leaves a record, which says that you rejected the document.
      </p>
      <TextArea label="Reason" name="reason" rows={2} required />
    </FormDialog>
  );
}

function Postpone(): ReactNode {
  const { round, act } = useRound();
  return (
    <FormDialog
      label="Postpone"
      done="The round is closing as postponed."
      onSubmit={(values) =>
        act('postpone', { until: values.text('until') ?? '', reason: values.text('reason') })
      }
    >
      <p className="muted">
        The round closes and leaves a record. Taking the document up again takes a new round.
      </p>
      <Input
        label="Until"
        name="until"
        type="date"
        required
        hint={`${round.owner} is reminded on that day.`}
      />
      <TextArea label="Reason" name="reason" rows={2} required />
    </FormDialog>
  );
}

export function OwnerActions(): ReactNode {
  const { round, leads, isMe } = useRound();
  if (!leads) return null;
  return (
    <Card title={isMe(round.owner) ? 'As the owner' : 'As an admin'} action={<CancelRound />}>
      <div className="buttons even">
        {round.stage === 'feedback' ? <CloseFeedback /> : <ReopenFeedback />}
        {round.stage !== 'signoff' && <RequestSignoff />}
        <Postpone />
        <RejectDocument />
      </div>
    </Card>
  );
}
