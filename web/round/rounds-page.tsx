import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { RoundRow } from '../../domain/round/schemas.js';
import { queries } from '../api/queries.js';
import { NewDocument } from '../editor/new-document.js';
import { Card } from '../ui/card.js';
import { Search } from '../ui/fields.js';
import { Loaded } from '../ui/loaded.js';
import { PageHeader } from '../ui/page.js';
import { Tabs } from '../ui/tabs.js';
import { includesText } from '../words.js';
import { OpenRound } from './open-round.js';
import { RoundList } from './round-list.js';

function RoundsCard({ stage, title }: { stage: 'open' | 'closed'; title: string }): ReactNode {
  const rounds = useQuery(queries.rounds(stage));
  const [search, setSearch] = useState('');
  const empty = search ? 'Nothing matches' : `No ${stage} rounds`;

  function matches({ permanent_id, document, owner, pull_request }: RoundRow): boolean {
    const paths = pull_request?.paths ?? [document.path];
    return includesText([permanent_id, document.title, owner, ...paths], search);
  }

  return (
    <Card
      title={title}
      count={rounds.data?.length}
      action={<Search label="Find a round" onChange={setSearch} />}
    >
      <Loaded query={rounds}>
        {(rows) => <RoundList rounds={rows.filter(matches)} empty={empty} />}
      </Loaded>
    </Card>
  );
}

export function RoundsPage(): ReactNode {
  const open = <RoundsCard stage="open" title="By deadline" />;
  const closed = <RoundsCard stage="closed" title="Latest first" />;
  return (
    <>
      <PageHeader
        title="Rounds"
        actions={
          <>
            <NewDocument />
            <OpenRound look="button primary" />
          </>
        }
      >
        An RFC, an ADR or a PRD goes from feedback to a recorded sign-off.
      </PageHeader>
      <Tabs
        label="Rounds"
        tabs={[
          { name: 'open', label: 'Open', panel: open },
          { name: 'closed', label: 'Closed', panel: closed },
        ]}
      />
    </>
  );
}
