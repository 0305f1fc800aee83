import type { ReactNode } from 'react';
import { isSettled } from '../../domain/round/shown.js';
import { Card } from '../ui/card.js';
import { FormDialog } from '../ui/form-dialog.js';
import { Due, LocalTime } from '../ui/time.js';
import { PeriodFields, readPeriod } from './period-fields.js';
import { useRound } from './use-round.js';

function Extend(): ReactNode {
  const { act, round } = useRound();
  return (
    <FormDialog
      label="Move"
      title="Move the deadline"
      look="link"
      done="The deadline has moved."
      onSubmit={(values) => act('extend', readPeriod(values))}
    >
      <PeriodFields daysLabel="More days" required />
      <p className="hint">A day ends at midnight in {round.time_zone}.</p>
    </FormDialog>
  );
}

export function Deadline(): ReactNode {
  const { round, leads } = useRound();
  const { stage, deadline, next_reminder, reminders_sent, verdict } = round;
  // The final comment period has an end of its own, and no reminders.
  if ((stage !== 'feedback' && stage !== 'signoff') || verdict?.final_at || isSettled(verdict))
    return null;
  return (
    <Card title="Deadline" action={leads && <Extend />}>
      <p className="figure">
        <LocalTime at={deadline} />
      </p>
      <Due at={deadline} />
      <dl className="facts">
        <dt>Next reminder</dt>
        <dd>{next_reminder ? <LocalTime at={next_reminder} /> : 'None'}</dd>
        <dt>Reminders sent</dt>
        <dd>{reminders_sent}</dd>
      </dl>
    </Card>
  );
}
