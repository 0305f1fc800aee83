import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { InboxItem, InboxKind } from '../../domain/inbox/schemas.js';
import { queries } from '../api/queries.js';
import { pageOf } from '../links.js';
import { useSession } from '../session/session.js';
import { Badge, type Look } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Loaded } from '../ui/loaded.js';
import { LongList } from '../ui/long-list.js';
import { Empty, Warnings } from '../ui/notice.js';
import { Due } from '../ui/time.js';

const KINDS: Record<InboxKind, Look> = {
  decision: { label: 'Your call', tone: 'warn' },
  stale_approval: { label: 'Re-approve', tone: 'warn' },
  signoff: { label: 'Sign off', tone: 'accent' },
  feedback: { label: 'Feedback', tone: 'accent' },
  vote: { label: 'Vote', tone: 'accent' },
  mention: { label: 'Mention', tone: 'neutral' },
  action: { label: 'Action', tone: 'neutral' },
};

function InboxRow({ item }: { item: InboxItem }): ReactNode {
  return (
    <li className="row inbox-row">
      <span className="inbox-kind">
        <Badge {...KINDS[item.kind]} />
      </span>
      <div className="row-text">
        <Link className="row-link" href={pageOf[item.source](item.id)}>
          {item.title}
        </Link>
        <p className="muted">{item.detail}</p>
      </div>
      <div className="row-end">
        {item.deadline && <Due at={item.deadline} />}
        {item.from && <span className="muted">from {item.from}</span>}
      </div>
    </li>
  );
}

export function InboxCard(): ReactNode {
  const inbox = useQuery(queries.inbox(useSession().login));
  return (
    <Card title="Waiting on you" count={inbox.data?.items.length}>
      <Loaded query={inbox}>
        {({ items, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            {items.length === 0 ? (
              <Empty icon="check" title="Nothing waits on you">
                Requests for feedback, sign-offs, votes, mentions and actions will show up here.
              </Empty>
            ) : (
              <LongList items={items} first={6}>
                {(item, index) => <InboxRow key={index} item={item} />}
              </LongList>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
