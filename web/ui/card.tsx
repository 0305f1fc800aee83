import { useId, type ReactNode } from 'react';
import { Count } from './badge.js';

interface CardProps {
  title: string;
  count?: number;
  /** Stands at the right of the title. */
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Card({ title, count, action, className = '', children }: CardProps): ReactNode {
  const id = useId();
  return (
    <section className={`card ${className}`} aria-labelledby={id}>
      <header className="card-header">
        <h2 id={id}>{title}</h2>
        <Count value={count} />
        {action && <div className="card-action">{action}</div>}
      </header>
      {children}
    </section>
  );
}
