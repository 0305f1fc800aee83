import type { ReactNode } from 'react';
import type { Tone } from '../ui/badge.js';

interface CalloutProps {
  title: string;
  tone?: Tone;
  actions?: ReactNode;
  /** Someone's own words, shown under the text. */
  quote?: string;
  children: ReactNode;
}

export function Callout({
  title,
  tone = 'accent',
  actions,
  quote,
  children,
}: CalloutProps): ReactNode {
  return (
    <section className={`callout ${tone}`} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p>{children}</p>
        {quote && (
          <p className="quote" dir="auto">
            “{quote}”
          </p>
        )}
      </div>
      {actions && <div className="buttons">{actions}</div>}
    </section>
  );
}
