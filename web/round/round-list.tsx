import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { kindNoun } from '../../domain/document/kind-noun.js';
import type { RoundRow } from '../../domain/round/schemas.js';
import { isSettled } from '../../domain/round/shown.js';
import { approves } from '../../domain/round/tally.js';
import { pageOf } from '../links.js';
import { Badge } from '../ui/badge.js';
import { LongList } from '../ui/long-list.js';
import { Empty } from '../ui/notice.js';
import { Due, RelativeTime } from '../ui/time.js';
import { counted } from '../words.js';
import { roundLook } from './looks.js';

function progressOf({ stage, verdict, stakeholders, open_items, pull_request }: RoundRow): string {
  // Several documents can have several policies, and the verdict's numbers are those of one.
  if ((pull_request?.paths?.length ?? 0) > 1)
    return `${stakeholders.filter(approves).length} of ${stakeholders.length} approve`;
  if (verdict) return `${verdict.approvals} of ${counted(verdict.needed, 'approval')}`;
  if (stage === 'synthesis') return counted(open_items, 'open item');
  const responded = stakeholders.filter((stakeholder) => stakeholder.responded);
  return `${responded.length} of ${stakeholders.length} responded`;
}

function dueOf({ verdict, deadline }: RoundRow): string {
  return verdict?.final_at ?? deadline;
}

function isWithOwner({ stage, verdict, closed_at }: RoundRow): boolean {
  return stage === 'synthesis' || (!closed_at && isSettled(verdict));
}

function subjectOf({ document, pull_request: pull }: RoundRow): string {
  if (pull) return `Pull request #${pull.number}, ${counted(pull.paths?.length ?? 1, 'document')}`;
  return kindNoun(document.type) + (document.version_assumed ? '' : ` v${document.version}`);
}

/** A round that is with its owner has no deadline running, so it follows those that have. */
function compareRounds(a: RoundRow, b: RoundRow): number {
  if (a.closed_at && b.closed_at) return b.closed_at.localeCompare(a.closed_at);
  const waiting = Number(isWithOwner(a)) - Number(isWithOwner(b));
  return waiting || Date.parse(dueOf(a)) - Date.parse(dueOf(b));
}

function When({ round }: { round: RoundRow }): ReactNode {
  const { closed_at } = round;
  if (isWithOwner(round)) return <span className="muted">With the owner</span>;
  return closed_at ? <RelativeTime at={closed_at} /> : <Due at={dueOf(round)} />;
}

function Row({ round }: { round: RoundRow }): ReactNode {
  const { permanent_id, document, owner } = round;
  return (
    <li className="row">
      <div className="row-text">
        <Link className="row-link" href={pageOf.round(permanent_id)}>
          {document.title}
        </Link>
        <p className="facts-line">
          <span>{subjectOf(round)}</span>
          <span>{owner}</span>
          <span>{progressOf(round)}</span>
        </p>
      </div>
      <div className="row-end">
        <Badge {...roundLook(round)} />
        <When round={round} />
      </div>
    </li>
  );
}

interface RoundListProps {
  rounds: RoundRow[];
  first?: number;
  empty?: string;
}

export function RoundList({ rounds, first, empty = 'No open rounds' }: RoundListProps): ReactNode {
  if (rounds.length === 0) {
    return (
      <Empty icon="document" title={empty}>
        A round collects feedback on a document, and ends with its sign-off.
      </Empty>
    );
  }
  return (
    <LongList items={rounds.toSorted(compareRounds)} first={first}>
      {(round) => <Row key={round.permanent_id} round={round} />}
    </LongList>
  );
}
