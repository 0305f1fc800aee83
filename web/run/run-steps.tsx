import type { ReactNode } from 'react';
import type { Progress } from '../../domain/run.js';
import { Icon, Spinner } from '../ui/icon.js';
import { Person } from '../ui/person.js';

type Status = NonNullable<Progress['status']>;

const STATUSES: Record<Status, { label: string; mark: ReactNode }> = {
  started: { label: 'Reading…', mark: <Spinner /> },
  replied: { label: 'Replied', mark: <Icon name="check" /> },
  no_response: { label: 'Nothing to add', mark: <Icon name="dash" /> },
  failed: { label: 'Failed', mark: <Icon name="cross" /> },
  stopped: { label: 'Stopped', mark: <Icon name="dash" /> },
  discarded: { label: 'Reply not saved', mark: <Icon name="dash" /> },
};

/** Each participant's latest step, by turn. */
function participantsByTurn(steps: Progress[]): [number | undefined, Progress[]][] {
  const turns = new Map<number | undefined, Map<string, Progress>>();
  for (const step of steps) {
    if (!step.participant) continue;
    turns.set(step.turn, (turns.get(step.turn) ?? new Map()).set(step.participant, step));
  }
  return [...turns].map(([turn, latest]) => [turn, [...latest.values()]]);
}

function ParticipantStep({ step, isRunning }: { step: Progress; isRunning: boolean }): ReactNode {
  const { participant = '', status = 'started' } = step;
  const { label, mark } = STATUSES[status === 'started' && !isRunning ? 'stopped' : status];
  return (
    <li className={`speaker ${status}`}>
      <Person name={participant} agent />
      <span className="speaker-status">
        {mark} {label}
      </span>
    </li>
  );
}

export function RunSteps({
  steps,
  isRunning,
}: {
  steps: Progress[];
  isRunning: boolean;
}): ReactNode {
  const turns = participantsByTurn(steps);
  if (turns.length === 0) {
    if (!isRunning) return null;
    return (
      <p className="working" role="status">
        <Spinner /> {steps.at(-1)?.message ?? 'Starting'}
      </p>
    );
  }
  return (
    <div className="stack tight" aria-live="polite">
      {turns.map(([turn, latest]) => (
        <div key={turn ?? 0}>
          {turn !== undefined && <h3 className="eyebrow">Turn {turn}</h3>}
          <ul className="speakers">
            {latest.map((step) => (
              <ParticipantStep key={step.participant} step={step} isRunning={isRunning} />
            ))}
          </ul>
        </div>
      ))}
    </div>
  );
}
