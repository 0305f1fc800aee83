import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { problemOf } from '../../client/client.js';
import type { Run } from '../../domain/run.js';
import { queries } from '../api/queries.js';
import { pageOf } from '../links.js';
import { PageHeader } from '../ui/page.js';
import { fileName } from '../words.js';
import { FollowedRunCard } from './run-card.js';
import { useRun } from './use-run.js';

function DiscussionRunHeader({ what, path }: { what: string; path: string }): ReactNode {
  const title = useQuery(queries.discussion(path)).data?.metadata.title ?? fileName(path);
  return (
    <PageHeader
      title={`${what} on “${title}”`}
      parent={{ href: '/discussions', label: 'Discussions' }}
      name={path}
    >
      <Link href={pageOf.discussion(path)}>Go to the discussion</Link>
    </PageHeader>
  );
}

/** A run that began under 0.3.0 has no subject. */
function RunHeader({ run: { kind, subject } }: { run: Run }): ReactNode {
  if (kind === 'turn' || kind === 'deliberation') {
    const what = `A ${kind}`;
    return subject ? (
      <DiscussionRunHeader what={what} path={subject} />
    ) : (
      <PageHeader title={`${what} on a discussion`} />
    );
  }
  const title =
    kind === 'flow'
      ? `A flow from ${subject ?? 'the code'}`
      : `Workflow docs from ${subject ? fileName(subject) : 'a PRD'}`;
  return <PageHeader title={title} parent={{ href: '/diagrams', label: 'Diagrams' }} name="Run" />;
}

export function RunPage({ id }: { id: string }): ReactNode {
  const followed = useRun(id);
  if (problemOf(followed.error)?.code === 'run_not_found') {
    return (
      <PageHeader title="There is no such run">
        <span>A finished run is forgotten after a while. What it wrote stays in the files.</span>
        <Link href="/">Go to Home</Link>
      </PageHeader>
    );
  }
  return (
    <>
      {followed.run ? <RunHeader run={followed.run} /> : <PageHeader title="Run" />}
      <FollowedRunCard id={id} {...followed} />
    </>
  );
}
