import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { DiscussionRow } from '../../domain/discussion/discussion.js';
import { queries } from '../api/queries.js';
import { Card } from '../ui/card.js';
import { Search } from '../ui/fields.js';
import { Loaded } from '../ui/loaded.js';
import { Empty } from '../ui/notice.js';
import { PageHeader } from '../ui/page.js';
import { includesText } from '../words.js';
import { DiscussionGroups } from './discussion-list.js';
import { NewDiscussion } from './new-discussion.js';

function Matches({ rows, search }: { rows: DiscussionRow[]; search: string }): ReactNode {
  const matches = rows.filter(({ path, metadata }) =>
    includesText([path, metadata.title, ...metadata.participants], search),
  );
  if (search && matches.length === 0) return <Empty icon="comment" title="Nothing matches" />;
  return <DiscussionGroups discussions={matches} first={20} />;
}

export function DiscussionsPage(): ReactNode {
  const discussions = useQuery(queries.discussions());
  const [search, setSearch] = useState('');
  return (
    <>
      <PageHeader title="Discussions" actions={<NewDiscussion />}>
        People and agents comment on a proposal, and vote.
      </PageHeader>
      <Card title="By phase" action={<Search label="Find a discussion" onChange={setSearch} />}>
        <Loaded query={discussions}>{(rows) => <Matches rows={rows} search={search} />}</Loaded>
      </Card>
    </>
  );
}
