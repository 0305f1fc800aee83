import type { ReactNode } from 'react';
import type { Stakeholder } from '../../domain/round/schemas.js';
import { Card } from '../ui/card.js';
import { useRound } from './use-round.js';

/** A line of a unified diff, whose hunks are headed by their section. */
function Line({ text }: { text: string }): ReactNode {
  const heading = /^@@ (.*) @@$/.exec(text)?.[1];
  if (heading !== undefined) return <strong>{heading}</strong>;
  if (text.startsWith('+')) return <ins>{text}</ins>;
  if (text.startsWith('-')) return <del>{text}</del>;
  return <span>{text}</span>;
}

/** What has changed since the stale approval in this seat, if the round has kept that. */
export function Changes({ seat }: { seat: Stakeholder }): ReactNode {
  const { changes } = useRound().round;
  const diff = changes?.find(({ content_hash }) => content_hash === seat.content_hash)?.diff;
  if (!diff) return null;
  return (
    <Card title="Changed since the approval">
      <div className="diff lines" dir="auto">
        {diff.split('\n').map((text, index) => (
          <Line key={index} text={text} />
        ))}
      </div>
    </Card>
  );
}
