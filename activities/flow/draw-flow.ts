import type { Watch } from '../../adapters/code/run-analysis.js';
import { findMermaidProblem } from '../../adapters/diagram/mermaid.js';
import { draftDiagram, omissionNotes, type Findings } from '../../domain/flow/diagram.js';
import { checkFlowRequest, type FlowRequest } from '../../domain/flow/request.js';
import type { FlowDiagram, FlowResult } from '../../domain/flow/result.js';
import { reviewDiagram } from '../../domain/flow/review.js';
import { resolveTailoring, type Tailoring } from '../../domain/flow/tailoring.js';
import { ProjectFiles, type SourceStore } from './project-files.js';
import { readCalls } from './read-calls.js';

export interface FlowContext extends Watch {
  store: SourceStore;
  /** The store's folder. */
  workspace: string;
}

async function reviewedDiagram(
  request: FlowRequest,
  findings: Findings,
  scenario: string,
  { renderer, maxParticipants }: Tailoring,
): Promise<FlowDiagram> {
  const draft = draftDiagram(request, findings, scenario, renderer);
  const parsed =
    renderer === 'mermaid' ? { problem: await findMermaidProblem(draft.source) } : undefined;
  const review = reviewDiagram(draft, { featId: request.feat_id, maxParticipants, parsed });
  return { ...draft, review };
}

/** From a request to reviewed diagrams. It writes nothing, so it is safe to run twice. */
export async function drawFlow(request: FlowRequest, context: FlowContext): Promise<FlowResult> {
  checkFlowRequest(request);
  const files = new ProjectFiles(context.store, context.workspace, request);
  const tailoring = resolveTailoring(request, await files.tailoring(request.tailoring_path));
  if ('rationale' in tailoring) return { status: 'needs_confirmation', proposal: tailoring };

  const found = await readCalls(request, files, context);
  const diagrams = await Promise.all(
    tailoring.scenarios.map((scenario) => reviewedDiagram(request, found, scenario, tailoring)),
  );
  const isBlocked = diagrams.some(({ review }) => review.blockers.length > 0);
  return {
    status: isBlocked ? 'review_failed' : 'ok',
    diagrams,
    unresolved: found.unresolved,
    not_followed: found.notFollowed,
    ...(found.outOfTime && { out_of_time: true }),
    notes: [...found.notes, ...omissionNotes(found.passages, tailoring.scenarios)],
  };
}
