import type { ReactNode } from 'react';
import type { Discussion, Voter } from '../../domain/discussion/discussion.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { LongList } from '../ui/long-list.js';
import { Person } from '../ui/person.js';
import { humanize } from '../words.js';
import { BALLOTS, STALE_READY } from './looks.js';
import { VoteBar, VoteCounts } from './vote-bar.js';

function VoterRow({ voter }: { voter: Voter }): ReactNode {
  const { participant, agent, vote, stale, failed, counted } = voter;
  // An agent that only failed may be uncounted for want of a seat, though its vote would count.
  const isAdvisory = !counted && (vote !== null || !failed);
  return (
    <li>
      <div className="spread">
        <Person name={participant} agent={agent} />
        {vote && <Badge {...BALLOTS[vote]} />}
        {stale && <Badge {...STALE_READY} />}
        {!vote &&
          !stale &&
          (failed ? <Badge label="Failed" tone="bad" /> : <span className="muted">No vote</span>)}
      </div>
      {stale && <p className="muted indented">The proposal has changed since: not counted</p>}
      {failed && (
        <p className="muted indented">Its latest review failed: {humanize(failed).toLowerCase()}</p>
      )}
      {isAdvisory && <p className="muted indented">Advisory: not counted</p>}
    </li>
  );
}

/** The service writes phases and statuses as the file does, and the rest of the page in words. */
function spelledOut(text: string, { phases }: Discussion): string {
  return text.replace(/(?<=phase |phase is |gives )\w+(?=[ .;])/g, (name) =>
    phases.some((phase) => phase.name === name) || name === name.toUpperCase()
      ? `“${humanize(name)}”`
      : name,
  );
}

export function Tally({ discussion }: { discussion: Discussion }): ReactNode {
  const { votes, vote_summary, consensus } = discussion;
  const silent = votes.filter(({ vote, counted }) => counted && !vote).length;
  const action = consensus.reached ? (
    <Badge label="Consensus" tone="good" />
  ) : (
    <VoteCounts summary={vote_summary} />
  );
  return (
    <Card title="Votes" action={action}>
      <div className="stack tight">
        {votes.length > 0 && <VoteBar summary={vote_summary} silent={silent} />}
        <p>{spelledOut(consensus.reason, discussion)}</p>
        <LongList items={votes} first={12} className="people">
          {(voter, index) => <VoterRow key={index} voter={voter} />}
        </LongList>
        {consensus.rule && <p className="hint">Rule: {spelledOut(consensus.rule, discussion)}</p>}
      </div>
    </Card>
  );
}
