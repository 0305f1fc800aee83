import type { ReactNode } from 'react';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { LocalTime } from '../ui/time.js';
import { useRound } from './use-round.js';

export function History(): ReactNode {
  const { history } = useRound().round;
  return (
    <Card title="Latest first">
      <LongList items={history.toReversed()} className="timeline">
        {({ at, by, event }, index) => (
          <li key={index}>
            <p dir="auto">{event}</p>
            <p className="facts-line">
              {by && <span>{by}</span>}
              <LocalTime at={at} />
            </p>
          </li>
        )}
      </LongList>
    </Card>
  );
}
