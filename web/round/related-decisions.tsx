import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { stateLook } from '../decision/looks.js';
import { pageOf } from '../links.js';
import { Card } from '../ui/card.js';
import { Day } from '../ui/time.js';
import { useRound } from './use-round.js';

export function RelatedDecisions(): ReactNode {
  const { related = [] } = useRound().round;
  if (related.length === 0) return null;
  return (
    <Card title="Related decisions">
      <div className="stack tight">
        <ul className="stack tight">
          {related.map(({ path, title, state, decided_at }) => (
            <li key={path}>
              <Link dir="auto" href={pageOf.decision(path)}>
                {title}
              </Link>
              <p className="facts-line">
                <span>{stateLook(state).label}</span>
                {decided_at && <Day at={decided_at} />}
              </p>
            </li>
          ))}
        </ul>
        <p className="hint">
          Chosen by shared words, and shown as they stood when the round opened.
        </p>
      </div>
    </Card>
  );
}
