import type { ReactNode } from 'react';
import type { Vote, VoteSummary } from '../../domain/discussion/discussion.js';
import { BALLOTS } from './looks.js';

function castVotes(summary: VoteSummary): [Vote, number][] {
  return (Object.entries(summary) as [Vote, number][]).filter(([, count]) => count > 0);
}

export function VoteCounts({ summary }: { summary: VoteSummary }): ReactNode {
  return (
    <span className="vote-counts">
      {castVotes(summary).map(([vote, count]) => (
        <span key={vote} className={`dotted ${BALLOTS[vote].tone}`}>
          {count} {BALLOTS[vote].label.toLowerCase()}
        </span>
      ))}
    </span>
  );
}

export function VoteBar({ summary, silent }: { summary: VoteSummary; silent: number }): ReactNode {
  return (
    <div className="bar" aria-hidden="true">
      {castVotes(summary).map(([vote, count]) => (
        <span key={vote} className={BALLOTS[vote].tone} style={{ flexGrow: count }} />
      ))}
      {silent > 0 && <span style={{ flexGrow: silent }} />}
    </div>
  );
}
