import type { ReactNode } from 'react';
import { Icon } from './icon.js';

interface StepperProps {
  label: string;
  steps: string[];
  /** The index of the current step. Those before it are done. */
  current: number;
}

export function Stepper({ label, steps, current }: StepperProps): ReactNode {
  return (
    <ol className="stepper" aria-label={label}>
      {steps.map((step, index) => (
        <li
          key={index}
          className={index < current ? 'done' : undefined}
          aria-current={index === current ? 'step' : undefined}
        >
          <span className="step-mark" aria-hidden="true">
            {index < current ? <Icon name="check" /> : index + 1}
          </span>
          <span className="step-name">{step}</span>
        </li>
      ))}
    </ol>
  );
}
