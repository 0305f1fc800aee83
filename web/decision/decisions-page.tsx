import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { DecisionFilter, DecisionRow } from '../../domain/decision/schemas.js';
import { kindNoun } from '../../domain/document/kind-noun.js';
import { api } from '../api/client.js';
import { queries } from '../api/queries.js';
import { pageOf } from '../links.js';
import { ActionButton } from '../ui/action-button.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Loaded } from '../ui/loaded.js';
import { Empty } from '../ui/notice.js';
import { PageHeader } from '../ui/page.js';
import { Day } from '../ui/time.js';
import { counted } from '../words.js';
import { Caveats } from './caveats.js';
import { Filters, useFilter } from './filters.js';
import { STATES } from './looks.js';

/** A plain link to the route would not carry the token. */
async function exportCsv(filter: DecisionFilter): Promise<void> {
  const csv = await api.getText('/v1/decisions.csv', filter);
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv' }));
  Object.assign(document.createElement('a'), { href, download: 'decisions.csv' }).click();
  URL.revokeObjectURL(href);
}

function Row({ path, title, kind, state, decided_at, snippet }: DecisionRow): ReactNode {
  return (
    <li className="row decision-row">
      <div className="row-text">
        <Link className="row-link" dir="auto" href={pageOf.decision(path)}>
          {title}
        </Link>
        <p className="facts-line">
          <span>{kindNoun(kind)}</span>
          <span>{path}</span>
        </p>
        {snippet && (
          <p className="snippet" dir="auto">
            {snippet}
          </p>
        )}
      </div>
      <div className="row-end">
        <Badge {...STATES[state]} />
        {decided_at && <Day at={decided_at} />}
      </div>
    </li>
  );
}

function NoRows({
  isIndexing,
  isFiltered,
}: {
  isIndexing: boolean;
  isFiltered: boolean;
}): ReactNode {
  if (isIndexing) {
    return (
      <Empty icon="document" title="Nothing found so far">
        This list fills in by itself as more files are indexed.
      </Empty>
    );
  }
  return isFiltered ? (
    <Empty icon="document" title="Nothing matches">
      Every word must occur. Try fewer words, or fewer filters.
    </Empty>
  ) : (
    <Empty icon="document" title="No documents or discussions yet">
      If this repository has some, name their folders under “kinds” in plenum.yaml.
    </Empty>
  );
}

function Results({ filter }: { filter: DecisionFilter }): ReactNode {
  const query = useInfiniteQuery(queries.decisions(filter));
  const { data, hasNextPage, isFetchingNextPage, fetchNextPage } = query;
  const isFiltered = Object.keys(filter).length > 0;
  // A file that is added between two pages moves a row from one to the next.
  const all = data?.pages.flatMap(({ items }) => items) ?? [];
  const rows = [...new Map(all.map((row) => [row.path, row])).values()];
  const [{ warnings = [], indexing } = {}] = data?.pages ?? [];
  const isAll = !hasNextPage && !indexing;
  const action = (
    <>
      <span className="muted" role="status">
        {data && `${counted(rows.length, 'result')}${isAll ? '' : ' so far'}`}
      </span>
      {isFiltered && <Link href="/decisions">Clear the search</Link>}
    </>
  );
  return (
    <Card title={filter.q ? 'Best match first' : 'Newest first'} action={action}>
      <Loaded query={query}>
        {() => (
          <>
            <Caveats warnings={warnings} indexing={indexing} />
            {rows.length === 0 ? (
              <NoRows isIndexing={indexing !== undefined} isFiltered={isFiltered} />
            ) : (
              <ul className="rows">
                {rows.map((row) => (
                  <Row key={row.path} {...row} />
                ))}
              </ul>
            )}
            {hasNextPage && (
              <button
                type="button"
                className="link more"
                aria-disabled={isFetchingNextPage}
                onClick={() => isFetchingNextPage || fetchNextPage()}
              >
                Show more
              </button>
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function DecisionsPage(): ReactNode {
  const filter = useFilter();
  const exporting = <ActionButton label="Export as CSV" onClick={() => exportCsv(filter)} />;
  return (
    <>
      <PageHeader title="Decisions" actions={exporting}>
        Every document and discussion, with who signed, who objected and why.
      </PageHeader>
      <Filters />
      <Results filter={filter} />
    </>
  );
}
