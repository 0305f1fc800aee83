import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Discussion } from '../../domain/discussion/discussion.js';
import { queries } from '../api/queries.js';
import { Document } from '../content/markdown.js';
import { NewDocument } from '../editor/new-document.js';
import { pageOf } from '../links.js';
import { Badge } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Warnings } from '../ui/notice.js';
import { LoadedPage, PageHeader } from '../ui/page.js';
import { Stepper } from '../ui/stepper.js';
import { RelativeTime } from '../ui/time.js';
import { humanize } from '../words.js';
import { Composer } from './composer.js';
import { DiscussionActions } from './discussion-actions.js';
import { LatestRun } from './latest-run.js';
import { statusLook } from './looks.js';
import { Tally } from './tally.js';
import { Thread } from './thread.js';
import { TrackedItems } from './tracked-items.js';

function Phases({ discussion }: { discussion: Discussion }): ReactNode {
  const { phases, metadata, consensus } = discussion;
  const index = phases.findIndex(({ name }) => name === metadata.phase);
  return (
    <div className="progress">
      <Stepper
        label="Phases"
        steps={phases.map(({ name }) => humanize(name))}
        current={consensus.reached ? index + 1 : index}
      />
      {!consensus.reached && <p className="muted">{phases[index]?.goal}</p>}
    </div>
  );
}

function DiscussionView({ discussion }: { discussion: Discussion }): ReactNode {
  const { path, body, metadata, warnings, editable } = discussion;
  return (
    <>
      <PageHeader
        title={metadata.title || path}
        parent={{ href: '/discussions', label: 'Discussions' }}
        name={path}
        actions={
          <>
            {discussion.consensus.reached && <NewDocument from={path} title={metadata.title} />}
            <DiscussionActions discussion={discussion} />
          </>
        }
      >
        <Badge {...statusLook(metadata.status)} />
        <span>{humanize(metadata.template)} template</span>
        {metadata.created && (
          <span>
            Started <RelativeTime at={metadata.created} />
          </span>
        )}
      </PageHeader>
      <Phases discussion={discussion} />
      <Warnings warnings={warnings} />
      <LatestRun path={path} />
      <div className="with-aside">
        <div className="stack main-column">
          {(body.trim() || editable) && (
            <Card
              title="Proposal"
              action={editable && <Link href={pageOf.edit(pageOf.discussion(path))}>Edit</Link>}
            >
              <Document text={body} path={path} />
            </Card>
          )}
          <Thread discussion={discussion} />
          <Composer key={path} discussion={discussion} />
        </div>
        <div className="stack aside">
          <Tally discussion={discussion} />
          <TrackedItems discussion={discussion} />
        </div>
      </div>
    </>
  );
}

export function DiscussionPage({ path }: { path: string }): ReactNode {
  return (
    <LoadedPage noun="discussion" query={useQuery(queries.discussion(path))}>
      {(discussion) => <DiscussionView discussion={discussion} />}
    </LoadedPage>
  );
}
