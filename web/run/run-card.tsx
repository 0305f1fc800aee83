import { useEffect, type ReactNode } from 'react';
import type { DeliberationResult, TurnResult } from '../../domain/discussion/requests.js';
import type { FlowResult } from '../../domain/flow/result.js';
import type { Run, RunKind } from '../../domain/run.js';
import type { WorkflowDocsResult } from '../../domain/workflow-docs/schemas.js';
import { api } from '../api/client.js';
import { queryClient } from '../api/queries.js';
import { DocsOutcome } from '../diagram/docs-outcome.js';
import { FlowOutcome } from '../diagram/flow-outcome.js';
import { DeliberationOutcome, TurnOutcome } from '../discussion/run-outcome.js';
import { ActionButton } from '../ui/action-button.js';
import { Badge, type Look } from '../ui/badge.js';
import { Card } from '../ui/card.js';
import { Loading } from '../ui/loaded.js';
import { Notice } from '../ui/notice.js';
import { ExternalLink } from '../ui/page.js';
import { inPlainWords, problemText } from '../ui/problem-text.js';
import { RunSteps } from './run-steps.js';
import { type FollowedRun, useRun } from './use-run.js';

const KINDS: Record<RunKind, string> = {
  turn: 'Turn',
  deliberation: 'Deliberation',
  flow: 'Flow',
  workflow_docs: 'Workflow docs',
};

const STATUSES: Record<Run['status'], Look> = {
  running: { label: 'Running', tone: 'accent' },
  completed: { label: 'Completed', tone: 'good' },
  failed: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
};

const AFTER_A_STOP: Record<RunKind, string> = {
  turn: 'The turn was stopped before its end.',
  deliberation: 'The deliberation was stopped. The turns that had finished are in the thread.',
  flow: 'It was stopped before anything was drawn.',
  workflow_docs: 'It was stopped before its end.',
};

function Outcome({ run: { id, kind, result } }: { run: Run }): ReactNode {
  switch (kind) {
    case 'turn':
      return <TurnOutcome result={result as TurnResult} />;
    case 'deliberation':
      return <DeliberationOutcome result={result as DeliberationResult} />;
    case 'flow':
      return <FlowOutcome result={result as FlowResult} />;
    case 'workflow_docs':
      return <DocsOutcome result={result as WorkflowDocsResult} runId={id} />;
  }
}

interface RunCardProps {
  id: string;
  onDismiss?(): void;
}

export function RunCard(props: RunCardProps): ReactNode {
  return <FollowedRunCard {...props} {...useRun(props.id)} />;
}

/** A run as it happens, and then what came of it. */
export function FollowedRunCard({
  id,
  onDismiss,
  run,
  steps,
  error,
}: RunCardProps & FollowedRun): ReactNode {
  const status = run?.status;
  const isRunning = status === 'running';

  useEffect(() => {
    if (status && !isRunning) void queryClient.invalidateQueries({ queryKey: ['discussion'] });
  }, [status, isRunning]);

  const action = (
    <>
      <span role="status">{run && <Badge {...STATUSES[run.status]} />}</span>
      {run && <ExternalLink href={run.temporal_url}>View in Temporal</ExternalLink>}
      {isRunning && (
        <ActionButton
          label="Stop"
          look="link"
          onClick={() => api.post('/v1/runs/{run}/cancel', { run: id })}
        />
      )}
      {!isRunning && onDismiss && (
        <button type="button" className="link" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </>
  );
  return (
    <Card title={run ? KINDS[run.kind] : 'Run'} action={action} className="run">
      <div className="stack">
        {error && <Notice tone="warn">{problemText(error)}</Notice>}
        {!run && !error && <Loading />}
        <RunSteps steps={steps} isRunning={isRunning} />
        {run?.error && <Notice tone="bad">{inPlainWords(run.error.detail)}</Notice>}
        {run?.status === 'cancelled' && <p className="muted">{AFTER_A_STOP[run.kind]}</p>}
        {run?.status === 'completed' && <Outcome run={run} />}
      </div>
    </Card>
  );
}
