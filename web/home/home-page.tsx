import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { queries } from '../api/queries.js';
import { DiscussionGroups } from '../discussion/discussion-list.js';
import { NewDiscussion } from '../discussion/new-discussion.js';
import { NewDocument } from '../editor/new-document.js';
import { OpenRound } from '../round/open-round.js';
import { RoundList } from '../round/round-list.js';
import { Card } from '../ui/card.js';
import { Loaded } from '../ui/loaded.js';
import { PageHeader } from '../ui/page.js';
import { InboxCard } from './inbox-card.js';

export function HomePage(): ReactNode {
  const rounds = useQuery(queries.rounds('open'));
  const discussions = useQuery(queries.discussions());
  const actions = (
    <>
      <NewDocument />
      <OpenRound />
      <NewDiscussion />
    </>
  );
  return (
    <>
      <PageHeader title="Home" actions={actions} />
      <InboxCard />
      <div className="halves">
        <Card
          title="Open rounds"
          count={rounds.data?.length}
          action={<Link href="/rounds">All rounds</Link>}
        >
          <Loaded query={rounds}>{(rows) => <RoundList rounds={rows} first={6} />}</Loaded>
        </Card>
        <Card
          title="Discussions"
          count={discussions.data?.length}
          action={<Link href="/discussions">All discussions</Link>}
        >
          <Loaded query={discussions}>
            {(rows) => <DiscussionGroups discussions={rows} first={3} />}
          </Loaded>
        </Card>
      </div>
    </>
  );
}
