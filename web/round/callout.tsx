import type { ReactNode } from 'react';
import type { Tone } from '../ui/badge.js';

interface CalloutProps {
  title: string;
  tone?: Tone;
  actions?: ReactNode;
  children: ReactNode;
}

export function Callout({ title, tone = 'accent', actions, children }: CalloutProps): ReactNode {
  return (
    <section className={`callout ${tone}`} aria-label={title}>
      <div>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
      {actions && <div className="buttons">{actions}</div>}
    </section>
  );
}
