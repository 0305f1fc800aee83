import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { DiscussionRow } from '../../domain/discussion/discussion.js';
import { pageOf } from '../links.js';
import { Badge, Count } from '../ui/badge.js';
import { LongList } from '../ui/long-list.js';
import { Empty } from '../ui/notice.js';
import { RelativeTime } from '../ui/time.js';
import { counted, humanize } from '../words.js';
import { statusLook } from './looks.js';
import { VoteCounts } from './vote-bar.js';

const DECIDED = 'Decided';

function groupOf({ metadata, consensus }: DiscussionRow): string {
  // A later vote or a move to another phase ends the consensus, but not the status that it gave.
  const { tone } = statusLook(metadata.status);
  const isDecided = consensus.reached || tone === 'good' || tone === 'bad';
  return isDecided ? DECIDED : humanize(metadata.phase) || 'No phase';
}

/** The phase with the latest activity comes first, and what is decided last. */
function byPhase(discussions: DiscussionRow[]): [string, DiscussionRow[]][] {
  const groups = new Map<string, DiscussionRow[]>();
  const latestFirst = discussions.toSorted((a, b) =>
    (b.updated ?? '').localeCompare(a.updated ?? ''),
  );
  for (const discussion of latestFirst) {
    const group = groups.get(groupOf(discussion)) ?? [];
    group.push(discussion);
    groups.set(groupOf(discussion), group);
  }
  return [...groups].sort(([a], [b]) => Number(a === DECIDED) - Number(b === DECIDED));
}

function Row({ discussion }: { discussion: DiscussionRow }): ReactNode {
  const { path, metadata, comment_count, open_questions, updated, warnings } = discussion;
  const status = statusLook(metadata.status);
  return (
    <li className="row discussion-row">
      <div className="row-text">
        <Link className="row-link" href={pageOf.discussion(path)}>
          {metadata.title || path}
        </Link>
        <p className="facts-line">
          <span>{counted(comment_count, 'comment')}</span>
          {open_questions > 0 && <span>{counted(open_questions, 'open question')}</span>}
          {warnings.length > 0 && <span>{counted(warnings.length, 'warning')}</span>}
          {updated && <RelativeTime at={updated} />}
        </p>
      </div>
      <div className="row-end">
        {status.tone === 'accent' ? (
          <VoteCounts summary={discussion.vote_summary} />
        ) : (
          <Badge {...status} />
        )}
      </div>
    </li>
  );
}

interface DiscussionGroupsProps {
  discussions: DiscussionRow[];
  /** How many each phase shows at first. */
  first: number;
}

export function DiscussionGroups({ discussions, first }: DiscussionGroupsProps): ReactNode {
  if (discussions.length === 0) {
    return (
      <Empty icon="comment" title="No discussions yet">
        Start one to put a proposal before your team and its agents.
      </Empty>
    );
  }
  return byPhase(discussions).map(([phase, group]) => (
    <div key={phase} className="group">
      <h3 className="eyebrow">
        {phase} <Count value={group.length} />
      </h3>
      <LongList items={group} first={first}>
        {(discussion) => <Row key={discussion.path} discussion={discussion} />}
      </LongList>
    </div>
  ));
}
