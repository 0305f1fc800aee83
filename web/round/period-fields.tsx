import { useState, type ReactNode } from 'react';
import { Input, Select } from '../ui/fields.js';
import type { FormValues } from '../ui/form.js';

interface PeriodFieldsProps {
  /** What a number of days means here. */
  daysLabel?: string;
  /** The service has no default to fall back on. */
  required?: boolean;
}

export function PeriodFields({ daysLabel = 'Days', required }: PeriodFieldsProps): ReactNode {
  const [kind, setKind] = useState('days');
  return (
    <div className="field-row">
      <Select
        label="Deadline"
        options={[
          ['days', 'After a number of days'],
          ['date', 'At the end of a day'],
          ['time', 'At an exact time'],
        ]}
        onChange={({ target }) => setKind(target.value)}
      />
      {kind === 'days' && (
        <Input
          label={daysLabel}
          name="days"
          type="number"
          min={1}
          required={required}
          placeholder={required ? undefined : 'As usual'}
        />
      )}
      {kind === 'date' && <Input label="Day" name="date" type="date" required />}
      {kind === 'time' && <Input label="Your time" name="time" type="datetime-local" required />}
    </div>
  );
}

export function readPeriod(values: FormValues): { days?: number; deadline?: string } {
  const time = values.text('time');
  const deadline = time ? new Date(time).toISOString() : values.text('date');
  return { days: values.number('days'), deadline };
}
