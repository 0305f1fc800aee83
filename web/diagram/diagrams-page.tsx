import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'wouter';
import { RunCard } from '../run/run-card.js';
import { Card } from '../ui/card.js';
import { Empty } from '../ui/notice.js';
import { PageHeader } from '../ui/page.js';
import { Tabs } from '../ui/tabs.js';
import { RelativeTime } from '../ui/time.js';
import { DocsForm } from './docs-form.js';
import { FlowForm } from './flow-form.js';
import { addressOf, useRecentRuns } from './recent-runs.js';

/** On a phone, the result is below the form. */
function reveal(result: HTMLElement | null): void {
  result?.scrollIntoView({ block: 'nearest' });
}

function RecentRuns(): ReactNode {
  const runs = useRecentRuns();
  if (runs.length === 0) return null;
  return (
    <Card title="Your latest">
      <ul className="stack tight">
        {runs.map((run) => (
          <li key={run.id} className="spread">
            <Link href={addressOf(run)}>{run.title}</Link>
            <span className="muted">
              <RelativeTime at={run.at} />
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function DiagramsPage(): ReactNode {
  const [search] = useSearchParams();
  const id = search.get('run');
  return (
    <>
      <PageHeader title="Diagrams">Drawn from what the PRD and the code really say.</PageHeader>
      <div className="with-form">
        <div className="stack">
          <div className="card">
            <Tabs
              label="Kind of diagram"
              tabs={[
                { name: 'workflow-docs', label: 'Workflow docs', panel: <DocsForm /> },
                { name: 'flows', label: 'Flow from code', panel: <FlowForm /> },
              ]}
            />
          </div>
          <RecentRuns />
        </div>
        {id ? (
          <div key={id} ref={reveal}>
            <RunCard id={id} />
          </div>
        ) : (
          <div className="card">
            <Empty icon="diagram" title="Nothing drawn yet">
              Generate workflow docs from a PRD, or trace a flow through the code. The diagrams
              appear here.
            </Empty>
          </div>
        )}
      </div>
    </>
  );
}
